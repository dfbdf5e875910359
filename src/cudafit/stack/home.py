"""A stack's home: one directory, shaped like a CUDA toolkit, of links to its libraries wherever they came from."""

import fnmatch
import glob
import inspect
import os
import re
from typing import Dict, Iterator, List, Sequence, Tuple

from .. import frameworks
from ..model import versions
from ..model.stack import Compat, Hook, Part, Stack
from ..sources import registry as sources
from ..system import files, paths, process
from ..system.reader import disk
from . import activation, cuda_home, extras, preload

HOOK_MODULE = "_cudafit_preload"
EXTRAS_MODULE = "_cudafit_extras"
_WSL_DRIVER = ("libdxcore.so", "libcuda.so.1", "libnvidia-ml.so.1")
LIBDEVICE = "nvvm/libdevice/libdevice.10.bc"
_COMPILER_FILES = ("bin/ptxas", "bin/nvlink", "bin/nvcc", LIBDEVICE)
_DIRECTORIES = ("bin", "lib64", "nvvm", "nvvm/libdevice", paths.LOGIN_LIBRARIES[1:], paths.CUDNN_ALONE[1:])


def _prefix_of(stack: Stack) -> str:
    return stack.home.rpartition("/stacks/")[0]


def _roots(prefix: str, stack: Stack, part: Part) -> List[str]:
    """List the directories with a lib/ that a part has from conda and from wheels."""
    sites = [stack.environment.site] if part.bundled else [paths.wheel(prefix, wheel) for wheel in part.wheels]
    wheels = [root for site in sites for root in sorted(disk.glob(glob.escape(site) + "/nvidia/*"))]
    return [paths.conda(prefix, package) for package in part.conda] + wheels


def _libraries(directories: Sequence[str], patterns: Sequence[str]) -> Dict[str, str]:
    """Links to what matches, by shortest name: libcudart.so.12 but not libcudart.so.12.3.101. The first copy wins."""
    by_name: Dict[str, str] = {}
    for directory in directories:
        for path in sorted(path for pattern in patterns for path in disk.glob(f"{glob.escape(directory)}/{pattern}")):
            name = "lib64/" + os.path.basename(path)
            if disk.exists(path) and not any((name + ".").startswith(other + ".") for other in by_name):
                by_name[name] = path
    return by_name


def _toolkit_patterns(stack: Stack) -> List[str]:
    cuda = versions.major(stack.cuda)
    patterns = [f"lib{name}.so.{number}" for name, number in stack.libraries.items()]
    patterns += [f"lib{name}.so.{cuda}*" for name in ("cublasLt", "nvJitLink", "nvrtc", "nvrtc-builtins", "cupti")]
    return [*patterns, "libnccl.so.2", "libnvshmem_host.so.3", "libcufile.so.0"]


def _cudnn_pattern(stack: Stack) -> str:
    return f"libcudnn*.so.{versions.major(stack.cudnn.version)}"


def targets(prefix: str, stack: Stack) -> Dict[str, str]:
    """List each link of the stack's home, and the file that it leads to."""
    owner = stack.environment.owner if stack.toolkit.bundled else "root"
    return dict(process.read_as(owner, lambda: _targets(prefix, stack)))


def _targets(prefix: str, stack: Stack) -> Dict[str, str]:
    """Of several frameworks' libraries of one name, the newest serves them all."""
    links: Dict[str, str] = {}
    first_last = stack.members()[::-1]  # so that the first framework's win among equals
    for member in sorted(first_last, key=lambda member: versions.key(member.toolkit.version)):
        links.update(_toolkit_targets(prefix, member))
    for member in sorted(first_last, key=lambda member: versions.key(member.cudnn.version)):
        cudnn = [root + "/lib" for root in _roots(prefix, stack, member.cudnn)]
        if member.cudnn.packages:
            cudnn += paths.SYSTEM_LIBRARIES
        for name, path in _libraries(cudnn, [_cudnn_pattern(member)]).items():
            links[name] = path
            if not stack.toolkit.bundled:
                links[f"{paths.CUDNN_ALONE[1:]}/{os.path.basename(name)}"] = path
    if stack.compiler:
        links.pop("bin/nvcc", None)
        roots = [root for part in stack.parts for root in _roots(prefix, stack, part)]
        libraries = {name: path for name, path in links.items() if name.startswith("lib64/")}
        links.update(cuda_home.targets(stack.compiler, roots, libraries))
    return links


def _toolkit_targets(prefix: str, stack: Stack) -> Dict[str, str]:
    toolkit = stack.toolkit
    unpacked, packaged = _roots(prefix, stack, toolkit), sources.of(toolkit).places(toolkit)
    links = _libraries([*(root + "/lib" for root in unpacked), *packaged.libraries], _toolkit_patterns(stack))
    roots = [*unpacked, *packaged.roots]
    others = {name: [f"{root}/{name}" for root in roots] for name in _COMPILER_FILES}
    as_conda_has_it = [root + "/lib/libdevice.10.bc" for root in roots]
    others[LIBDEVICE] = [*as_conda_has_it, *others[LIBDEVICE], *packaged.libdevice]
    if sources.cuda_home(stack) or toolkit.bundled:
        del others["bin/nvcc"]  # that one finds its toolkit by the path that it was started with
    if stack.wsl:
        # cuDNN 8 opens the driver as libcuda.so, which WSL's loader cache lacks, and looks beside itself.
        others["lib64/libcuda.so"] = [paths.WSL_LIBRARIES + "/libcuda.so.1"]
    for name, candidates in others.items():
        links.update((name, path) for path in reversed(candidates) if disk.exists(path))
    return links


