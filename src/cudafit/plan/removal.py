"""What goes when the ledger is cut down to some of its records: all of it for uninstall, less for a prune."""

import os
from typing import Dict, Iterable, List, Sequence

from ..model.findings import Finding, warning
from ..model.host import Host, Package, Present
from ..model.ledger import Claim, Ledger, Move, ProfileRecord
from ..model.plan import Removal, Size, Step
from ..model.words import Cause
from ..packages import kinds, managers
from ..packages.kinds import KEY_PACKAGE
from ..state import resume
from ..steps import registry as components
from ..steps.base import Claims
from ..system import paths


def still_needed(candidates: Iterable[str], installed: Dict[str, Package]) -> Dict[str, str]:
    """Find the candidates that a package which stays depends on, each with the name of one such package."""
    going = set(candidates)
    providers: Dict[str, List[str]] = {}
    for name, package in installed.items():
        for provided in [name.partition(":")[0], *package.provides]:
            providers.setdefault(provided, []).append(name)
    needed = {}
    waiting = sorted(set(installed) - going)
    while waiting:
        name = waiting.pop()
        for group in installed[name].depends:
            serving = [provider for alternative in group for provider in providers.get(alternative, [])]
            if serving and going.issuperset(serving):
                going.remove(serving[0])
                needed[serving[0]] = name
                waiting.append(serving[0])
    return needed


def _claims(kept: Ledger) -> Claims:
    """Gather what the components and the package manager need for the records that stay."""
    of_each = [component.claims(kept) for component in components.ALL]
    packages = [name for claims in of_each for name in claims.packages]
    is_any_kept = bool(packages)
    for manager in managers.ALL.values():
        packages += manager.claimed_packages(kept)
        if is_any_kept:
            packages += filter(manager.is_helper, kept.packages)
    return Claims(
        packages,
        [path for claims in of_each for path in claims.files],
        [tree for claims in of_each for tree in claims.trees],
    )


def _why_it_is_theirs(name: str, claim: Claim, package: Package, present: Present) -> str:
    if package.held:
        return "it is held"
    if not claim.root and not package.automatic:
        return "it was since installed by hand"
    if kinds.is_part_of_a_kernel(name):
        return "it is a kernel"
    return "".join(manager.why_needed(name, present) for manager in managers.ALL.values())


def _choose_packages(ledger: Ledger, claimed: Sequence[str], host: Host, present: Present) -> Removal:
    ours = {name: claim for name, claim in ledger.packages.items() if name in host.packages}
    reasons = {name: _why_it_is_theirs(name, claim, host.packages[name], present) for name, claim in ours.items()}
    theirs = {name: why for name, why in reasons.items() if why}
    candidates = set(ours) - set(theirs) - set(claimed)
    needed = still_needed(candidates, host.packages)
    theirs.update({name: f"{user} needs it" for name, user in needed.items() if user not in ours})
    going = sorted(candidates - set(needed))
    # What an interrupted removal left as configuration alone.
    purged = {name for name, claim in ledger.packages.items() if claim.purge}
    going += [name for name in host.removed_packages if name in purged and name not in claimed]
    keys = [name for name in going if name.startswith(KEY_PACKAGE)]
    return Removal(
        purge=[name for name in going if name in purged and name not in keys],
        remove=[name for name in going if name not in purged],
        keys=keys,
        left=theirs,
        disk=sum(host.packages[name].disk for name in going if name in host.packages and name not in keys),
    )


def _logins(ledger: Ledger, kept: Ledger) -> List[ProfileRecord]:
    profiles = [retired.profile for retired in ledger.retired]
    if ledger.profile and not kept.profile:
        profiles.append(ledger.profile)
    return [record for record in profiles if record.login and record != kept.profile]


def _services(ledger: Ledger, kept: Ledger, host: Host) -> List[str]:
    """List those of the components that go, the last to have started first."""
    going = [record for name, record in ledger.components.items() if name not in kept.components]
    return [service for record in going for service in reversed(record.services) if service in host.services]


