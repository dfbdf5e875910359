"""The lines of a log that report an error of any kind, so that one which no signature knows can be shown."""

import collections
import itertools
import re
from typing import Dict, List, NamedTuple

# Each starts with fixed letters, for which the search is fast.
_MARKS = [
    re.compile(mark)
    for mark in (
        rb"rror(?:[:!\]]| response from)",
        rb"xception: ",
        rb"ERROR\b",
        rb"FATAL\b",
        rb"fatal {0,3}:",
        rb"ail(?:ed to |ed with |ure: )",
        rb"nable to (?:load|init)",
        rb"\n[EF](?:\d{4} |: | \S+:\d+\])",
        rb": [EF] \S+:\d+\]",
        rb"\[E\d{0,4}[: ]",
        rb"Segmentation fault",
        rb"\(core dumped\)",
        rb"NCCL WARN",
        rb"NVRM: Xid",
    )
]
_EXCEPTION = re.compile(rb"\w(?:Error|Exception): +\S")
# A measure in a training log, such as `val_error: 0.12`.
_MEASURE = re.compile(rb"rror: *[-+]?(?:\d*\.\d|\d+ *(?:%|$)|nan\b)")
_AROUND = 300
_MOST_PER_BLOCK, _MOST_KEPT = 3000, 200


class Line(NamedTuple):
    number: int
    text: bytes

    @property
    def is_exception(self) -> bool:
        return bool(_EXCEPTION.search(self.text))


class Collector:
    """Keeps the last lines that differ in more than their digits."""

    def __init__(self) -> None:
        self.kept: Dict[bytes, Line] = collections.OrderedDict()

    def add(self, text: bytes, first_line: int) -> None:
        """Take the lines of a block that starts on the line of this number."""
        text = b"\n" + text
        matches = itertools.chain.from_iterable(
            itertools.islice(mark.finditer(text), _MOST_PER_BLOCK) for mark in _MARKS
        )
        number, counted = first_line - 1, 0
        for place in sorted(match.start() + 1 for match in itertools.islice(matches, 2 * _MOST_PER_BLOCK)):
            start = max(text.rfind(b"\n", max(0, place - _AROUND), place) + 1, place - _AROUND)
            line = text[start : place + _AROUND].partition(b"\n")[0].strip()
            key = line.translate(None, b"0123456789")
            if key not in self.kept and not _MEASURE.search(line):
                number, counted = number + text.count(b"\n", counted, place), place
                self.kept[key] = Line(number, line)
        for key in list(self.kept)[:-_MOST_KEPT]:
            del self.kept[key]

    def lines(self) -> List[Line]:
        """List them in the log's order, each once."""
        return sorted({line.number: line for line in self.kept.values()}.values())
