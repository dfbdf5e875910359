"""Described hosts and sources, for testing the planner with no machine."""

import copy
import re

from cudafit.controller import matrix
from cudafit.model.findings import Unreachable
from cudafit.model.host import Disk, Gpu, Host, Package, Source
from cudafit.model.offers import Change, Listed, Transaction, Wheel
from cudafit.model.request import Request
from cudafit.plan import planner
from cudafit.planning.index import Index
from cudafit.state import ledger_store
from cudafit.system import paths

from . import nvidia_packages
from .nvidia_packages import Package as Stanza

MATRIX = matrix.load()
KERNEL = "5.15.0-91-generic"
HEADERS = [Stanza(f"linux-headers-{KERNEL}", "5.15.0-91.101"), Stanza("linux-headers-generic", "5.15.0.91.88")]
NVIDIA = list(nvidia_packages.everything())
# A part of what PyPI has, beside the versions that the matrix names.
WHEELS = {
    "nvidia-cudnn-cu11": ["8.6.0.163", "8.9.6.50", "9.10.2.21"],
    "nvidia-cudnn-cu12": ["9.7.1.26", "9.11.0.98", "9.29.0.40"],
    "nvidia-cuda-runtime-cu12": ["12.9.79"],
}
# And of what conda-forge has, with the dependency that tells cuDNN's builds apart.
CONDA = {
    "cudatoolkit": [(version, "") for version in ("10.1.243", "10.2.89", "11.0.3", "11.1.1", "11.2.2", "11.8.0")],
    "cudnn": [
        ("7.6.5.32", "cudatoolkit 10.1|10.1.*"),
        ("7.6.5.32", "cudatoolkit 10.2|10.2.*"),
        ("8.0.5.39", "cudatoolkit 11.0|11.0.*"),
        ("8.1.0.77", "cudatoolkit 11.*"),
        ("8.1.0.77", "cudatoolkit 10.2.*"),
        ("8.2.1.32", "cudatoolkit 11.*"),
    ],
}


class FakeIndex(Index):
    """Resolves dependencies by name alone. tests/hosts has the real apt."""

    def __init__(self, nvidia=NVIDIA, distro=HEADERS, down=(), local=(), removes=()):
        self.stanzas = {"nvidia": nvidia, "distro": distro, "local": local}
        self.down, self.removes, self.asked, self.installed = down, removes, [], {}

    def _ask(self, source):
        self.asked.append(source)
        if source in self.down:
            raise Unreachable(f"{source} is down.", "Wait.")

    def debs(self, source):
        self._ask(source)
        return [Listed(stanza.name, stanza.version) for stanza in self.stanzas[source]]

    def keyring(self):
        self._ask("nvidia")
        as_rpm_key = {"text": "a key", "package": "gpg-pubkey-d42d0685"}
        return {"url": "http://mirror.test/cuda-keyring.deb", "sha256": "0" * 64, "size": 4000, **as_rpm_key}

    def local_repo(self):
        index = "\n".join(f"Package: {stanza.name}\nVersion: {stanza.version}\n" for stanza in self.stanzas["local"])
        facts = {"package": "cudnn-local-repo", "keyring": "/var/repo/cudnn-keyring.gpg", "size": 9, "disk": 9}
        return {"path": "/local.deb", "index": index, **facts}

    def simulate(self, specs, pins, sources):
        self._ask("apt")
        known = [stanza for source in {*sources, "distro"} for stanza in self.stanzas[source]]
        install, waiting = {}, [spec.partition("=")[::2] for spec in specs]
        while waiting:
            name, version = waiting.pop(0)
            found = [stanza for stanza in known if stanza.name == name and version in ("", stanza.version)]
            has = name in self.installed and version in ("", self.installed[name].version)
            if found and name not in install and not has:
                install[name] = Change(found[-1].version, 10**8, 2 * 10**8)
                waiting += [re.match(r"(\S+)(?: \(= (.*)\))?", need).groups("") for need in found[-1].depends]
        return Transaction(install, self.removes)

    def wheels(self, project):
        self._ask("wheels")
        named = {row["wheels"][project] for row in MATRIX["tensorflow"].values() if project in row["wheels"]}
        return [Wheel(version, 10**8, "f" * 64) for version in sorted({*named, *WHEELS.get(project, [])})]

    def wheel_size(self, wheel):
        return wheel.size

    def has_project(self, project):
        self._ask("wheels")
        return project != "no-such-package"

    def conda(self, name):
        self._ask("conda")
        common = {"name": name, "build": "0", "build_number": 0, "sha256": "c" * 64, "size": 10**8}
        return [
            {**common, "version": version, "file": f"linux-64/{name}-{version}-{place}.conda", "depends": [needs]}
            for place, (version, needs) in enumerate(CONDA[name])
        ]

    def reach_conda(self):
        self._ask("conda")


def host(*gpus, packages=(), **facts):
    """Ubuntu 22.04 on bare metal. `packages` maps more names to versions or to Packages."""
    names = {"python3-apt": "2.4", f"linux-image-{KERNEL}": "5.15.0-91.101", "linux-image-generic": "5.15.0.91.88"}
    names.update(packages)
    usual = {
        "system": "ubuntu:22.04",
        "kernel": KERNEL,
        "boot": "first",
        "gpus": [Gpu(name, f"0000:{0x3B + slot:02x}:00.0") for slot, name in enumerate(gpus)],
        "packages": {name: Package(at) if isinstance(at, str) else at for name, at in names.items()},
        "pythons": {"3.10": "/usr/bin/python3.10"},
        "disks": dict.fromkeys(("prefix", "system", "apt"), Disk("/", 10**12)),
    }
    return Host(**{**usual, **facts})


def plan(machine, *frameworks, index=None, ledger=None, **variables):
    index = index or FakeIndex()
    index.installed = machine.packages
    return planner.plan(Request(frameworks, **variables), machine, ledger or ledger_store.empty(), MATRIX, index)


def packages(made, component):
    return [name for step in made["steps"] if step["component"] == component for name in step["packages"]]


def texts_of(work):
    return work.get("first_files", []) + work.get("files", [])


def pins(made):
    return next(text["content"] for text in texts_of(made["work"]["repository"]) if text["path"] == paths.PINS)


def applied(machine, made):
    """The host and the ledger after a plan was carried out."""
    ledger = copy.deepcopy(made["ledger"])
    ledger["files"] = {path: before or {"kind": "absent"} for path, before in ledger["files"].items()}
    ledger["unfinished"] = None
    exact = dict(spec.split("=") for step in made["steps"] for spec in step["packages"] if spec.count("=") == 1)
    new = {name: Package(exact.get(name, "1"), not claim["root"]) for name, claim in ledger["packages"].items()}
    texts = {text["path"]: text["content"] for part in made["work"].values() for text in texts_of(part)}
    lists = [Source(path, text.split()[2]) for path, text in texts.items() if path.endswith(".list")]
    after = machine._replace(
        packages={**new, **machine.packages},
        files={**machine.files, **texts},
        loader_cache={
            name: [f"{stack['home']}/lib64/{name}" for stack in ledger["stacks"]]
            for name in ("libcudnn.so.7", "libcudnn.so.8", "libcudnn.so.9")
        },
        apt_sources=[*machine.apt_sources, *lists],
        intact=ledger["trees"] + [stack["hook"]["path"] for stack in ledger["stacks"] if stack["hook"]],
    )
    if "driver" in made["work"]:
        version, module = ledger["driver"]["version"], ledger["driver"]["module"]
        after = after._replace(driver=machine.driver._replace(installed=version, module=module, origin="package"))
    return after, ledger
