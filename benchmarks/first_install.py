"""A first install without its proof, against the bare apt and uv commands for the same packages."""

import shlex
import statistics
import time

from cudafit.model.request import Request
from cudafit.packages.apt import keyring
from cudafit.packages.apt.pins import list_line
from cudafit.system import tools
from tests.support.hosts import STATE, Host
from tests.support.mirror import REPOSITORY, ROOT, Server

REQUEST = {"cudafit_frameworks": "tensorflow==2.16.1", "cudafit_toolkit": "runtime", "cudafit_verify": "never"}
PAIRS = 7  # the disk makes single runs differ by a sixth


def pair(host: Host, server: Server) -> tuple[float, float]:
    """The seconds of site.yml, and then of the bare commands."""
    host.create("bookworm", "ubuntu:22.04")
    started = time.perf_counter()
    steps = host.play({**REQUEST, **server.variables()}).report["steps"]
    ours = time.perf_counter() - started
    named = {step["component"]: step["packages"] for step in steps}

    host.create("bookworm", "ubuntu:22.04")
    host.write("/root/keyring.deb", (ROOT / REPOSITORY / keyring.FILE).read_bytes())
    with open(tools.uv(str(STATE), Request().index_url), "rb") as uv:
        host.write("/root/uv", uv.read(), "755")
    source = shlex.quote(list_line(server.url + "/ubuntu2204/x86_64"))
    commands = [
        f"dpkg -i keyring.deb && echo {source} > /etc/apt/sources.list.d/cuda-ubuntu2204-x86_64.list",
        "apt-get update && export DEBIAN_FRONTEND=noninteractive UV_SYSTEM_CERTS=1",
        "apt-get -y --no-install-recommends install " + shlex.join(named["toolkit"] + named["cudnn"]),
        "./uv venv env && ./uv pip install --python env --compile-bytecode "
        + shlex.join([*named["framework"], "numpy<2"]),
    ]
    started = time.perf_counter()
    host.run(" && ".join(commands))
    bare = time.perf_counter() - started
    print(f"a pair: bare {bare:.0f} s, site.yml {ours:.0f} s", flush=True)
    return ours, bare


def main() -> None:
    server, host = Server("benchmark").start(), Host("benchmark")
    try:
        ours, bare = map(statistics.median, zip(*(pair(host, server) for _ in range(PAIRS)), strict=True))
        print(f"bare {bare:.0f} s, site.yml {ours:.0f} s, ratio {ours / bare:.2f}")
    finally:
        host.destroy()
        server.stop()


if __name__ == "__main__":
    main()
