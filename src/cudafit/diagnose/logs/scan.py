"""Finding the signatures in a stream of text, and ranking the causes behind them."""

import re
from typing import Callable, Dict, Iterable, Iterator, List, NamedTuple, Sequence, Tuple

from ...advice.clues import Excerpt
from ...model import causes
from ...model.findings import FORMAT, Finding, Fix
from ...model.words import Cause
from ..codes import HARMLESS, SURE, VAGUE, Code
from . import error_lines, patterns
from .harmless import EXCUSED_BY
from .signatures import DRIVER_ANSWERS, SIGNATURES, Signature

_OVERLAP = 4096
_CONTEXT = 160
_NEAR = 1500
_ENDS = 32_000
_MOST_UNRECOGNISED = 10
# Colour codes, also as a pager, syslog or JSON spells their first character.
_COLOUR = re.compile(rb"(?:\x1b|\\u001b|\\x1b|\^\[|#033)\[[0-9;?]{0,30}[A-Za-z]")
_COLOUR_STARTS = (b"\x1b", b"u001b[", b"x1b[", b"^[[", b"#033[")
# Most blocks lack most of these, which rules out whole groups of anchors at once.
_GATES = (
    *(b"cuda", b"cudaerror", b"cudnn", b"nvidia", b"nvml", b"ptx", b"kernel", b"driver", b"device", b"gpu", b"error"),
    *(b"lib", b"could", b"found", b"load", b"fail", b"support", b"version", b"module", b"status", b"file", b"mem"),
    *(b"the", b"with", b"undefined", b"install", b"cannot", b"isnot", b"container", b"invalid", b"requir", b"compil"),
)
_REFUTED = "A later line shows that the driver answers."


class Hit(NamedTuple):
    code: Code
    line: int
    text: str
    why_harmless: str
    pattern: str
    last_line: int
    near: bytes  # the text around it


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


def _printable(text: bytes) -> str:
    words = text.decode("utf-8", "replace").split()
    return "".join(character for character in " ".join(words) if character.isprintable())


def _quoted(text: bytes, start: int, end: int) -> str:
    """The match with its line, as far as that is of use."""
    before = re.split(rb"[\r\n]", text[max(0, start - _CONTEXT) : start])[-1]
    after = re.split(rb"[\r\n]", text[end : end + _CONTEXT])[0] if not text[start:end].endswith(b"\n") else b""
    return _printable(before + text[start:end] + after)


def _matches(signature: Signature, lower: bytes) -> Iterator[Tuple[Code, int, int]]:
    for match in patterns.expression(signature.pattern).finditer(lower):
        code = signature.numbered.get(int(match.group(1))) if signature.numbered else signature.code
        if code:
            yield code, match.start(), match.end()
        if signature.code:
            return


class Reading:
    """What a log holds: the first hit of each signature, its other errors, and its two ends."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        # A signature that has hit costs nothing from then on.
        self.waiting = [(signature, patterns.anchors(signature.pattern)) for signature in SIGNATURES]
        self.first_hits: Dict[Tuple[str, str, int], Hit] = {}
        self.errors = error_lines.Collector()
        self.start = self.end = b""
        tail, line = b"", 1
        for block in blocks:
            text = tail + block
            if any(start in text for start in _COLOUR_STARTS):
                text = _COLOUR.sub(b"", text)
            self._search(text, line)
            self.errors.add(text, line)
            self.start, self.end = self.start or text[:_ENDS], text[-_ENDS:]
            tail = text[-_OVERLAP:]
            line += text.count(b"\n", 0, len(text) - len(tail))

    def _search(self, text: bytes, first_line: int) -> None:
        has, lower = _Letters(text).has, text.lower()
        for entry in [entry for entry in self.waiting if all(any(map(has, group)) for group in entry[1])]:
            signature = entry[0]
            for code, start, end in _matches(signature, lower):
                key = (signature.pattern, code.cause, code.weight)
                if key not in self.first_hits:
                    line = first_line + text.count(b"\n", 0, start)
                    last_line, near = line + text.count(b"\n", start, end), text[max(0, start - _NEAR) : end + _NEAR]
                    quoted = _quoted(text, start, end)
                    self.first_hits[key] = Hit(
                        code, line, quoted, signature.why_harmless, signature.pattern, last_line, near
                    )
                if signature.code:
                    self.waiting.remove(entry)

    def hits(self) -> List[Hit]:
        """List the hits in the log's order, less the doubts that another line refutes."""
        seen = sorted(self.first_hits.values(), key=lambda hit: hit.line)
        present = {hit.pattern for hit in seen}
        seen = [hit for hit in seen if EXCUSED_BY.get(hit.pattern) not in present]
        if all(hit.code.cause != DRIVER_ANSWERS for hit in seen):
            return seen
        doubts = (Cause.DRIVER_MISSING, VAGUE)
        return [
            hit._replace(code=Code(HARMLESS), why_harmless=_REFUTED) if hit.code[:2] == doubts else hit for hit in seen
        ]


