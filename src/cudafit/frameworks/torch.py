"""PyTorch. Each release on PyPI is one build. torch_index.py has the others."""

import re
from typing import Any, Callable, Dict, List, Optional, Tuple

from ..model import versions
from ..model.matrix import Build
from .base import Framework, TextOf, bundled_build, find, site_reader
from .ladder import Facts, Placed, Probe


class TorchProbe(Probe):
    uses_xla = False

    def build(self, greedy: bool) -> Facts:
        import torch

        self.torch = torch
        cuda = {"cuda_version": torch.version.cuda} if torch.version.cuda else {}
        return {"version": str(torch.__version__), "info": {"is_cuda_build": bool(cuda), **cuda}}

    def devices(self, offered: int, usable: List[int], greedy: bool) -> Tuple[List[int], Dict[int, str]]:
        if not offered:
            return [], {}
        self.torch.cuda.init()  # which says why not, where is_available() says only no
        if not self.torch.backends.cudnn.is_available():
            raise RuntimeError("PyTorch has no cuDNN")
        listed = list(range(self.torch.cuda.device_count()))
        return listed, {ordinal: f"GPU:{ordinal}" for ordinal in listed if ordinal in usable}

    def tensor(self, device: str, array: Any) -> Any:
        return self.torch.tensor(array, device="cpu" if device == "CPU:0" else device.replace("GPU", "cuda"))

    def placed(self, tensor: Any) -> Placed:
        return tensor.detach().cpu().numpy(), f"GPU:{tensor.device.index}" if tensor.is_cuda else "CPU:0"

    def convolution(self, device: str, *arrays: Any) -> List[Placed]:
        images, kernel, upstream = (self.tensor(device, array).requires_grad_() for array in arrays)
        channels_first = self.torch.nn.functional.conv2d(images.permute(0, 3, 1, 2), kernel.permute(3, 2, 0, 1))
        output = channels_first.permute(0, 2, 3, 1)
        gradients = self.torch.autograd.grad(output, [images, kernel], upstream)
        return [self.placed(result) for result in (output, *gradients)]

    def squaring(self, device: str, array: Any) -> Callable[[int], Placed]:
        matrix = self.tensor(device, array)
        return lambda times: self.placed([matrix @ matrix for _ in range(times)][-1][0])


class Torch(Framework):
    name = "torch"
    title = "PyTorch"
    spellings = ("pytorch",)
    projects = ("torch",)
    oldest = "1.8"
    probe = TorchProbe

    def read(self, text_of: TextOf) -> Optional[Build]:
        cuda = find(r"(?m)^cuda\b.*= '([\d.]+)'", text_of("torch/version.py"))
        if not cuda:
            return None
        flags = find(r"NVCC_FLAGS_EXTRA (.*)", text_of("torch/include/ATen/cuda/CUDAConfig.h"))
        ptx = [int(sm) for sm in re.findall(r"code=\[?(?:sm_\d+,)?compute_(\d+)", flags)]
        native = sorted({int(sm) for sm in re.findall(r"sm_(\d+)", flags)})
        return bundled_build(text_of("METADATA"), versions.minor(cuda), native, min(ptx, default=None))

    def installed(self, site: str, distributions: Dict[str, str]) -> Optional[Tuple[str, Optional[Build]]]:
        build = self.read(site_reader(site, "torch"))
        # conda's builds, and old ones, have their libraries in places of their own.
        return (distributions["torch"], build) if "torch" in distributions and (not build or build.cudnn) else None

    def examinable(self, site: str, distributions: Dict[str, str]) -> Optional[Tuple[str, Optional[Build]]]:
        """The version is that of version.py, since conda's older builds have no .dist-info."""
        text_of = site_reader(site, "torch")
        version = distributions.get("torch") or find(r"__version__ = '(\d[\w.+]*)'", text_of("torch/version.py"))
        return (version, self.read(text_of)) if version else None

    def caller(self, build: Build) -> str:
        return "torch/lib/libtorch_cuda.so"
