"""A program that holds nearly all memory of the first GPU, until its standard input is closed."""

import ctypes
import sys

# Less than the probe asks for, and enough for the driver itself.
LEFT_FREE = 768 << 20


def main() -> None:
    """Take a GPU's memory, and keep it until standard input closes."""
    cuda = ctypes.CDLL("libcuda.so.1")
    device, context, memory = ctypes.c_int(), ctypes.c_void_p(), ctypes.c_uint64()
    free, total = ctypes.c_size_t(), ctypes.c_size_t()
    failed = (
        cuda.cuInit(0)
        or cuda.cuDeviceGet(ctypes.byref(device), 0)
        or cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), device)
        or cuda.cuCtxSetCurrent(context)
        or cuda.cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total))
        or cuda.cuMemAlloc_v2(ctypes.byref(memory), ctypes.c_size_t(max(free.value - LEFT_FREE, 1)))
    )
    if not failed:
        print("held", flush=True)
        sys.stdin.read()


if __name__ == "__main__":
    main()
