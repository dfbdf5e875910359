"""uv, for the packages of a user's environment. It first says what it would change, and then changes exactly that."""

import os
import re
from typing import Dict, List, NamedTuple, Sequence

from ..advice.replacement import Replacement, Setting
from ..fit import bounds, companions
from ..fit.requirement import normal_name
from ..model.findings import Fault
from ..model.request import Request
from ..model.words import Cause
from ..system import files, process, tools
from . import records


class Transaction(NamedTuple):
    """Each package with its version."""

    going: Dict[str, str] = {}
    coming: Dict[str, str] = {}
    links: List[str] = []  # the pages of PyTorch's index that it needs

    def lines(self) -> List[str]:
        """Describe each package's change."""
        described = []
        for name in sorted({*self.going, *self.coming}):
            old, new = self.going.get(name), self.coming.get(name)
            if old and new:
                described.append(f"{name} {old} again" if old == new else f"{name} {old} becomes {new}")
            else:
                described.append(f"{name} {new} is added" if new else f"{name} {old} goes")
        return described


class Installer(NamedTuple):
    setting: Setting
    request: Request  # for its addresses
    tools_directory: str

    def _uv(self, verb: str, arguments: Sequence[str], cache: str) -> process.Finished:
        command = ["pip", verb, "--python", self.setting.environment.python, *arguments]
        program = tools.uv(self.tools_directory, self.request.index_url)
        netrc = os.path.expanduser("~/.netrc")
        return tools.try_uv(program, command, self.request.index_url, cache, None, NETRC=netrc)

    def _dry_run(self, replacement: Replacement, cache: str) -> Transaction:
        links = companions.links(replacement.install)
        arguments = ["--dry-run", "--only-binary", ":all:", *self.request.torch_link_options(links)]
        arguments += [f"--reinstall-package={name}" for name in replacement.remove]
        done = self._uv("install", [*arguments, "--", *replacement.install], cache)
        if done.status != 0:
            evidence = f"uv cannot install {', '.join(replacement.install)}: {done.last_words()}"
            if "No solution found" in done.err:
                raise Fault(Cause.REQUIREMENTS_CLASH, evidence, "Mend that clash, or take a new environment.")
            raise Fault(
                Cause.SOURCE_UNREACHABLE, evidence, "Check the network, or name --index-url or --torch-index-url."
            )
        changes = re.findall(r"^ ([-+]) ([\w.-]+)==(\S+)", done.err, re.M)
        going = {one.name: one.version for one in self.setting.packages if one.name in replacement.remove}
        going.update((normal_name(name), version) for sign, name, version in changes if sign == "-")
        return Transaction(going, {normal_name(name): version for sign, name, version in changes if sign == "+"}, links)

    def _left_behind(self, transaction: Transaction) -> List[str]:
        """Name the packages that stay, and that do not allow one of the new versions."""
        staying = [one for one in self.setting.packages if one.name not in transaction.going]
        changed = [(name, version) for name, version in transaction.coming.items() if name in transaction.going]
        return [one.name for one in staying if any(bounds.unmet(one.requires(""), *pair) for pair in changed)]

    def resolve(self, replacement: Replacement) -> Transaction:
        """Ask what would change. uv looks only at what it is asked for, so the packages that it would break join in."""
        os.makedirs(self.tools_directory, exist_ok=True)
        with files.scratch(self.tools_directory) as cache:
            transaction = self._dry_run(replacement, cache)
            joining = self._left_behind(transaction)
            return (
                self._dry_run(replacement._replace(install=[*replacement.install, *joining]), cache)
                if joining
                else transaction
            )

    def carry_out(self, transaction: Transaction, cache: str) -> None:
        """Make the change. With its cache on the same file system, uv links files and writes into none."""
        recorded = [one for one in self.setting.packages if one.name in transaction.going and one.sizes()]
        records.remove(self.setting.environment.site, recorded)
        others = sorted(set(transaction.going) - {one.name for one in recorded})  # such as conda's older ones
        if others:
            tools.succeed("uv pip uninstall", self._uv("uninstall", ["--", *others], cache))
        arguments = ["--no-deps", "--only-binary", ":all:", *self.request.torch_link_options(transaction.links), "--"]
        pins = [f"{name}=={version}" for name, version in transaction.coming.items()]
        tools.succeed("uv pip install", self._uv("install", [*arguments, *pins], cache))
