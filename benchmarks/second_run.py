"""A run that changes nothing against a one-task ping, on 1 and 16 hosts; then the controller with 100 and 1,000."""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from tests.support.hosts import CHECKOUT, Host, ansible_environment

REQUEST = {"cudafit_frameworks": "tensorflow==2.16.1", "cudafit_source": "wheels"}
PING = "- {hosts: all, become: true, gather_facts: false, tasks: [ping: {}]}\n"


def measure(directory: Path, hosts: dict[str, Host], playbook: object, *arguments: str) -> tuple[float, float]:
    """Seconds, and the MB of the largest of Ansible's processes."""
    inventory = {"all": {"hosts": {name: host.connection() for name, host in hosts.items()}, "vars": REQUEST}}
    (directory / "all.json").write_text(json.dumps(inventory))
    command = [
        Host.ansible,
        "-i",
        directory / "all.json",
        playbook,
        "-e",
        f"cudafit_report_dir={directory}/{len(hosts)}",
    ]
    with open(directory / "output", "w+") as output:
        started = time.perf_counter()
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        child = subprocess.Popen([*command, *arguments], cwd=CHECKOUT, env=ansible_environment(), **streams)  # type: ignore[call-overload]
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0)
        if status or output.read().count(" changed=0 ") != len(hosts):
            sys.exit(f"The run failed, or changed something. See {output.name}.")
    return seconds, usage.ru_maxrss / 1000


def main() -> None:
    template, clones = Host("benchmark"), {f"node{number}": Host(f"benchmark{number}") for number in range(16)}
    directory, ping = template.directory, template.directory / "ping.yml"
    try:
        template.create().play(REQUEST)
        ping.write_text(PING)
        for clone in clones.values():
            clone.create(like=template)
        measure(directory, clones, "site.yml", "--forks=2")  # each proves its stack for its own boot
        for hosts in ({"node0": clones["node0"]}, clones):
            pairs = [[measure(directory, hosts, playbook)[0] for playbook in (ping, "site.yml")] for _ in range(5)]
            floor, ours = map(statistics.median, zip(*pairs, strict=True))
            print(
                f"{len(hosts)} hosts: ping {floor:.2f} s, site.yml {ours:.2f} s, ratio {ours / floor:.2f}", flush=True
            )
        for count in map(int, sys.argv[1:] or (100, 1000)):
            simulated = {f"simulated{number}": clones[f"node{number % 16}"] for number in range(count)}
            seconds, memory = measure(directory, simulated, "site.yml")
            print(f"{count} names for those hosts: site.yml {seconds:.0f} s, in {memory:.0f} MB", flush=True)
    finally:
        for host in [*clones.values(), template]:
            host.destroy()


if __name__ == "__main__":
    main()
