"""What cudafit tells its user: what was seen, why it matters and what to do."""

import re
from typing import Any, Optional

from .codec import Json

FORMAT = 1
PROVEN = ("ready", "no-gpu")
FAILING = ("broken", "refused", "unreachable", "rolled-back")


def finding(
    cause: str,
    evidence: str,
    fix: str,
    command: Optional[str] = None,
    severity: str = "error",
    stack: Optional[str] = None,
    gpu: Optional[str] = None,
) -> Json:
    return {
        "cause": cause,
        "severity": severity,
        "stack": stack,
        "gpu": gpu,
        "evidence": evidence,
        "fix": {"text": fix, "command": command},
    }


def warning(cause: str, evidence: str, fix: str, command: Optional[str] = None, **where: Any) -> Json:
    return finding(cause, evidence, fix, command, "warning", **where)


def redacted(text: str) -> str:
    """With the user and the password of every address left out."""
    return re.sub(r"(?<=://)[^/\s]*@", "***@", text)


class Fault(Exception):
    """Something that stops the run, with its cause and its fix."""

    facts: Json = {}  # for the controller

    def __init__(self, cause: str, evidence: str, fix: str, command: Optional[str] = None) -> None:
        evidence = redacted(evidence)  # a tool's message may quote a proxy's address
        super().__init__(f"{evidence} {fix}" + (f" Run: {command}" if command else ""))
        self.cause, self.evidence, self.fix, self.command = cause, evidence, fix, command

    @staticmethod
    def of(found: Json) -> "Fault":
        return Fault(found["cause"], found["evidence"], found["fix"]["text"], found["fix"]["command"])

    def finding(self) -> Json:
        return finding(self.cause, self.evidence, self.fix, self.command)


class Unreachable(Fault):
    """A source did not answer. This is the only fault that `auto` may pass over."""

    def __init__(self, evidence: str, fix: str) -> None:
        super().__init__("source-unreachable", evidence, fix)


def format_size(count: float) -> str:
    """Bytes as apt prints them, in decimal units."""
    if count >= 1e9:
        return f"{count / 1e9:.1f} GB"
    return f"{count / 1e6:.0f} MB" if count >= 1e6 else f"{count / 1e3:.0f} kB"
