"""CUDA and cuDNN from conda-forge, which has the old ones that were never wheels."""

import re
from typing import List

from ..fit.needs import Needs
from ..model import versions
from ..model.offers import CondaRecord
from ..model.stack import CondaFile, Part
from ..planning.draft import Draft, Lacking
from . import wheels
from .base import LibrarySource


def _best(records: List[CondaRecord]) -> CondaFile:
    """Take the last patch and build of the oldest series, which is nearest to what the framework was built with."""
    series = versions.oldest(*(versions.minor(record.version) for record in records))
    fitting = [record for record in records if versions.minor(record.version) == series]
    best = max(fitting, key=lambda record: (versions.key(record.version), record.build_number, record.file))
    return CondaFile(best.name, best.version, best.build, best.sha256, best.size, best.file)


def _is_for(record: CondaRecord, cuda: str) -> bool:
    """cuDNN's builds differ in a dependency such as `cudatoolkit 11.0|11.0.*` or `cudatoolkit 11.*`."""
    wanted = re.findall(r"^cudatoolkit (\d+(?:\.\d+)?)", "\n".join(record.depends), re.M)
    return any(f"{cuda}.".startswith(start + ".") for start in wanted)


class Conda(LibrarySource):
    name = "conda"
    has_cudnn = True

    def toolkit(self, draft: Draft, needs: Needs) -> Part:
        """Offer cudatoolkit, which has libdevice and no ptxas. The ptxas of any CUDA 11 serves them all."""
        fitting = [record for record in draft.index.conda("cudatoolkit") if needs.admits_toolkit(record.version)]
        if not fitting:
            raise Lacking(f"conda has no cudatoolkit {needs.toolkit_least}")
        file = _best(fitting)
        beside = wheels.compiler(draft, needs) + wheels.beside_packages(draft, needs)
        return Part(self.name, versions.minor(file.version), {}, beside, [file])

    def cudnn(self, draft: Draft, needs: Needs, toolkit: Part) -> Part:
        cuda, records = toolkit.version, draft.index.conda("cudnn")
        fitting = [record for record in records if needs.admits_cudnn(record.version) and _is_for(record, cuda)]
        if not fitting:
            raise Lacking(f"conda has no cuDNN from {needs.cudnn_least} and below {needs.cudnn_below} for CUDA {cuda}")
        file = _best(fitting)
        return Part(self.name, file.version, {}, [], [file])
