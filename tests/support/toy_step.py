"""A toy step, as it would stand in steps/: a notice at login, for as long as the health check is asked for."""

from typing import List, NamedTuple

from cudafit.fit.outline import Outline
from cudafit.model.ledger import ComponentRecord
from cudafit.model.plan import FileText
from cudafit.model.request import Request
from cudafit.planning.draft import Cost, Draft
from cudafit.steps.base import Component

PATH = "/etc/motd.d/cudafit-toy"


class ToyWork(NamedTuple):
    files: List[FileText]


class Toy(Component):
    name = "toy"

    def is_asked_for(self, request: Request) -> bool:
        return request.health

    def plan(self, draft: Draft, outline: Outline, interrupted: bool) -> None:
        if not self.is_asked_for(draft.request):
            return
        draft.record(self.name, ComponentRecord("", {}, [PATH]))
        texts = draft.claim_file(PATH, "This node checks its GPUs.\n")
        if texts or interrupted:
            draft.add_step(self.name, "", [PATH], "cudafit_health is true", Cost(), ToyWork(texts))
