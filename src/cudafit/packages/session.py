"""What the indexes of one plan share: a temporary directory, and the answers so far."""

import os
import tempfile
from typing import Any, Callable, Dict, Optional, TypeVar

from ..model.findings import Unreachable
from ..model.mirror import Wanting

T = TypeVar("T")


class Session:
    def __init__(self) -> None:
        self.scratch: Optional["tempfile.TemporaryDirectory[str]"] = None
        self.answers: Dict[str, Any] = {}

    def close(self) -> None:
        if self.scratch:
            self.scratch.cleanup()

    def once(self, question: str, ask: Callable[[], T]) -> T:
        """Ask a source once. One that did not answer is not waited for again."""
        if question not in self.answers:
            try:
                self.answers[question] = ask()
            except Unreachable as fault:
                self.answers[question] = fault
        if isinstance(self.answers[question], Unreachable):
            raise self.answers[question]
        answer: T = self.answers[question]
        return answer

    def directory(self) -> str:
        if not self.scratch:
            self.scratch = tempfile.TemporaryDirectory(prefix="cudafit-")
            os.chmod(self.scratch.name, 0o755)  # apt downloads and verifies as the account _apt
        return self.scratch.name

    def before_reading(self, source: str, describe: Callable[[], Wanting]) -> None:
        """Fetch a package source's files first. Only a session that fills a mirror does."""
