"""Turning a signature's pattern into anchors, for a quick look, and a regular expression, for a close one."""

import functools
import itertools
import re
import string
from typing import Iterator, List, Pattern, Tuple

# What a terminal's wrapping, quoting, a box drawing or JSON's escapes may put between any two characters.
_GAP = r"""[\s>|"'`\\\x80-\xff]{0,160}"""
_LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
_NOT_LETTERS = bytes(set(range(256)) - set(string.ascii_letters.encode()))


def letters(text: bytes) -> bytes:
    """Keep only the letters, in lower case. Anchors are found in those however the lines were broken or prefixed."""
    return text.translate(_LOWER, _NOT_LETTERS)


def _pieces(pattern: str) -> Iterator[Tuple[bool, str]]:
    """Say whether each piece is a regular expression, and its text."""
    depth, start = 0, 0
    for place, character in enumerate(pattern):
        if character == "{" and depth == 0:
            yield False, pattern[start:place]
            start = place + 1
        elif character == "}" and depth == 1:
            yield True, pattern[start:place]
            start = place + 1
        depth += {"{": 1, "}": -1}.get(character, 0)
    yield False, pattern[start:]


@functools.lru_cache(maxsize=None)
def anchors(pattern: str) -> List[List[bytes]]:
    """List a pattern's groups of letter runs, the most telling first. A match contains a run of every group."""
    plain = "".join("\0" if raw else text for raw, text in _pieces(pattern))
    # A choice that holds a regular expression is known only up to that.
    plain = re.sub(r"<[^>]*\0[^>]*>", lambda choice: re.sub(r"\0[^|>]*", "", choice.group()) + "\0", plain)
    groups = []
    for stretch in plain.split("\0"):
        choices = [part.split("|") for part in re.split("[<>]", stretch)]
        runs = {letters("".join(chosen).encode()) for chosen in itertools.product(*choices)}
        groups.append(sorted(run for run in runs if not any(other != run and other in run for other in runs)))
        # What all the choices share is one search in place of many.
        if len(groups[-1]) > 2:
            groups.append([max((letters(part[0].encode()) for part in choices[::2]), key=len)])
    return sorted((group for group in groups if all(group)), key=lambda group: -min(map(len, group)) / len(group))


@functools.lru_cache(maxsize=None)
def expression(pattern: str) -> Pattern[bytes]:
    """Compile a pattern for text in lower case."""
    choices = {"<": "(?:", "|": "|", ">": ")"}
    parts = []
    for raw, text in _pieces(pattern):
        if raw:
            wrappable = re.sub(r"(?<!\(\?!)\[(?=\\[wd])", r"[\\r\\n", text)
            parts.append(f"(?:{wrappable}){_GAP}")
        else:
            parts += [choices.get(c) or re.escape(c) + _GAP for c in text.lower() if c not in " '\""]
    joined = "".join(parts).replace(_GAP + "(?:(?!", "(?:(?!")  # a look ahead is at the very next character
    return re.compile((joined[: -len(_GAP)] if joined.endswith(_GAP) else joined).encode())
