"""The error numbers of CUDA, cuDNN, NVML and the kernel module, and what each points to.

They are from cuda.h, cudaGetErrorString, cudnn_graph.h (9), cudnn_ops_infer.h (8) and nvml.h.
"""

from typing import Dict, NamedTuple, Sequence

from ..model.words import Cause

# How much a line proves. A SURE one names its cause. A LIKELY one is an effect with one usual cause. A VAGUE one is
# an effect of many, and counts only where the log holds nothing better.
SURE, LIKELY, VAGUE = range(3)
HARMLESS = "harmless"


class Code(NamedTuple):
    cause: str
    weight: int = SURE
    spellings: Sequence[str] = ()


def _code(cause: str, weight: int, spellings: str) -> Code:
    return Code(cause, weight, spellings.split("; "))


CUDA = {
    2: _code(Cause.GPU_MEMORY_EXHAUSTED, SURE, "CUDA_ERROR_OUT_OF_MEMORY; cudaErrorMemoryAllocation"),
    34: _code(Cause.LIBRARY_IMPOSTOR, SURE, "CUDA_ERROR_STUB_LIBRARY; cudaErrorStubLibrary; driver is a stub library"),
    35: _code(Cause.DRIVER_TOO_OLD, LIKELY, "cudaErrorInsufficientDriver; CUDA driver version is insufficient"),
    36: _code(
        Cause.DRIVER_TOO_OLD, SURE, "cudaErrorCallRequiresNewerDriver; not supported in the installed CUDA driver"
    ),
    46: _code(
        Cause.GPU_MEMORY_EXHAUSTED,
        LIKELY,
        "CUDA_ERROR_DEVICE_UNAVAILABLE; cudaErrorDevicesUnavailable; are busy or unavailable",
    ),
    98: _code(Cause.GPU_UNSUPPORTED, LIKELY, "cudaErrorInvalidDeviceFunction; invalid device function"),
    100: _code(
        Cause.DRIVER_MISSING, VAGUE, "CUDA_ERROR_NO_DEVICE; cudaErrorNoDevice; no CUDA-capable device is detected"
    ),
    101: _code(Cause.DEVICES_HIDDEN, LIKELY, "CUDA_ERROR_INVALID_DEVICE{(?!_)}; invalid device ordinal"),
    200: _code(
        Cause.GPU_UNSUPPORTED, LIKELY, "CUDA_ERROR_INVALID_IMAGE; cudaErrorInvalidKernelImage; kernel image is invalid"
    ),
    209: _code(
        Cause.GPU_UNSUPPORTED,
        SURE,
        "CUDA_ERROR_NO_BINARY_FOR_GPU; cudaErrorNoKernelImageForDevice; no kernel image is available",
    ),
    214: _code(
        Cause.GPU_HARDWARE_FAULT,
        SURE,
        "ERROR_ECC_UNCORRECTABLE; cudaErrorECCUncorrectable; uncorrectable ECC error enc",
    ),
    218: _code(
        Cause.GPU_UNSUPPORTED, LIKELY, "CUDA_ERROR_INVALID_PTX; cudaErrorInvalidPtx; a PTX JIT compilation failed"
    ),
    220: _code(
        Cause.GPU_HARDWARE_FAULT, SURE, "NVLINK_UNCORRECTABLE; cudaErrorNvlinkUncorrectable; uncorrectable NVLink error"
    ),
    221: _code(
        Cause.LIBRARY_MISSING,
        SURE,
        "JIT_COMPILER_NOT_FOUND; cudaErrorJitCompilerNotFound; JIT compiler library not found",
    ),
    222: _code(
        Cause.DRIVER_TOO_OLD,
        SURE,
        "UNSUPPORTED_PTX_VERSION; cudaErrorUnsupportedPtxVersion; compiled with an unsupported toolchain",
    ),
    # What TensorFlow's own stub returns when it cannot load libcuda.
    303: _code(Cause.DRIVER_MISSING, LIKELY, "CUDA_ERROR_SHARED_OBJECT_INIT_FAILED"),
    802: _code(
        Cause.FABRIC_MANAGER_MISSING,
        SURE,
        "CUDA_ERROR_SYSTEM_NOT_READY; cudaErrorSystemNotReady; system not yet initialized",
    ),
    803: _code(
        Cause.DRIVER_LIBRARY_MISMATCH,
        SURE,
        "SYSTEM_DRIVER_MISMATCH; cudaErrorSystemDriverMismatch; has unsupported display driver",
    ),
    804: _code(
        Cause.DRIVER_LIBRARY_MISMATCH,
        SURE,
        "COMPAT_NOT_SUPPORTED_ON_DEVICE; cudaErrorCompatNotSupportedOnDevice; forward compatibility was attempted",
    ),
    999: _code(
        Cause.DRIVER_STUCK,
        LIKELY,
        "cuInit: CUDA_ERROR_UNKNOWN; cuInit(0) failed: CUDA_ERROR_UNKNOWN; CUDA unknown error - this may be due; "
        "failed to initialize CUDA: unknown error",
    ),
}

