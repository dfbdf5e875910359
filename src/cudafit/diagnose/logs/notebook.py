"""The printed outputs of a Jupyter notebook. Its code and prose are no log, and its pictures may be huge."""

import json
import re
from typing import Iterable, Iterator, List

_TOKEN = re.compile(rb'["{}\[\]:]')
_STRING_BODY = re.compile(rb'[^"\\]*(?:\\(?:u[0-9a-fA-F]{4}|[^u])[^"\\]*){0,1000}')
# A printed output is a list with a string for each line, and is taken many lines at a time.
_STRINGS = re.compile(rb'(?:[\s,]*"[^"\\]*(?:\\.[^"\\]*){0,1000}"){1,1000}')
_STRING = re.compile(rb'"([^"\\]*(?:\\.[^"\\]*)*)"')
_TEXT_KEYS = (b"text", b"text/plain", b"traceback", b"ename", b"evalue")


def _decoded(body: bytes) -> bytes:
    if b"\\" not in body:
        return body
    try:
        return str(json.loads('"' + body.decode("utf-8", "replace") + '"', strict=False)).encode("utf-8", "replace")
    except ValueError:
        return body


def outputs(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Yield the text of a notebook's outputs. Only the keys above the current place are kept in memory."""
    keys: List[bytes] = [b""]  # the current key of each open object; an array repeats the one that it is under
    arrays: List[bool] = [False]
    in_string = wanted = is_value = False
    rest = last = b""
    for block in blocks:
        data, place = rest + block, 0
        while place < len(data):
            if in_string:
                body = _STRING_BODY.match(data, place)
                end = body.end() if body else place
                last = (last + data[place : min(end, place + 32)])[:32]
                yield _decoded(data[place:end]) if wanted else b""
                if data[end : end + 1] == b'"':
                    in_string, place = False, end + 1
                    yield b"\n" if wanted and keys[-1] not in _TEXT_KEYS[:2] else b""
                elif end == place and len(data) - end < 6:
                    break  # an escape that the block cuts in two
                else:
                    place = max(end, place + 1)
                continue
            lines = _STRINGS.match(data, place) if arrays[-1] and keys[-1] == b"text" and b"outputs" in keys else None
            if lines:
                yield _decoded(b"".join(_STRING.findall(lines.group())))
                place = lines.end()
                continue
            token = _TOKEN.search(data, place)
            place = token.end() if token else len(data)
            mark = token.group() if token else b""
            if mark == b'"':
                in_string, last = True, b""
                wanted = (is_value or arrays[-1]) and keys[-1] in _TEXT_KEYS and b"outputs" in keys
            elif mark == b":":
                keys[-1] = last
            elif mark in (b"{", b"["):
                keys.append(keys[-1] if mark == b"[" else b"")
                arrays.append(mark == b"[")
            elif mark and len(keys) > 1:
                yield b"\n" if keys.pop() in _TEXT_KEYS else b""
                arrays.pop()
            is_value = mark == b":" if mark else is_value
        rest = data[place:]
