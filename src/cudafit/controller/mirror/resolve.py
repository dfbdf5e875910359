"""The files that uv and micromamba would fetch on some host, worked out by those tools on this machine."""

import json
import os
import sys
import tempfile
import tomllib
import urllib.parse
from collections.abc import Sequence
from typing import NamedTuple

from packaging import tags, utils

from ...model import architectures, versions
from ...model.codec import Json
from ...model.findings import Fault
from ...model.words import Cause
from ...system import files, process, tools

# The glibcs that uv can be told, beside 2.17.
_MANYLINUX = (*range(40, 30, -1), 28)
# What builds a project that has no wheel.
_BUILDERS = ("setuptools", "wheel")


class Target(NamedTuple):
    python: str
    architecture: str
    glibc: str


def platform(target: Target) -> list[str]:
    """Return the options that tell uv what to resolve for."""
    minor = next((minor for minor in _MANYLINUX if versions.within(target.glibc, f"2.{minor}")), 28)
    minor = 17 if versions.minor(target.glibc) == "2.17" else minor
    return ["--python-version", target.python, "--python-platform", f"{target.architecture}-manylinux_2_{minor}"]


class Resolver(NamedTuple):
    cache: str
    index_url: str
    conda_url: str
    may_build: bool = True  # whether a project without a wheel may come as its source

    def _lock(self, requirements: Sequence[str], target: Target, options: Sequence[str] = ()) -> list[Json]:
        arguments = ["pip", "compile", "--format", "pylock.toml", "--no-header", *platform(target), *options]
        uv = tools.uv(self.cache, self.index_url)
        with tempfile.TemporaryDirectory(dir=self.cache) as scratch:
            files.write(scratch + "/wanted.in", "\n".join(requirements))
            arguments += ["--python", sys.executable, "--output-file", scratch + "/pylock.toml"]

            def attempt(options: list[str]) -> process.Finished:
                command = [*arguments, *options, "--", scratch + "/wanted.in"]
                return tools.try_uv(uv, command, self.index_url, self.cache + "/uv", None)

            result = tools.prefer_wheels(attempt) if self.may_build else attempt(["--only-binary=:all:"])
            tools.succeed("uv pip compile", result)
            return list(tomllib.loads(files.read(scratch + "/pylock.toml"))["packages"])

    def wheels(self, requirements: Sequence[str], target: Target, options: Sequence[str] = ()) -> list[Json]:
        """List the `project`, `url`, `sha256` and `size` of each file."""
        os.makedirs(self.cache, exist_ok=True)
        # uv cannot be told Ubuntu 18.04's 2.27, and so may choose a release whose wheels all need 2.28.
        earlier: list[str] = []
        while True:
            packages = self._lock([*requirements, *earlier], target, options)
            late = [
                one for one in packages if one.get("wheels") and not fitting(one, target) and "--no-deps" not in options
            ]
            if not late:
                break
            earlier += ["{name}<{version}".format(**one) for one in late]
        chosen = [_best(package, target) for package in packages]
        if any(not file["url"].endswith(".whl") for file in chosen):
            chosen += [_best(package, target) for package in self._lock(_BUILDERS, target)]
        return chosen

    def conda(self, specs: Sequence[str], target: Target) -> list[Json]:
        """List the repodata record of each package of a conda environment, with its `url`."""
        os.makedirs(self.cache, exist_ok=True)
        arguments = ["create", "--dry-run", "--json", "--prefix", self.cache + "/none"]
        arguments += ["--platform", architectures.ALL[target.architecture].conda]
        printed = tools.run_micromamba(
            [*arguments, *specs],
            self.conda_url,
            self.cache,
            self.cache + "/conda",
            CONDA_OVERRIDE_GLIBC=target.glibc,
        )
        return list(json.loads(printed)["actions"]["LINK"])


def _ranked(target: Target) -> list[tags.Tag]:
    python = versions.numbers(target.python)
    legacy = {17: "manylinux2014", 12: "manylinux2010", 5: "manylinux1"}
    names = [(f"manylinux_2_{minor}", legacy.get(minor)) for minor in range(versions.key(target.glibc)[1], 4, -1)]
    platforms = [f"{name}_{target.architecture}" for pair in names for name in pair if name]
    platforms.append("linux_" + target.architecture)  # as PyTorch's own index tags its older wheels
    interpreter = "cp{}{}".format(*python)
    abi = interpreter + "m" if python < (3, 8) else interpreter
    return [*tags.cpython_tags(python, [abi], platforms), *tags.compatible_tags(python, interpreter, platforms)]


def fitting(package: Json, target: Target) -> list[Json]:
    """List its wheels that the host can run, in the order that an installer prefers."""
    rank = {tag: place for place, tag in reversed(list(enumerate(_ranked(target))))}

    def place(wheel: Json) -> int:
        name = urllib.parse.unquote(wheel["url"].rpartition("/")[2])
        return min(rank.get(tag, len(rank)) for tag in utils.parse_wheel_filename(name)[3])

    return sorted((wheel for wheel in package.get("wheels", []) if place(wheel) < len(rank)), key=place)


def _best(package: Json, target: Target) -> Json:
    wheels = fitting(package, target)
    file = wheels[0] if wheels else package.get("sdist") or package.get("archive")
    if not file or "sha256" not in file.get("hashes", {}):
        evidence = f"The index has no file with a checksum for {package['name']} {package['version']}."
        raise Fault(Cause.NO_SOURCE, evidence, "Check cudafit_index_url.")
    return {
        "project": package["name"],
        "url": file["url"],
        "sha256": file["hashes"]["sha256"],
        "size": file.get("size"),
    }
