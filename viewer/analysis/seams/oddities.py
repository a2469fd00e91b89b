"""Faults that repeat samples exactly: stairs, a row that is there twice, and a mirror."""

import numpy as np

from viewer.analysis.seams.survey import Indexes, Lines

WIDEST_STAIR = 128
_BUSY = 2.5  # a summed share that takes at least three segments, and usually five
_MIRROR_DEPTH = 12


def stair_risers(lines: Lines) -> Indexes:
    """The lines between stairs, where the layer changes only across some lines and not at all across others."""
    moving = np.flatnonzero(lines.slope > 0)
    widths = np.diff(moving)
    # Rounded heights also leave lines flat, but only among lines that are nearly so.
    busy = lines.slope[moving] >= np.maximum(_BUSY, 0.25 * lines.live[moving])
    stairs = np.flatnonzero(busy[:-1] & busy[1:] & (widths > 1) & (widths <= WIDEST_STAIR))
    if len(stairs) < 4:
        return moving[:0]
    risers = moving[stairs[0] : stairs[-1] + 2]
    flat = (widths[stairs] - 1).sum()
    return risers if flat >= max(16, 0.15 * (risers[-1] - risers[0])) else moving[:0]


def doubled_lines(lines: Lines) -> Indexes:
    """Flat lines between busy ones."""
    means = lines.slope / np.maximum(lines.live, 1)
    busy = (lines.slope >= 2 * _BUSY) & (means > 0.38)
    flat = (lines.slope == 0) & (lines.live > 0)
    return np.flatnonzero(flat[2:-2] & busy[:-4] & busy[1:-3] & busy[3:-1] & busy[4:]) + 2


def mirror_lines(lines: Lines) -> Indexes:
    """Lines about which the profile is symmetric, or about the sample after which it is.

    A smooth shape can be symmetric too, but it levels off toward its axis.
    """
    slope, count = lines.slope, len(lines.slope)
    found = []
    for skip in (0, 1):
        at = np.arange(_MIRROR_DEPTH + 1, count - _MIRROR_DEPTH - 1)
        for depth in range(1, _MIRROR_DEPTH):
            left, right = slope[at - depth + skip], slope[at + depth]
            at = at[(np.abs(left - right) <= 1e-4 * right) & (right > 0)]
        for line in at:
            near, far = slope[line + 1 : line + 3].mean(), slope[line + 3 : line + _MIRROR_DEPTH]
            if near >= max(_BUSY / 2, 0.8 * far.mean()) and np.ptp(far) > 0.01 * far.mean():
                found.append(line)
    return np.array(found if len(found) == 1 else [], np.int64)
