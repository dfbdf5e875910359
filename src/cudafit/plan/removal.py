"""What goes when the ledger is cut down to some of its records: all of it for uninstall, less for a prune."""

import os
from typing import Dict, Iterable, List, Sequence, Set

from ..model.codec import Json
from ..model.findings import warning
from ..model.host import Host, Package
from ..packages import kinds, repository
from ..packages.dnf import database as dnf_database
from ..packages.dnf import pins as dnf_pins
from ..state import resume
from ..system import paths, shared_files


def _is_key(package: str) -> bool:
    """rpm keeps an imported key as a package, which dnf does not know."""
    return package.startswith("gpg-pubkey-")


def _packages_of(ledger: Json) -> Set[str]:
    names = {name for part in repository.parts_of(ledger) for name in part["packages"]}
    names.update([repository.KEYRING_PACKAGE] if ledger["repository"] else [])
    names.update([ledger["local_repo"]["package"]] if ledger["local_repo"] else [])
    helpers = {"python3-apt", dnf_pins.LOCK_PLUGIN, *filter(_is_key, ledger["packages"])}
    locks = {dnf_pins.LOCK_PLUGIN} if ledger["prefix"] and paths.LOCKS in ledger["edits"] else set()
    return names | locks | (helpers if names else set()) | ({dnf_pins.EPEL} if ledger["driver"] else set())


def _is_wanted(path: str, kept: Json) -> bool:
    """Only an uninstall keeps no prefix."""
    if path == paths.PINS:
        return bool(kept["repository"] or kept["driver"] or kept["prefix"])
    if path == paths.UNATTENDED:
        return bool(kept["driver"] or kept["prefix"])
    if path in paths.HEALTH_FILES or path.endswith("/cudafit.prom"):
        return bool(kept["health"]) and path in (*paths.HEALTH_FILES, kept["health"]["metrics"])
    if path in (paths.MODULE_PARAMETERS, paths.PERSISTENCE):
        return path in kept["settings"]
    if path == paths.FABRIC_ENABLED:
        return bool(kept["driver"] or kept["fabric"])
    if path in (paths.NOUVEAU, paths.STREAM, paths.PERSISTENCE_ENABLED):
        return bool(kept["driver"])
    if path.startswith("/etc/apt/sources.list.d/") or path in (paths.RPM_REPOSITORY, paths.RPM_KEY):
        return bool(kept["repository"])
    profile = kept["profile"] or {}
    return path in (
        profile.get("path"),
        profile.get("loader"),
        *profile.get("others", []),
        (kept["local_repo"] or {}).get("keyring"),
    )


def still_needed(candidates: Iterable[str], installed: Dict[str, Package]) -> Dict[str, str]:
    """The candidates that a package which stays depends on, each with the name of one such package."""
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


def _choose_packages(ledger: Json, kept: Json, host: Host) -> Json:
    ours = {name: claim for name, claim in ledger["packages"].items() if name in host.packages}
    theirs = {}
    for name, claim in ours.items():
        package = host.packages[name]
        if package.held:
            theirs[name] = "it is held"
        elif not claim["root"] and not package.automatic:
            theirs[name] = "it was since installed by hand"
        elif kinds.is_part_of_a_kernel(name):
            theirs[name] = "it is a kernel"
        elif name == dnf_pins.LOCK_PLUGIN and dnf_database.their_locks(host.files.get(paths.LOCKS, "")):
            theirs[name] = "you have locks of your own"
    wanted = _packages_of(kept)
    candidates = set(ours) - set(theirs) - wanted
    needed = still_needed(candidates, host.packages)
    theirs.update({name: f"{user} needs it" for name, user in needed.items() if user not in ours})
    going = sorted(candidates - set(needed))
    # What an interrupted removal left as configuration alone.
    going += [
        name for name in host.removed_packages if ledger["packages"].get(name, {}).get("purge") and name not in wanted
    ]
    return {
        "keys": list(filter(_is_key, going)),
        "purge": [name for name in going if ledger["packages"][name]["purge"] and not _is_key(name)],
        "remove": [name for name in going if not ledger["packages"][name]["purge"]],
        "left": theirs,
    }


