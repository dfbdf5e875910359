"""The text of an apt source list less some entries, and of a keyring less some keys."""

import base64
import re
from typing import Sequence

from ..model.host import Source
from ..packages.apt.database import STANZA_BREAK
from ..system import openpgp

_NOTE = "# Disabled by cudafit's repair: "


def _without_urls(stanza: str, urls: Sequence[str]) -> str:
    listed = re.search(r"^URIs:(.*?)\r?$", stanza, re.M | re.I)
    left = [url for url in listed.group(1).split() if url not in urls] if listed else []
    if listed and left:
        return stanza[: listed.start(1)] + " " + " ".join(left) + stanza[listed.end(1) :]
    return "".join(_NOTE + line if line.strip() else line for line in stanza.splitlines(keepends=True))


def source_list(path: str, content: bytes, entries: Sequence[Source]) -> bytes:
    """Comment the entries out of a .list or .sources file."""
    text = content.decode("utf-8", "surrogateescape")
    if path.endswith(".sources"):
        parts = re.split(f"({STANZA_BREAK})", text)
        for place in {entry.place for entry in entries}:
            parts[2 * place] = _without_urls(parts[2 * place], [one.url for one in entries if one.place == place])
        text = "".join(parts)
    else:
        places = [entry.place for entry in entries]
        text = "\n".join(_NOTE + line if place in places else line for place, line in enumerate(text.split("\n")))
    return text.encode("utf-8", "surrogateescape")


def keyring(path: str, content: bytes, fingerprints: Sequence[str]) -> bytes:
    """Take keys out of a binary or armoured keyring."""
    left = b"".join(
        packets for fingerprint, packets in openpgp.keys(content).items() if fingerprint not in fingerprints
    )
    if not left or not path.endswith(".asc"):
        return left
    return (
        b"-----BEGIN PGP PUBLIC KEY BLOCK-----\n\n" + base64.encodebytes(left) + b"-----END PGP PUBLIC KEY BLOCK-----\n"
    )
