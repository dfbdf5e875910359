"""uv for one environment: as its owner, with its cache and its indexes."""

import pwd
import re
from typing import List, NamedTuple, Sequence

from ..model.findings import Fault
from ..model.request import Request
from ..model.stack import Stack
from ..model.words import Cause
from ..system import build_log, failures, files, paths, process, tools


class Uv(NamedTuple):
    """uv, as it is run for one stack's environment."""

    program: str
    index_url: str
    cache: str
    stack: Stack
    index_options: List[str]

    @property
    def owner(self) -> str:
        return self.stack.environment.owner

    def run(self, *arguments: str) -> None:
        """Run a command that builds nothing, and raise if it fails."""
        tools.run_uv(self.program, arguments, self.index_url, self.cache, self.owner)

    def attempt(self, arguments: Sequence[str], **variables: str) -> process.Finished:
        """Run `uv pip install` for the environment."""
        # Compiled now, since users cannot write bytecode into an environment of root's.
        return self._pip_install(self.stack.python, ["--compile-bytecode", *arguments], **variables)

    def fetch(self, arguments: Sequence[str]) -> bool:
        """Bring wheels into the cache, and say whether all have come.

        uv has no command for that, so it links them into a scratch directory there.
        """
        options = ["--target", self.cache + "/.tmp-fetched", "--only-binary", ":all:"]
        return self._pip_install(self.stack.environment.python.path, [*options, *arguments]).status == 0

    def _pip_install(self, python: str, arguments: Sequence[str], **variables: str) -> process.Finished:
        """The password of a private index is in the owner's .netrc."""
        command = ["pip", "install", "--python", python, "--no-sources", *self.index_options, *arguments]
        netrc = pwd.getpwnam(self.owner).pw_dir + "/.netrc"
        return tools.try_uv(self.program, command, self.index_url, self.cache, self.owner, NETRC=netrc, **variables)

    def check(self, result: process.Finished, label: str = "") -> None:
        """Raise if an install has failed. For a failed build, keep its log and give its first error.

        `label` names the package, which uv does not for a bare directory or address.
        """
        name = [*re.findall(r"Failed to (?:download and )?build `([^`\s]+)", result.err), label or "A package"]
        is_of_a_build = "build backend returned an error" in result.err
        if not is_of_a_build or failures.of_surroundings(result.err.partition("[stdout]")[0]):
            tools.succeed("uv pip install", result)
            return
        log = self.stack.environment.path + paths.BUILD_LOG
        process.as_user(self.owner, lambda: files.write(log, result.err))
        evidence = f"{name[0]} did not build: {build_log.first_error(result.err)}"
        fix = f"The whole log is {log}."
        if not self.stack.compiler:
            fix += " If it lacks a compiler or a header, add --compile, or set cudafit_compile: true."
        raise Fault(Cause.BUILD_FAILED, evidence, fix)

    def uninstall(self, names: Sequence[str]) -> None:
        """Remove packages."""
        if names:
            self.run("pip", "uninstall", "--python", self.stack.python, "--", *names)


def of(stack: Stack, request: Request) -> Uv:
    """Fetch uv if need be. A mirror has taken a project's other indexes into its own."""
    record, prefix, index_url = stack.environment, request.prefix, request.index_url
    options = request.torch_link_options(record.links)
    if record.lock and not request.mirror_url:
        options += record.lock.index_options
    return Uv(
        tools.uv(paths.tools(prefix), index_url), index_url, f"{paths.cache(prefix)}/{record.owner}", stack, options
    )
