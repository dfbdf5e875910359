"""The profile snippet in fish and in csh. profile.py has the one for every other shell."""

import os
from abc import ABC, abstractmethod
from typing import Optional, Sequence

HEADER = "# Written by cudafit, which replaces any edit. Sourcing it again changes nothing.\n"


class Shell(ABC):
    @abstractmethod
    def assign(self, variable: str, value: str) -> str: ...

    @abstractmethod
    def default(self, variable: str, value: str) -> str:
        """Set a variable, unless the user has."""

    @abstractmethod
    def prepend(self, variable: str, directory: str) -> str:
        """Put a directory in front, if it exists and is not there already."""

    @abstractmethod
    def source(self, snippet: str) -> str:
        """Write one line that reads a snippet, if that is there."""

    def render(self, cuda_home: str, programs: Sequence[str], libraries: Sequence[str], memory_growth: bool) -> str:
        text = HEADER + (self.assign("CUDA_HOME", cuda_home) if cuda_home else "")
        for variable, directories in (("PATH", programs), ("LD_LIBRARY_PATH", libraries)):
            text += "".join(self.prepend(variable, directory) for directory in reversed(directories))
        return text + (self.default("TF_FORCE_GPU_ALLOW_GROWTH", "true") if memory_growth else "")


class Fish(Shell):
    def _quoted(self, text: str) -> str:
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"

    def assign(self, variable: str, value: str) -> str:
        return f"set -gx {variable} {self._quoted(value)}\n"

    def default(self, variable: str, value: str) -> str:
        return f"set -q {variable}; or {self.assign(variable, value)}"

    def prepend(self, variable: str, directory: str) -> str:
        quoted = self._quoted(directory)
        return (
            f"if test -d {quoted}; and not contains -- {quoted} ${variable}\n"
            f'    if test -n "${variable}"\n'
            f"        set -gx {variable} {quoted} ${variable}\n"
            "    else\n"
            f"        set -gx {variable} {quoted}\n"
            "    end\n"
            "end\n"
        )

    def source(self, snippet: str) -> str:
        return "if test -r {0}; source {0}; end".format(self._quoted(snippet))


class Csh(Shell):
    def _quoted(self, text: str) -> str:
        """Outside quotes, where a backslash means the same whatever backslash_quote is set to."""
        return "".join(one if one.isalnum() or one in "/._-" or ord(one) > 127 else "\\" + one for one in text)

    def assign(self, variable: str, value: str) -> str:
        return f"setenv {variable} {self._quoted(value)}\n"

    def default(self, variable: str, value: str) -> str:
        return f"if ( ! $?{variable} ) {self.assign(variable, value)}"

    def prepend(self, variable: str, directory: str) -> str:
        quoted = self._quoted(directory)
        return (
            f"if ( -d {quoted} ) then\n"
            f"    printenv {variable} | /usr/bin/tr : '\\n' | /bin/grep -qxF -- {quoted}\n"
            "    if ( $status != 0 ) then\n"
            f"        printenv {variable} | /bin/grep -q .\n"
            "        if ( $status == 0 ) then\n"
            f"            setenv {variable} {quoted}:${{{variable}:q}}\n"
            "        else\n"
            f"            setenv {variable} {quoted}\n"
            "        endif\n"
            "    endif\n"
            "endif\n"
        )

    def source(self, snippet: str) -> str:
        return "if ( -r {0} ) source {0}".format(self._quoted(snippet))


ALL = {"fish": Fish(), "csh": Csh()}


def of_file(path: str) -> Optional[Shell]:
    """Return the shell that a file's ending names, or None for a POSIX shell."""
    return ALL.get(path.rpartition(".")[2])


def ending(login_shell: str) -> str:
    """Return the ending of a snippet for a login shell."""
    return {"fish": "fish", "csh": "csh", "tcsh": "csh", "bsd-csh": "csh"}.get(os.path.basename(login_shell), "sh")