def _evidence(hit: Hit) -> str:
    return f"line {hit.line}: {hit.text}"


class Harmless(NamedTuple):
    evidence: str
    why: str


class Unrecognised(NamedTuple):
    line: int
    evidence: str


class Explained(NamedTuple):
    format: int
    findings: List[Finding]
    harmless: List[Harmless]
    unrecognised: List[Unrecognised]


def _faults(seen: Sequence[Hit]) -> List[Tuple[Hit, str]]:
    """Pick the best hit of each cause with its severity, root causes first."""
    faults = [hit for hit in seen if hit.code.cause in causes.CAUSES]
    faults.sort(key=lambda hit: (hit.code.weight, causes.depth(Cause(hit.code.cause))))
    best: Dict[str, Tuple[Hit, str]] = {}
    for hit in faults:
        # A vague line is an effect of whatever better is there. A likely one may be, so it is only a warning then.
        is_effect = hit.code.weight > faults[0].code.weight
        if hit.code.cause not in best and not (is_effect and hit.code.weight == VAGUE):
            best[hit.code.cause] = (hit, "warning" if is_effect and faults[0].code.weight == SURE else "error")
    return list(best.values())


def _unrecognised(reading: Reading, has_faults: bool) -> List[Unrecognised]:
    """Beside a known fault, most error lines only follow from it, so there an exception alone is of note."""
    spans = [range(hit.line, hit.last_line + 1) for hit in reading.first_hits.values()]
    lines = [line for line in reading.errors.lines() if line.is_exception or not has_faults]
    lines = [line for line in lines if not any(line.number in span for span in spans)]
    unknown = [line for line in lines if not Reading([line.text]).first_hits][-_MOST_UNRECOGNISED:]
    return [Unrecognised(line.number, f"line {line.number}: {_printable(line.text)}") for line in unknown]


def findings(blocks: Iterable[bytes]) -> List[Finding]:
    """Name the causes in a text, root causes first, with the catalogue's fixes."""
    faults = _faults(Reading(blocks).hits())
    return [causes.known_finding(Cause(hit.code.cause), _evidence(hit), severity=level) for hit, level in faults]


def explain(blocks: Iterable[bytes], advise: Callable[[Cause, Excerpt], Fix]) -> Explained:
    """Name a log's causes with their fixes, the lines that only look alarming, and the errors that are not known."""
    reading = Reading(blocks)
    seen, named = reading.hits(), []
    for hit, severity in _faults(seen):
        cause = Cause(hit.code.cause)
        excerpt = Excerpt(hit.text, _printable(hit.near), _printable(reading.end + b" " + reading.start))
        named.append(Finding(cause, severity, _evidence(hit), advise(cause, excerpt)))
    harmless = {hit.line: hit for hit in seen if hit.code.cause == HARMLESS}.values()
    shown = [Harmless(_evidence(hit), hit.why_harmless) for hit in harmless]
    return Explained(FORMAT, named, shown, _unrecognised(reading, bool(named)))
