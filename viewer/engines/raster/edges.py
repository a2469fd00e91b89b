"""How well the edge of one tile fits that of another.

Everything is judged by the change across a joint against the change between the two lines on either side of
it. That ratio is about 1 for neighbouring lines, 0 for copies of one line, and large for strangers. Where the
lines beside a joint do not change, as on a sea, it says nothing and is left out.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from viewer.engines.raster.formats.image import Pixels
from viewer.engines.raster.names import Index
from viewer.engines.raster.store import WINDOW_BYTES
from viewer.engines.raster.tiles import Tiles

Lines = NDArray[np.float64]
OPPOSITE = {"east": "west", "west": "east", "south": "north", "north": "south"}
MAX_FOUND_OVERLAP = 40
FITS = 2.2
"""The ratio up to which two lines pass for neighbours. That of strangers is seldom under 4."""
CLOSE = 1.5
"""A stricter ratio, for where one joint among many that are tried must speak alone."""

_SAMPLES_ALONG = 256
_MIN_CHANGES = 4
_COPY = 0.25
_ROUGHEST_CELLS = 0.1  # if more of a line changed from cell to cell, strangers would pass for neighbours
_ROUNDING = 0.01  # of the change between lines; if their shapes differ by less, they are those of a ramp


@dataclass(frozen=True)
class EdgeFit:
    """What two facing edges say about each other."""

    level: float
    """The ratio of the change across them to that beside them."""
    shape: float
    """The same, once every line has the same mean and spread. A tile's own gain or offset is then lost."""
    overlap: int
    """How many lines they both hold, though perhaps raised, stretched, or spoilt in places."""
    continues: bool
    """Whether the slope on both sides predicts the change across."""
    roughness: float
    """How far the shapes of neighbouring lines differ: near 0 on smooth ground, and about 1 for noise."""
    is_one_sided: bool
    """Whether only one of the tiles changes beside the joint."""

    @property
    def is_good(self) -> bool:
        return bool(self.overlap) or self.shape < FITS

    @property
    def is_close(self) -> bool:
        """Whether it fits so well that chance is unlikely."""
        return bool(self.overlap) or max(self.level, self.shape) < CLOSE


