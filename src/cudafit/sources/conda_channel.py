"""The CUDA packages of a conda channel, picked out of its repodata.json as that streams by. It has hundreds of MB."""

import gzip
import json
import re
from typing import Any, Dict, List

from ..model import architectures
from ..model.codec import Json
from ..system import download

SETTING = "cudafit_conda_url"
_RECORD = re.compile(rb'"((?:cudatoolkit|cudnn)-\d[\w.+-]*\.(?:conda|tar\.bz2))"\s*:\s*(\{[^{}]*\})')
_LONGEST_RECORD = 1 << 14


def records(conda_url: str, architecture: str) -> List[Json]:
    """Each has its `file`, below the channel."""
    directory = architectures.ALL[architecture].conda

    def read(answer: Any) -> List[Json]:
        stream = gzip.GzipFile(fileobj=answer) if answer.headers.get("Content-Encoding") == "gzip" else answer
        found: Dict[bytes, bytes] = {}
        window = b""
        for block in iter(lambda: stream.read(1 << 22), b""):
            window = window[-_LONGEST_RECORD:] + block
            found.update(_RECORD.findall(window))
        if not window.rstrip().endswith(b"}"):
            raise EOFError("the index is cut short")
        return [{**json.loads(text.decode()), "file": f"{directory}/{name.decode()}"} for name, text in found.items()]

    url = f"{conda_url}/{directory}/repodata.json"
    listed = download.required(url, SETTING, download.receive(url, SETTING, read, lambda: {"Accept-Encoding": "gzip"}))
    return [record for record in listed if "sha256" in record]
