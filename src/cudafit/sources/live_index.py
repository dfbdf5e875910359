"""The real sources of a host, fetched on demand into a temporary directory."""

from typing import List, Optional, Sequence

from ..model import versions
from ..model.host import Host
from ..model.offers import CondaRecord, Keyring, Listed, LocalRepoFile, Origin, Pins, Transaction, Wheel
from ..model.request import Request
from ..packages import managers
from ..packages.session import Session
from ..planning.index import Index
from ..system import download, pypi, tools
from . import conda_channel


class LiveIndex(Index):
    def __init__(
        self, session: Session, request: Request, host: Host, origin: Origin, local: Optional[LocalRepoFile]
    ) -> None:
        self.session, self.request, self.host = session, request, host
        self.packages = managers.of(host).index(session, request, origin, local)

    def listed(self, source: str) -> List[Listed]:
        return self.packages.listed(source)

    def keyring(self) -> Keyring:
        return self.packages.keyring()

    def local_repo(self) -> LocalRepoFile:
        return self.packages.local_repo()

    def simulate(self, specs: Sequence[str], pins: Pins, sources: Sequence[str]) -> Transaction:
        return self.packages.simulate(specs, pins, sources)

    def listing(self, project: str) -> Optional[List[Wheel]]:
        return self.session.once("pypi " + project, lambda: pypi.wheels(self.request.index_url, project))

    def wheels(self, project: str) -> List[Wheel]:
        here = [wheel for wheel in self.listing(project) or [] if wheel.architecture in ("", self.host.architecture)]
        return [wheel for wheel in here if versions.within(self.host.glibc, wheel.glibc)]

    def wheel_size(self, wheel: Wheel) -> int:
        return wheel.size or download.size(wheel.url, pypi.SETTING)

    def has_project(self, project: str) -> bool:
        return self.listing(project) is not None

    def channel(self) -> List[CondaRecord]:
        return self.session.once(
            "channel", lambda: conda_channel.records(self.request.conda_url, self.host.architecture)
        )

    def conda(self, name: str) -> List[CondaRecord]:
        return [record for record in self.channel() if record.name == name]

    def reach_conda(self) -> None:
        url = f"{self.request.conda_url}/{tools.micromamba_file(self.host.architecture)}"
        self.session.once("conda", lambda: download.size(url, conda_channel.SETTING))
