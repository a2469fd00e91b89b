"""Heights to pixels. Heights are float32 arrays of [z, x], measured in pixels, with `GAP` for no value."""

import numpy as np
from numpy.typing import NDArray

from viewer.compute.jit.precompiled import Kernel

Heights = NDArray[np.float32]
Pixels = NDArray[np.uint32]
Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]

GAP = np.float32(-1e30)  # not NaN, so that it loses every comparison of heights
LIMIT = np.float32(1e15)
"""No height is further from 0 than this. Whatever a gap has entered into is."""

lay_heights = Kernel(f"{__name__}.lighting", "lay_heights")
enlarge_heights = Kernel(f"{__name__}.lighting", "enlarge_heights")
raise_horizon = Kernel(f"{__name__}.lighting", "raise_horizon")
light_pixels = Kernel(f"{__name__}.lighting", "light_pixels")
march_columns = Kernel(f"{__name__}.marching", "march_columns")
halve = Kernel(f"{__name__}.marching", "halve")


def is_compiled() -> bool:
    return halve.is_ready()


def warm_up() -> None:
    """Compile or load these kernels now, so that no frame has to."""
    heights, pixels = np.zeros((8, 8), np.float32), np.zeros((2, 2), np.uint32)
    table, numbers = np.zeros((0, 8), np.intp), np.zeros(32)
    lay_heights(heights, table, numbers, 2)
    enlarge_heights(heights, heights, table, 4, 1.0, 0.0)
    raise_horizon(heights, heights, heights, table, numbers.reshape(-1, 2))
    light_pixels(pixels, np.zeros((2, 2, 2), np.int8), heights, heights, heights[0], np.zeros(8, np.intp))
    march_columns(pixels, pixels[0], np.zeros((2, 2), np.intp), heights, pixels, numbers, 0)
    halve(pixels, pixels[:0], 0)
