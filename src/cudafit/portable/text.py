"""Plans and results as a few readable lines."""

import collections
import re
import shutil
import textwrap
from typing import Callable, Dict, Iterable, Iterator, List, Sequence, Tuple

from ..model.findings import Finding, format_size
from ..model.plan import GpuEntry, StackPlan, Step
from ..model.report import Agenda, EnvironmentResult, Proof, Result, StackResult
from ..model.words import FAILING, Status

WIDTH = 110
_COMMAND = re.compile(r"^ *(Run|To use it): |[Tt]he command is: ")
_MEANING = {
    Status.READY: "a convolution gave the right answer on every GPU",
    Status.NO_GPU: "the libraries load and fit the build, and the host has no NVIDIA GPU",
    Status.UNPROVEN: "installed, and not proven on a GPU",
    Status.REBOOT_NEEDED: "the driver loads at the next boot",
    Status.DEFERRED: "a change waits",
    Status.PLANNED: "nothing was changed",
    Status.MIRRORED: "the mirror has all that this host's plan needs",
    Status.ROLLED_BACK: "the upgrade failed, and its previous versions are proven again",
    Status.ABSENT: "cudafit's changes are undone",
    Status.REFUSED: "nothing was changed",
}
_EXAMINED = {
    Status.NO_GPU: "no fault was found, and the host has no NVIDIA GPU",
    Status.UNPROVEN: "no fault was found, and nothing was proven",
}


def printable(text: str) -> str:
    """Blank out control characters, since text from a host must not steer the terminal."""
    return "".join(character if character.isprintable() or character == "\n" else " " for character in text)


def _columns() -> int:
    return shutil.get_terminal_size((WIDTH, 0)).columns


def wrapped(text: str, first: str = "", rest: str = "  ") -> List[str]:
    """Break a text into lines, with these indents."""
    width = min(WIDTH, _columns())
    return textwrap.wrap(
        text, width, initial_indent=first, subsequent_indent=rest, break_long_words=False, break_on_hyphens=False
    )


def fitted(lines: Iterable[str]) -> List[str]:
    """Break the lines that are wider than the terminal. One with a command stays whole, so that it can be pasted."""
    shown = []
    for line in (line for several in lines for line in several.split("\n")):
        if len(line) <= _columns() or _COMMAND.search(line):
            shown.append(line)
        else:
            indent = " " * (len(line) - len(line.lstrip()))
            shown += wrapped(line.lstrip(), indent, indent + "  ")
    return shown


def findings(reported: Iterable[Finding]) -> Iterator[str]:
    """Show each finding with its fix. Several stacks often share one, which is then shown once."""
    for item in {item.evidence: item for item in reported}.values():
        yield " ".join(str(item).split())
        yield f"  Fix: {item.fix.text}"
        if item.fix.command:
            yield f"  Run: {item.fix.command}"


def _machine(gpus: Sequence[GpuEntry]) -> Iterator[str]:
    counted = collections.Counter(gpu.name for gpu in gpus)
    if counted:
        yield "GPUs: " + ", ".join(f"{count} x {name}" for name, count in counted.items())
    yield from (f"  {gpu.address} has the MIG slices {', '.join(gpu.mig)}" for gpu in gpus if gpu.mig)


def steps(planned: Sequence[Step]) -> Iterator[str]:
    """Show each step with its reason, and the sizes of them all."""
    for number, step in enumerate(planned, 1):
        summary = ", ".join(step.packages) if step.component == "removal" and step.packages else step.summary
        yield from wrapped(summary, f"{number}. {step.component}: ", "     ")
        yield from wrapped(", ".join(step.removes), "     removes: ", "     ")
        yield from wrapped(step.reason, "     because: ", "     ")
    download, on_disk = sum(step.size.download for step in planned), sum(step.size.disk for step in planned)
    if download:
        yield f"In all, about {format_size(download)} to download and {format_size(on_disk)} on disk."
    elif on_disk < 0:
        yield f"The packages free {format_size(-on_disk)}."


