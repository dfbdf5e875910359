"""This release of cudafit. pyproject.toml and galaxy.yml name it too."""

VERSION = "0.2.0"
