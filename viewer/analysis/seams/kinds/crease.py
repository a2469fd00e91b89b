"""A crease: the values meet, but the slope turns and stays turned."""

import numpy as np

from viewer.analysis.seams.border import BORDER, GROOVED, FaultyBorder, along_mean, share_of
from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule
from viewer.analysis.seams.signals import Signal

_INSIDE = 2  # samples from a border, where a cell's own slope is taken


def fits(border: FaultyBorder) -> bool:
    if not border.has_shape or border.signal in (Signal.DAMPED, Signal.FLAT):
        return False
    if border.signal is Signal.TURNED:
        return True
    is_quiet = border.signal.faint or border.beside().mean() <= GROOVED
    return is_quiet and not border.jumps and border.turn_lasts


def persistence(border: FaultyBorder) -> float:
    """Measure how much of the turn is left at the far ends of the two cells.

    Linear interpolation keeps all of it, and gives 1. The slope of a smoothly enlarged noise is creased too,
    but turns back within each cell, and gives less than 0.
    """
    before, after = border.neighbour(-1), border.neighbour(1)
    if not (before and after):
        return 0.0
    near = border.steps[:, BORDER + _INSIDE] - border.steps[:, BORDER - _INSIDE]
    far = after.steps[:, BORDER - _INSIDE] - before.steps[:, BORDER + _INSIDE]
    known = np.isfinite(near + far)
    return share_of(along_mean(near[known]), along_mean(far[known]))


RULE = SeamRule(
    SeamKind.CREASE,
    cause="The two sides meet, but the slope changes sharply. The values are probably blended in "
    "straight lines between coarser points, which is often intended.",
    remedy="Interpolate with a cubic curve, or mark the crease as intended.",
    fits=fits,
    shape="turn",
)
