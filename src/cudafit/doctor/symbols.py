"""The symbols that a shared library offers and asks for, with their versions (elf(5), and the LSB on versioning)."""

import struct
from typing import IO, Dict, Iterator, List, NamedTuple, Set

_DYNSYM, _VERNEED, _VERSYM = 11, 0x6FFFFFFE, 0x6FFFFFFF
_WEAK = 2


class Wanted(NamedTuple):
    name: str
    library: str  # the soname of the library that its version names, or nothing for one with no version


class Symbols(NamedTuple):
    offered: Set[str]
    wanted: List[Wanted]


class _Section(NamedTuple):
    kind: int
    offset: int
    size: int
    link: int


def _sections(file: IO[bytes]) -> List[_Section]:
    header = file.read(64)
    (table,), (entry, count) = struct.unpack_from("<Q", header, 40), struct.unpack_from("<HH", header, 58)
    file.seek(table)
    return [_Section(*struct.unpack_from("<4xI16xQQI", file.read(entry))) for _ in range(count)]


def _content(file: IO[bytes], section: _Section) -> bytes:
    file.seek(section.offset)
    return file.read(section.size)


def _name(names: bytes, offset: int) -> str:
    return names[offset : names.index(b"\0", offset)].decode("ascii", "replace")


def _chain(table: bytes, start: int) -> Iterator[int]:
    """Yield the offset of each entry. Its last word is the distance to the next, and both kinds take 16 bytes."""
    distance = 1
    while distance:
        yield start
        (distance,) = struct.unpack_from("<I", table, start + 12)
        start += distance


def _libraries_by_version(table: bytes, names: bytes) -> Dict[int, str]:
    libraries = {}
    for need in _chain(table, 0) if table else []:
        library, first = struct.unpack_from("<4xII", table, need)
        for version in _chain(table, need + first):
            libraries[struct.unpack_from("<6xH", table, version)[0]] = _name(names, library)
    return libraries


def _read(file: IO[bytes]) -> Symbols:
    sections = _sections(file)
    by_kind = {section.kind: section for section in sections}
    table, needs, numbers = (
        _content(file, by_kind[kind]) if kind in by_kind else b"" for kind in (_DYNSYM, _VERNEED, _VERSYM)
    )
    names = _content(file, sections[by_kind[_DYNSYM].link])
    libraries = _libraries_by_version(needs, names)
    symbols = Symbols(set(), [])
    for index, (name, info, section) in enumerate(struct.iter_unpack("<IBxH16x", table)):
        if section:
            symbols.offered.add(_name(names, name))
        elif name and info >> 4 != _WEAK:
            version = struct.unpack_from("<H", numbers, 2 * index)[0] & 0x7FFF if numbers else 0
            symbols.wanted.append(Wanted(_name(names, name), libraries.get(version, "")))
    return symbols


def read(path: str) -> Symbols:
    """Read a library's dynamic symbols. One that is damaged, or has no table of its sections, has none."""
    try:
        with open(path, "rb") as file:
            return _read(file)
    except (OSError, ValueError, OverflowError, LookupError, MemoryError, struct.error):
        return Symbols(set(), [])
