"""On a host: the plan by way of a mirror that is still being filled, or else the index that it lacks for that."""

import contextlib
from typing import Callable, List, Optional

from ..fit.needs import builds
from ..model.codec import Json
from ..model.findings import Fault, Unreachable
from ..model.offers import Wheel
from ..model.request import Request
from ..packages import mirror_layout, repository
from ..packages.session import Session
from ..plan import planner
from ..sources.live_index import LiveIndex
from ..state import scope
from ..system import download
from . import install


class _Wanting(Exception):
    """Its arguments are the name of an index, and what the controller needs to fetch it."""


class _Filling(Session):
    def __init__(self, fetched: Json) -> None:
        super().__init__()
        self.fetched = fetched

    def before_reading(self, source: str, describe: Callable[[], Json]) -> None:
        if source not in self.fetched:
            raise _Wanting(source, describe())
        if "silent" in self.fetched[source]:
            raise Unreachable(*self.fetched[source]["silent"])


class _Catalogue(LiveIndex):
    """The mirror lists only the wheels and conda packages that it has, so the choice is made from the origin's list."""

    session: _Filling
    projects: List[str]

    def _answer(self, source: str, wanted: Json) -> Json:
        self.session.before_reading(source, lambda: wanted)
        return dict(self.session.fetched[source])

    def listing(self, project: str) -> Optional[List[Wheel]]:
        listed = self._answer("wheels", {"projects": self.projects})["projects"]
        return [Wheel(*wheel) for wheel in listed.get(project, [])]

    def wheel_size(self, wheel: Wheel) -> int:
        return wheel.size

    def has_project(self, project: str) -> bool:
        return True  # uv says so on the controller, if not

    def channel(self) -> List[Json]:
        return list(self._answer("conda", {"channel": self.host.architecture})["channel"])

    def reach_conda(self) -> None:
        self._answer("micromamba", {"micromamba": self.host.architecture})


def _check_served(request: Request, mark: str) -> None:
    if download.fetch(f"{request.mirror_url}/{mirror_layout.MARK}", "cudafit_mirror_url") != mark.encode():
        evidence = f"{request.mirror_url} does not serve the directory {request.mirror_dir}."
        raise Fault("bad-request", evidence, "Let a web server serve it there, or change cudafit_mirror_dir.")


def needs(request: Request, matrix: Json, mark: str, fetched: Json, local_repo: Optional[Json]) -> Json:
    """`mark` tells the controller's directory from any other. `fetched` has its answer to each earlier `wanted`."""
    request = scope.effective_request(request)
    _check_served(request, mark)
    host, ledger = install.surveyed(request, matrix)
    rows = [row for version in matrix["tensorflow"] for row in builds(matrix, "tensorflow", version)]
    with contextlib.closing(_Filling(fetched)) as session:
        index = _Catalogue(session, request, host, repository.origin(request, host, ledger, matrix), local_repo)
        index.projects = sorted({project for row in rows for project in row.get("wheels", {})})
        try:
            plan = planner.plan(request, host, ledger, matrix, index)
        except _Wanting as wanting:
            return {"wanted": dict([wanting.args])}
    told = {name: plan[name] for name in ("driver", "gpus", "stacks", "steps", "findings", "downloads", "verify")}
    return {**told, "wanted": {}, "architecture": host.architecture, "glibc": host.glibc}