def _entries(stack: Stack) -> Iterator[str]:
    """Yield what lies in the directories that cudafit makes in a home, less those directories."""
    for directory in ("", *(name + "/" for name in _DIRECTORIES)):
        path = f"{stack.home}/{directory}"
        if disk.isdir(path) and not disk.islink(path.rstrip("/")) and disk.access(path, os.R_OK):
            yield from (directory + name for name in sorted(disk.listdir(path)) if directory + name not in _DIRECTORIES)


def links(stack: Stack) -> Dict[str, str]:
    """Read the links that cudafit made, with their targets. They have a library's own name and an absolute path."""
    patterns = [f"lib64/{pattern}" for pattern in [*_toolkit_patterns(stack), _cudnn_pattern(stack)]]
    patterns += [*_COMPILER_FILES, f"{paths.CUDNN_ALONE[1:]}/{_cudnn_pattern(stack)}"]
    ours = cuda_home.links(stack)
    unpacked = re.escape(_prefix_of(stack)) + "/(wheels/|conda/|envs/.*/site-packages/nvidia/)"
    for name in _entries(stack):
        path = f"{stack.home}/{name}"
        target = disk.readlink(path) if disk.islink(path) else ""
        has_own_name = target.startswith("/") and os.path.basename(target) == os.path.basename(name)
        is_library = has_own_name and any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)
        is_windows_driver = name == "lib64/libcuda.so" and target.startswith(paths.WSL_LIBRARIES)
        # A stack that has a name may have had another framework, or another CUDA.
        is_under_prefix = has_own_name and bool(re.match(unpacked, target))
        if is_library or is_windows_driver or is_under_prefix:
            ours[name] = target
    return ours


def additions(stack: Stack) -> List[str]:
    """List the paths in a home that someone else put there."""
    ours = {*activation.texts(stack), cuda_home.path(stack), *(f"{stack.home}/{name}" for name in links(stack))}
    entries = [f"{stack.home}/{name}" for name in _entries(stack)]
    return [path for path in entries if path not in ours and not files.is_temporary(path)]


def in_the_way(prefix: str, stack: Stack) -> List[str]:
    """List the files of someone else's that lie where a link belongs."""
    wanted = [f"{stack.home}/{name}" for name in targets(prefix, stack)]
    return [path for path in wanted if disk.exists(path) and not disk.islink(path)]


def is_current(prefix: str, stack: Stack) -> bool:
    """Say whether a home's files and links are as they should be."""
    texts_hold = all(files.read(path) == text for path, text in activation.texts(stack).items())
    return texts_hold and links(stack) == targets(prefix, stack)


def _preload_arguments(stack: Stack) -> Tuple[object, ...]:
    framework = frameworks.of(stack.framework)
    first = [f"{paths.WSL_LIBRARIES}/{name}" for name in _WSL_DRIVER if stack.wsl]
    return stack.home, first, framework.growth if stack.memory_growth else {}, framework.package


def compat_directory(stack: Stack, compat: Compat) -> str:
    """Name the directory of a stack's cuda-compat."""
    return paths.conda(_prefix_of(stack), compat.part.conda[0]) + "/cuda-compat"


def _extra_calls(stack: Stack) -> List[str]:
    """Write the calls of extras.py that a stack's hook makes."""
    calls = [f"also_preload({HOOK_MODULE}.Trigger{_preload_arguments(guest)!a})" for guest in stack.members()[1:]]
    if stack.compat:
        calls.append(f"use_compat{(compat_directory(stack, stack.compat), stack.compat.drivers, stack.compat.gpus)!a}")
    if stack.compiler:
        programs = [os.path.dirname(stack.python), cuda_home.path(stack) + "/bin"]
        calls.append(f"use_compiler{(cuda_home.path(stack), programs, cuda_home.variables(stack.compiler))!a}")
    return calls


def hook_files(stack: Stack, hook: Hook) -> Dict[str, str]:
    """Return the text of each file of a stack's hook, by its path."""
    site, calls = os.path.dirname(hook.path), _extra_calls(stack)
    lines = [f"import {HOOK_MODULE}; {HOOK_MODULE}.install{_preload_arguments(stack)!a}\n"]
    lines += [f"import {HOOK_MODULE}, {EXTRAS_MODULE}; {EXTRAS_MODULE}.{call}\n" for call in calls]
    return {
        f"{site}/{HOOK_MODULE}.py": inspect.getsource(preload),
        **({f"{site}/{EXTRAS_MODULE}.py": inspect.getsource(extras)} if calls else {}),
        hook.path: "".join(lines),
        **(activation.conda_hooks(stack, hook.conda) if hook.conda else {}),
    }


def hook_is_current(stack: Stack, hook: Hook) -> bool:
    """Say whether a hook's files are as they should be."""
    texts = hook_files(stack, hook).items()
    return bool(process.read_as(hook.owner, lambda: all(files.read(path) == text for path, text in texts)))