def _with_consequences(going: Removal, ledger: Ledger, host: Host, present: Present) -> Removal:
    """Add what has to be stopped, reloaded or rebuilt because those things go."""
    texts = set(going.files)
    toolkit_goes = any(name.startswith("cuda-") for name in going.purge + going.remove) or ledger.was_interrupted(
        "removal"
    )
    return going._replace(
        ldconfig=paths.LOADER_SETTINGS in texts,
        timer=paths.HEALTH_TIMER in texts and host.systemd and paths.HEALTH_TIMER in present.files,
        units=host.systemd
        and any(path.startswith("/etc/systemd/system/cudafit") or path == paths.PERSISTENCE for path in texts),
        reload=present.docker_runs and paths.DOCKER in going.edits,
        initramfs=bool({paths.NOUVEAU, paths.MODULE_PARAMETERS} & texts) and host.has_initramfs,
        cuda_link=resume.cuda_link(ledger, present) if toolkit_goes and ledger.cuda_link else None,
    )


def plan(ledger: Ledger, kept: Ledger, host: Host, present: Present, thorough: bool) -> Removal:
    """Take the claims of what is `kept` from the ledger. Packages and trees go only when `thorough`."""
    built_upon = [component.name for component in components.ALL if component.is_built_upon(present)]
    kept = kept.with_records(ledger, built_upon)
    claims = _claims(kept)
    in_use = present.stack_use.processes if kept.prefix else {}
    stacks = [stack for stack in ledger.stacks if stack not in kept.stacks]
    hooks_kept = [stack.hook for stack in kept.stacks]
    going = _choose_packages(ledger, claims.packages, host, present) if thorough else Removal()
    going = going._replace(
        files=[path for path in sorted(ledger.files) if path not in claims.files],
        edits=[path for path in sorted(ledger.edits) if path not in claims.files],
        trees=[tree for tree in ledger.trees if thorough and tree not in claims.trees and tree not in in_use],
        directories=ledger.directories,
        hooks=[one.hook for one in stacks if one.hook and not one.environment.ours and one.hook not in hooks_kept],
        logins=_logins(ledger, kept),
        stacks=[stack.name for stack in stacks],
        records=[name for name in ledger.record_names() if name not in kept.record_names()],
        lists_added_packages=bool(kept.prefix),
        services=_services(ledger, kept, host),
    )
    return _with_consequences(going, ledger, host, present)


def items(going: Removal) -> List[str]:
    """Name everything that goes."""
    lines = [f"the cudafit line in {record.login.path}" for record in going.logins if record.login]
    lines += [f"cudafit's part of {path}" for path in going.edits]
    moved = [f"the repair of {move.path}" for move in going.aside]
    hooks = [hook.path for hook in going.hooks]
    return [
        *going.purge,
        *going.remove,
        *going.services,
        *going.trees,
        *going.files,
        *hooks,
        *lines,
        *moved,
        *going.keys,
    ]


def steps(going: Removal) -> List[Step]:
    """Show an uninstall as the steps of a plan."""
    names = items(going)
    reason = "cudafit brought them, and nothing else needs them"
    return [Step("removal", ", ".join(names), reason, names, size=Size(0, -going.disk))] if names else []


def left_behind(going: Removal) -> List[Finding]:
    """Warn of the packages that cudafit brought and that stay."""
    if not going.left:
        return []
    listed = "; ".join(f"{name} ({why})" for name, why in sorted(going.left.items()))
    return [
        warning(
            Cause.PACKAGE_KEPT, f"cudafit brought these packages, and they stay: {listed}.", "Remove them if you wish."
        )
    ]


def moves_library(moves: Sequence[Move]) -> bool:
    """Say whether one of the moved files is a library that the loader's cache may know."""
    return any(".so" in os.path.basename(move.path) and move.owner == "root" for move in moves)
