"""Sampling large areas on every core."""

from collections.abc import Collection

import numpy as np

from viewer.core.parallel import parallel_map, worker_count
from viewer.core.progress import Progress, silent
from viewer.core.world import Samples, World

# In samples. Stored values are quick to read, and each strip may have to open their files again.
_COMPUTED_IN_A_STRIP, _STORED_IN_A_STRIP = 2**16, 2**21
_ROWS_TOGETHER = 16  # the interpreter is fastest on squares of this side


def _is_computed(world: World, layers: Collection[str]) -> bool:
    return not any(layer.stored or layer.chunking for layer in map(world.layer, layers))


def workers_for(world: World, layers: Collection[str]) -> int:
    """Return how many threads should sample these layers. Files and users' functions are read in order."""
    return worker_count() if _is_computed(world, layers) else 1


def sample_in_strips(
    world: World,
    layers: Collection[str],
    xs: range,
    zs: range,
    y: int | None,
    progress: Progress = silent,
    doing: str = "",
) -> Samples:
    """Return what `World.sample` gives, in strips that share the cores and let the work be cancelled.

    Both ranges have the same step.
    """
    workers = workers_for(world, layers)
    rows = max(1, _STORED_IN_A_STRIP // len(xs))
    if _is_computed(world, layers):
        fitting = min(_COMPUTED_IN_A_STRIP // len(xs), len(zs) // workers)
        rows = max(1, fitting // _ROWS_TOGETHER) * _ROWS_TOGETHER

    def strip(row: int) -> Samples:
        return world.sample(layers, xs.start, zs[row], len(xs), min(rows, len(zs) - row), xs.step, y)

    progress(0.0, doing)
    if rows >= len(zs):
        return strip(0)
    whole: Samples = {}
    starts = range(0, len(zs), rows)
    for row, samples in zip(starts, parallel_map(strip, starts, workers), strict=True):
        progress(row / len(zs), doing)
        for name, values in samples.items():
            if name not in whole:
                whole[name] = np.empty((len(zs), len(xs)), values.dtype)
            whole[name][row : row + rows] = values
    return whole
