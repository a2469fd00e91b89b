"""The routines of Minecraft's noise. `worldgen.noises` builds their tables."""

import numpy as np

from viewer.compute.jit.precompiled import Kernel, kind_of
from viewer.compute.jit.routines import PARAMETERS
from viewer.engines.minecraft.worldgen.kernels.tables import DRAW

perlin_double = Kernel(f"{__name__}.perlin", "perlin_double")
perlin_single = Kernel(f"{__name__}.perlin", "perlin_single")
draw = Kernel(f"{__name__}.lattices", "draw")

_KERNELS = {draw: (kind_of(np.zeros(0, DRAW)),), perlin_single: PARAMETERS, perlin_double: PARAMETERS}


def is_compiled() -> bool:
    """Whether a first map can start without waiting for the compiler."""
    return all(kernel.is_ready() for kernel in _KERNELS)


def warm_up() -> None:
    """Compiles what is not yet on disk."""
    for kernel, parameters in _KERNELS.items():
        kernel.ensure_compiled(parameters)
