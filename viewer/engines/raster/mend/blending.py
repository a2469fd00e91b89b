"""Bending a tile's rim to meet its neighbours, where no exact inverse of its fault is known.

The correction is a smooth sheet that is added to the tile, so its own detail stays. It has the wanted height
and slope at the border, loses its fine detail first, as a bent plate does, and ends at the band's width.
"""

from collections.abc import Collection
from itertools import product

import numpy as np
from scipy import fft

from viewer.analysis.seams.tile_faults.correction import Floats, Side
from viewer.analysis.seams.tile_faults.edges import mean, rms

MARGIN = 2
"""Pixels by which a tile's surroundings reach past it."""
_SLOPE_SHARE = 4  # a slope is matched over this part of the band, as it would overshoot over all of it
_BAD_ROWS = 2  # outer rows that may be wrong by themselves, while the ground behind them is right
_CORNER_RUN = 4  # samples that give a corner's difference where no pixel is shared


def blended(values: Floats, around: Floats, broken: Collection[Side], overlap: int, band: int) -> Floats:
    """Return a tile that meets its surroundings on the broken sides, and still does on the others.

    `around` is larger by `MARGIN` on each side. It has the neighbours' values, and NaN elsewhere.
    """
    padded = np.pad(values, MARGIN, "reflect", reflect_type="odd")
    # The rim of `tile` is the innermost line for which the neighbours have values.
    inset = MARGIN + overlap - 1
    tile, wanted = (each[inset:-inset, inset:-inset] for each in (padded, around))
    gaps = {}
    for side in Side:
        rows, line = side.facing(tile), side.facing(wanted)[0]
        if np.isnan(line[1:-1]).all():
            continue
        if side in broken:
            _redraw_bad_rows(rows, line, _BAD_ROWS + (not overlap))
        gaps[side] = _filled(line - rows[0]) * bool(overlap or side in broken)
    goals = {side: side.facing(tile)[0] + gap for side, gap in gaps.items()}
    band = min(band, min(tile.shape) - 2)
    _lift_corners(tile, gaps, wanted - tile if overlap else None, band)
    for side, goal in goals.items():
        rows, outside = side.facing(tile), side.facing(around)[inset - 1 : inset + 1, inset:-inset]
        slope = _filled(outside[1] - outside[0] - (rows[1] - rows[0])) * (side in broken)
        rows[:band, 1:-1] += _sheet(_filled(goal - rows[0])[1:-1], slope[1:-1], band)
    return np.where(np.isnan(result := padded[MARGIN:-MARGIN, MARGIN:-MARGIN]), values, result)


def _redraw_bad_rows(rows: Floats, line: Floats, count: int) -> None:
    """Continue the ground over the outer rows if that fits far better, lest their error be spread inwards."""
    if len(rows) > 2 * count + 2:
        course = rows[count] + np.arange(count, 0, -1)[:, None] * (rows[count] - rows[count + 1])
        if 2 * rms(line - course[0]) < rms(line - rows[0]):
            rows[:count] = np.where(np.isnan(course + rows[:count]), rows[:count], course)


def _lift_corners(tile: Floats, gaps: dict[Side, Floats], shared: Floats | None, band: int) -> None:
    """Close the gap at each corner, so that the sides can then be bent one by one."""
    weights = np.outer(_fade(band), _fade(band))
    for column, row in product((Side.WEST, Side.EAST), (Side.NORTH, Side.SOUTH)):
        down, across = (-1 if side & 1 else 1 for side in (row, column))
        gap = np.nan if shared is None else shared[::down, ::across][0, 0]
        if np.isnan(gap):
            ends = (
                gaps[side][::way][1 : 1 + _CORNER_RUN]
                for side, way in ((column, down), (row, across))
                if side in gaps
            )
            gap = mean(np.concatenate([np.empty(0), *ends]))
        tile[::down, ::across][:band, :band] += gap * weights


def _sheet(heights: Floats, slopes: Floats, band: int) -> Floats:
    """[depth, along]: starts with these heights and slopes, and is 0 at both ends and past the band."""
    depth = np.arange(band)[:, None]
    rate = np.arange(1, len(heights) + 1) * np.pi / (len(heights) + 1)
    waves = fft.dst(heights, 1) * (1 + rate * depth) * _fade(band)[:, None]
    waves += fft.dst(slopes, 1) * depth * _fade(band, band / _SLOPE_SHARE)[:, None]
    return np.asarray(fft.idst(waves * np.exp(-rate * depth), 1))


def _fade(count: int, width: float = 0) -> Floats:
    """So many weights that fall from 1 to 0 over a width, or over all of them, level at both ends."""
    share = np.minimum(np.arange(count) / (width or count), 1)
    return np.asarray(1 - share**2 * (3 - 2 * share))


def _filled(line: Floats) -> Floats:
    """The line with its gaps bridged, or zeros if nothing of it is known."""
    known = np.flatnonzero(~np.isnan(line))
    return np.interp(np.arange(len(line)), known, line[known]) if len(known) else np.zeros(len(line))
