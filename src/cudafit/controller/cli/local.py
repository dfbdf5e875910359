"""This machine, for the commands that plan or change it: the plan, the one question, and the verdict."""

import argparse
from collections.abc import Callable
from pathlib import Path

from ...advice import reader
from ...model import codec
from ...model.codec import Json
from ...model.findings import FORMAT, Fault, redacted
from ...model.project import Resolution
from ...model.report import Agenda, Result
from ...model.request import Request
from ...model.words import FAILING, Cause, Status
from ...portable import consent, frame, launch, text
from ...state import scope
from ...system import files, network
from ...workflows import install, preflight
from .. import matrix, variables
from ..projects import dialogue, requested
from . import playing, progress

_LAST_LINES = 12  # of Ansible's output, where it has no result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options of a command that runs a playbook."""
    consent.add_argument(parser)
    parser.add_argument(
        "-v", "--verbose", action="count", default=0, help="show Ansible's own output; -vv and -vvv show more"
    )


def plan(settings: Json, make: Callable[[Request], object]) -> Json:
    """Plan for this machine with these settings, as a run would. `make` is one of the workflows."""
    request = scope.effective_request(variables.parse(settings))
    with network.applied(request, "" if request.mirror_url else settings.get("cudafit_proxy", "").strip()):
        return {"format": FORMAT, **codec.dump(preflight.resumption(request) or make(request))}


def install_plan(settings: Json, resolutions: dict[str, Resolution]) -> Json:
    """Plan an install on this machine. `resolutions` gains what uv says of its projects."""
    checked = variables.parse(settings)
    items, known = requested.with_content(checked, is_local=True).frameworks, matrix.for_planning(checked.matrix)

    def ask_host(answers: dict[str, Resolution]) -> Json:
        def make(request: Request) -> Json:
            return install.install_plan(request._replace(frameworks=items), known, local=True, resolutions=answers)

        return plan(settings, make)

    with progress.waiting("working out what fits this machine"):
        return dialogue.plan(checked, settings.get("cudafit_proxy", "").strip(), ask_host, resolutions)


def _verdict(entry: Result, agenda: Agenda, page: Path) -> list[str]:
    """End with the status and its fix. The plan's warnings come again only where something is left to do."""
    told = [] if entry.status in (Status.REBOOT_NEEDED, Status.DEFERRED) else [one.evidence for one in agenda.findings]
    news = entry._replace(findings=[one for one in entry.findings if one.is_error or one.evidence not in told])
    return ["", *text.observations(entry), f"Report: {page}", *text.conclusion(news)]


def carry_out(playbook: str, settings: Json, agenda: Agenda, options: argparse.Namespace) -> frame.Answer:
    """Show the plan, ask once, run the playbook with its progress, and answer with the verdict."""
    request = scope.effective_request(
        variables.parse({name: settings[name] for name in filter(variables.is_ours, settings)})
    )
    who = reader.of_this_process(request.scope)
    consent.tell([*text.plan(agenda), *text.findings(reader.rewrite(agenda.findings, who))], options)
    if agenda.steps:
        consent.require(options)
    settings = {"cudafit_report_dir": launch.CACHE + "/reports", "__cudafit_reader": codec.dump(who), **settings}
    report = Path(settings["cudafit_report_dir"], "report.json").expanduser()
    before = report.stat().st_mtime_ns if report.exists() else None
    output = playing.play(playing.Play(playbook, settings, request, agenda), options)
    if not report.exists() or report.stat().st_mtime_ns == before:
        said = redacted(" ".join(" ".join(output[-_LAST_LINES:]).split()))
        raise Fault(
            Cause.STEP_FAILED, f"Ansible ended before it had a result. {said}", "Run it again, with -v to see why."
        )
    stored = files.read_json(str(report))["hosts"]["localhost"]
    entry = codec.load(Result, stored)
    status = frame.REFUSED if entry.status == Status.REFUSED else int(entry.status in FAILING)
    return frame.Answer(status, {"format": FORMAT, **stored}, _verdict(entry, agenda, report.with_suffix(".html")))
