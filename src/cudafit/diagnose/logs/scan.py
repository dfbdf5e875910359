"""Finding the signatures in a stream of text, and ranking the causes behind them."""

import re
from typing import Dict, Iterable, Iterator, List, NamedTuple, Tuple

from ...model import causes
from ...model.findings import FORMAT, Finding
from ...model.words import Cause
from ..codes import HARMLESS, SURE, VAGUE, Code
from . import patterns
from .signatures import DRIVER_ANSWERS, SIGNATURES, Signature

_OVERLAP = 4096
_CONTEXT = 160
# Colour codes, also as a pager, syslog or JSON spells their first character.
_COLOUR = re.compile(rb"(?:\x1b|\\u001b|\\x1b|\^\[|#033)\[[0-9;?]{0,30}[A-Za-z]")
_COLOUR_STARTS = (b"\x1b", b"u001b[", b"x1b[", b"^[[", b"#033[")
# Most blocks lack most of these, which rules out whole groups of anchors at once.
_GATES = (
    *(b"cuda", b"cudaerror", b"cudnn", b"nvidia", b"nvml", b"ptx", b"kernel", b"driver", b"device", b"gpu", b"error"),
    *(b"lib", b"could", b"found", b"load", b"fail", b"support", b"version", b"module", b"status", b"file", b"mem"),
)
_REFUTED = "A later line shows that the driver answers."


class Hit(NamedTuple):
    code: Code
    line: int
    text: str
    why_harmless: str


class _Letters:
    """Answers each question about a block once."""

    def __init__(self, text: bytes) -> None:
        self.letters = patterns.letters(text)
        self.absent = [gate for gate in _GATES if gate not in self.letters]
        self.answers: Dict[bytes, bool] = {}

    def has(self, run: bytes) -> bool:
        if run not in self.answers:
            self.answers[run] = not any(gate in run for gate in self.absent) and run in self.letters
        return self.answers[run]


def _quoted(text: bytes, start: int, end: int) -> str:
    """The match with its line, as far as that is of use."""
    before = re.split(rb"[\r\n]", text[max(0, start - _CONTEXT) : start])[-1]
    after = re.split(rb"[\r\n]", text[end : end + _CONTEXT])[0] if not text[start:end].endswith(b"\n") else b""
    words = (before + text[start:end] + after).decode("utf-8", "replace").split()
    return "".join(character for character in " ".join(words) if character.isprintable())


def _matches(signature: Signature, lower: bytes) -> Iterator[Tuple[Code, int, int]]:
    for match in patterns.expression(signature.pattern).finditer(lower):
        code = signature.numbered.get(int(match.group(1))) if signature.numbered else signature.code
        if code:
            yield code, match.start(), match.end()
        if signature.code:
            return


def hits(blocks: Iterable[bytes]) -> List[Hit]:
    """Find the first hit of each signature. A signature that has hit costs nothing from then on."""
    waiting = [(signature, patterns.anchors(signature.pattern)) for signature in SIGNATURES]
    first_hits: Dict[Tuple[str, str, int], Hit] = {}
    tail, lines = b"", 1
    for block in blocks:
        text = tail + block
        if any(start in text for start in _COLOUR_STARTS):
            text = _COLOUR.sub(b"", text)
        has, lower = _Letters(text).has, text.lower()
        for entry in [entry for entry in waiting if all(any(map(has, group)) for group in entry[1])]:
            signature = entry[0]
            for code, start, end in _matches(signature, lower):
                key = (signature.pattern, code.cause, code.weight)
                if key not in first_hits:
                    line = lines + text.count(b"\n", 0, start)
                    first_hits[key] = Hit(code, line, _quoted(text, start, end), signature.why_harmless)
                if signature.code:
                    waiting.remove(entry)
        tail = text[-_OVERLAP:]
        lines += text.count(b"\n", 0, len(text) - len(tail))
    return list(first_hits.values())


def _evidence(hit: Hit) -> str:
    return f"line {hit.line}: {hit.text}"


class Harmless(NamedTuple):
    evidence: str
    why: str


class Explained(NamedTuple):
    format: int
    findings: List[Finding]
    harmless: List[Harmless]


def explain(blocks: Iterable[bytes]) -> Explained:
    """Name the causes in a log, root causes first, and the lines that only look alarming."""
    seen = sorted(hits(blocks), key=lambda hit: hit.line)
    if any(hit.code.cause == DRIVER_ANSWERS for hit in seen):
        doubts = (Cause.DRIVER_MISSING, VAGUE)
        seen = [
            hit._replace(code=Code(HARMLESS), why_harmless=_REFUTED) if hit.code[:2] == doubts else hit for hit in seen
        ]
    faults = [hit for hit in seen if hit.code.cause in causes.CAUSES]
    faults.sort(key=lambda hit: (hit.code.weight, causes.depth(Cause(hit.code.cause))))
    findings: Dict[str, Finding] = {}
    for hit in faults:
        # A vague line is an effect of whatever better is there. A likely one may be, so it is only a warning then.
        is_effect = hit.code.weight > faults[0].code.weight
        if hit.code.cause not in findings and not (is_effect and hit.code.weight == VAGUE):
            severity = "warning" if is_effect and faults[0].code.weight == SURE else "error"
            findings[hit.code.cause] = causes.known_finding(Cause(hit.code.cause), _evidence(hit), severity=severity)
    harmless = {hit.line: hit for hit in seen if hit.code.cause == HARMLESS}.values()
    return Explained(FORMAT, list(findings.values()), [Harmless(_evidence(hit), hit.why_harmless) for hit in harmless])
