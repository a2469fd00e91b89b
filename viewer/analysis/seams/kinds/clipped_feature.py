"""A clipped feature: a break along about one edge or less, with the same ground around it."""

import numpy as np

from viewer.analysis.seams.border import BORDER, FaultyBorder
from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule
from viewer.analysis.seams.kinds.step import excess

_CUT = 4  # times what nine in ten of the other lines' jumps stay below
_MOST_OF_A_LINE = 0.4  # with more, the chunks disagree in general and not about some features
_TYPICAL = 2  # times the median jump of other lines
_SOUND = 1.3  # times the usual jump, in the rest of the border


def fits(border: FaultyBorder) -> bool:
    """Whether a few parts of the borders break sharply, and the rest is sound. A short seam needs no test."""
    steps = border.steps[np.isfinite(border.steps).all(1) & border.steps.any(1)]
    if not border.has_shape or not len(steps) or border.signal.faint:
        return False
    jumps, usual = np.abs(excess(steps, BORDER)), np.abs([excess(steps, BORDER + way) for way in (-4, 4)])
    is_cut = jumps > _CUT * np.quantile(usual, 0.9)
    return bool(
        0 < is_cut.mean() < _MOST_OF_A_LINE and jumps[~is_cut].mean() < _SOUND * usual.mean() < jumps.mean()
    )


def is_mostly_sound(border: FaultyBorder) -> bool:
    """Whether the typical part of the borders is like any other line, for cuts that were found one by one."""
    steps = border.steps[np.isfinite(border.steps).all(1)]
    own, *others = (np.median(np.abs(excess(steps, BORDER + way))) for way in (0, -4, 4))
    return bool(own <= _TYPICAL * max(others))


RULE = SeamRule(
    SeamKind.CLIPPED_FEATURE,
    cause="A feature is cut off at the border. One chunk probably places it, and the next chunk does "
    "not know of it.",
    remedy="Let each chunk also place the features of its neighbours, as far out as the largest one reaches.",
    fits=fits,
)
