"""Described hosts and sources, for testing the planner with no machine."""

import collections
import re

from cudafit.controller import matrix
from cudafit.model import codec
from cudafit.model.findings import Unreachable
from cudafit.model.host import BuildTools, Disk, Drift, Gpu, Host, Package, Present, StackUse, Surroundings, Survey
from cudafit.model.ledger import Ledger, empty_ledger
from cudafit.model.offers import Change, CondaRecord, Keyring, Listed, LocalRepoFile, Transaction, Wheel
from cudafit.model.project import Unresolved
from cudafit.model.request import Request
from cudafit.model.stack import Stack
from cudafit.plan import planner, uninstall
from cudafit.planning.index import Index
from cudafit.system import paths

from . import nvidia_packages
from .nvidia_packages import Package as Stanza

MATRIX, ROWS = matrix.load(), matrix.document()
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
    "cuda-nvcc-impl": [(version, "") for version in ("12.1.105", "12.4.131", "12.6.85", "12.9.86", "13.0.88")],
    "cuda-compat-impl": [(version, "") for version in ("570.124.06", "575.57.08", "595.45.04")],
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
        self.manager = "apt"

    def _ask(self, source):
        self.asked.append(source)
        if source in self.down:
            raise Unreachable(f"{source} is down.", "Wait.")

    def listed(self, source):
        self._ask(source)
        return [Listed(stanza.name, stanza.version) for stanza in self.stanzas[source]]

    def keyring(self):
        self._ask("nvidia")
        return Keyring(
            "http://mirror.test/cuda-keyring.deb", "0" * 64, 4000, text="a key", package="gpg-pubkey-d42d0685"
        )

    def local_repo(self):
        index = "\n".join(f"Package: {stanza.name}\nVersion: {stanza.version}\n" for stanza in self.stanzas["local"])
        return LocalRepoFile("/local.deb", "cudnn-local-repo", 9, 9, index, "/var/repo/cudnn-keyring.gpg")

    def _change(self, stanza):
        change = Change(stanza.version, 10**8, 2 * 10**8)
        if self.manager != "apt" or stanza in self.stanzas["local"]:
            return change
        file = f"{stanza.name}_{stanza.version}_amd64.deb"
        return change._replace(url="http://mirror.test/" + file, sha256="d" * 64, file=file)

    def simulate(self, specs, pins, sources):
        self._ask("apt")
        known = [stanza for source in {*sources, "distro"} for stanza in self.stanzas[source]]
        install, waiting = {}, [spec.partition("=")[::2] for spec in specs]
        while waiting:
            name, version = waiting.pop(0)
            found = [stanza for stanza in known if stanza.name == name and version in ("", stanza.version)]
            has = name in self.installed and version in ("", self.installed[name].version)
            if found and name not in install and not has:
                install[name] = self._change(found[-1])
                waiting += [re.match(r"(\S+)(?: \(= (.*)\))?", need).groups("") for need in found[-1].depends]
        return Transaction(install, self.removes)

    def wheels(self, project):
        self._ask("wheels")
        rows = [row for name in ("tensorflow", "cuda") for builds in MATRIX.releases[name].values() for row in builds]
        named = {row.wheels[project] for row in rows if project in row.wheels}
        return [Wheel(version, 10**8, "f" * 64) for version in sorted({*named, *WHEELS.get(project, [])})]

    def wheel_size(self, wheel):
        return wheel.size

    def has_project(self, project):
        self._ask("wheels")
        return project != "no-such-package"

    def conda(self, name):
        self._ask("conda")
        return [
            CondaRecord(name, version, "0", 0, f"linux-64/{name}-{version}-{place}.conda", "c" * 64, 10**8, [needs])
            for place, (version, needs) in enumerate(CONDA[name])
        ]

    def reach_conda(self):
        self._ask("conda")

    def lacks_wheels(self, project):
        return False

    def torch_files(self, link):
        """Every release that the matrix knows, for every Python. tests/hosts has an index that lacks some."""
        self._ask("torch")
        build, name = link.split("/")
        releases = MATRIX.torch_pairs.get(name) or MATRIX.releases[name]
        return [f"{name}-{version}+{build}-py3-none-linux_x86_64.linux_aarch64.whl" for version in releases]

    def resolve(self, question):
        raise Unresolved(question)


_NOTHING = Survey(
    Host(""),
    Present({}, None, False, StackUse()),
    Surroundings((), (), {}, {}, None, (), {}, (), (), {}, "", False, BuildTools(True, True, ["3.10"], 11, 12)),
    Drift((), {}, {}, (), {}),
)
_DEFAULTS = {name: value for part in _NOTHING for name, value in part._asdict().items()}


class Described(collections.namedtuple("Described", _DEFAULTS, defaults=_DEFAULTS.values())):
    """The facts of a survey's four parts, side by side."""

    @property
    def survey(self):
        return Survey(*(type(part)(*(getattr(self, name) for name in part._fields)) for part in _NOTHING))

    @property
    def has_fabric(self):
        return self.survey.host.has_fabric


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
        "disks": dict.fromkeys(("prefix", "system", "package_cache"), Disk("/", 10**12)),
    }
    return Described(**{**usual, **facts})


def as_ledger(document):
    return codec.load(Ledger, document) if isinstance(document, dict) else document or empty_ledger()


class Made(dict):
    """A plan as its module returns it, which remembers the sources that it was made from."""

    index: FakeIndex


def plan(machine, *frameworks, index=None, ledger=None, **variables):
    index = index or FakeIndex()
    index.installed, index.manager = machine.packages, machine.manager
    made = Made(
        codec.dump(planner.plan(Request(frameworks, **variables), machine.survey, as_ledger(ledger), MATRIX, index))
    )
    made.index = index
    return made


def packages(made, component):
    return [name for step in made["steps"] if step["component"] == component for name in step["packages"]]


def texts_of(work):
    return work.get("first_files", []) + work.get("files", [])


def pins(made):
    return next(text["content"] for text in texts_of(made["work"]["repository"]) if text["path"] == paths.PINS)


def uninstall_plan(ledger, machine, request=None):
    survey = machine.survey
    return codec.dump(uninstall.plan(as_ledger(ledger), survey.host, survey.present, request or Request()))


def planned_stack(framework, **variables):
    return codec.load(Stack, plan(host(), framework, **variables)["verify"][0])
