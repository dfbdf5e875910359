"""The cause behind an error that a probe met."""

from . import codes
from .logs import scan

UNKNOWN = "probe-failed"
# CUresult values of cuda.h.
STUB, NO_DEVICE, INVALID_DEVICE = 34, 100, 101


def of_text(text: str, otherwise: str = UNKNOWN) -> str:
    return scan.cause_of(text, otherwise)


def of_driver(number: int) -> str:
    """For what cuInit returned on a host whose GPU has a loaded driver, so that none of them means a missing one."""
    code = codes.CUDA.get(number)
    if number == NO_DEVICE:
        return "device-permission"
    return code.cause if code and code.cause != "driver-missing" else UNKNOWN
