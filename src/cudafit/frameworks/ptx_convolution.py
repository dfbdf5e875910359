"""The proof of a driver alone: a convolution in PTX, which the driver compiles itself for whatever GPU it has.

It travels as text, after those of ladder.py, whose `main` it replaces, and of bare_convolution.py.
"""

import ctypes
import json
import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .bare_convolution import FILTERS, OUT, Session
    from .ladder import Facts, Probe, driver, rung, tell

# The shapes are those of bare_convolution.py. A block computes one filter, and a thread one pixel of it.
# The version and the target are so old that every driver and every GPU that cudafit serves takes them.
PTX = b"""
.version 6.0
.target sm_35
.address_size 64

.visible .entry convolve(.param .u64 image, .param .u64 weights, .param .u64 output)
{
    .reg .pred %more;
    .reg .u32 %filter, %y, %x, %tap, %channel, %row, %column, %index;
    .reg .u64 %image, %weights, %output, %address;
    .reg .f32 %sum, %pixel, %weight;

    ld.param.u64 %image, [image];
    ld.param.u64 %weights, [weights];
    ld.param.u64 %output, [output];
    mov.u32 %filter, %ctaid.x;
    mov.u32 %y, %tid.y;
    mov.u32 %x, %tid.x;
    mov.u32 %tap, 0;
    mov.f32 %sum, 0.0;
NEXT_TAP:
    // A filter has 3 channels of 3 x 3 taps.
    div.u32 %channel, %tap, 9;
    rem.u32 %row, %tap, 9;
    div.u32 %row, %row, 3;
    rem.u32 %column, %tap, 3;
    // The image is 8 x 8.
    add.u32 %row, %row, %y;
    add.u32 %column, %column, %x;
    mad.lo.u32 %index, %channel, 8, %row;
    mad.lo.u32 %index, %index, 8, %column;
    mad.wide.u32 %address, %index, 4, %image;
    ld.f32 %pixel, [%address];
    mad.lo.u32 %index, %filter, 27, %tap;
    mad.wide.u32 %address, %index, 4, %weights;
    ld.f32 %weight, [%address];
    fma.rn.f32 %sum, %pixel, %weight, %sum;
    add.u32 %tap, %tap, 1;
    setp.lt.u32 %more, %tap, 27;
    @%more bra NEXT_TAP;
    // The output is 6 x 6.
    mad.lo.u32 %index, %filter, 6, %y;
    mad.lo.u32 %index, %index, 6, %x;
    mad.wide.u32 %address, %index, 4, %output;
    st.f32 [%address], %sum;
    ret;
}
"""


def convolve_with_driver(ordinal: int) -> "Facts":
    """Run the convolution on one GPU, and compare it with the reference."""
    session = Session(ordinal)
    module, kernel = ctypes.c_void_p(), ctypes.c_void_p()
    session.cuda("cuModuleLoadData", ctypes.byref(module), PTX)
    session.cuda("cuModuleGetFunction", ctypes.byref(kernel), module, b"convolve")
    parameters = (ctypes.c_void_p * 3)(*map(ctypes.addressof, (session.image, session.kernel, session.output)))
    blocks, threads, shared_bytes, stream = (FILTERS, 1, 1), (OUT, OUT, 1), 0, ctypes.c_void_p()
    session.cuda("cuLaunchKernel", kernel, *blocks, *threads, shared_bytes, stream, parameters, ctypes.c_void_p())
    facts = session.compare()
    session.close()
    return facts


def main(probe: "Probe") -> None:
    """Ask the driver for its GPUs, and compute on each."""
    os.environ["CUDA_CACHE_DISABLE"] = "1"  # which would be written into the user's home
    rung("build", None, lambda: {"computations": ["convolution"]})
    state = rung("driver", None, lambda: driver(json.loads(sys.argv[1])["ignored"]))
    for ordinal, device in enumerate(state["devices"] if state else []):
        if device["usable"]:
            rung("convolution", str(ordinal), lambda: convolve_with_driver(ordinal))  # noqa: B023 (called at once)
    tell(rung="end", subject=None, state="done")
