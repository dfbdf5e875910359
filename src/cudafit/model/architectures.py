"""The processors that cudafit serves, and what each source calls them."""

import os
from typing import NamedTuple


class Architecture(NamedTuple):
    nvidia: str
    debian: str
    conda: str


ALL = {
    "x86_64": Architecture("x86_64", "amd64", "linux-64"),
    "aarch64": Architecture("sbsa", "arm64", "linux-aarch64"),
}


def own() -> str:
    """Name this machine's processor as uname does."""
    return os.uname().machine


def debian() -> str:
    """Name it as Debian does, even if it is not one that is served."""
    return ALL[own()].debian if own() in ALL else own()
