"""Precision loss: whole rows repeat, in stairs."""

import numpy as np

from viewer.analysis.seams.kernels.layout import LIVE, SLOPE
from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule
from viewer.analysis.seams.lines import BUSY, Indexes, Lines
from viewer.analysis.seams.sections import Probe, Stretch

_WIDEST_STAIR = 128  # samples
_RISER = 0.25  # the least mean share of a line between stairs; an ordinary line has a half
_FEWEST_STAIRS = 4
_FEWEST_FLAT, _FLAT = 16, 0.15  # lines, and their share among the stairs; fewer are duplicated edges


def stair_risers(lines: Lines) -> Indexes:
    """Find the lines between stairs: the layer changes across them, and not at all across the others."""
    slope, live = lines.profile[SLOPE], lines.profile[LIVE]
    moving = np.flatnonzero(slope > 0)
    widths = np.diff(moving)
    # Rounded heights also leave lines flat, but only among lines that are nearly so.
    busy = slope[moving] >= np.maximum(BUSY, _RISER * live[moving])
    stairs = np.flatnonzero(busy[:-1] & busy[1:] & (widths > 1) & (widths <= _WIDEST_STAIR))
    if len(stairs) < _FEWEST_STAIRS:
        return moving[:0]
    risers = moving[stairs[0] : stairs[-1] + 2]
    flat = (widths[stairs] - 1).sum()
    return risers if flat >= max(_FEWEST_FLAT, _FLAT * (risers[-1] - risers[0])) else moving[:0]


def is_cracked(probe: Probe, stretch: Stretch) -> bool:
    """Whether a line or two nearby have no data. The lines that this leaves unmeasured pass for stairs."""
    return bool(0 < np.isnan(probe.section(stretch)).all(0).sum() <= 2)


RULE = SeamRule(
    SeamKind.PRECISION_LOSS,
    cause="Whole rows repeat. Either the map was enlarged without smoothing, or its coordinates lose "
    "precision far from the origin.",
    remedy="Keep coordinates in integers or 64-bit floats until the cell's corner is subtracted.",
)
