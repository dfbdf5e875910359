"""cudafit's code. It offers the `cudafit` command and no importable interface; docs/architecture.md has the layers."""
