"""Plans and results as a few readable lines."""

import collections
import re
import textwrap
from typing import Iterable, Iterator, List, Sequence, Tuple

from ..model.codec import Json
from ..model.findings import FAILING, format_size

WIDTH = 110
_MEANING = {
    "ready": "a convolution gave the right answer on every GPU",
    "no-gpu": "the libraries load and fit the build, and the host has no NVIDIA GPU",
    "unproven": "installed, and not proven on a GPU",
    "reboot-needed": "the driver loads at the next boot",
    "deferred": "a change waits",
    "planned": "nothing was changed",
    "mirrored": "the mirror has all that this host's plan needs",
    "rolled-back": "the upgrade failed, and its previous versions are proven again",
    "absent": "cudafit's changes are undone",
    "refused": "nothing was changed",
}
_EXAMINED = {
    "no-gpu": "no fault was found, and the host has no NVIDIA GPU",
    "unproven": "no fault was found, and nothing was proven",
}


def printable(text: str) -> str:
    """Text from a host must not steer the terminal."""
    return "".join(character if character.isprintable() or character == "\n" else " " for character in text)


def _wrapped(text: str, first: str = "", rest: str = "  ") -> List[str]:
    return textwrap.wrap(
        text, WIDTH, initial_indent=first, subsequent_indent=rest, break_long_words=False, break_on_hyphens=False
    )


def findings(found: Iterable[Json]) -> Iterator[str]:
    """Several stacks often share a finding, which is then told once."""
    for item in {item["evidence"]: item for item in found}.values():
        yield " ".join(f"{item['severity']} {item['cause']}: {item['evidence']}".split())
        yield f"  Fix: {item['fix']['text']}"
        if item["fix"]["command"]:
            yield f"  Run: {item['fix']['command']}"


def _machine(document: Json) -> Iterator[str]:
    counted = collections.Counter(gpu["name"] for gpu in document["gpus"])
    if counted:
        yield "GPUs: " + ", ".join(f"{count} x {name}" for name, count in counted.items())


def steps(planned: Sequence[Json]) -> Iterator[str]:
    for number, step in enumerate(planned, 1):
        everything = step["component"] == "removal" and step["packages"]
        yield from _wrapped(
            ", ".join(step["packages"]) if everything else step["summary"], f"{number}. {step['component']}: ", "     "
        )
        yield from _wrapped(", ".join(step.get("removes", [])), "     removes: ", "     ")
        yield from _wrapped(step["reason"], "     because: ", "     ")
    download, disk = (sum(step["size"][part] for step in planned) for part in ("download", "disk"))
    if download:
        yield f"In all, about {format_size(download)} to download and {format_size(disk)} on disk."
    elif disk < 0:
        yield f"The packages free {format_size(-disk)}."


def plan(document: Json) -> Iterator[str]:
    yield from _machine(document)
    driver = document.get("driver")
    if driver:
        yield f"driver: {driver['action']} ({driver['reason']})"
    for stack in document["stacks"]:
        cudnn = stack["cudnn"]
        yield f"{stack['framework']}: CUDA {stack['cuda']}, cuDNN from {cudnn['min']} and below {cudnn['below']}"
    yield from steps(document["steps"])


def _stack(stack: Json) -> Iterator[str]:
    found = {name: library["version"] for name, library in stack["libraries"].items()}
    told = {"Python": stack.get("python_version"), "CUDA": found.get("cudart"), "cuDNN": found.get("cudnn")}
    yield f"{stack['framework']}: " + ", ".join(
        [stack["status"], *(f"{name} {version}" for name, version in told.items() if version)]
    )
    proof = stack["proof"] or {"devices": []}
    for device in proof["devices"]:
        speed = f", matmul {device['matmul_gflops']:,.0f} GFLOPS" if device["matmul_gflops"] else ""
        when = f" (proof of {proof['time']})" if proof["reused"] else ""
        yield f"  {device['device']}: convolution error {device['convolution_error']:.0e}{speed}{when}"


def block(name: str, headline: str, lines: Iterable[str]) -> str:
    indent = " " * (min(len(name), 12) + 2)
    return printable("\n".join([f"{name}  {headline}", *(indent + line for line in lines)]))


