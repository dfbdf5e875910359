"""Reading a .deb file without installing it."""

import contextlib
import subprocess
import tarfile
from typing import Iterator, Tuple

from ...model.findings import Fault
from ...model.words import Cause
from ...system import process


def control(path: str) -> str:
    """Read a package's control file."""
    answer = process.run(["dpkg-deb", "--field", path])
    if answer.status != 0:
        raise Fault(
            Cause.BAD_REQUEST, f"{path} cannot be read as a package: {answer.last_words()}", "Download it again."
        )
    return answer.out


def members(path: str, largest: int = 1 << 20) -> Iterator[Tuple[str, bytes]]:
    """Yield each small regular file's path and content. It streams, so a caller that stops early reads no further."""
    command = ["dpkg-deb", "--fsys-tarfile", path]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=process.environment()
    ) as child:
        try:
            with contextlib.suppress(tarfile.TarError), tarfile.open(fileobj=child.stdout, mode="r|") as archive:
                for member in archive:
                    content = archive.extractfile(member) if member.isfile() and member.size <= largest else None
                    if content:
                        yield member.name.lstrip("."), content.read()
        finally:
            child.kill()
