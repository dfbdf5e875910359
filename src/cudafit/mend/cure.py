"""From the doctor's findings to the changes of one environment, and those changes carried out."""

import os
from typing import Dict, List, NamedTuple, Optional, cast

from .. import frameworks
from ..advice import examined, replacement
from ..advice.replacement import Replacement, Setting
from ..apply import wheels
from ..doctor import environment as doctor
from ..doctor.environment import Case
from ..doctor.trials import Subject
from ..fit import needs as fitting
from ..fit.needs import Needs
from ..model.causes import FIX
from ..model.findings import Fault, Finding, format_size
from ..model.host import Environment
from ..model.matrix import Build
from ..model.stack import WheelFile
from ..model.words import Cause
from ..planning.draft import Lacking
from ..survey import environments, site_packages
from ..system import files, paths
from . import downloads, hook, links, records
from .installer import Installer, Transaction
from .journal import Journal


class Plan(NamedTuple):
    cures: List[Finding] = []
    packages: Transaction = Transaction()
    wheels: List[WheelFile] = []
    links: Optional[Dict[str, str]] = None  # to the files that are there now. None where no hook is due yet
    changes_libraries: bool = False
    obstacle: str = ""  # why its libraries cannot be mended


def _needs(case: Case, environment: Environment) -> Needs:
    """For a build that has no code for the GPUs, the libraries are still its own."""
    build = cast(Build, environment.build)  # the doctor has read it, or there would be nothing to mend
    try:
        return fitting.of_build(environment.framework, environment.release, build, case.cards, case.matrix)
    except Fault:
        return fitting.of_build(environment.framework, environment.release, build, (), case.matrix)


def _with_own_wheels(setting: Setting, change: Replacement, needs: Needs) -> Replacement:
    """Add NVIDIA's wheels as the framework requires them, and afresh where they have lost a file."""
    of_nvidia = [one for one in setting.packages if one.name.startswith("nvidia-")]
    damaged = [one.name for one in site_packages.damaged(setting.environment.site, of_nvidia)]
    cudnn = [bound for bound in needs.bounds if bound.startswith(needs.cudnn_wheel)]
    install = [*(change.install or replacement.as_it_is(setting)), *cudnn]
    return change._replace(install=install, remove=[*change.remove, *damaged])


