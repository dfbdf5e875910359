"""A stack's home: one directory, shaped like a CUDA toolkit, of links to its libraries wherever they came from."""

import fnmatch
import glob
import inspect
import os
from typing import Dict, Iterator, List, Sequence

from .. import frameworks
from ..model import versions
from ..model.codec import Json
from ..system import files, paths, process
from . import activation, preload

HOOK_MODULE = "_cudafit_preload"
_WSL_DRIVER = ("libdxcore.so", "libcuda.so.1", "libnvidia-ml.so.1")
LIBDEVICE = "nvvm/libdevice/libdevice.10.bc"
_COMPILER_FILES = ("bin/ptxas", "bin/nvlink", "bin/nvcc", LIBDEVICE)
_DIRECTORIES = ("bin", "lib64", "nvvm", "nvvm/libdevice", paths.LOGIN_LIBRARIES[1:], paths.CUDNN_ALONE[1:])
_DISTRO_LIBDEVICE = "/usr/lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc"


def _roots(prefix: str, stack: Json, name: str) -> List[str]:
    """The directories with a lib/ that a part has from conda and from wheels."""
    part = stack[name]
    sites = (
        [stack["environment"]["site"]] if part.get("bundled") else [paths.wheel(prefix, one) for one in part["wheels"]]
    )
    wheels = [root for site in sites for root in sorted(glob.glob(glob.escape(site) + "/nvidia/*"))]
    return [paths.conda(prefix, record) for record in part.get("conda", [])] + wheels


def _libraries(directories: Sequence[str], patterns: Sequence[str]) -> Dict[str, str]:
    """Links to what matches, by shortest name: libcudart.so.12 but not libcudart.so.12.3.101. The first copy wins."""
    found: Dict[str, str] = {}
    for directory in directories:
        for path in sorted(path for pattern in patterns for path in glob.glob(f"{glob.escape(directory)}/{pattern}")):
            name = "lib64/" + os.path.basename(path)
            if os.path.exists(path) and not any((name + ".").startswith(other + ".") for other in found):
                found[name] = path
    return found


def _toolkit_patterns(stack: Json) -> List[str]:
    cuda = versions.major(stack["cuda"])
    patterns = [f"lib{name}.so.{number}" for name, number in stack["libraries"].items()]
    patterns += [f"lib{name}.so.{cuda}*" for name in ("cublasLt", "nvJitLink", "nvrtc", "nvrtc-builtins", "cupti")]
    return [*patterns, "libnccl.so.2", "libnvshmem_host.so.3", "libcufile.so.0"]


def _cudnn_pattern(stack: Json) -> str:
    return f"libcudnn*.so.{versions.major(stack['cudnn']['version'])}"


def targets(prefix: str, stack: Json) -> Dict[str, str]:
    """Each link of the stack's home, and the file that it leads to."""
    owner = stack["environment"]["owner"] if stack["toolkit"].get("bundled") else "root"
    return dict(process.read_as(owner, lambda: _targets(prefix, stack)))


def _targets(prefix: str, stack: Json) -> Dict[str, str]:
    toolkit = stack["toolkit"]
    roots = _roots(prefix, stack, "toolkit")
    directories = [root + "/lib" for root in roots]
    if toolkit["source"] == "nvidia":
        roots.append(paths.toolkit(toolkit["version"]))
        directories += [roots[-1] + "/lib64", roots[-1] + "/extras/CUPTI/lib64"]
    elif toolkit["source"] == "distro":
        roots.append("/usr")
        directories += paths.SYSTEM_LIBRARIES
    found = _libraries(directories, _toolkit_patterns(stack))

    cudnn = [root + "/lib" for root in _roots(prefix, stack, "cudnn")]
    cudnn += paths.SYSTEM_LIBRARIES if stack["cudnn"]["packages"] else []
    for name, path in _libraries(cudnn, [_cudnn_pattern(stack)]).items():
        found[name] = path
        if not toolkit.get("bundled"):
            found[f"{paths.CUDNN_ALONE[1:]}/{os.path.basename(name)}"] = path

    others = {name: [f"{root}/{name}" for root in roots] for name in _COMPILER_FILES}
    others[LIBDEVICE][:0] = [root + "/lib/libdevice.10.bc" for root in roots]  # conda's
    others[LIBDEVICE] += [_DISTRO_LIBDEVICE] if toolkit["source"] == "distro" else []
    if toolkit["source"] == "nvidia" or toolkit.get("bundled"):
        del others["bin/nvcc"]  # that one finds its toolkit by the path that it was started with
    if stack["wsl"]:
        # cuDNN 8 opens the driver as libcuda.so, which WSL's loader cache lacks, and looks beside itself.
        others["lib64/libcuda.so"] = [paths.WSL_LIBRARIES + "/libcuda.so.1"]
    for name, candidates in others.items():
        found.update((name, path) for path in reversed(candidates) if os.path.exists(path))
    return found