# cuDNN 8 counts from 1, and cuDNN 9 from 1001.
CUDNN = {
    1: _code(Cause.GPU_MEMORY_EXHAUSTED, VAGUE, "CUDNN_STATUS_NOT_INITIALIZED"),
    2: _code(Cause.GPU_MEMORY_EXHAUSTED, SURE, "CUDNN_STATUS_ALLOC_FAILED"),
    4: _code(Cause.GPU_MEMORY_EXHAUSTED, VAGUE, "CUDNN_STATUS_INTERNAL_ERROR{(?!_)}"),
    6: _code(Cause.GPU_UNSUPPORTED, SURE, "CUDNN_STATUS_ARCH_MISMATCH"),
    11: _code(Cause.LIBRARY_MISSING, LIKELY, "RUNTIME_PREREQUISITE_MISSING"),
    14: _code(Cause.CUDNN_VERSION_MISMATCH, SURE, "CUDNN_STATUS_VERSION_MISMATCH"),
    1001: Code(Cause.GPU_MEMORY_EXHAUSTED, VAGUE),
    1002: _code(Cause.CUDNN_VERSION_MISMATCH, SURE, "SUBLIBRARY_VERSION_MISMATCH"),
    1008: _code(Cause.LIBRARY_MISSING, LIKELY, "SUBLIBRARY_LOADING_FAILED"),
    3005: _code(Cause.DRIVER_TOO_OLD, SURE, "NOT_SUPPORTED_INCOMPATIBLE_CUDA_DRIVER"),
    3006: _code(Cause.CUDNN_VERSION_MISMATCH, SURE, "NOT_SUPPORTED_INCOMPATIBLE_CUDART"),
    3007: _code(Cause.GPU_UNSUPPORTED, SURE, "NOT_SUPPORTED_ARCH_MISMATCH"),
    3008: Code(Cause.LIBRARY_MISSING, LIKELY),
    3009: _code(Cause.LIBRARY_MISSING, LIKELY, "NOT_SUPPORTED_SUBLIBRARY_UNAVAILABLE"),
    4000: Code(Cause.GPU_MEMORY_EXHAUSTED, VAGUE),
    4004: _code(Cause.GPU_MEMORY_EXHAUSTED, SURE, "INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED"),
}

NVML = {
    4: _code(
        Cause.DEVICE_PERMISSION,
        SURE,
        "NVML_ERROR_NO_PERMISSION; NVML: Insufficient Permissions; NVMLError_NoPermission",
    ),
    8: _code(Cause.GPU_HARDWARE_FAULT, SURE, "NVML_ERROR_INSUFFICIENT_POWER; Insufficient External Power"),
    9: _code(
        Cause.DRIVER_MISSING,
        LIKELY,
        "NVML_ERROR_DRIVER_NOT_LOADED; NVML{.{0,40}}Driver Not Loaded; NVMLError_DriverNotLoaded",
    ),
    12: _code(Cause.DRIVER_MISSING, LIKELY, "NVML_ERROR_LIBRARY_NOT_FOUND; NVML Shared Library Not Found"),
    15: _code(Cause.GPU_HARDWARE_FAULT, SURE, "NVML_ERROR_GPU_IS_LOST; GPU is lost"),
    16: _code(Cause.GPU_HARDWARE_FAULT, SURE, "NVML_ERROR_RESET_REQUIRED; GPU requires reset"),
    17: _code(
        Cause.DEVICE_PERMISSION, LIKELY, "NVML_ERROR_OPERATING_SYSTEM; GPU access blocked by the operating system"
    ),
    18: _code(
        Cause.DRIVER_LIBRARY_MISMATCH,
        SURE,
        "LIB_RM_VERSION_MISMATCH; Driver/library version mismatch; RM has detected an NVML",
    ),
    999: _code(Cause.CONTAINER_LOST_GPU, LIKELY, "NVML_ERROR_UNKNOWN"),
}

# From NVIDIA's Xid catalogue: memory, link, firmware and bus failures; and faults of the program that ran.
XID: Dict[int, Code] = {
    **dict.fromkeys(
        (46, 48, 54, 62, 64, 74, 79, 95, 110, 119, 120, 136, 140, 143, 149, 155, 156, 158),
        Code(Cause.GPU_HARDWARE_FAULT),
    ),
    **dict.fromkeys((32, 38, 61, 63, 92, 94, 109, 154), Code(Cause.GPU_HARDWARE_FAULT, LIKELY)),
    **dict.fromkeys((13, 31, 43, 45), Code(HARMLESS)),
}
