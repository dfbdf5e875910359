"""The doctor's experiments: the convolution with no framework, and the framework's with and without memory growth."""

import inspect
import json
from typing import Dict, Iterator, List, NamedTuple, Optional, Sequence, Union

from .. import frameworks
from ..diagnose import computations
from ..diagnose import libraries as judged
from ..frameworks import bare_convolution, ladder
from ..model import causes, versions
from ..model.findings import Finding
from ..model.host import Environment
from ..model.plan import VersionRange
from ..model.probe_run import Run
from ..model.words import Cause
from ..probe import runner
from ..probe.runner import parse_run
from ..survey import smi
from ..system import process
from . import bare, libraries
from .libraries import Library

_BARE_TIMEOUT = 120


class Subject(NamedTuple):
    """Whose process is examined."""

    user: str
    variables: Dict[str, str]
    ignored: Sequence[str]
    timeout: int


def without_framework(subject: Subject, resolved: Dict[str, Library]) -> Run:
    """Run the bare convolution with the very files that the framework's process would get."""
    cudnn = libraries.cudnn(resolved)
    order = (libraries.DRIVER, "libcublasLt.", "libcublas.", "libcudnn_graph", "libcudnn_ops", "libcudnn_cnn")
    first = [resolved[name].sound for start in order for name in sorted(resolved) if name.startswith(start)]
    settings = {
        "first": [copy.path for copy in first if copy],
        "cudnn": cudnn.sound.path if cudnn and cudnn.sound else "",
        "major": cudnn.soname.rpartition(".")[2] if cudnn else "",
        "ignored": list(subject.ignored),
    }
    text = "".join(map(inspect.getsource, (ladder, bare_convolution, bare)))
    command = [runner.host_python(), "-I", "-S", "-c", text, json.dumps(settings)]
    result = process.run(command, min(subject.timeout, _BARE_TIMEOUT), subject.variables, subject.user)
    return parse_run(result)


def on_each_slice(subject: Subject, resolved: Dict[str, Library], first: Run) -> List[Run]:
    """Run that again on each MIG slice, as a process sees only one. Nothing where the account chose its own."""
    if not first.on_mig_slice or "CUDA_VISIBLE_DEVICES" in subject.variables:
        return []
    return [
        without_framework(subject._replace(variables={**subject.variables, "CUDA_VISIBLE_DEVICES": uuid}), resolved)
        for uuid in smi.mig_slices(subject.user) or []
    ]


def cudnn_findings(run: Run, wanted: VersionRange, cuda: Optional[str]) -> Iterator[Finding]:
    """Judge the cuDNN that the bare probe has loaded. `cuda` is the framework's, where there is one."""
    for event in run.events:
        if event.rung == "library" and event.state == "done":
            yield from judged.of_library(event, cuda or event.cuda, wanted)
        elif event.rung in ("library", "cudnn-agree") and event.state == "failed":
            cause = Cause.LIBRARY_MISSING if "cannot open" in event.message else Cause.CUDNN_VERSION_MISMATCH
            yield causes.known_finding(cause, f"The parts of {event.subject} do not work together: {event.error}.")


def with_framework(subject: Subject, environment: Environment, greedy: bool = False) -> Run:
    """Run the framework's probe. With `greedy` it takes memory as it does by default."""
    trial, build = runner.Trial(ignored=subject.ignored, greedy=greedy, times_cpu=not greedy), environment.build
    if build and environment.framework in frameworks.LIBRARIES:
        # Their convolution is the bare one, in their own process.
        cudnn: Dict[str, Union[str, int]] = {"cudnn": str(versions.major(build.cudnn))} if build.uses_cudnn else {}
        trial = trial._replace(sonames=cudnn, convolves=build.uses_cudnn)
    return runner.start(
        frameworks.of(environment.framework),
        environment.python,
        trial,
        subject.user,
        subject.variables,
        subject.timeout,
    )


def memory_findings(greedy: Run, growth: Dict[str, str]) -> List[Finding]:
    """Blame the failures of a run without memory growth on that, since the one with it has passed."""
    evidence = f"The convolution works with memory growth, and fails without: {greedy.title} leaves cuDNN no memory. "
    fix = "Turn memory growth on."
    command = "export " + " ".join(f"{name}={value}" for name, value in growth.items())
    failures = computations.findings(greedy)
    return [
        causes.known_finding(Cause.GPU_MEMORY_EXHAUSTED, evidence + item.evidence, fix, command, gpu=item.gpu)
        for item in failures
    ]


def passed(run: Run) -> bool:
    """Say whether the convolution was right on every GPU that the driver offered."""
    results = [run.done("convolution", subject) for subject in run.devices()]
    return bool(results) and all(result and result.error_rate <= computations.TOLERANCE for result in results)


def cudnn_range(cudnn: Optional[Library], below: Sequence[str]) -> VersionRange:
    """Say which cuDNN will do where there is no framework: any of its major that has code for the GPUs."""
    major = int(cudnn.soname.rpartition(".")[2]) if cudnn else 0
    return VersionRange(str(major), versions.oldest(str(major + 1), *below))
