"""Which of the things in the ledger are on the disk as recorded."""

import os
from typing import Dict, List, Optional, Sequence

from ..model import versions
from ..model.codec import Json
from ..model.host import Account
from ..stack import home, profile
from ..system import files, paths, process
from . import integrity


def login_file(account: Account) -> Optional[Json]:
    if not account.home:
        return None

    def look() -> Json:
        path = profile.login_file(account.home, account.shell)
        found: Json = {"path": path, "user": account.name, "created": not os.path.exists(path)}
        return {**found, "directories": files.missing_parents(path)} if files.missing_parents(path) else found

    found: Json = process.as_user(account.name, look)
    return found


def finished(ledger: Json) -> Dict[str, Sequence[str]]:
    records = [stack["environment"] for stack in ledger["stacks"] if stack["environment"]["ours"]]
    return {record["path"]: integrity.finished(record) for record in records if os.path.isdir(record["path"])}


def failed_imports(state: paths.State) -> List[str]:
    """Name the stacks whose framework did not import in the last proof."""
    stored = files.read_json(state.proof)
    return list(stored.get("failed_imports", [])) if isinstance(stored, dict) else []


def environment_faults(stack: Json, state: paths.State) -> List[str]:
    """Say why an environment of cudafit's is to be mended. Nothing where it is whole."""
    faults = integrity.environment_faults(stack)
    if not faults and stack["environment"]["ours"] and stack["name"] in failed_imports(state):
        return ["its framework did not import, so the packages that it needs are resolved again"]
    return faults


def gone_accounts(ledger: Json) -> List[str]:
    owners = {stack["environment"]["owner"] for stack in ledger["stacks"]}
    return sorted(owner for owner in owners if not process.exists(owner))


def unpacked_libraries(prefix: str, stack: Json) -> Dict[str, bool]:
    """Say of each wheel and conda package of a stack, by its directory, whether it is whole."""
    state = {}
    for part in (stack["toolkit"], stack["cudnn"]):
        state.update(
            {path: integrity.wheel_is_intact(path) for path in (paths.wheel(prefix, one) for one in part["wheels"])}
        )
        state.update(
            {
                path: integrity.conda_is_intact(path)
                for path in (paths.conda(prefix, one) for one in part.get("conda", []))
            }
        )
    return state


def damage(prefix: str, stack: Json) -> List[str]:
    """Say what keeps a stack from working. A text that a later release would write otherwise is no damage."""
    faults = [f"{path} has lost a file" for path, is_whole in unpacked_libraries(prefix, stack).items() if not is_whole]
    numbers = {**stack["libraries"], "cudnn": versions.major(stack["cudnn"]["version"])}
    names = {*(f"lib64/lib{name}.so.{number}" for name, number in numbers.items()), *home.links(stack)}
    libraries = [f"{stack['home']}/{name}" for name in sorted(names) if name.startswith("lib64/")]
    faults += [f"{path} is gone or cut short" for path in libraries if not integrity.is_sound_library(path)]
    return faults + integrity.environment_faults(stack)


def intact(ledger: Json, faults: Dict[str, List[str]]) -> List[str]:
    """List the paths of the whole ones among the libraries, environments, stack homes, hooks and login files.

    `faults` are those of each environment, by its path.
    """
    state = {}
    for stack in ledger["stacks"]:
        state.update(unpacked_libraries(ledger["prefix"], stack))
        state[stack["home"]] = home.is_current(ledger["prefix"], stack)
        state[stack["environment"]["path"]] = not faults[stack["environment"]["path"]]
        if stack["hook"]:
            state[stack["hook"]["path"]] = home.hook_is_current(stack)
    record = ledger["profile"]
    if record and record["login"] and process.exists(record["login"]["user"]):
        login = record["login"]
        state[login["path"]] = process.as_user(login["user"], lambda: profile.has_line(login["path"], record["path"]))
    return [path for path, is_whole in state.items() if is_whole]
