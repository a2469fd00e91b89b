"""What the tiles' edges say about a set: in which order it fits, and whether edges are stored twice.

Everything is judged by the change across a joint against the change between the two lines on either side of
it. That ratio is about 1 for neighbouring lines, 0 for copies of one line, and large for strangers. Where the
lines beside a joint do not change, as on a sea, it says nothing and is left out.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from viewer.core.grid import Axis
from viewer.core.layer import Kind
from viewer.core.world import is_missing
from viewer.engines.options import NeedsOption
from viewer.engines.raster.arrangement import Arrangement, Joint, arrange
from viewer.engines.raster.options import TILE_ORDERS, is_row_first
from viewer.engines.raster.tiles import Tiles

_JOINTS_PER_AXIS = 64
_MIN_CHANGES = 4
_COPY = 0.25


@dataclass(frozen=True)
class _Fit:
    axis: Axis
    ratio: float
    is_copy: bool
    """One line twice, though perhaps raised, or spoilt in places."""
    continues: bool
    """The slope on both sides predicts the change across."""


def check_order(family: Sequence[Tiles]) -> str:
    """Raises `NeedsOption` if the tiles plainly fit only when mirrored. Returns a warning, or nothing."""
    usual = _ratios(family, TILE_ORDERS[0])
    misfit = max(usual.values(), default=0)
    if misfit < 2 * _COPY:
        return ""
    # A short last row or column shows which index is which.
    is_even = len({(i.width, i.height) for tiles in family for i in tiles.headers.images.values()}) == 1
    others = {
        order: _ratios(family, order) for order in TILE_ORDERS[1:] if is_even or not is_row_first(order)
    }
    misfits = {order: max(ratios.values()) for order, ratios in others.items() if len(ratios) >= len(usual)}
    # Beside neighbours that fit, only true copies are plainly better.
    good_enough = min(2, misfit / 3) if misfit > 2 else 0
    best = min(misfits, key=misfits.__getitem__, default=None)
    if best is None or misfits[best] > good_enough:
        return ""
    if is_row_first(best):
        # A fault that the scan must be left to report looks just the same.
        return (
            "the tiles fit only with their two indexes swapped: either x and z are swapped inside each tile, "
            f"or the names give the row first, and need --tile-order {best}"
        )
    first, second = best.split("-")
    reason = (
        f"the tiles would be assembled {'upside down' if second == 'north' else 'back to front'}: "
        f"their edges fit only if x in the names grows {first} and y grows {second}"
    )
    raise NeedsOption(reason, family[0].headers.files.first.name, "tile_order", [best, TILE_ORDERS[0]])


def find_sharing(arrangements: Sequence[Arrangement]) -> tuple[bool, str]:
    """Whether each tile repeats its neighbour's edge, and a warning or nothing."""
    headers = arrangements[0].tiles.headers
    width, height = headers.tile_size
    fits = list(_fits(arrangements))
    copies = sum(fit.is_copy for fit in fits)
    neighbours = [fit for fit in fits if not fit.is_copy and 0.6 < fit.ratio < 1.6]
    if copies > len(neighbours):
        if width % 16 or height % 16:
            return True, ""
        return False, (
            f"each tile repeats its neighbour's edge, which in tiles of {width} × {height} "
            "is taken for a fault; if it is meant, use --shared-edges"
        )
    if not all(side >= 5 and (side - 1).bit_count() == 1 for side in (width, height)):
        return False, ""
    if len(neighbours) <= 0.75 * len(fits):
        return True, ""
    if sum(fit.continues for fit in neighbours) > len(neighbours) / 2:
        return False, ""
    reason = f"tiles of {width} × {height} usually share edges, but these differ as neighbouring rows do"
    raise NeedsOption(reason, headers.files.first.name, "shared_edges", [True, False])


def _ratios(family: Sequence[Tiles], order: str) -> dict[Axis, float]:
    """The typical ratio on each axis that has something to say."""
    fits = list(_fits(arrange(family, order)))
    return {
        axis: median(fit.ratio for fit in fits if fit.axis == axis) for axis in {fit.axis for fit in fits}
    }


def _fits(arrangements: Sequence[Arrangement]) -> Iterator[_Fit]:
    for arrangement in arrangements:
        joints = list(arrangement.joints())
        for axis in ("x", "z"):
            along = [joint for joint in joints if joint.axis == axis]
            # A fixed stride could land on the sea that surrounds a map, every time.
            for number in np.random.default_rng(0).permutation(len(along))[:_JOINTS_PER_AXIS]:
                if fit := _fit(arrangement, along[number]):
                    yield fit


def _fit(arrangement: Arrangement, joint: Joint) -> _Fit | None:
    reading = arrangement.tiles.readings[0]
    lines = reading.read(arrangement.lines(joint, 2))
    lines = lines[:, ~is_missing(lines).any(axis=0)].astype(np.float64)
    if len(lines) < 4 or (lines[1:3] == lines[1, :1]).all():  # a flat rim matches any other
        return None
    changes = np.diff(lines, axis=0)
    if reading.layer.kind is Kind.CATEGORY:
        changes = (changes != 0).astype(np.float64)
    counts = np.count_nonzero(changes, axis=1)
    if min(counts[0], counts[2]) < _MIN_CHANGES:
        return None
    before, across, after = np.abs(changes).mean(axis=1)
    unevenness = np.abs(changes - np.median(changes, axis=1, keepdims=True)).mean(axis=1)
    is_uneven = min(unevenness[::2]) > 0.01 * min(before, after)  # more than the rounding of a ramp
    is_copy = (
        across < _COPY * min(before, after)
        or counts[1] < _COPY * min(counts[::2])
        or (is_uneven and unevenness[1] < _COPY * min(unevenness[::2]))
    )
    surprise = np.abs(changes[1] - changes[::2].mean(axis=0)).mean()
    return _Fit(joint.axis, across / math.sqrt(before) / math.sqrt(after), is_copy, surprise < 0.7 * across)
