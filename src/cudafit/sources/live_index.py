"""The real sources of a host, fetched on demand into a temporary directory."""

import json
from typing import Dict, List, Optional, Sequence

from ..model import codec
from ..model.findings import Unreachable
from ..model.host import Host
from ..model.offers import CondaRecord, Keyring, Listed, LocalRepoFile, Origin, Pins, Transaction, Wheel
from ..model.project import Question, Resolution, Unresolved
from ..model.request import Request
from ..packages import managers, mirror_layout
from ..packages.session import Session
from ..planning.index import Index
from ..system import download, files, pypi, tools
from . import conda_channel


class LiveIndex(Index):
    def __init__(
        self, session: Session, request: Request, host: Host, origin: Origin, local: Optional[LocalRepoFile]
    ) -> None:
        self.session, self.request, self.host = session, request, host
        self.resolutions: Dict[str, Resolution] = {}  # the controller's answers so far, by each question's digest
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
        return pypi.running_on(self.listing(project) or [], self.host)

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

    def lacks_wheels(self, project: str) -> bool:
        if self.request.mirror_url:
            return False  # the mirror was filled without the answer
        return self.listing(project) == []

    def torch_files(self, link: str) -> List[str]:
        url = f"{self.request.torch_index}/{link}/"
        return self.session.once(url, lambda: pypi.file_names(url, "cudafit_torch_index_url"))

    def answered(self, question: Question) -> Resolution:
        if files.digest(question) not in self.resolutions:
            raise Unresolved(question)
        return self.resolutions[files.digest(question)]

    def resolve(self, question: Question) -> Resolution:
        if not self.request.mirror_url:
            return self.answered(question)
        url = f"{self.request.mirror_url}/{mirror_layout.resolution(files.digest(question))}"
        kept = download.fetch(url, "cudafit_mirror_url")
        if kept is None:
            raise Unreachable("The mirror was not filled for this project as it is now.", mirror_layout.FIX)
        return codec.load(Resolution, json.loads(kept.decode()))
