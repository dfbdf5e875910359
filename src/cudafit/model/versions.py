"""Dotted version numbers, as NVIDIA and TensorFlow write them."""

import re
from typing import Any, List, Optional, Tuple


def numbers(version: str) -> Tuple[int, ...]:
    """Return the leading numbers, less a Debian epoch: '1:580.95.05-0ubuntu1' gives (580, 95, 5)."""
    match = re.match(r"(?:\d+:)?(\d{1,30}(?:\.\d{1,30})*)", version)
    return tuple(int(part) for part in match.group(1).split(".")) if match else ()


def key(version: str) -> Tuple[int, ...]:
    """Return a sort key under which 2.16 equals 2.16.0, and 2.15.0.post1 follows 2.15.0."""
    post = re.search(r"\.post(\d{1,30})$", version)
    return (numbers(version) + (0,) * 4)[:4] + (int(post.group(1)) + 1 if post else 0,)


def digits(text: str) -> Tuple[int, ...]:
    """Return every number in a text, which orders kernel releases."""
    return tuple(int(part) for part in re.findall(r"\d{1,30}", text))


def _debian_rank(character: str) -> int:
    """By Debian Policy 5.6.12: a tilde comes before the end, that before letters, and those before other signs."""
    if character == "~":
        return -1
    return ord(character) if character.isalpha() else ord(character) + 256


def _debian(text: str) -> List[int]:
    ranks = []
    for words, number in re.findall(r"(?=.)(\D*)(\d{0,30})", text) or [("", "")]:
        ranks += [*map(_debian_rank, words), 0, int(number or 0)]
    return ranks + [0]


def _rpm(text: str) -> List[Tuple[int, Any]]:
    """As rpmvercmp: a tilde, the end, a caret, a word and a number, in that order. Other signs only separate."""
    ranks = {"~": 0, "^": 2}
    parts = re.findall(r"[~^]|[A-Za-z]+|\d{1,30}", text)
    return [(4, int(part)) if part.isdigit() else (ranks.get(part, 3), part) for part in parts] + [(1, "")]


def _epoch_version_revision(version: str) -> Tuple[int, str, str]:
    epoch = re.match(r"(\d{1,30}):", version)
    parts = (version[epoch.end() :] if epoch else version).rsplit("-", 1) + [""]
    return int(epoch.group(1)) if epoch else 0, parts[0], parts[1]


def dpkg_key(version: str) -> Tuple[Any, ...]:
    """Return a key that sorts the whole versions of packages as dpkg does."""
    epoch, own, revision = _epoch_version_revision(version)
    return epoch, _debian(own), _debian(revision)


def rpm_key(version: str) -> Tuple[Any, ...]:
    """Return a key that sorts the whole versions of packages as rpm does."""
    epoch, own, revision = _epoch_version_revision(version)
    return epoch, _rpm(own), _rpm(revision)


def upstream(version: str) -> str:
    """Return a Debian version as its maker spells it: '1:580.95.05-0ubuntu1' gives '580.95.05'."""
    return re.split(r"[-+~]", re.sub(r"^\d+:", "", version))[0]


def major(version: str) -> int:
    """Return the first number, or 0."""
    return (numbers(version) + (0,))[0]


def minor(version: str) -> str:
    """Return the first two numbers: '12.5.1' gives '12.5'."""
    return "{}.{}".format(*key(version)[:2])


def within(version: str, least: str, below: Optional[str] = None) -> bool:
    """Say whether a version is at least one, and below another."""
    return key(version) >= key(least) and (below is None or key(version) < key(below))


def newest(*versions: str) -> str:
    """Pick the latest version."""
    return max(versions, key=key)


def oldest(*versions: str) -> str:
    """Pick the earliest version."""
    return min(versions, key=key)


def newest_in_branch(version: str) -> str:
    """Return a version that sorts after every release of a bare branch such as 580. Any other stays as it is."""
    if version.isdigit():
        return version + ".999"
    return version