class Mender(NamedTuple):
    """Plans and makes the changes of one environment."""

    case: Case
    subject: Subject
    installer: Installer

    @property
    def environment(self) -> Environment:
        return self.installer.setting.environment

    def _with_libraries(self, plan: Plan, environment: Environment, faults: List[Finding]) -> Plan:
        """Plan the links and the downloads of a framework that leaves its libraries to the host."""
        needs = _needs(self.case, environment)
        found = links.choose(self.case, self.subject, environment, needs)
        try:
            due = downloads.choose(found.lacking, needs, self.installer.setting, self.installer.request.index_url)
        except Lacking as lack:
            return plan._replace(obstacle=f"{lack}.")
        return plan._replace(cures=plan.cures + faults, wheels=due, links=found.targets)

    def plan(self, findings: List[Finding]) -> Plan:
        """Work out the changes. Where PyTorch's own index does not serve its build, the nearest on PyPI is taken."""
        setting = self.installer.setting
        try:
            return self._plan(setting, findings)
        except Fault:
            without_index = setting._replace(has_torch_index=False)
            first, second = replacement.choose(setting, findings), replacement.choose(without_index, findings)
            if not (first.framework and first.framework.build.index_ and second.framework):
                raise
            return self._plan(without_index, findings)

    def _plan(self, setting: Setting, findings: List[Finding]) -> Plan:
        """Nothing is fetched where all that is needed is there."""
        environment = self.environment
        may_install = examined.has_own_prefix(environment)
        change = replacement.choose(setting, findings) if may_install else Replacement()
        # The doctor has sent the others elsewhere.
        faults = [one for one in findings if examined.is_of_libraries(one) and (one.fix.command or "").startswith(FIX)]
        plan = Plan(change.cures, changes_libraries=bool(faults or change.framework))
        if change.framework:
            environment = environment._replace(version=change.framework.version, build=change.framework.build)
        if change.framework and change.framework.of.bundled:
            plan = plan._replace(cures=plan.cures + faults)
        elif faults and links.brings_wheels(environment):
            needs = _needs(self.case, environment)
            found = links.choose(self.case, self.subject, environment, needs)
            if not found.lacking:
                plan = plan._replace(cures=plan.cures + faults, links=found.targets)
            elif may_install:
                change, plan = _with_own_wheels(setting, change, needs), plan._replace(cures=plan.cures + faults)
            else:
                plan = plan._replace(obstacle="It needs packages, and is no virtual or conda environment.")
        elif environment.build and (faults or change.framework):
            plan = self._with_libraries(plan, environment, faults)
        return plan._replace(packages=self.installer.resolve(change)) if change.install else plan

    def steps(self, plan: Plan) -> List[str]:
        """Say what a plan changes."""
        steps, site = [], self.environment.site
        title = frameworks.of(self.environment.framework).title
        if plan.packages.coming:
            steps.append("Change these packages: " + ", ".join(plan.packages.lines()) + ".")
        if plan.wheels:
            names = ", ".join(f"{one.name} {one.version}" for one in plan.wheels)
            size = sum(one.size for one in plan.wheels)
            steps.append(f"Download {names} ({format_size(size)}), apart from the environment's packages.")
        if plan.links is not None:
            places = {
                site + "/nvidia" if path.startswith(site + "/nvidia/") else os.path.dirname(path)
                for path in plan.links.values()
            }
            origins = [*sorted(places), *(["those wheels"] if plan.wheels else [])]
            steps.append(
                f"Add a hook to {site}, with which {title} first loads its libraries from {', '.join(origins)}."
            )
        elif plan.packages.coming and plan.changes_libraries:
            steps.append(f"If another copy of a library then still wins, add a hook with which {title} loads its own.")
        return steps

    def _link(self, is_due: bool) -> None:
        """Write the hook for the environment as it is now, if it is due or its libraries are still at fault."""
        old = self.environment
        python, now = environments.find(old.python, self.case.host.account, old.framework, to_examine=True)
        seen = doctor.examine(self.case._replace(quick=True), self.subject, python, now)
        is_due = is_due or any(map(examined.is_of_libraries, seen.findings))
        if is_due and seen.environment and seen.environment.build:
            found = links.choose(self.case, self.subject, seen.environment, _needs(self.case, seen.environment))
            hook.write(seen.environment, found.targets)

    def _change(self, plan: Plan, journal: Journal) -> None:
        if plan.packages.coming:
            with files.scratch(journal.directory) as cache:
                self.installer.carry_out(plan.packages, cache)
        if plan.wheels:
            home = paths.own_libraries(self.environment.site, frameworks.of(self.environment.framework).package)
            os.makedirs(home + "/wheels", exist_ok=True)
            wheels.install(home, plan.wheels, self.installer.request.index_url)
            files.remove(paths.cache(home))
        if plan.changes_libraries:
            self._link(is_due=plan.links is not None or hook.is_there(self.environment))

    def carry_out(self, plan: Plan) -> None:
        """Make the changes, or none of them."""
        site = self.environment.site
        journal = Journal(site)
        of_packages = [*records.places(site), journal.top + "/.lock"]  # which uv leaves
        touched = of_packages if plan.packages.coming else hook.places(site, self.environment.framework)
        try:
            with journal.turn():
                if site_packages.installed(site) != self.installer.setting.packages:
                    raise Fault(
                        Cause.HOST_BUSY, "The environment has changed since that plan was made.", "Run it again."
                    )
                journal.begin(touched, self.steps(plan))
                try:
                    self._change(plan, journal)
                except BaseException:
                    journal.undo()
                    raise
                journal.finish()
        except OSError as error:
            fix = "It needs free space, and a file system that has hard links."
            raise Fault(Cause.STEP_FAILED, f"{site} could not be changed: {error}.", fix) from None
