"""Fixes that work when pasted: for this host, this framework, this account, and the way cudafit was started."""
