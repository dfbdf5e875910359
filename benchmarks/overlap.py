"""A driver that DKMS really builds and TensorFlow's stack, over a line of 200 Mbit/s, against the bare commands.

Both take Debian's and PyPI's real files from one mirror. The first argument is the number of pairs.
"""

import shlex
import statistics
import sys
import time
from collections.abc import Callable

from cudafit.model.request import Request
from cudafit.packages import mirror_layout
from cudafit.system import tools
from tests.support.hosts import STATE, Host
from tests.support.limited import LimitedServer
from tests.support.mirror import Server

LINE = 200e6
REQUEST = {
    "cudafit_frameworks": "tensorflow==2.16.1",
    "cudafit_source": "wheels",
    "cudafit_driver": 535,
    "cudafit_driver_source": "distro",
    "cudafit_verify": "never",
}
MIRROR = STATE / "benchmark-mirror"


def fill_mirror(host: Host) -> dict[str, list[str]]:
    """Have the mirror filled for a host, at full speed. Returns the packages of each step."""
    MIRROR.mkdir(exist_ok=True)
    server = Server("benchmark").start(MIRROR)
    try:
        places = {"cudafit_mirror_url": server.root, "cudafit_mirror_dir": str(MIRROR)}
        steps = host.play({**REQUEST, **places}, playbook="playbooks/mirror.yml").report["steps"]
    finally:
        server.stop()
    return {step["component"]: step["packages"] for step in steps}


def bare_commands(named: dict[str, list[str]], url: str) -> str:
    """Write the same work as commands: the headers, nouveau's blacklist, the driver, and all wheels at once.

    As in site.yml, the driver's packages put the blacklist into the initramfs, so neither side rebuilds that again.

    They get a UTF-8 locale, as a login and Ansible's apt module have. With none, mkinitramfs is a seventh faster.
    """
    headers = [name for name in named["driver"] if name.startswith("linux-headers")]
    wheels = [*named["framework"], *named["toolkit"], *named["cudnn"], "numpy<2"]
    return " && ".join(
        [
            "export DEBIAN_FRONTEND=noninteractive LANG=C.UTF-8",
            "apt-get -o Acquire::Check-Valid-Until=false -o Acquire::Languages=none update",
            "apt-get -y --no-install-recommends install " + shlex.join(headers),
            "echo blacklist nouveau > /etc/modprobe.d/by-hand-nouveau.conf",
            "apt-get -y --no-install-recommends install " + shlex.join(named["driver"]),
            "./uv venv env",
            f"./uv pip install --python env --compile-bytecode --default-index {url}/simple " + shlex.join(wheels),
        ]
    )


def measured(what: str, work: Callable[[], object], host: Host, server: LimitedServer) -> float:
    """Return the seconds that some work takes, which must end with a built module, a blacklist and TensorFlow."""
    started, sent = time.perf_counter(), server.sent
    work()
    seconds = time.perf_counter() - started
    assert "installed" in host.run("dkms status")
    assert host.run("lsinitramfs /boot/initrd.img-* | grep -E '(by-hand|cudafit)-nouveau.conf'")
    assert host.run("find /root /opt -name 'tensorflow-2.16.1.dist-info' -path '*/site-packages/*'")
    print(f"{what}: {seconds:.0f} s, {(server.sent - sent) / 1e6:.0f} MB", flush=True)
    return seconds


def pair(host: Host, template: Host, server: LimitedServer, commands: str) -> tuple[float, float]:
    """Return the seconds of the bare commands, and then of site.yml."""
    host.create(like=template)
    sources = mirror_layout.apt_sources(host.run("cat /etc/apt/sources.list"), server.url)[0]
    host.write("/etc/apt/sources.list", sources + "\n")
    with open(tools.uv(str(STATE), Request().index_url), "rb") as uv:
        host.write("/root/uv", uv.read(), "755")
    bare = measured("bare", lambda: host.run(commands), host, server)
    host.create(like=template)
    return bare, measured("site.yml", lambda: host.play({**REQUEST, "cudafit_mirror_url": server.url}), host, server)


def main(pairs: int) -> None:
    template, host = Host("benchmark-template"), Host("benchmark")
    try:
        template.create().install("linux-image-amd64")
        named = fill_mirror(template)
        with LimitedServer(MIRROR, LINE) as server:
            times = [pair(host, template, server, bare_commands(named, server.url)) for _ in range(pairs)]
        bare, ours = map(statistics.median, zip(*times, strict=True))
        print(f"bare {bare:.0f} s, site.yml {ours:.0f} s, ratio {ours / bare:.2f}")
    finally:
        host.destroy()
        template.destroy()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
