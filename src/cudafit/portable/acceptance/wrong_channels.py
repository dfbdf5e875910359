"""Convolves grey images with a kernel for RGB. It travels as text after ladder.py, whose `main` it replaces."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ...frameworks.ladder import Facts, Probe, _random, build, devices, driver, rung, tell


def _mismatched(probe: "Probe", device: str) -> "Facts":
    arrays = _random((4, 32, 32, 1), (3, 3, 3, 16), (4, 30, 30, 16))
    probe.convolution(device, *(array.astype("float32") for array in arrays))
    raise RuntimeError("It took one channel where the kernel has three.")


def main(probe: "Probe") -> None:
    """Run a convolution whose image has too few channels, in place of the ladder's own main."""
    state = rung("build", None, lambda: build(probe, False)) and rung("driver", None, lambda: driver([]))
    listed = rung("devices", None, lambda: devices(probe, state["devices"], False)) if state else None
    if listed and listed["usable"]:
        rung("convolution", str(listed["usable"][0]), lambda: _mismatched(probe, listed["names"][0]))
    tell(rung="end", subject=None, state="done")
