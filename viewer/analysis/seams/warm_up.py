"""Compiling the scan's kernels ahead of a scan."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from viewer.analysis.seams.kernels.categories import mark_boundaries
from viewer.analysis.seams.scanning import scan
from viewer.compute.jit.compiler import is_ready
from viewer.core.grid import Area
from viewer.core.layer import Layer
from viewer.core.world import Samples, World


class _Ripples(World):
    def _sample_grid(
        self, layers: Sequence[Layer], xs: range, zs: range, y: int | None, precise: bool
    ) -> Samples:
        values = np.sin(np.add.outer(np.array(zs) / 7, np.array(xs) / 5)) + 9 * (np.array(xs) >= 48)
        return {layer.name: values.astype(layer.name) for layer in layers}

    def _sample_points(
        self, layers: Sequence[Layer], xs: Sequence[int], zs: Sequence[int], y: int | None
    ) -> Samples:
        raise NotImplementedError("a scan samples only grids")


def is_compiled() -> bool:
    return is_ready(mark_boundaries)


@cache
def warm_up() -> None:
    layers = {precision: Layer(precision, "", stored=True) for precision in ("float32", "float64")}
    scan(_Ripples(name="", digest="", layers=layers, bounds=Area(0, 0, 96, 96), finite=True))
    mark_boundaries(np.zeros((2, 2), np.float32))  # last, as `is_compiled` asks for it
