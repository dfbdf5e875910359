"""A host that is only described, by --os, --gpu and the like, as people write those."""

import argparse
import re
from collections.abc import Iterator

from ...fit import gpu_names
from ...model import architectures
from ...model.findings import Fault, Finding, warning
from ...model.host import Driver, Gpu, Host
from ...model.matrix import Matrix
from ...model.plan import GpuEntry
from ...model.words import Cause
from ...system import os_release

# The ID in os-release, by how the system's name starts once it is cut down to its letters.
_SYSTEM_IDS = {
    **dict.fromkeys(("redhat", "rhel", "ubi"), "rhel"),
    **dict.fromkeys(("mint", "linuxmint"), "linuxmint"),
    "alma": "almalinux",
    "pop": "pop",
    "rocky": "rocky",
    "centos": "centos",
    "debian": "debian",
    "ubuntu": "ubuntu",
}
_MOST_GPUS = 64


def system_name(text: str, matrix: Matrix) -> str:
    """Turn 'Ubuntu 22.04.4 LTS', 'rockylinux:9' or 'jammy' into ubuntu:22.04 or rocky:9."""
    text = text.strip().lower().removeprefix("pretty_name=").strip("\"'")
    words, release = re.findall(r"^(\D*)(\d[\d.]*\d|\d|)", text, re.S)[0]
    letters = re.sub("[^a-z]", "", words)
    name = next((known for start, known in _SYSTEM_IDS.items() if letters.startswith(start)), words.strip(" :_-"))
    if not release:
        aliases = [alias for row in matrix.systems.values() for alias in row.also]
        return next((alias for alias in aliases if alias.partition(":")[2] in re.findall("[a-z]+", text)), name)
    if name in ("ubuntu", "pop"):
        release = re.sub(r"^(\d\d)\.?(\d\d).*", r"\1.\2", release)
    return f"{name}:{release}"


def _gpus(texts: list[str]) -> Iterator[Gpu]:
    """One option may list several, give a count as in '8x A100', or be all that lspci printed for NVIDIA."""
    parts = [part.strip() for text in texts for part in re.split(r"[,;+\r\n]| and ", text)]
    for part in (part for part in parts if part and not re.search("Audio|Bridge|USB", part)):
        counted = re.fullmatch(r"(\d{1,4}) ?[x*] ?(\D.*|\d.{2,})", part)
        count, name = (int(counted[1]), counted[2].strip()) if counted else (1, part)
        if not 0 < count <= _MOST_GPUS:
            raise Fault(Cause.BAD_REQUEST, f"{part!r} is not 1 to {_MOST_GPUS} GPUs.", "Write it as '8 x A100'.")
        yield from [Gpu(gpu_names.plain(name), capability=name if re.fullmatch(r"\d+\.\d", name) else "")] * count


def host(options: argparse.Namespace, matrix: Matrix) -> Host:
    """Make the host that the options describe."""
    version = options.has_driver or ""
    if version and not re.fullmatch(r"\d{3}(\.\d+){0,2}", version):
        raise Fault(Cause.BAD_REQUEST, f"{version!r} is no driver version.", "Write it as 470.82.")
    if version.isdigit():
        version += ".999"  # a bare branch stands for its latest release
    gpus = list(_gpus(options.gpu))
    if options.gpu and not gpus:
        raise Fault(Cause.BAD_REQUEST, "--gpu names no GPU.", "Name it as nvidia-smi does, such as 'GTX 1080 Ti'.")
    spelled = {one: own for own, names in architectures.ALL.items() for one in names}
    architecture = (options.arch or "x86_64").lower()
    return Host(
        system_name(options.os, matrix) if options.os else os_release.name(),
        architecture=spelled.get(architecture, architecture),
        wsl=options.wsl,
        gpus=gpus,
        driver=Driver(version, version, origin="windows" if options.wsl else "package") if version else Driver(),
        bases=[] if options.os else os_release.bases(),
    )


def doubts(planned: list[GpuEntry], matrix: Matrix) -> list[Finding]:
    """Warn of each name that NVIDIA has given to chips of several compute capabilities."""
    warnings = []
    for name, capability in sorted({(gpu.name, gpu.capability) for gpu in planned}):
        possible = gpu_names.capabilities(name, matrix)
        if len(possible) > 1:
            evidence = f"{name} was sold with compute capability {' or '.join(possible)}. The plan is for {capability}."
            warnings.append(
                warning(Cause.BAD_REQUEST, evidence, "Give its line of `lspci -nn -d 10de:` to --gpu.", gpu=name)
            )
    return warnings
