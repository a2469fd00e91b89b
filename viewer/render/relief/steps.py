"""Finding the straight steps in heights, so that a low light can draw them bolder than they are tall.

A seam is often lower than the ground's own bumps. What gives it away is that it goes on: the rise across it
stands out from the rises on both sides, with the same sign, row after row. Slopes, ridges and creases give 0,
and so does any pixel that has no step of its own, so a line is never drawn longer than it is.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.render.relief.kernels import LIMIT, Heights

Steps = NDArray[np.int8]
"""[axis, z, x]: how clearly a pixel lies a step above its west and its north neighbour, from -127 to 127."""

MARGIN = 16
"""How far along a step, to each side, it must hold."""
_ROUGHNESS = 0.3  # the share of the ground's own unevenness that a step must exceed
_PLAIN_AT = 0.025  # the height beyond that, in pixels, at which a step is drawn in full
_PLAIN_IN_ROUGH = 0.6  # rough ground needs more, since there a step can come about by chance


def find_steps(window: Heights) -> Steps:
    """Find the steps of all but the outer `MARGIN` pixels of a window."""
    heights = np.where(window > -LIMIT, window, np.nan)
    across_x, across_z = (rate_steps(each[MARGIN - 3 : 2 - MARGIN]) for each in (heights.T, heights))
    return np.stack([across_x.T, across_z])


def rate_steps(heights: NDArray[Any]) -> Steps:
    """Rate the step up to each row from the one before, with NaN for a gap.

    The first three rows, the last two, and `MARGIN` columns on each side are only read.
    """
    rises = np.diff(heights, axis=0)
    first, before, own, after, last = (rises[shift : len(rises) - 4 + shift] for shift in range(5))
    excess = np.nan_to_num(own - (before + after) / 2)
    roughness = _ROUGHNESS * (np.abs(before - first) + np.abs(last - after)) + np.abs(after - before) / 2
    # Where smooth noise changes its curvature, there is an excess too. That is no step.
    bend = np.nan_to_num(last - after - before + first) / 2
    mean = _along(excess)
    sign = np.sign(mean)
    rough = _along(np.nan_to_num(roughness))
    held = np.minimum(np.abs(mean) - rough, sign * _along(excess + bend))
    share = (np.minimum(held, sign * excess[:, MARGIN:-MARGIN]) / (_PLAIN_AT + rough * _PLAIN_IN_ROUGH)).clip(
        0, 1
    )
    return np.asarray(np.rint(127 * sign * share), np.int8)


def _along(values: NDArray[Any]) -> Heights:
    """Average over `MARGIN` columns to each side."""
    sums = np.pad(values, ((0, 0), (1, 0))).cumsum(axis=1, dtype=np.float64)
    return np.asarray((sums[:, 2 * MARGIN + 1 :] - sums[:, : -2 * MARGIN - 1]) / (2 * MARGIN + 1), np.float32)