@dataclass(frozen=True)
class EdgeReader:
    """Reads the lines along the sides of a set's tiles as numbers."""

    tiles: Tiles
    read: Callable[[Pixels], Pixels]
    is_categorical: bool = False

    def rim(self, index: Index, side: str, depth: int = MAX_FOUND_OVERLAP) -> Lines:
        """Return [line, along] from one side inwards, with NaN for no value. Long lines are thinned."""
        tile = self.tiles.tile(index)
        self.tiles.store.touch(min(tile.nbytes, WINDOW_BYTES))
        lines = (tile if side in ("north", "south") else tile.swapaxes(0, 1))[
            :: -1 if side in ("east", "south") else 1
        ]
        stride = -(-lines.shape[1] // _SAMPLES_ALONG)
        values = self.read(lines[: max(2, min(depth, len(lines) // 2)), ::stride]).astype(np.float64)
        return np.where(values < 0, np.nan, values) if self.is_categorical else values

    def fit(self, before: Index, side: str, after: Index) -> EdgeFit | None:
        """Measure how one tile fits on that side of another."""
        one, other = self.rim(before, side), self.rim(after, OPPOSITE[side])
        fit = measure(one, other, self.is_categorical)
        if fit or not self.is_categorical:
            return fit
        # In a map of large cells, the nearest line that differs stands for the next. That shows no overlap.
        fit = measure(_without_repeats(one), _without_repeats(other), True)
        if not fit:
            return None
        ratio = fit.level * max(1, fit.roughness / _ROUGHEST_CELLS)
        return replace(fit, level=ratio, shape=ratio, overlap=0, is_one_sided=True)


@np.errstate(all="ignore")  # values near the largest float
def measure(one: Lines, other: Lines, is_categorical: bool = False) -> EdgeFit | None:
    """Compare two rims that face each other. Returns None if they say nothing."""
    if one.shape[1] != other.shape[1] or min(len(one), len(other)) < 2:
        return None
    lines = np.stack([one[1], one[0], other[0], other[1]])
    lines = lines[:, ~np.isnan(lines).any(axis=0)]
    if (lines[1:3] == lines[1, :1]).all():  # a flat rim matches any other
        return None
    changes = _changes(lines[:-1], lines[1:], is_categorical)
    counts, sizes = np.count_nonzero(changes, axis=1), np.abs(changes).mean(axis=1)
    if max(counts[::2]) < _MIN_CHANGES or not np.isfinite(sizes).all():
        return None
    shapes, roughness = sizes, sizes[::2].mean()
    if not is_categorical:
        standard = np.abs(np.diff(_standardised(lines), axis=0)).mean(axis=1)
        roughness = standard[::2].mean()
        if (standard * lines.std(axis=1).mean() > _ROUNDING * sizes)[::2].all():
            shapes = standard
    is_one_sided = min(counts[::2]) < _MIN_CHANGES
    is_copy = not is_one_sided and (
        _dips(sizes)
        or _dips(counts)
        or _dips(shapes)
        or (not is_categorical and _is_raised(changes, sizes))
        or _shares_points(lines.shape[1] - counts)
    )
    return EdgeFit(
        level=sizes[1] / sizes[::2].mean(),
        shape=shapes[1] / shapes[::2].mean(),
        overlap=1
        if is_copy
        else 0
        if is_one_sided
        else _deeper_overlap(one, other, is_categorical, shapes is not sizes),
        continues=np.abs(changes[1] - changes[::2].mean(axis=0)).mean() < 0.7 * sizes[1],
        roughness=roughness,
        is_one_sided=is_one_sided,
    )


def _without_repeats(rim: Lines) -> Lines:
    """Return the outer line of a rim of categories, and the first that plainly differs from it."""
    differs = (np.abs(rim - rim[0]) > 0).sum(axis=1) >= _MIN_CHANGES
    return rim[[0, differs.argmax()]]


def _changes(first: Lines, second: Lines, is_categorical: bool) -> Lines:
    return (first != second).astype(np.float64) if is_categorical else second - first


def _standardised(lines: Lines) -> Lines:
    centred = lines - lines.mean(axis=1, keepdims=True)
    spread = np.sqrt((centred * centred).mean(axis=1, keepdims=True))
    return np.asarray(centred / np.where(spread > 0, spread, 1))


def _dips(three: Pixels) -> bool:
    """Whether the figure across the joint is far below those on both sides of it."""
    return bool(three[1] < _COPY * min(three[0], three[2]))


def _is_raised(changes: Lines, sizes: Lines) -> bool:
    """Whether the two lines differ by one offset nearly everywhere."""
    unevenness = np.abs(changes - np.median(changes, axis=1, keepdims=True)).mean(axis=1)
    return min(unevenness[::2]) > _ROUNDING * min(sizes[::2]) and _dips(unevenness)


def _shares_points(equal: Pixels) -> bool:
    """Whether far more samples are equal across than beside, as where a coarse edge meets a fine one."""
    return bool(equal[1] > 2 * _MIN_CHANGES + max(equal[::2]) / _COPY)


def _deeper_overlap(one: Lines, other: Lines, is_categorical: bool, by_shape: bool) -> int:
    """Return the number of lines, from two up, that end one rim and begin the other. 0 if there is none."""
    depth = min(len(one), len(other))
    plain = np.nan_to_num(one[:depth]), np.nan_to_num(other[:depth])
    for first, second in (plain, map(_standardised, plain)) if by_shape else (plain,):
        beside = min(np.abs(_changes(rim[0], rim[1], is_categorical)).mean() for rim in (first, second))
        distances = np.abs(_changes(first, second[:1], is_categorical)).mean(axis=1)
        count = int(distances.argmin()) + 1
        if (
            count > 1
            and np.abs(_changes(first[:count][::-1], second[:count], is_categorical)).mean() < _COPY * beside
        ):
            return count
    return 0
