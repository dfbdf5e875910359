"""Judging the lower rungs of the probe: is what really loads what the build needs?"""

import os
from typing import Iterator, Sequence

from .. import frameworks
from ..model import versions
from ..model.causes import known_finding
from ..model.codec import Json


def _build(stack: Json, event: Json) -> Iterator[Json]:
    info, title = event["info"], frameworks.of(stack["framework"]).title
    if not info.get("is_cuda_build"):
        evidence = f"{stack['python']} imports {title} {event['version']}, which was built without CUDA."
        yield known_finding("cpu-only-build", evidence, "Uninstall that build, check PYTHONPATH, and run again.")
    # From 2.22 the build info names no versions.
    elif versions.minor(info.get("cuda_version", stack["cuda"])) != stack["cuda"]:
        evidence = (
            f"{stack['python']} imports {title} {event['version']}, built with CUDA {info['cuda_version']}, "
            f"and the stack is fitted to {stack['framework']} with CUDA {stack['cuda']}."
        )
        yield known_finding("library-missing", evidence, f"Take the other {title} off PYTHONPATH.")


def of_library(stack: Json, event: Json) -> Iterator[Json]:
    soname, path, version = event["subject"], event["path"], event["version"]
    cuda, needs = versions.major(stack["cuda"]), stack["needs"]
    if "lacks" in event:
        yield known_finding("library-impostor", f"{soname} is really {path}, which has no {event['lacks']}.")
    elif event["name"] == "cudnn":
        # The frameworks compare major and minor alone.
        if not versions.within(version, versions.minor(needs["cudnn_min"]), needs["cudnn_below"]):
            wanted = f"from {needs['cudnn_min']} and below {needs['cudnn_below']}"
            yield known_finding("cudnn-version-mismatch", f"{path} is cuDNN {version}, where one {wanted} is needed.")
        elif versions.major(event["cuda"]) != cuda:
            evidence = (
                f"{path} is cuDNN {version} for CUDA {event['cuda']}, and the framework was built with CUDA {cuda}."
            )
            yield known_finding("cudnn-version-mismatch", evidence)
    elif version and versions.major(version) != versions.major(soname.partition(".so.")[2]):
        yield known_finding("library-impostor", f"{soname} is really {path}, version {version}.")


def _parts(event: Json, events: Sequence[Json]) -> Iterator[Json]:
    main = loaded(events)["cudnn"]["path"]
    strays = [path for path in event["paths"] if os.path.dirname(path) != os.path.dirname(main)]
    if strays:
        yield known_finding("cudnn-version-mismatch", f"Parts of two cuDNNs are loaded: {main} and {strays[0]}.")


def of_compiler(event: Json) -> Iterator[Json]:
    for name in ("ptxas", "libdevice"):
        if event and not event[name]:
            evidence = f"XLA finds no {name}. Keras uses XLA unasked, so model.fit would fail."
            yield known_finding(name + "-missing", evidence)


def findings(stack: Json, events: Sequence[Json]) -> Iterator[Json]:
    for event in events:
        rung = event["rung"]
        if event["state"] == "failed" and rung in ("library", "cudnn-parts"):
            cause = (
                "cudnn-version-mismatch"
                if "undefined symbol" in event["error"] and "cudnn" in event["subject"]
                else "library-missing"
            )
            yield known_finding(cause, f"{event['subject']} does not load: {event['error']}")
        elif event["state"] == "failed" and rung == "compiler":
            yield known_finding("ptxas-missing", f"ptxas does not run: {event['error']}")
        elif event["state"] != "done":
            continue
        elif rung == "build":
            yield from _build(stack, event)
        elif rung == "library":
            yield from of_library(stack, event)
        elif rung == "cudnn-parts":
            yield from _parts(event, events)
        elif rung == "compiler":
            yield from of_compiler(event)


def loaded(events: Sequence[Json]) -> Json:
    """Each library's version and path, as it told them."""
    told = {}
    for event in (event for event in events if event["state"] == "done"):
        if event["rung"] == "library":
            told[event["name"]] = {"version": event["version"], "path": event["path"]}
        elif event["rung"] == "compiler" and event["ptxas"]:
            told["ptxas"] = event["ptxas"]
        elif event["rung"] == "driver" and event["path"]:
            told["cuda"] = {"version": event["cuda"], "path": event["path"]}
    return told
