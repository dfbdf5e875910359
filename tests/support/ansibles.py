"""Other releases of ansible-core, set up as a user gets them."""

import os
import subprocess

from .hosts import CHECKOUT


def programs(core):
    """Set up that ansible-core, and return the directory of its programs."""
    said = subprocess.run(
        [CHECKOUT / "scripts/provision", "--version"],
        env={**os.environ, "CUDAFIT_ANSIBLE": core},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert f"[core {core}." in said.stdout, said.stderr
    own = CHECKOUT / f".venv-{core}/bin"
    return own if own.exists() else CHECKOUT / ".venv/bin"
