"""Two tiles' own values across their border, less the slope of the ground, so that a small step shows."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.seams.plan import oriented
from viewer.core.grid import Axis
from viewer.core.layer import Kind, Layer, StoredTile
from viewer.core.world import World

_SMOOTHING = np.array([-2, 3, 6, 7, 6, 3, -2]) / 21  # Savitzky-Golay: follows any cubic exactly
_LINES = 8  # on each side of the profile, which tell a step from roughness where no pixel is shared
_NEAR = 4  # pixels from the tiles' border within which the seam must lie

Floats = NDArray[np.float64]


class TileCurve(NamedTuple):
    """A line of the profile plot: one tile file's values across a border, less the ground's slope."""

    file: str
    distances: Floats
    """From the border, in blocks."""
    values: Floats


def tile_curves(
    world: World, layer: Layer, axis: Axis, seam: tuple[int, int], reach: int
) -> tuple[TileCurve, ...]:
    """The curves of the two tiles that meet at a seam, up to `reach` blocks from it. Empty if none do."""
    border, along = seam if axis == "x" else seam[::-1]
    spans = {
        tile: _span(tile, axis) for tile in layer.tiles if along in _span(tile, "z" if axis == "x" else "x")
    }
    lane = sorted(spans, key=lambda tile: spans[tile].start)
    near = _NEAR * layer.cell
    pairs = pairwise(lane)
    pair = next(((a, b) for a, b in pairs if spans[b].start - near <= border <= spans[a].stop + near), None)
    if not pair or layer.kind is Kind.CATEGORY or spans[pair[0]].stop < spans[pair[1]].start:
        return ()
    cell, (before, after) = layer.cell, (_lines(world, layer, tile, axis, along) for tile in pair)
    shared = (spans[pair[0]].stop - spans[pair[1]].start) // cell
    count = min(reach // cell + (shared + 1) // 2, before.shape[1], after.shape[1])
    if count < shared + 4:
        return ()
    before, after = before[:, -count:], after[:, :count]
    step, middle = _step(before, after, shared), len(before) // 2
    trend = _smoothed(np.concatenate([before[middle], after[middle, shared:] - step]))
    distances = spans[pair[0]].stop - border + (np.arange(len(trend)) - count + 0.5) * cell
    return (
        TileCurve(pair[0].name, distances[:count], before[middle] - trend[:count]),
        TileCurve(pair[1].name, distances[-count:], after[middle] - trend[-count:]),
    )


def _span(tile: StoredTile, axis: Axis) -> range:
    area = tile.area
    return range(area.x, area.x + area.width) if axis == "x" else range(area.z, area.z + area.height)


def _lines(world: World, layer: Layer, tile: StoredTile, axis: Axis, along: int) -> Floats:
    """A tile's lines across the border, with the profile's own in the middle."""
    span = _span(tile, "z" if axis == "x" else "x")[:: layer.cell]
    rows = (np.arange(-_LINES, _LINES + 1) + (along - span.start) // layer.cell).clip(0, len(span) - 1)
    strip = range(span[rows[0]], span[rows[-1]] + layer.cell)
    values = world.read_tile(layer.name, tile, oriented(axis, _span(tile, axis), strip))
    return np.asarray((values if axis == "x" else values.T)[rows - rows[0]])


def _step(before: Floats, after: Floats, shared: int) -> float:
    """By how much the later tile is higher than the course of the earlier one."""
    if shared:
        steps = (after[:, :shared] - before[:, -shared:])[len(before) // 2]
    else:
        steps = 1.5 * (after[:, 0] - before[:, -1]) - 0.5 * (after[:, 1] - before[:, -2])
    return float(np.median(known)) if len(known := steps[np.isfinite(steps)]) else 0.0


def _smoothed(values: Floats) -> Floats:
    return np.convolve(
        np.pad(values, len(_SMOOTHING) // 2, "reflect", reflect_type="odd"), _SMOOTHING, "valid"
    )
