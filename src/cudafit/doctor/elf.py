"""What a shared library says about itself, read from the file without loading it."""

import os
import struct
from typing import IO, Dict, List, NamedTuple, Optional, Sequence, Tuple

_MAGIC = b"\x7fELF\x02\x01"  # 64 bits, little-endian
_LOAD, _DYNAMIC = 1, 2
_NEEDED, _STRTAB, _SONAME, _RPATH, _RUNPATH = 1, 5, 14, 15, 29
_LONGEST = 1 << 20


class Elf(NamedTuple):
    soname: str = ""
    needed: Sequence[str] = ()
    rpath: Sequence[str] = ()
    runpath: Sequence[str] = ()


def _string(file: IO[bytes], offset: int) -> str:
    file.seek(offset)
    text = file.read(256)
    text = text if b"\0" in text else text + file.read(_LONGEST)
    return os.fsdecode(text.partition(b"\0")[0])


def _read(file: IO[bytes], length: int) -> Optional[Elf]:
    header = file.read(64)
    if not header.startswith(_MAGIC):
        return None
    (table,), (entry, count) = struct.unpack_from("<Q", header, 32), struct.unpack_from("<HH", header, 54)
    file.seek(table)
    # Each is a kind, an offset in the file, an address in memory and a size in the file.
    segments: List[Tuple[int, ...]] = [struct.unpack_from("<I4xQQ8xQ", file.read(entry)) for _ in range(count)]
    if any(kind == _LOAD and offset + size > length for kind, offset, _, size in segments):
        return None  # cut short
    tags: Dict[int, List[int]] = {}
    for _, offset, _, size in (segment for segment in segments if segment[0] == _DYNAMIC):
        file.seek(offset)
        for tag, value in struct.iter_unpack("<qQ", file.read(min(size, _LONGEST) // 16 * 16)):
            tags.setdefault(tag, []).append(value)
    if _STRTAB not in tags:
        return Elf()
    at = tags[_STRTAB][0]
    start = [
        offset + at - address
        for kind, offset, address, size in segments
        if kind == _LOAD and address <= at < address + size
    ]

    def strings(tag: int) -> List[str]:
        return [_string(file, start[0] + value) for value in tags.get(tag, [])]

    rpath, runpath = ([part for text in strings(tag) for part in text.split(":")] for tag in (_RPATH, _RUNPATH))
    return Elf("".join(strings(_SONAME)[:1]), strings(_NEEDED), rpath, runpath)


def read(path: str) -> Optional[Elf]:
    """Read a file's soname, needs and search paths. Returns None for anything but a whole 64-bit ELF file."""
    try:
        if not os.path.isfile(path):
            return None
        with open(path, "rb") as file:
            return _read(file, os.path.getsize(path))
    except (OSError, ValueError, OverflowError, IndexError, struct.error):
        return None


def is_for_another_machine(path: str) -> bool:
    """Say whether the loader would pass over a file in silence, as it does over a 32-bit library."""
    try:
        with open(path, "rb") as file:
            return file.read(5) == b"\x7fELF\x01"
    except OSError:
        return False
