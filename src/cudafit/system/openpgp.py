"""The keys in an OpenPGP keyring (RFC 4880), with no need of gpg."""

import base64
import binascii
import hashlib
import re
from typing import Dict, Iterator, Tuple

_PUBLIC_KEY = 6
_ARMOURED = re.compile(rb"-----BEGIN PGP PUBLIC KEY BLOCK-----.*?\n\r?\n(.*?)(?:\n=|-----END)", re.S)


def _packets(data: bytes) -> Iterator[Tuple[int, bytes, bytes]]:
    """The tag, body and whole of each packet."""
    while len(data) > 2 and data[0] & 0x80:
        if not data[0] & 0x40:
            tag, start = data[0] >> 2 & 0xF, 1 + (1 << (data[0] & 3))
            length = int.from_bytes(data[1:start], "big")
        elif data[1] < 192:
            tag, start, length = data[0] & 0x3F, 2, data[1]
        elif data[1] < 224:
            tag, start, length = data[0] & 0x3F, 3, ((data[1] - 192) << 8) + data[2] + 192
        else:
            tag, start, length = data[0] & 0x3F, 6, int.from_bytes(data[2:6], "big")
        yield tag, data[start : start + length], data[: start + length]
        data = data[start + length :]


def keys(keyring: bytes) -> Dict[str, bytes]:
    """List each key's packets, by its version 4 fingerprint. The keyring may be binary or armoured."""
    try:
        keyring = b"".join(map(base64.b64decode, _ARMOURED.findall(keyring))) or keyring
    except binascii.Error:
        return {}
    by_fingerprint, fingerprint = {"": b""}, ""
    for tag, body, whole in _packets(keyring):
        if tag == _PUBLIC_KEY:
            fingerprint = hashlib.sha1(b"\x99" + (len(body) & 0xFFFF).to_bytes(2, "big") + body).hexdigest().upper()
        by_fingerprint[fingerprint] = by_fingerprint.get(fingerprint, b"") + whole
    del by_fingerprint[""]
    return by_fingerprint
