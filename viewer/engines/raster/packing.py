"""Heights that are packed into the channels of an 8-bit colour picture, and how to tell them from colours.

A height that is split into a high and a low byte can be recognised: whenever the low byte wraps round, the
high one makes up for it exactly. So the second differences of 256 × high, regressed on those of low, have a
slope of -1. Between the channels of any other picture it is 0, or in the hundreds.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from viewer.core.placement import Meaning
from viewer.engines.raster.formats.image import Pixels


class Packing(NamedTuple):
    """A height is the sum of each channel times its weight, and then has this meaning."""

    weights: Mapping[int, float]
    meaning: Meaning
    unit: str


_RED, _GREEN, _BLUE = range(3)
PACKINGS = {
    "terrain-rgb": Packing({_RED: 65536, _GREEN: 256, _BLUE: 1}, Meaning(0.1, -10000), "m"),
    "terrarium": Packing({_RED: 65536, _GREEN: 256, _BLUE: 1}, Meaning(1 / 256, -32768), "m"),
    "rg16": Packing({_RED: 256, _GREEN: 1}, Meaning(), ""),
    "gr16": Packing({_GREEN: 256, _RED: 1}, Meaning(), ""),
}
# The red of Earth's heights, from the deepest trench to the highest peak.
_TERRAIN_RGB_REDS, _TERRARIUM_REDS = range(3), range(84, 164)
_TERRARIUM_SEA_LEVEL = (127, 128)
_TERRAIN_RGB_SEA = (1, 134, 160)
_LEAST_PIXELS = 200
_PLAIN_ERROR = 0.2  # of the slope, so that -1 lies five errors from 0
_LEAPS = 64  # different sizes; between a few categories there are fewer
_NOISY = 40  # the mean change between neighbours; that of random bytes is 85


def likely_packings(sample: Pixels, known: NDArray[np.bool_], name: str) -> list[str]:
    """List the encodings that [run, pixel, channel] may be in, likeliest first. One may be "none"."""
    known = known & sample[..., :3].any(axis=-1)  # black is no height, but the lack of one
    if not known.any() or (sample[..., :2] == sample[..., 1:3])[known].all():
        return ["none"]
    found = _by_content(sample.astype(np.float64), known)
    named = [
        each
        for each in found
        if each != "none" and each.replace("-", "") in "".join(filter(str.isalnum, name.lower()))
    ]
    return named or found


def _by_content(sample: Pixels, known: NDArray[np.bool_]) -> list[str]:
    red, green, blue = (sample[..., channel] for channel in range(3))
    reds = np.unique(red[known])
    is_sea = (sample[known][:, :3] == _TERRAIN_RGB_SEA).all(axis=-1).mean() > 0.5
    if (
        reds[-1] in _TERRAIN_RGB_REDS
        and (red[known] > 0).mean() > 0.9
        and (is_sea or len(np.unique(blue[known])) > 16)
    ):
        return ["terrain-rgb"]
    on_earth = reds[0] in _TERRARIUM_REDS and reds[-1] in _TERRARIUM_REDS
    carries = _carries(red, green, known)
    has_fraction = _is_noisy(blue, known, 1 if carries else _LEAPS) or _carries(green, blue, known) is True
    if on_earth and has_fraction and (carries is not False or set(reds) <= set(_TERRARIUM_SEA_LEVEL)):
        return ["terrarium"]
    if carries is False:
        swapped = _carries(green, red, known)
        return ["none"] if swapped is False else ["gr16"] if swapped else ["gr16", "none"]
    found = ["terrarium", "rg16"] if on_earth else ["rg16"]
    return found if carries else [*found, "none"]


def _carries(high: Pixels, low: Pixels, known: NDArray[np.bool_]) -> bool | None:
    """Whether one channel counts the times that another wraps round. None if it is too rough to tell."""
    whole = known[:, :-2] & known[:, 1:-1] & known[:, 2:]
    highs, lows = (np.diff(plane, 2, axis=1)[whole] for plane in (high, low))
    if len(highs) < _LEAST_PIXELS or np.abs(lows).max() < 128:
        return False
    usual = np.abs(highs) <= 6 * (1 + np.median(np.abs(highs)))  # without cliffs and the ends of rows
    highs, lows = 256 * highs[usual], lows[usual]
    # Where the low byte leaps, the high one must move.
    if (lows[highs != 0] ** 2).sum() <= 0.4 * (power := lows @ lows):
        return False
    slope = highs @ lows / power
    error = math.sqrt(((highs - slope * lows) ** 2 * lows**2).sum()) / power
    if error < _PLAIN_ERROR:
        return bool(abs(slope + 1) < 0.25 + error)
    return (
        None if abs(slope + 1) < 3 * error and _is_noisy(low, known) and not _is_noisy(high, known) else False
    )


def _is_noisy(plane: Pixels, known: NDArray[np.bool_], sizes: int = _LEAPS) -> bool:
    """Whether a channel leaps from pixel to pixel wherever it changes, by more than so many sizes."""
    changes = np.abs(np.diff(plane, axis=1)[known[:, 1:] & known[:, :-1]])
    leaps = changes[changes > 0]
    return len(np.unique(leaps)) > sizes and bool(leaps.mean() > _NOISY)
