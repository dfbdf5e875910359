"""The real sources of a host, fetched on demand into a temporary directory."""

from typing import Any, List, Optional, Sequence

from ..model import versions
from ..model.codec import Json
from ..model.host import Host
from ..model.offers import Listed, Transaction, Wheel
from ..model.request import Request
from ..packages.apt.index import AptIndex
from ..packages.dnf.index import DnfIndex
from ..packages.repository import Origin
from ..packages.session import Session
from ..planning.index import Index, Packages
from ..system import download, pypi, tools
from . import conda_channel


class LiveIndex(Index):
    def __init__(self, session: Session, request: Request, host: Host, origin: Origin, local: Optional[Json]) -> None:
        self.session, self.request, self.host = session, request, host
        is_rpm = host.manager == "dnf"
        self.packages: Packages = (
            DnfIndex(session, request, origin) if is_rpm else AptIndex(session, request, origin, local)
        )

    def debs(self, source: str) -> List[Listed]:
        return self.packages.debs(source)

    def keyring(self) -> Json:
        return self.packages.keyring()

    def local_repo(self) -> Json:
        return self.packages.local_repo()

    def simulate(self, specs: Sequence[str], pins: Any, sources: Sequence[str]) -> Transaction:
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

    def channel(self) -> List[Json]:
        return self.session.once(
            "channel", lambda: conda_channel.records(self.request.conda_url, self.host.architecture)
        )

    def conda(self, name: str) -> List[Json]:
        return [record for record in self.channel() if record["name"] == name]

    def reach_conda(self) -> None:
        url = f"{self.request.conda_url}/{tools.micromamba_file(self.host.architecture)}"
        self.session.once("conda", lambda: download.size(url, conda_channel.SETTING))
