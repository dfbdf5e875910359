"""A convolution with no framework: ctypes on the driver and cuDNN 8 or 9, checked against plain Python.

It travels as text, after that of ladder.py.
"""

import ctypes
import itertools
import math
import random
from typing import TYPE_CHECKING, Any, List, Tuple

if TYPE_CHECKING:
    from .ladder import Facts

CHANNELS, FILTERS, SIDE, KERNEL = 3, 4, 8, 3
OUT = SIDE - KERNEL + 1
# CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, CUDNN_CROSS_CORRELATION and the algorithm IMPLICIT_GEMM.
NCHW, FLOAT, CROSS_CORRELATION, IMPLICIT_GEMM = 0, 0, 1, 0
VERSION_CHECKS = {"8": ("OpsInfer", "OpsTrain", "CnnInfer", "CnnTrain"), "9": ("Graph", "Ops", "Cnn")}


def checked(loaded: ctypes.CDLL, kind: str) -> Any:
    """Return a function that calls into a library, and raises for an error's number."""

    def call(name: str, *arguments: Any) -> None:
        status = getattr(loaded, name)(*arguments)
        if status:
            raise RuntimeError(f"{name} failed with {kind} error {status}")

    return call


def parts_agree(path: str, major: str) -> "Facts":
    """Have each part of cuDNN compare its version with those of the parts below it."""
    cudnn = checked(ctypes.CDLL(path), "cuDNN")
    for part in VERSION_CHECKS.get(major, ()):
        cudnn(f"cudnn{part}VersionCheck")
    return {}


def reference(image: List[float], kernel: List[float]) -> List[float]:
    """Compute the convolution in plain Python."""
    taps = list(itertools.product(range(CHANNELS), range(KERNEL), range(KERNEL)))
    return [
        sum(
            image[(c * SIDE + y + r) * SIDE + x + s] * kernel[((k * CHANNELS + c) * KERNEL + r) * KERNEL + s]
            for c, r, s in taps
        )
        for k, y, x in itertools.product(range(FILTERS), range(OUT), range(OUT))
    ]


def _made(cudnn: Any, kind: str) -> ctypes.c_void_p:
    handle = ctypes.c_void_p()
    cudnn(f"cudnnCreate{kind}", ctypes.byref(handle))
    return handle


def _descriptors(cudnn: Any) -> Tuple[ctypes.c_void_p, ...]:
    x, w, convolution, y = (_made(cudnn, kind + "Descriptor") for kind in ("Tensor", "Filter", "Convolution", "Tensor"))
    cudnn("cudnnSetTensor4dDescriptor", x, NCHW, FLOAT, 1, CHANNELS, SIDE, SIDE)
    cudnn("cudnnSetFilter4dDescriptor", w, FLOAT, NCHW, FILTERS, CHANNELS, KERNEL, KERNEL)
    cudnn("cudnnSetConvolution2dDescriptor", convolution, 0, 0, 1, 1, 1, 1, CROSS_CORRELATION, FLOAT)
    cudnn("cudnnSetTensor4dDescriptor", y, NCHW, FLOAT, 1, FILTERS, OUT, OUT)
    return x, w, convolution, y


class Session:
    """A context on one GPU, with the image, the kernel and room for the output in its memory."""

    def __init__(self, ordinal: int) -> None:
        self.ordinal, self.cuda = ordinal, checked(ctypes.CDLL("libcuda.so.1"), "CUDA")
        chance = random.Random(0)
        image = [chance.uniform(-1, 1) for _ in range(CHANNELS * SIDE**2)]
        kernel = [chance.uniform(-1, 1) for _ in range(FILTERS * CHANNELS * KERNEL**2)]
        self.expected = reference(image, kernel)
        self.device, context = ctypes.c_int(), ctypes.c_void_p()
        self.cuda("cuDeviceGet", ctypes.byref(self.device), ordinal)
        self.cuda("cuDevicePrimaryCtxRetain", ctypes.byref(context), self.device)
        self.cuda("cuCtxSetCurrent", context)
        self.image, self.kernel, self.output = map(self._on_gpu, (image, kernel, [0.0] * len(self.expected)))

    def allocated(self, size: int) -> ctypes.c_uint64:
        pointer = ctypes.c_uint64()
        self.cuda("cuMemAlloc_v2", ctypes.byref(pointer), ctypes.c_size_t(size))
        return pointer

    def _on_gpu(self, values: List[float]) -> ctypes.c_uint64:
        array = (ctypes.c_float * len(values))(*values)
        pointer = self.allocated(ctypes.sizeof(array))
        self.cuda("cuMemcpyHtoD_v2", pointer, array, ctypes.c_size_t(ctypes.sizeof(array)))
        return pointer

    def compare(self) -> "Facts":
        """Wait for the output, and compare it with the reference."""
        result = (ctypes.c_float * len(self.expected))()
        self.cuda("cuCtxSynchronize")
        self.cuda("cuMemcpyDtoH_v2", result, self.output, ctypes.c_size_t(ctypes.sizeof(result)))
        errors = [abs(got - wanted) / max(map(abs, self.expected)) for got, wanted in zip(result, self.expected)]
        worst, place = max(1e9 if math.isnan(error) else error for error in errors), f"GPU:{self.ordinal}"
        return {"error_rate": worst, "on": [place], "wanted": place}

    def close(self) -> None:
        self.cuda("cuDevicePrimaryCtxRelease", self.device)


def convolve(path: str, ordinal: int) -> "Facts":
    """Run cuDNN's convolution on one GPU, and compare it with the reference."""
    cudnn, session, size = checked(ctypes.CDLL(path), "cuDNN"), Session(ordinal), ctypes.c_size_t()
    handle = _made(cudnn, "")
    x, w, convolution, y = _descriptors(cudnn)
    cudnn("cudnnGetConvolutionForwardWorkspaceSize", handle, x, w, convolution, y, IMPLICIT_GEMM, ctypes.byref(size))
    one, zero = ctypes.byref(ctypes.c_float(1)), ctypes.byref(ctypes.c_float(0))
    inputs = (x, session.image, w, session.kernel, convolution, IMPLICIT_GEMM)
    workspace = session.allocated(max(size.value, 1))
    cudnn("cudnnConvolutionForward", handle, one, *inputs, workspace, size, zero, y, session.output)
    facts = session.compare()
    cudnn("cudnnDestroy", handle)
    session.close()
    return facts
