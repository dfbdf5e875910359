"""Mend your own environment, without root. It shows the changes, asks, and runs the doctor again."""

import argparse
import os
import socket
from typing import List, Sequence

from ..advice import commands, examined, reader
from ..doctor import examine, login_files
from ..doctor.trials import Subject
from ..mend import target
from ..mend.cure import Mender, Plan
from ..mend.installer import Installer
from ..mend.journal import Journal
from ..model import codec
from ..model.causes import FIX, INSTALL
from ..model.findings import FORMAT, Fault, Finding, Fix
from ..model.host import Environment
from ..model.report import Result
from ..model.request import Request
from ..model.words import Cause, Status
from ..system import network
from . import consent, doctor, heartbeat, launch, text
from .frame import Answer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    doctor.add_environment(parser)
    consent.add_argument(parser)
    parser.add_argument("--undo", action="store_true", help="take back the last fix of this environment")
    usual = os.environ.get("PIP_INDEX_URL") or Request().index_url
    parser.add_argument(
        "--index-url",
        default=usual,
        metavar="URL",
        help="take packages from this mirror of PyPI; by default PIP_INDEX_URL",
    )
    parser.add_argument(
        "--torch-index-url", default="", metavar="URL", help="take PyTorch's builds from this mirror of its own index"
    )


def _numbered(steps: Sequence[str]) -> List[str]:
    return [line for number, step in enumerate(steps, 1) for line in text.wrapped(step, f"{number}. ", "   ")]


def _undo(journal: Journal, options: argparse.Namespace) -> Answer:
    change = journal.last()
    if not change:
        return Answer(0, {"format": FORMAT, "undone": []}, [f"There is no fix to take back in {journal.site}."])
    later = journal.changed_since(change)
    if later:
        versions = " ".join(f"{name}=={change.packages_after[name]}" for name in later if name in change.packages_after)
        fix = f"Install {versions} again, and then undo." if versions else "Uninstall that again, and then undo."
        raise Fault(Cause.BAD_REQUEST, f"{', '.join(later)} changed after that fix, so it cannot be taken back.", fix)
    # What a fix that was cut short has changed cannot be told from what was changed after it.
    differing = [] if change.is_finished else journal.differing(change)
    also = [f"It was cut short, so these packages all go back to how they were: {', '.join(differing)}."]
    consent.tell(["This takes back:", *_numbered(change.summary), *(also if differing else [])], options)
    consent.require(options)
    with journal.turn():
        if journal.last() != change:
            raise Fault(Cause.HOST_BUSY, "Another run has changed the environment meanwhile.", "Run it again.")
        journal.undo()
    lines = ["The environment is as it was before that fix."]
    lines += ["An earlier fix is still in place."] if journal.last() else []
    return Answer(0, {"format": FORMAT, "undone": change.summary}, lines)


def _examine(python: str, options: argparse.Namespace) -> examine.Examination:
    how = examine.Options(framework=options.framework, has_fix=True)
    with heartbeat.during("examining"):
        return examine.examine(doctor.request_for(python), options.load_matrix(), dict(os.environ), how)


def _beyond_a_fix(finding: Finding, environment: Environment, plan: Plan) -> Finding:
    """Replace the advice to run the command that has just run."""
    if not (finding.fix.command or "").startswith(FIX):
        return finding
    why = f"cudafit fix cannot mend this. {plan.obstacle}".strip()
    stack = f"{INSTALL} {environment.framework}=={environment.release} --scope user"
    return finding._replace(fix=Fix(f"{why} {finding.fix.text} Or take a new environment of cudafit's.", stack))


def _for_admin(findings: Sequence[Finding]) -> List[str]:
    lines = [f"On {socket.gethostname()}, I cannot use the GPU, and cudafit says that this needs root:"]
    for finding in findings:
        lines += [
            f"- {' '.join(finding.evidence.split())} {finding.fix.text}",
            f"  The command is: {finding.fix.command}",
        ]
    return lines


def _answer(result: Result, changes: List[str]) -> Answer:
    """End with the doctor's result. What needs root is put as a message for the admin."""
    who = reader.of_this_process()
    of_root = [one for one in result.findings if one.is_error and reader.needs_root(one.fix.command or "")]
    of_root = of_root if who.rights == reader.NO_RIGHTS else []
    message = _for_admin(of_root) if of_root else []
    own = reader.rewrite([one for one in result.findings if one not in of_root], who)
    lines = [text.headline(result), *text.findings(own), *(result.notes or [])]
    lines += ["To take the changes back, run the same command with --undo."] if changes else ["Nothing was changed."]
    lines += ["", "Send this to your admin:", *("  " + line for line in message)] if message else []
    document = codec.dump(result._replace(findings=reader.rewrite(result.findings, who)))
    return Answer(
        int(result.status == Status.BROKEN), {**document, "changes": changes, "for_admin": "\n".join(message)}, lines
    )


def _told(mender: Mender, plan: Plan) -> List[str]:
    """Describe the faults, the lines of login files behind them, and the changes."""
    environment, account, variables = mender.environment, mender.case.host.account, mender.subject.variables
    harm = {line for finding in plan.cures for line in login_files.sentences(finding, account, variables)}
    return [
        f"{environment.python}: {environment.framework}=={environment.version}",
        *(" ".join(str(finding).split()) for finding in plan.cures),
        *sorted(harm),
        "cudafit will:",
        *_numbered(mender.steps(plan)),
    ]


def run(options: argparse.Namespace) -> Answer:
    """Examine the environment, change what cures it, and examine it again."""
    python, site, stack = target.find(options.python or examine.active_python(dict(os.environ)), options.framework)
    if stack:
        evidence = f"{python} is of cudafit's own stack {stack.name}."
        raise Fault(Cause.BAD_REQUEST, evidence, "That is mended as a whole.", examined.mend_stack(stack))
    journal = Journal(site)
    if options.undo:
        return _undo(journal, options)
    last = journal.last()
    if last and (last.is_being_undone or not last.is_finished):
        undo = commands.about(FIX, python, "") + " --undo"
        raise Fault(Cause.BAD_REQUEST, "The last fix here was cut short, or still runs.", "Take it back first.", undo)
    before = _examine(python, options)
    if not before.settings:
        evidence = f"The environment of {python} has no {options.framework or 'framework'} to mend."
        raise Fault(Cause.BAD_REQUEST, evidence, "Activate the one that fails, or name its python with --python.")
    (setting,) = before.settings
    request = Request(index_url=options.index_url.rstrip("/"), torch_index_url=options.torch_index_url.rstrip("/"))
    subject = Subject(before.case.host.account.name, dict(os.environ), [], request.probe_timeout)
    mender = Mender(before.case, subject, Installer(setting, request, launch.CACHE))
    with network.applied(request, ""):
        with heartbeat.during("looking for a cure"):
            plan = mender.plan(before.result.findings)
        changes = mender.steps(plan)
        if changes:
            consent.tell(_told(mender, plan), options)
            consent.require(options)
            with heartbeat.during("mending"):
                mender.carry_out(plan)
    result = _examine(python, options).result if changes else before.result
    findings = [_beyond_a_fix(one, setting.environment, plan) for one in result.findings]
    return _answer(result._replace(findings=findings), changes)
