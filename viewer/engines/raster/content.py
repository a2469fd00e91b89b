"""What a picture shows, judged from a sample of its pixels."""

import re

import numpy as np
from numpy.typing import NDArray

from viewer.engines.raster.formats.image import Pixels

Known = NDArray[np.bool_]
_SPLAT_NAME = re.compile("splat|weight|alphamap|control", re.IGNORECASE)
_NORMAL_NAME = re.compile("normal(?!i[sz])|(?<![a-z])(nrm|norm?|n$)(?![a-z])", re.IGNORECASE)
_SUM_SLACK, _LENGTH_SLACK = 0.03, 0.12
_FEW_COLORS = 16  # so few are never a gradient
_FEW_LEVELS = 32
_CLOSE_COLORS = 12 / 255


def is_normal_map(colors: Pixels, name: str) -> bool:
    """Whether distinct colours, from -1 to 1, are vectors of length 1 that mostly point one way."""
    if len(colors) <= _FEW_COLORS and not _NORMAL_NAME.search(name):
        return False
    middle = np.sort(colors.mean(axis=0))
    is_unit = np.abs(np.linalg.norm(colors, axis=1) - 1) < _LENGTH_SLACK
    if _NORMAL_NAME.search(name):  # some keep only red and green, and some are not of length 1
        return bool(is_unit.mean() > 0.5 or np.abs(colors[:, :2].mean(axis=0)).max() < 0.3)
    return bool(is_unit.mean() > 0.85 and middle[2] > 0.4 and np.abs(middle[:2]).max() < 0.4)


def is_splat_name(name: str) -> bool:
    return bool(_SPLAT_NAME.search(name))


def are_weights(weights: Pixels) -> bool:
    """Whether [pixel, channel] add up to 1. Some may fall short, where another map has the rest."""
    sums = weights.sum(axis=1)
    is_whole = (np.abs(sums - 1) <= _SUM_SLACK).mean() > 0.9
    is_part = abs(sums.max() - 1) <= _SUM_SLACK and (sums > 0.9).mean() > 0.05
    return bool(np.count_nonzero(np.ptp(weights, axis=0)) > 1 and (is_whole or is_part))


def is_gradient(sample: Pixels, known: Known, palette: Pixels) -> bool:
    """Whether few colours, from 0 to 1, are shades that blend into each other, and not categories.

    The sample is [run, pixel, channel], and the palette [colour, channel].
    """
    if len(palette) <= _FEW_COLORS:
        return False
    if np.count_nonzero(np.ptp(palette, axis=0)) == 1 and len(palette) > _FEW_LEVELS:
        return True
    steps = np.abs(np.diff(sample, axis=1)).max(axis=-1)[known[:, 1:] & known[:, :-1]]
    apart = np.abs(palette[:, None] - palette).max(axis=-1)
    if not steps.any():
        return False
    # Any two categories may touch, but a shade lies beside one like it.
    ratio = np.median(steps[steps > 0]) / np.median(apart)
    is_dense = np.median(np.sort(apart, axis=1)[:, 1]) <= _CLOSE_COLORS
    return bool(ratio < 0.2 or (is_dense and (ratio < 0.6 or (steps > 0).mean() > 0.25)))
