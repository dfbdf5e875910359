"""Makes a framework load its stack's own CUDA libraries. cudafit puts a copy of this file into the environment.

Jupyter, cron and batch jobs read no profile, and LD_LIBRARY_PATH may name another stack's libraries. The loader
reuses a library that is already in the process, so loading ours first settles both. Nothing happens until
the framework is really imported.
"""

import os
import sys

# Each comes after those that it needs, which the loader would otherwise look for on LD_LIBRARY_PATH.
ORDER = (
    *("libnvJitLink.", "libcudart.", "libnvrtc-builtins.", "libnvrtc.", "libcublasLt.", "libcublas.", "libcufft."),
    *("libcurand.", "libcusparse.", "libcusolver.", "libcupti.", "libnccl.", "libnvshmem_host.", "libcufile."),
    *("libcudnn_graph.", "libcudnn_ops", "libcudnn_cnn", "libcudnn_", "libcudnn."),
)


def load(home: str, first: "list[str]", defaults: "dict[str, str]") -> None:
    import ctypes

    directory = home + "/lib64"
    names = sorted(os.listdir(directory)) if os.path.isdir(directory) else []
    ours = [f"{directory}/{name}" for start in ORDER for name in names if name.startswith(start)]
    for path in first + ours:
        try:
            ctypes.CDLL(path)
        except OSError:
            continue  # the framework still imports, and cudafit's proof names the library

    # XLA looks for ptxas and libdevice in this directory. Older releases look on PATH first.
    flags = os.environ.get("XLA_FLAGS", "")
    if "xla_gpu_cuda_data_dir" not in flags and os.path.isdir(home + "/nvvm"):
        quoted = '"' + home.replace("\\", "\\\\").replace('"', '\\"') + '"'
        os.environ["XLA_FLAGS"] = f"{flags} --xla_gpu_cuda_data_dir={quoted}".lstrip()
    path = os.environ.get("PATH") or os.defpath
    if path.split(":")[0] != home + "/bin" and os.path.isdir(home + "/bin"):
        os.environ["PATH"] = f"{home}/bin:{path}"
    for name, value in defaults.items():
        os.environ.setdefault(name, value)


class Trigger:
    """An import finder that finds nothing. It waits for a submodule, since programs probe for the name alone."""

    def __init__(self, home: str, first: "list[str]", defaults: "dict[str, str]", package: str) -> None:
        self.settings, self.package = (home, first, defaults), package
        self.done = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if not self.done and name.startswith(self.package + "."):
            self.done = True
            load(*self.settings)


def install(home: str, first: "list[str]", defaults: "dict[str, str]", package: str) -> None:
    # Python reads a virtual environment's .pth files twice.
    if not any(isinstance(finder, Trigger) for finder in sys.meta_path):
        sys.meta_path.insert(0, Trigger(home, first, defaults, package))
