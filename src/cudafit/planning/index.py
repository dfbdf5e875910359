"""What the planner may ask of the sources. Each is fetched at the first question, so a converged host asks none."""

from abc import ABC, abstractmethod
from typing import Any, List, Sequence

from ..model.codec import Json
from ..model.offers import Listed, Transaction, Wheel


class Packages(ABC):
    """The system packages. A Deb also stands for an rpm."""

    @abstractmethod
    def debs(self, source: str) -> List[Listed]:
        """The GPU and kernel packages of `nvidia` or `distro`."""

    @abstractmethod
    def keyring(self) -> Json:
        """The `url`, verified `sha256` and `size` of cuda-keyring; for dnf, the `text` and `package` of the key."""

    def local_repo(self) -> Json:
        """The user's cudnn-local-repo file, as `local_repo.read` describes it. Only apt has one."""
        raise NotImplementedError

    @abstractmethod
    def simulate(self, specs: Sequence[str], pins: Any, sources: Sequence[str]) -> Transaction:
        """What apt or dnf would do for some `name=version`, with our pins and these sources beside the host's."""


class Index(Packages):
    @abstractmethod
    def wheels(self, project: str) -> List[Wheel]:
        """The wheels of a project's final releases that this host's processor and glibc can run."""

    @abstractmethod
    def wheel_size(self, wheel: Wheel) -> int:
        """The size of the download, which an index in HTML does not list."""

    @abstractmethod
    def has_project(self, project: str) -> bool:
        """Whether the Python index knows a name."""

    @abstractmethod
    def conda(self, name: str) -> List[Json]:
        """The channel's records of a package."""

    @abstractmethod
    def reach_conda(self) -> None:
        """Raise Unreachable unless the conda channel answers."""
