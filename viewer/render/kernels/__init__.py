"""Numbers to colours. A pixel is a uint32, 0xAARRGGBB; canvases are opaque and arrays are [z, x]."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from viewer.compute.jit.precompiled import Kernel

Pixels = NDArray[np.uint32]
Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]

_kernel = partial(Kernel, f"{__name__}.loops")
blend_ramp = _kernel("blend_ramp")
blend_colors = _kernel("blend_colors")
copy_with_lines = _kernel("copy_with_lines")
hill_light = _kernel("hill_light")
lay_squares = _kernel("lay_squares")
fill_gaps = _kernel("fill_gaps")


def is_compiled() -> bool:
    return fill_gaps.is_ready()


def warm_up() -> None:
    """Compile or load these kernels now, so that no frame has to."""
    canvas, values, index = np.zeros((2, 2), np.uint32), np.zeros((2, 2)), np.zeros(2, np.intp)
    table = np.zeros((1, 5), np.intp)
    blend_ramp(canvas, values, 0.0, 1.0, np.zeros(2, np.uint32), 256)
    blend_colors(canvas, canvas, 256)
    copy_with_lines(canvas, canvas, table[:0, :3], index, table[:0])
    hill_light(values, values, values, 1.0)
    lay_squares(canvas, np.zeros((1, 3), np.intp), 2)
    fill_gaps(canvas, table, canvas, index, index)
