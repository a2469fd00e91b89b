"""Minecraft's routines. `viewer.engines.minecraft` builds their tables."""

from viewer.compute.jit.precompiled import Kernel
from viewer.compute.jit.routines import PARAMETERS

spline = Kernel(f"{__name__}.splines", "spline")
nearest_box = Kernel(f"{__name__}.search", "nearest_box")
nearest_cell = Kernel(f"{__name__}.cells", "nearest_cell")
region = Kernel(f"{__name__}.cells", "region")
end_islands = Kernel(f"{__name__}.islands", "end_islands")

_ROUTINES = (spline, nearest_box, nearest_cell, region, end_islands)


def is_compiled() -> bool:
    """False if a first Minecraft map may have to wait for the compiler."""
    return all(routine.is_ready() for routine in _ROUTINES)


def warm_up() -> None:
    """Compiles what is not yet on disk. Without this, each routine is compiled when a map first needs it."""
    for routine in _ROUTINES:
        routine.ensure_compiled(PARAMETERS)
