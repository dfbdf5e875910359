"""Dotted version numbers, as NVIDIA and TensorFlow write them."""

import re
from typing import Any, List, Optional, Tuple


def numbers(version: str) -> Tuple[int, ...]:
    """The leading numbers, less a Debian epoch: '1:580.95.05-0ubuntu1' gives (580, 95, 5)."""
    match = re.match(r"(?:\d+:)?(\d{1,30}(?:\.\d{1,30})*)", version)
    return tuple(int(part) for part in match.group(1).split(".")) if match else ()


def key(version: str) -> Tuple[int, ...]:
    """A sort key under which 2.16 equals 2.16.0, and 2.15.0.post1 follows 2.15.0."""
    post = re.search(r"\.post(\d{1,30})$", version)
    return (numbers(version) + (0,) * 4)[:4] + (int(post.group(1)) + 1 if post else 0,)


def digits(text: str) -> Tuple[int, ...]:
    """Every number in a text, which orders kernel releases."""
    return tuple(int(part) for part in re.findall(r"\d{1,30}", text))


def _debian(text: str) -> List[int]:
    """By Debian Policy 5.6.12: a tilde comes before the end, that before letters, and those before other signs."""
    found = []
    for words, number in re.findall(r"(?=.)(\D*)(\d{0,30})", text) or [("", "")]:
        found += [-1 if one == "~" else ord(one) + 256 * (not one.isalpha()) for one in words] + [0, int(number or 0)]
    return found + [0]


def _rpm(text: str) -> List[Tuple[int, Any]]:
    """As rpmvercmp: a tilde, the end, a caret, a word and a number, in that order. Other signs only separate."""
    ranks = {"~": 0, "^": 2}
    parts = re.findall(r"[~^]|[A-Za-z]+|\d{1,30}", text)
    return [(4, int(part)) if part.isdigit() else (ranks.get(part, 3), part) for part in parts] + [(1, "")]


def package_key(version: str, manager: str) -> Tuple[Any, ...]:
    """Sorts the whole versions of packages as dpkg does, or as rpm for `dnf`."""
    epoch = re.match(r"(\d{1,30}):", version)
    rest = version[epoch.end() :] if epoch else version
    parts = rest.rsplit("-", 1) + [""]
    return (int(epoch.group(1)) if epoch else 0, *map(_rpm if manager == "dnf" else _debian, parts[:2]))


def upstream(version: str) -> str:
    """A Debian version as its maker spells it: '1:580.95.05-0ubuntu1' gives '580.95.05'."""
    return re.split(r"[-+~]", re.sub(r"^\d+:", "", version))[0]


def major(version: str) -> int:
    return (numbers(version) + (0,))[0]


def minor(version: str) -> str:
    """The first two numbers: '12.5.1' gives '12.5'."""
    return "{}.{}".format(*key(version)[:2])


def within(version: str, least: str, below: Optional[str] = None) -> bool:
    return key(version) >= key(least) and (below is None or key(version) < key(below))


def newest(*versions: str) -> str:
    return max(versions, key=key)


def oldest(*versions: str) -> str:
    return min(versions, key=key)
