"""The ways into a stack: shell snippets, a launcher, an Lmod module, a Jupyter kernel and conda's hooks."""

import json
import os
import shlex
from typing import Dict, List

from .. import frameworks
from ..model.codec import Json
from ..system import paths
from . import profile, shells

_NOTE = "Written by cudafit, which replaces any edit."
_LOGIN_NOTE = """The profile puts this directory on LD_LIBRARY_PATH, where a library would hide PyTorch's or JAX's own.
So the stack's libraries are not here: the loader finds them in ../lib64 through its cache, after a program's own.
"""


def snippet_settings(stack: Json) -> Json:
    """The arguments of `profile.render` for a stack."""
    home, toolkit = stack["home"], stack["toolkit"]
    cuda_home = paths.toolkit(toolkit["version"]) if toolkit["source"] == "nvidia" else home
    libraries = [cuda_home + "/lib64"]
    if cuda_home != home and (toolkit["wheels"] or not stack["cudnn"]["packages"]):
        libraries.append(home + "/lib64")
    bundled = frameworks.of(stack["framework"]).bundled
    return {
        # PyTorch would look there for the nvcc that builds its extensions.
        "cuda_home": "" if bundled else cuda_home,
        "programs": [cuda_home + "/bin"],
        "libraries": libraries + ([paths.WSL_LIBRARIES] if stack["wsl"] else []),
        "memory_growth": stack["memory_growth"] and not bundled,
    }


def _variables(stack: Json) -> Dict[str, str]:
    cuda_home = snippet_settings(stack)["cuda_home"]
    own = {"VIRTUAL_ENV": stack["environment"]["path"]} if stack["environment"]["ours"] else {}
    return {**own, **({"CUDA_HOME": cuda_home} if cuda_home else {})}


def _search_paths(stack: Json) -> Dict[str, List[str]]:
    settings = snippet_settings(stack)
    return {"PATH": [os.path.dirname(stack["python"]), *settings["programs"]], "LD_LIBRARY_PATH": settings["libraries"]}


def _in_front(variable: str, directories: List[str]) -> str:
    return f'export {variable}={shlex.quote(":".join(directories))}"${{{variable}:+:${variable}}}"\n'


def launcher(stack: Json) -> str:
    """Unlike the snippet, it puts the stack first even where another has been put before it since."""
    text = f'#!/bin/sh\n# {_NOTE}\n[ $# -gt 0 ] || {{ echo "Usage: $0 COMMAND..." >&2; exit 2; }}\n'
    text += "".join(f"export {name}={shlex.quote(value)}\n" for name, value in _variables(stack).items())
    text += "".join(_in_front(name, directories) for name, directories in _search_paths(stack).items())
    return text + ("" if stack["hook"] else profile.xla_lines(stack["home"])) + 'exec "$@"\n'


def module(stack: Json) -> str:
    def call(function: str, *arguments: str) -> str:
        return f"{function}({', '.join(json.dumps(argument, ensure_ascii=False) for argument in arguments)})\n"

    variables = _variables(stack)
    if not stack["hook"]:
        variables["XLA_FLAGS"] = profile.xla_flag(stack["home"])
    text = f"-- {_NOTE}\n" + call("whatis", f"{stack['framework']} with its CUDA {stack['cuda']} and cuDNN")
    text += "".join(call("pushenv", name, value) for name, value in variables.items())
    for name, directories in _search_paths(stack).items():
        text += "".join(call("prepend_path", name, directory) for directory in reversed(directories))
    return text


def kernel(stack: Json) -> str:
    command = [stack["home"] + paths.RUN, stack["python"], "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    return json.dumps({"argv": command, "display_name": f"{stack['name']} (cudafit)", "language": "python"}, indent=1)


def texts(stack: Json) -> Dict[str, str]:
    """Each file that is cudafit's own, by its path."""
    home, settings = stack["home"], snippet_settings(stack)
    found = {
        home + paths.SNIPPET: profile.render(**settings) + profile.xla_lines(home),
        home + paths.RUN: launcher(stack),
    }
    for name, shell in shells.ALL.items():
        found[f"{home}/env.{name}"] = shell.render(**settings) + shell.default("XLA_FLAGS", profile.xla_flag(home))
    if not frameworks.of(stack["framework"]).bundled:
        found[home + paths.LOGIN_LIBRARIES + "/README"] = _LOGIN_NOTE
    if stack.get("module"):
        found[stack["module"]] = module(stack)
    if stack.get("kernel"):
        found[stack["kernel"] + "/kernel.json"] = kernel(stack) + "\n"
    return found


def conda_hook_paths(environment: str) -> List[str]:
    return [f"{environment}/etc/conda/{event}.d/cudafit.sh" for event in ("activate", "deactivate")]


def conda_hooks(stack: Json) -> Dict[str, str]:
    """Activating the user's conda environment gives its programs the libraries. Deactivating restores what was set."""
    settings = snippet_settings(stack)
    activate = deactivate = f"# {_NOTE}\n"
    for name in ["LD_LIBRARY_PATH", "XLA_FLAGS"] + ["CUDA_HOME"] * bool(settings["cuda_home"]):
        # The mark in front tells an empty value from none, and a second activation from the first.
        saved = "CUDAFIT_SAVED_" + name
        activate += f'[ -n "${{{saved}:-}}" ] || export {saved}="-${{{name}+=${name}}}"\n'
        deactivate += (
            f'case "${{{saved}:-}}" in\n    -) unset {name} ;;\n    -=*) export {name}="${{{saved}#-=}}" ;;\nesac\n'
        )
        deactivate += f"unset {saved}\n"
    activate += profile.render(settings["cuda_home"], [], settings["libraries"], False).replace(profile.HEADER, "")
    return dict(
        zip(conda_hook_paths(stack["hook"]["conda"]), (activate + profile.xla_lines(stack["home"]), deactivate))
    )
