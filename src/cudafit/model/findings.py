"""What cudafit tells its user: what was seen, why it matters and what to do."""

import re
from typing import NamedTuple, Optional

from .codec import Json, Rest, omitting
from .host import Source
from .words import Cause

FORMAT = 1


class Fix(NamedTuple):
    text: str
    command: Optional[str] = None


class TrustedKey(NamedTuple):
    file: str
    fingerprint: str


class Finding(NamedTuple):
    """The fields from `python` on tell a repair where the fault lies. Only the doctor sets them."""

    cause: Cause
    severity: str  # error or warning
    evidence: str
    fix: Fix
    stack: Optional[str] = None
    gpu: Optional[str] = None
    python: str = ""
    file: str = ""
    source: Optional[Source] = None
    key: Optional[TrustedKey] = None
    package: str = ""  # of the environment
    rest: Rest = omitting("python", "file", "source", "key", "package")

    @property
    def is_error(self) -> bool:
        return self.severity == "error"

    def __str__(self) -> str:
        return f"{self.severity} {self.cause}: {self.evidence}"


def finding(
    cause: Cause,
    evidence: str,
    fix: str,
    command: Optional[str] = None,
    severity: str = "error",
    stack: Optional[str] = None,
    gpu: Optional[str] = None,
) -> Finding:
    """Make a finding, by default an error."""
    return Finding(cause, severity, evidence, Fix(fix, command), stack, gpu)


def warning(
    cause: Cause,
    evidence: str,
    fix: str,
    command: Optional[str] = None,
    stack: Optional[str] = None,
    gpu: Optional[str] = None,
) -> Finding:
    """Make a finding that does not fail the run."""
    return finding(cause, evidence, fix, command, "warning", stack, gpu)


def redacted(text: str) -> str:
    """Leave out the user and the password of every address in a text."""
    return re.sub(r"(?<=://)[^/\s]*@", "***@", text)


class Fault(Exception):
    """Something that stops the run, with its cause and its fix."""

    facts: Json = {}  # for the controller

    def __init__(self, cause: Cause, evidence: str, fix: str, command: Optional[str] = None) -> None:
        evidence = redacted(evidence)  # a tool's message may quote a proxy's address
        super().__init__(f"{evidence} {fix}" + (f" Run: {command}" if command else ""))
        self.cause, self.evidence, self.fix, self.command = cause, evidence, fix, command

    @staticmethod
    def of(reported: Finding) -> "Fault":
        return Fault(reported.cause, reported.evidence, reported.fix.text, reported.fix.command)

    def finding(self) -> Finding:
        return finding(self.cause, self.evidence, self.fix, self.command)


class Unreachable(Fault):
    """A source did not answer. This is the only fault that `auto` may pass over."""

    def __init__(self, evidence: str, fix: str) -> None:
        super().__init__(Cause.SOURCE_UNREACHABLE, evidence, fix)


def format_size(count: float) -> str:
    """Write bytes as apt prints them, in decimal units."""
    if count >= 1e9:
        return f"{count / 1e9:.1f} GB"
    return f"{count / 1e6:.0f} MB" if count >= 1e6 else f"{count / 1e3:.0f} kB"