def plan(agenda: Agenda) -> Iterator[str]:
    """Show what was chosen, and the steps."""
    yield from _machine(agenda.gpus)
    if agenda.driver:
        yield f"driver: {agenda.driver.action} ({agenda.driver.reason})"
    for stack in agenda.stacks:
        if stack.project:
            yield f"{stack.name}: {stack.project}, on Python {stack.python_version}"
        yield f"{stack.framework}: CUDA {stack.cuda}, cuDNN from {stack.cudnn.min} and below {stack.cudnn.below}"
        if stack.others or stack.packages:
            yield "  with " + ", ".join([*stack.others, *stack.packages])
        yield from ("  " + note for note in stack.notes)
    yield from steps(agenda.steps)


def _plan_in(entry: Result) -> Iterator[str]:
    stacks = [
        StackPlan(one.name, one.framework, one.cuda, one.cudnn, notes=one.notes)
        for one in entry.stacks or []
        if one.cudnn
    ]
    driver = entry.driver if entry.driver and entry.driver.action else None
    return plan(Agenda(driver=driver, gpus=entry.gpus or [], stacks=stacks, steps=entry.steps or []))


def _proof(proof: Proof) -> Iterator[str]:
    for device in proof.devices:
        speed = f", matmul {device.matmul_gflops:,.0f} GFLOPS" if device.matmul_gflops else ""
        when = f" (proof of {proof.time})" if proof.reused else ""
        yield f"  {device.device}: convolution error {device.convolution_error:.0e}{speed}{when}"


def _stack(stack: StackResult) -> Iterator[str]:
    parts = {"Python": stack.python_version, "CUDA": stack.version_of("cudart"), "cuDNN": stack.version_of("cudnn")}
    parts["nvcc"] = stack.version_of("nvcc")
    yield f"{stack.framework}: " + ", ".join([stack.status, *(f"{name} {at}" for name, at in parts.items() if at)])
    yield from _proof(stack.proof or Proof())
    for guest in stack.guests:
        yield from _stack(guest)


def block(name: str, headline: str, lines: Iterable[str]) -> str:
    """Show a headline beside a name, with its lines indented below."""
    indent = " " * (min(len(name), 12) + 2)
    return printable("\n".join([f"{name}  {headline}", *(indent + line for line in lines)]))


def _environment(entry: EnvironmentResult) -> Iterator[str]:
    yield f"{entry.python}: {entry.framework or 'no framework'}"
    for soname, library in entry.libraries.items():
        # cuDNN's parts are shown only where there is a choice of them.
        if library.shadowed or not soname.startswith("libcudnn_"):
            version = f" {library.version}" if library.version else ""
            yield f"  {soname}{version}: " + (f"{library.path} ({library.via})" if library.path else "not found")
            yield from (f"    shadows {path}" for path in library.shadowed)
    yield from (
        f"  {one.device}: convolution error {one.convolution_error:.0e} with no framework" for one in entry.bare
    )
    for one in (entry.proof or Proof()).devices:
        yield f"  {one.device}: convolution error {one.convolution_error:.0e} in the framework"
        if one.matmul_gflops:
            cpu = entry.cpu_matmul_gflops
            beside = f", {one.matmul_gflops / cpu:,.1f} times the CPU's {cpu:,.0f}" if cpu else ""
            yield f"    matmul {one.matmul_gflops:,.0f} GFLOPS{beside}"


def _installed(entry: Result) -> List[StackResult]:
    return [stack for stack in entry.stacks or [] if stack.python or stack.activate]


def observations(entry: Result) -> Iterator[str]:
    """Show what a run or the doctor has seen and measured."""
    yield from _machine(entry.gpus or [])
    if entry.driver and entry.driver.version:
        yield f"driver: {entry.driver.version}"
    if entry.driver and entry.driver.proof:
        yield from _proof(entry.driver.proof)
    yield from (f"GPU memory is held by {holder}" for holder in entry.memory_holders or [])
    yield from (line for environment in entry.environments or [] for line in _environment(environment))
    yield from (line for stack in _installed(entry) for line in _stack(stack))


def _ways_in(entry: Result) -> List[str]:
    return [f"To use it: {stack.activate}" for stack in _installed(entry) if stack.status != Status.BROKEN]


