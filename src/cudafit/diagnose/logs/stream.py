"""A log as people save it, as a stream of UTF-8 blocks: unpacked, decoded, and cut out of a notebook."""

import bz2
import codecs
import gzip
import io
import itertools
import lzma
import re
import zlib
from typing import IO, Any, Dict, Iterable, Iterator, List, Optional, cast

from ...model.findings import Fault, format_size
from ...model.words import Cause
from . import notebook

BLOCK = 1 << 20
LONGEST_LINE = 16_000_000
LARGEST = 2_000_000_000
_HEAD = 4096
_PACKED: Dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open, b"BZh[1-9]1AY": bz2.open}
_SMALLEST_HOLE = b"\0" * 8
_HOLE = re.compile(rb"(?:\0\0){4,1024}")
_BINARY = Fault(Cause.BAD_REQUEST, "This is a binary file, not a log.", "Give the text that the program printed.")
_CONTROL = bytes(set(range(1, 32)) - set(b"\a\b\t\n\v\f\r\x1b"))
# A log in JSON may start with the key `metadata` too, so that alone makes no notebook.
_NOTEBOOK = re.compile(
    rb'\s*\{\s*("cells"\s*:\s*\[|"nbformat\w*"\s*:'
    rb'|"metadata"\s*:.*?"(cells"\s*:\s*\[|(nbformat|kernelspec|language_info|colab|widgets)"\s*:))',
    re.S,
)


def _unpacked(file: IO[bytes], warnings: List[str]) -> Iterator[bytes]:
    buffered: Any = file if hasattr(file, "peek") else io.BufferedReader(cast(Any, file))
    head = buffered.peek(8)
    opened = next((opener(buffered) for magic, opener in _PACKED.items() if re.match(magic, head)), buffered)
    total = 0
    try:
        for block in iter(lambda: opened.read1(BLOCK), b""):
            total += len(block)
            if total > LARGEST:
                raise Fault(
                    Cause.BAD_REQUEST,
                    f"The log is larger than {format_size(LARGEST)}.",
                    "Give its end: tail -c 100M FILE.",
                )
            yield block
    except MemoryError:
        evidence = "Unpacking the file takes more memory than there is."
        raise Fault(Cause.BAD_REQUEST, evidence, "Unpack it on a larger machine, and give the log itself.") from None
    except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        if opened is buffered:
            raise
        if not total:
            raise Fault(
                Cause.BAD_REQUEST, f"The compressed file is damaged: {error}.", "Give the log itself."
            ) from None
        warnings.append(f"The compressed file is cut off or damaged, so only its first {total:,} bytes were read.")


def _without_holes(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """A crash, or logrotate's copytruncate, leaves runs of NULs in a log. They go in pairs, for the sake of UTF-16."""
    leading, has_text = 0, False
    for block in blocks:
        if block.count(0) < len(block):
            has_text = True
            yield _HOLE.sub(b"", block) if _SMALLEST_HOLE in block else block
        elif has_text:
            yield block[: len(block) % 2]
        else:
            leading += len(block)
        if leading > LARGEST // 2:
            break
    if leading and not has_text:
        raise _BINARY


def _encoding(head: bytes) -> Optional[str]:
    """UTF-16, as PowerShell writes it, with or without its mark."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) * 0.4 and min(even, odd) < len(head) * 0.02:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _text(blocks: Iterator[bytes]) -> Iterator[bytes]:
    first = next(blocks, b"")
    encoding = _encoding(first[:_HEAD])
    blocks = itertools.chain([first], blocks)
    if encoding:
        blocks = (text.encode("utf-8", "replace") for text in codecs.iterdecode(blocks, encoding, "replace"))
    first = next(blocks, b"")
    first = first[len(codecs.BOM_UTF8) :] if first.startswith(codecs.BOM_UTF8) else first
    head = first[:_HEAD]
    if len(head) - len(head.translate(None, _CONTROL)) > len(head) * 0.02 or head.count(0) > len(head) * 0.5:
        raise _BINARY
    blocks = itertools.chain([first], blocks)
    return notebook.outputs(blocks) if _NOTEBOOK.match(head) else blocks


def _gathered(blocks: Iterable[bytes]) -> Iterator[bytes]:
    waiting = bytearray()
    for block in blocks:
        waiting += block
        if len(waiting) >= BLOCK:
            yield bytes(waiting)
            waiting.clear()
    yield bytes(waiting)


def read(file: IO[bytes], warnings: List[str]) -> Iterator[bytes]:
    """Yield the log's text. What kept it from being read whole is added to `warnings`."""
    unbroken = 0
    for block in _gathered(_text(_gathered(_without_holes(_unpacked(file, warnings))))):
        unbroken = 0 if b"\n" in block or b"\r" in block else unbroken + len(block)
        if unbroken > LONGEST_LINE:
            evidence = f"The input has a line longer than {format_size(LONGEST_LINE)}, so it is not a log."
            raise Fault(Cause.BAD_REQUEST, evidence, "Give the text that the program printed.")
        yield block
