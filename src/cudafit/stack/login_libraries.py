"""How a login shell gives a stack's libraries to a TensorFlow elsewhere, without hiding PyTorch's and JAX's own.

The loader looks in LD_LIBRARY_PATH before a wheel's own directories, and in its cache after them. So the libraries
go into the cache where that is possible, and LD_LIBRARY_PATH names a directory that has none of them.
"""

from typing import Dict, List, NamedTuple, Optional

from ..model import versions
from ..model.findings import Finding, warning
from ..model.request import Request
from ..model.stack import Stack
from ..model.words import Cause
from ..system import paths


class Route(NamedTuple):
    directories: List[str]  # for LD_LIBRARY_PATH
    loader_settings: str = ""  # the text for ld.so.conf.d, where the cache is used
    clash: Optional[Finding] = None  # a warning, where a wheel's libraries may be hidden after all


def cudnn_soname(stack: Stack) -> str:
    """Name the file that a stack's framework opens for cuDNN."""
    return f"libcudnn.so.{versions.major(stack.cudnn.version)}"


def _other_cudnn(stack: Stack, prefix: str, loader_cache: Dict[str, List[str]]) -> str:
    """Return the copy of another cuDNN that the cache would give first, if there is one."""
    copies = [path for path in loader_cache.get(cudnn_soname(stack), []) if not path.startswith(prefix + "/")]
    if not copies:
        return ""
    directory = copies[0].rpartition("/")[0]
    is_our_package = stack.cudnn.packages and {directory, "/usr" + directory} & set(paths.SYSTEM_LIBRARIES)
    return "" if is_our_package else copies[0]


def _clash(stack: Stack, what: str, why: str) -> Finding:
    evidence = (
        f"In login shells, LD_LIBRARY_PATH has {what} of {stack.framework}, because {why}. "
        "A PyTorch or JAX in another environment may load that in place of its own."
    )
    fix = "Start those with `env -u LD_LIBRARY_PATH`, or set cudafit_profile: none. cudafit's own stacks are safe."
    return warning(Cause.PROFILE_SHADOWS, evidence, fix, stack=stack.framework)


def route(stack: Stack, request: Request, loader_cache: Dict[str, List[str]]) -> Route:
    """Choose between the loader's cache and LD_LIBRARY_PATH for a stack's libraries."""
    home = stack.home
    driver = [paths.WSL_LIBRARIES] if stack.wsl else []
    if not request.profile_uses_loader_cache:
        why = "a user's profile cannot use the loader's cache"
        if request.profile == "system":
            why = "the loader's cache cannot list a prefix with # or ="
        return Route([home + "/lib64", *driver], clash=_clash(stack, "the CUDA and cuDNN", why))
    settings = f"# Written by cudafit, for a TensorFlow in any environment.\n{home}/lib64\n"
    other = _other_cudnn(stack, request.prefix, loader_cache)
    if other:
        clash = _clash(stack, "the cuDNN", f"a TensorFlow would otherwise get {other}")
        return Route([home + paths.CUDNN_ALONE, *driver], settings, clash)
    return Route([home + paths.LOGIN_LIBRARIES, *driver], settings)