def _entries(stack: Json) -> Iterator[str]:
    """Yield what lies in the directories that cudafit makes in a home, less those directories."""
    for directory in ("", *(name + "/" for name in _DIRECTORIES)):
        path = f"{stack['home']}/{directory}"
        if os.path.isdir(path) and not os.path.islink(path.rstrip("/")) and os.access(path, os.R_OK):
            yield from (directory + name for name in sorted(os.listdir(path)) if directory + name not in _DIRECTORIES)


def links(stack: Json) -> Dict[str, str]:
    """Read the links that cudafit made, with their targets. They have a library's own name and an absolute path."""
    patterns = [f"lib64/{pattern}" for pattern in [*_toolkit_patterns(stack), _cudnn_pattern(stack)]]
    patterns += [*_COMPILER_FILES, f"{paths.CUDNN_ALONE[1:]}/{_cudnn_pattern(stack)}"]
    found = {}
    for name in _entries(stack):
        path = f"{stack['home']}/{name}"
        target = os.readlink(path) if os.path.islink(path) else ""
        has_own_name = target.startswith("/") and os.path.basename(target) == os.path.basename(name)
        is_library = has_own_name and any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)
        is_windows_driver = name == "lib64/libcuda.so" and target.startswith(paths.WSL_LIBRARIES)
        if is_library or is_windows_driver:
            found[name] = target
    return found


def additions(stack: Json) -> List[str]:
    """List the paths in a home that someone else put there."""
    ours = {*activation.texts(stack), *(f"{stack['home']}/{name}" for name in links(stack))}
    found = [f"{stack['home']}/{name}" for name in _entries(stack)]
    return [path for path in found if path not in ours and not files.is_temporary(path)]


def in_the_way(prefix: str, stack: Json) -> List[str]:
    """List the files of someone else's that lie where a link belongs."""
    wanted = [f"{stack['home']}/{name}" for name in targets(prefix, stack)]
    return [path for path in wanted if os.path.exists(path) and not os.path.islink(path)]


def is_current(prefix: str, stack: Json) -> bool:
    texts_hold = all(files.read(path) == text for path, text in activation.texts(stack).items())
    return texts_hold and links(stack) == targets(prefix, stack)


def hook_files(stack: Json) -> Dict[str, str]:
    framework, path = frameworks.of(stack["framework"]), stack["hook"]["path"]
    first = [f"{paths.WSL_LIBRARIES}/{name}" for name in _WSL_DRIVER if stack["wsl"]]
    arguments = (stack["home"], first, framework.growth if stack["memory_growth"] else {}, framework.name)
    return {
        f"{os.path.dirname(path)}/{HOOK_MODULE}.py": inspect.getsource(preload),
        path: f"import {HOOK_MODULE}; {HOOK_MODULE}.install{arguments!a}\n",
        **(activation.conda_hooks(stack) if stack["hook"].get("conda") else {}),
    }


def hook_is_current(stack: Json) -> bool:
    texts = hook_files(stack).items()
    return bool(process.read_as(stack["hook"]["owner"], lambda: all(files.read(path) == text for path, text in texts)))
