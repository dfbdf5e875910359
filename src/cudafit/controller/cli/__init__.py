"""The `cudafit` command."""
