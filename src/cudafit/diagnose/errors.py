"""The cause behind an error that a probe met."""

from typing import Optional

from ..model.words import Cause
from . import codes
from .logs import scan

# CUresult values of cuda.h.
STUB, NO_DEVICE, INVALID_DEVICE = 34, 100, 101


def of_text(text: str) -> Optional[Cause]:
    """Name the likeliest cause behind an error message, if it has a known one."""
    findings = scan.findings([text.encode("utf-8", "replace")])
    return findings[0].cause if findings else None


def of_driver(number: int) -> Cause:
    """Name the cause of what cuInit returned, on a host whose driver is loaded and so is not missing."""
    code = codes.CUDA.get(number)
    if number == NO_DEVICE:
        return Cause.DEVICE_PERMISSION
    return Cause(code.cause) if code and code.cause != Cause.DRIVER_MISSING else Cause.PROBE_FAILED
