"""What the toolkit and cuDNN steps share. A part is one of the two, as a stack's ledger record holds it."""

from typing import Dict, List, Optional, Sequence

from ..fit.needs import Needs, builds
from ..model import versions
from ..model.codec import Json
from ..model.request import REPAIRING
from ..planning.draft import Draft, Lacking
from ..system import paths

# Rounded up from 2.8 GB for 1.7 GB of wheels (TensorFlow 2.16.1), and 2.9 GB for 1.3 GB from conda-forge (2.4.1).
_UNPACKED_PER_DOWNLOADED = {"wheels": 2, "conda": 3}
RECORDED = "ledger"
RESTORED = "a part of it is gone; "


def new(
    source: str,
    version: str,
    packages: Optional[Dict[str, str]] = None,
    wheels: Sequence[Json] = (),
    conda: Sequence[Json] = (),
) -> Json:
    part = {"source": source, "version": version, "packages": packages or {}, "wheels": list(wheels)}
    return {**part, "conda": list(conda)} if conda else part


def bundled(version: str) -> Json:
    """A part that the framework requires as wheels, so that it comes with the environment."""
    return {**new("wheels", version), "bundled": True}


def is_still_chosen(draft: Draft, part: Json) -> bool:
    """The ledger keeps a choice until the request names another."""
    return draft.request.source in ("auto", REPAIRING, part.get("asked"), part["source"])


def tested_wheels(needs: Needs, matrix: Json) -> Dict[str, str]:
    """NVIDIA's wheels as the release names them, or else as the nearest release of its CUDA major does."""
    if needs.build.get("wheels"):
        return dict(needs.build["wheels"])
    cuda = needs.build["cuda"]
    name = needs.of.name
    rows = [row for version in sorted(matrix[name], key=versions.key) for row in builds(matrix, name, version)]
    rows = [row for row in rows if row.get("wheels") and versions.major(row["cuda"]) == versions.major(cuda)]
    enough = [row for row in rows if versions.within(row["cuda"], cuda)]
    return dict((enough[:1] or rows[-1:] or [{"wheels": {}}])[0]["wheels"])


def wheel(draft: Draft, project: str, preferred: Optional[str], least: str = "0", below: Optional[str] = None) -> Json:
    """The preferred version where the index has it and it is in range, else the newest in range."""
    fitting = [found for found in draft.index.wheels(project) if versions.within(found.version, least, below)]
    if not fitting:
        raise Lacking(f"the Python index has no {project}" + (f" from {least} and below {below}" if below else ""))
    best = max(fitting, key=lambda found: (found.version == preferred, versions.key(found.version)))
    return {"name": project, "version": best.version, "sha256": best.sha256, "size": draft.index.wheel_size(best)}


def schedule(draft: Draft, stack: Json, component: str, part: Json, reason: str) -> None:
    """Give the stack this part, and add a step for whatever of it the host lacks."""
    ledger = {**draft.ledger, "stacks": [*draft.ledger["stacks"], {**stack, component: part}]}
    specs, added = draft.simulate(part["packages"], part["source"], ledger)
    draft.guard_library(part["source"], added)
    cost = draft.accept(part["source"], specs, added)
    stack[component] = part
    due: Dict[str, List[Json]] = {}
    for kind, place in (("wheels", paths.wheel), ("conda", paths.conda)):
        due[kind] = [found for found in part.get(kind, []) if not draft.has(place(draft.request.prefix, found))]
        draft.planned += [place(draft.request.prefix, found) for found in due[kind]]
        download = sum(found["size"] for found in due[kind])
        unpacked = download * _UNPACKED_PER_DOWNLOADED[kind]
        cost = cost._replace(download=cost.download + download, prefix=cost.prefix + unpacked)
    names = specs + ["{name}=={version}".format(**found) for found in due["conda"] + due["wheels"]]
    if names:
        draft.step(component, part["source"], names, reason, cost, packages=draft.native(specs), **due)