def examination(entry: Result) -> List[str]:
    """Show the result of a run, below its headline."""
    return [*observations(entry), *findings(entry.findings), *(entry.notes or []), *_ways_in(entry)]


def conclusion(entry: Result) -> List[str]:
    """Show what a command ends with: the warnings, the verdict, and then each error with its fix, or the way in."""
    warnings = [*findings(one for one in entry.findings if not one.is_error), *(entry.notes or [])]
    errors = findings(one for one in entry.findings if one.is_error)
    return [*warnings, "", headline(entry), *errors, *_ways_in(entry)]


def headline(entry: Result) -> str:
    """Give the status with what it means, or with its causes."""
    meanings = _MEANING if entry.environments is None else {**_MEANING, **_EXAMINED}
    if entry.driver and entry.driver.proof:
        meanings = {**meanings, Status.NO_GPU: "the host has no NVIDIA GPU"}
    if entry.status == Status.ABSENT and entry.notes:
        meanings = {Status.ABSENT: "the named stacks are gone, and the rest stays"}
    last = f"; its last verdict is {entry.last_verdict.status}" if entry.last_verdict else ""
    return f"{entry.status}  {meanings.get(entry.status) or ', '.join(entry.error_causes)}{last}"


def host(name: str, entry: Result) -> str:
    """Show a host's entry in the report."""
    if entry.status == Status.MIRRORED:
        return block(name, headline(entry), [*_plan_in(entry), *findings(entry.findings), *(entry.notes or [])])
    if entry.status != Status.PLANNED:
        return block(name, headline(entry), examination(entry))
    closing = [] if entry.steps else ["No step is due."]
    return block(name, headline(entry), [*_plan_in(entry), *closing, *findings(entry.findings)])


def names(hosts: Sequence[str]) -> str:
    """Join hosts' names as Slurm writes them: gpu[01-03,07],login."""
    numbered = collections.defaultdict(list)
    for name in hosts:
        match = re.fullmatch(r"(.*?)(\d{1,9})", name)
        numbered[match[1] if match else name, bool(match)].append(match[2] if match else "")
    groups = []
    for (stem, _), numbers in numbered.items():
        runs: List[List[str]] = []
        for number in sorted(numbers, key=lambda number: (len(number), number)):
            if runs and str(int(runs[-1][-1]) + 1).zfill(len(runs[-1][-1])) == number:
                runs[-1][1:] = [number]
            else:
                runs.append([number])
        listed = ",".join("-".join(run) for run in runs)
        groups.append(stem + (f"[{listed}]" if len(numbers) > 1 else listed))
    return ",".join(groups)


def plans(agendas: Dict[str, Agenda]) -> Iterator[str]:
    """Yield one block for all hosts that have the same plan."""
    groups = collections.defaultdict(list)
    for name, agenda in agendas.items():
        groups[(*plan(agenda), *findings(agenda.findings))].append(name)
    return (block(names(hosts), "plan", lines) for lines, hosts in groups.items())


def _unmeasured(entry: Result) -> Result:
    """Speeds, times and rounding errors differ between equal hosts. The page has them."""
    driver = entry.driver._replace(proof=Proof()) if entry.driver and entry.driver.proof else entry.driver
    return entry._replace(driver=driver, stacks=[stack._replace(proof=None) for stack in entry.stacks or []])


def fleet(
    entries: Dict[str, Result], shown: Callable[[Result, List[str]], Result] = lambda entry, _: entry
) -> Iterator[Tuple[Status, str]]:
    """Yield the status and the block of each group of equal hosts. Those that fail come last, where the eye is.

    `shown` gives an entry as it is to be shown for such a group.
    """
    groups = collections.defaultdict(list)
    for name, entry in entries.items():
        groups[host("", _unmeasured(entry))].append(name)
    for hosts in sorted(groups.values(), key=lambda hosts: entries[hosts[0]].status in FAILING):
        entry = shown(entries[hosts[0]], hosts)
        yield entry.status, host(names(hosts), _unmeasured(entry) if hosts[1:] else entry)
