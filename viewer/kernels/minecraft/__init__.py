"""Minecraft's instructions. `viewer.sources.minecraft` builds their tables."""

from viewer.kernels.minecraft.cells import nearest_cell, region
from viewer.kernels.minecraft.islands import end_islands
from viewer.kernels.minecraft.perlin import perlin_planes, perlin_volumes
from viewer.kernels.minecraft.search import look_up, nearest_box
from viewer.kernels.minecraft.splines import spline

_ROUTINES = (perlin_planes, perlin_volumes, spline, nearest_box, look_up, nearest_cell, region, end_islands)


def is_compiled() -> bool:
    """False if a first Minecraft map may have to wait for the compiler."""
    return all(routine.is_ready() for routine in _ROUTINES)


def warm_up() -> None:
    """Compiles what is not yet on disk. Without this, each routine is compiled when a map first needs it."""
    for routine in _ROUTINES:
        if not routine.is_ready():
            routine.load()
