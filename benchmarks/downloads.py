"""How often a file leaves its origin for 16 hosts, and what a second stack with the same libraries costs.

The origins are a first mirror, whose server logs each request.
"""

import collections

from tests.support.hosts import Host
from tests.support.mirror import Server

PAIRS = [("tensorflow==2.18.0", "tensorflow==2.18.1"), ("torch==2.7.0", "torch==2.7.1")]
REQUEST = {"cudafit_source": "wheels", "cudafit_verify": "never"}
MIRROR = "playbooks/mirror.yml"


def wheels(requests: list[str]) -> collections.Counter[str]:
    return collections.Counter(line.split()[1] for line in requests if ".whl " in line)


def main() -> None:
    hosts = [Host(f"benchmark{number}") for number in range(16)]
    first, origin, mirror = hosts[0], Server("benchmark-origin"), Server("benchmark-mirror")
    try:
        for host in hosts:
            host.create()
        places = {}
        for server in (origin, mirror):
            directory = first.directory / server.file.stem
            directory.mkdir()
            places[server] = {"cudafit_mirror_url": server.start(directory).root, "cudafit_mirror_dir": str(directory)}
        everything = {**REQUEST, "cudafit_frameworks": [one for pair in PAIRS for one in pair]}
        assert first.play({**everything, **places[origin]}, playbook=MIRROR).returncode == 0

        through = {**places[mirror], "cudafit_index_url": origin.root + "/simple"}
        assert first.play({**everything, **through}, playbook=MIRROR, beside=hosts[1:]).returncode == 0
        results = []
        for pair in PAIRS:
            for count in (1, 2):
                asked, used = len(mirror.requests()), int(first.run("du -sm /opt | cut -f1"))
                assert first.play({**REQUEST, **through, "cudafit_frameworks": pair[:count]}).returncode == 0
                libraries = [name for name in wheels(mirror.requests()[asked:]) if "/nvidia" in name]
                grown = int(first.run("du -sm /opt | cut -f1")) - used
                results.append(
                    f"{pair[count - 1]}: {len(libraries)} of NVIDIA's wheels fetched, {grown} MB more on disk"
                )
        copies = first.run("find /opt -type f -name libcudnn.so.9 -printf '%i\\n' | sort -u | wc -l")
        left = wheels(origin.requests())
        print(f"16 hosts: {len(left)} files left the origin, each at most {max(left.values())} times")
        print(*results, f"copies of cuDNN for these four stacks: {copies}", sep="\n")
    finally:
        for server in (origin, mirror):
            server.stop()
        for host in hosts:
            host.destroy()


if __name__ == "__main__":
    main()