def _environment(entry: Json) -> Iterator[str]:
    yield f"{entry['python']}: {entry['framework'] or 'no framework'}"
    for soname, library in entry["libraries"].items():
        # cuDNN's parts are shown only where there is a choice of them.
        if library["shadowed"] or not soname.startswith("libcudnn_"):
            version = f" {library['version']}" if library.get("version") else ""
            yield f"  {soname}{version}: " + (
                f"{library['path']} ({library['via']})" if library["path"] else "not found"
            )
            yield from (f"    shadows {path}" for path in library["shadowed"])
    for how, devices in (
        ("with no framework", entry["bare"]),
        ("in the framework", entry.get("proof", {}).get("devices", [])),
    ):
        yield from (f"  {one['device']}: convolution error {one['convolution_error']:.0e} {how}" for one in devices)


def examination(entry: Json) -> Iterator[str]:
    """The result of a run, or the doctor's."""
    version = (entry["driver"] or {}).get("version")
    stacks = [stack for stack in entry.get("stacks", []) if stack["python"]]
    yield from _machine(entry)
    yield from [f"driver: {version}"] if version else []
    yield from (f"GPU memory is held by {holder}" for holder in entry.get("memory_holders", []))
    yield from (line for environment in entry.get("environments", []) for line in _environment(environment))
    yield from (line for stack in stacks for line in _stack(stack))
    yield from findings(entry["findings"])
    yield from entry.get("notes", [])
    yield from (f"To use it: {stack['activate']}" for stack in stacks if stack["status"] != "broken")


def headline(entry: Json) -> str:
    status = entry["status"]
    errors = [found["cause"] for found in entry["findings"] if found["severity"] == "error"]
    meanings = {**_MEANING, **(_EXAMINED if "environments" in entry else {})}
    last = f"; its last verdict is {entry['last_verdict']['status']}" if "last_verdict" in entry else ""
    return f"{status}  {meanings.get(status) or ', '.join(dict.fromkeys(errors))}{last}"


def host(name: str, entry: Json) -> str:
    if entry["status"] == "mirrored":
        return block(name, headline(entry), [*plan(entry), *findings(entry["findings"]), *entry["notes"]])
    if entry["status"] != "planned":
        return block(name, headline(entry), examination(entry))
    closing = [] if entry["steps"] else ["No step is due."]
    return block(name, headline(entry), [*plan(entry), *closing, *findings(entry["findings"])])


def names(hosts: Sequence[str]) -> str:
    """As Slurm writes them: gpu[01-03,07],login."""
    numbered = collections.defaultdict(list)
    for name in hosts:
        match = re.fullmatch(r"(.*?)(\d{1,9})", name)
        numbered[match[1] if match else name, bool(match)].append(match[2] if match else "")
    told = []
    for (stem, _), numbers in numbered.items():
        runs: List[List[str]] = []
        for number in sorted(numbers, key=lambda number: (len(number), number)):
            if runs and str(int(runs[-1][-1]) + 1).zfill(len(runs[-1][-1])) == number:
                runs[-1][1:] = [number]
            else:
                runs.append([number])
        listed = ",".join("-".join(run) for run in runs)
        told.append(stem + (f"[{listed}]" if len(numbers) > 1 else listed))
    return ",".join(told)


def plans(documents: Json) -> Iterator[str]:
    """One block for all hosts that have the same plan."""
    groups = collections.defaultdict(list)
    for name, document in documents.items():
        groups[(*plan(document), *findings(document["findings"]))].append(name)
    return (block(names(hosts), "plan", lines) for lines, hosts in groups.items())


def _unmeasured(entry: Json) -> Json:
    """Speeds, times and rounding errors differ between equal hosts. The page has them."""
    return {**entry, "stacks": [{**stack, "proof": None} for stack in entry.get("stacks", [])]}


def fleet(entries: Json) -> Iterator[Tuple[str, str]]:
    """The status and the block of each group of equal hosts. Those that fail come last, where the eye is."""
    groups = collections.defaultdict(list)
    for name, entry in entries.items():
        groups[host("", _unmeasured(entry))].append(name)
    for hosts in sorted(groups.values(), key=lambda hosts: entries[hosts[0]]["status"] in FAILING):
        entry = entries[hosts[0]]
        yield entry["status"], host(names(hosts), _unmeasured(entry) if hosts[1:] else entry)
