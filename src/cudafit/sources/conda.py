"""CUDA and cuDNN from conda-forge, which has the old ones that were never wheels."""

import re
from typing import List

from ..fit.needs import Needs
from ..model import versions
from ..model.codec import Json
from ..planning.draft import Draft, Lacking


def _best(records: List[Json]) -> Json:
    """The last patch and build of the oldest series, which is nearest to what the framework was built with."""
    series = versions.oldest(*(versions.minor(record["version"]) for record in records))
    fitting = [record for record in records if versions.minor(record["version"]) == series]
    best = max(fitting, key=lambda record: (versions.key(record["version"]), record["build_number"], record["file"]))
    return {name: best[name] for name in ("name", "version", "build", "file", "sha256", "size")}


def toolkit(draft: Draft, needs: Needs) -> Json:
    fitting = [record for record in draft.index.conda("cudatoolkit") if needs.admits_toolkit(record["version"])]
    if not fitting:
        raise Lacking(f"conda has no cudatoolkit {needs.toolkit_least}")
    return _best(fitting)


def _is_for(record: Json, cuda: str) -> bool:
    """cuDNN's builds differ in a dependency such as `cudatoolkit 11.0|11.0.*` or `cudatoolkit 11.*`."""
    wanted = re.findall(r"^cudatoolkit (\d+(?:\.\d+)?)", "\n".join(record["depends"]), re.M)
    return any(f"{cuda}.".startswith(start + ".") for start in wanted)


def cudnn(draft: Draft, needs: Needs, cuda: str) -> Json:
    records = draft.index.conda("cudnn")
    fitting = [record for record in records if needs.admits_cudnn(record["version"]) and _is_for(record, cuda)]
    if not fitting:
        raise Lacking(f"conda has no cuDNN from {needs.cudnn_least} and below {needs.cudnn_below} for CUDA {cuda}")
    return _best(fitting)