def plan(ledger: Json, kept: Json, host: Host, thorough: bool) -> Json:
    """The work of the removal step. Packages and trees go only when `thorough`, as for uninstall and prune."""
    if shared_files.uses_runtime(host.files.get(paths.DOCKER, "")):
        kept = {**kept, "containers": ledger["containers"]}
    edited = {paths.DOCKER: kept["containers"], paths.LOCKS: kept["repository"] or kept["driver"] or kept["prefix"]}
    packages = _choose_packages(ledger, kept, host) if thorough else {"keys": [], "purge": [], "remove": [], "left": {}}
    trees_kept = {tree for stack in kept["stacks"] for tree in paths.stack_trees(ledger["prefix"], stack)}
    trees_kept.update(host.stack_use.processes if kept["prefix"] else ())
    trees = [tree for tree in ledger["trees"] if thorough and tree not in trees_kept]
    texts = [path for path in sorted(ledger["files"]) if not _is_wanted(path, kept)]
    stacks = [stack for stack in ledger["stacks"] if stack not in kept["stacks"]]
    hooks_kept = [stack["hook"] for stack in kept["stacks"]]
    profiles = [item["profile"] for item in ledger["retired"]] + [ledger["profile"]] * (kept["profile"] is None)
    going = packages["purge"] + packages["remove"]
    toolkit_goes = any(name.startswith("cuda-") for name in going) or resume.was_interrupted(ledger, "removal")
    return {
        **packages,
        "files": texts,
        "trees": trees,
        "lists_added_packages": bool(kept["prefix"]),  # an uninstall leaves that to the report
        "directories": ledger["directories"],
        "aside": [],
        "ldconfig": paths.LOADER_SETTINGS in texts,
        "timer": paths.HEALTH_TIMER in texts and host.systemd and paths.HEALTH_TIMER in host.files,
        "units": host.systemd and bool({paths.HEALTH_TIMER, paths.PERSISTENCE} & set(texts)),
        "edits": [path for path in sorted(ledger["edits"]) if not edited[path]],
        "reload": host.docker_runs and paths.DOCKER in ledger["edits"] and not edited[paths.DOCKER],
        "hooks": [
            s["hook"] for s in stacks if s["hook"] and not s["environment"]["ours"] and s["hook"] not in hooks_kept
        ],
        "logins": [record for record in profiles if record and record["login"] and record != kept["profile"]],
        "cuda_link": resume.cuda_link(ledger, host) if toolkit_goes and ledger["cuda_link"] else None,
        "initramfs": bool({paths.NOUVEAU, paths.MODULE_PARAMETERS} & set(texts)) and host.has_initramfs,
        "disk": sum(host.packages[name].disk for name in going if name in host.packages),
        "stacks": [stack["name"] for stack in stacks],
        "records": [
            name
            for name in ("driver", "repository", "local_repo", "profile", "containers", "fabric", "health", "settings")
            if ledger[name] and not kept[name]
        ],
    }


def items(work: Json) -> List[str]:
    """Everything that goes, by name."""
    lines = [f"the cudafit line in {record['login']['path']}" for record in work["logins"]]
    lines += [f"cudafit's part of {path}" for path in work["edits"]]
    moved = [f"the repair of {move['path']}" for move in work["aside"]]
    hooks = [hook["path"] for hook in work["hooks"]]
    return [*work["purge"], *work["remove"], *work["trees"], *work["files"], *hooks, *lines, *moved, *work["keys"]]


def steps(work: Json) -> List[Json]:
    """An uninstall as the steps of a plan."""
    going = items(work)
    step = {"component": "removal", "source": None, "packages": going, "size": {"download": 0, "disk": -work["disk"]}}
    return [
        {**step, "reason": "cudafit brought them, and nothing else needs them", "summary": ", ".join(going)}
    ] * bool(going)


def left_behind(work: Json) -> Sequence[Json]:
    if not work["left"]:
        return []
    told = "; ".join(f"{name} ({why})" for name, why in sorted(work["left"].items()))
    return [
        warning(
            "package-kept",
            f"cudafit brought these packages, and they stay: {told}.",
            "Remove them if you wish.",
        )
    ]


def moves_library(moves: Sequence[Json]) -> bool:
    """One that the loader's cache may know."""
    return any(".so" in os.path.basename(move["path"]) and move["owner"] == "root" for move in moves)
