"""A missing halo: a blur or an erosion saw one chunk at a time."""

import numpy as np

from viewer.analysis.seams.border import BORDER, RAISED, FaultyBorder, correlation
from viewer.analysis.seams.kinds import missing_halo_in_normals, skipped_edge, step
from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule
from viewer.analysis.seams.sections import AWAY

_LEVELLED = 0.86  # of the usual step, beside the border
_HIGHEST_RISE = 6  # times the usual step, that levelling can leave to the border
_HIGHEST_SCARP = 10  # likewise for erosion, which moves a little soil and not whole hills
_WITH_THE_SLOPE = 0.6  # a correlation
_WITH_THE_GROUND = 0.25  # a correlation; erosion moves soil by the slope, but also by what lies upstream
_DISTURBED = 1.2  # times the usual bending, or as much less, near the border


def fits(border: FaultyBorder) -> bool:
    if not border.has_shape or border.signal.faint:
        return False
    return missing_halo_in_normals.has_steep_sides(border) or _is_blurred(border) or _is_eroded(border)


def _is_blurred(border: FaultyBorder) -> bool:
    """A blur levels the ground beside the border, and leaves the whole rise to the border itself."""
    beside, further = border.beside().mean(), border.beside(2).mean()
    if RAISED < border.across < _HIGHEST_RISE and beside < _LEVELLED * max(further, 1):
        return True
    # A blur may be too wide for the levelling to show in a section.
    jump, slope = border.averaged[:, BORDER], np.median(border.averaged[:, AWAY], axis=1)
    is_high = border.across > skipped_edge.HIGHEST
    return bool(is_high and beside < 1 and correlation(jump, slope) > _WITH_THE_SLOPE)


def _is_eroded(border: FaultyBorder) -> bool:
    """No gain and offset removes the jump, and it follows the ground or disturbs it near the border."""
    if not border.jumps or border.across > _HIGHEST_SCARP or skipped_edge.fits(border) or step.fits(border):
        return False
    steps = border.steps[np.isfinite(border.steps).all(1)]
    jump, slope = step.excess(steps, BORDER), steps[:, AWAY].mean(1)
    sizes = [np.abs(each) - np.abs(each).mean() for each in (jump, slope)]
    if max(abs(correlation(jump, slope)), correlation(*sizes)) > _WITH_THE_GROUND:
        return True
    bends = np.abs(np.diff(steps)).mean(0)
    near, far = bends[[BORDER - 3, BORDER - 2, BORDER + 1, BORDER + 2]].mean(), bends[[0, 1, -2, -1]].mean()
    return bool(max(near, far) > _DISTURBED * min(near, far))


RULE = SeamRule(
    SeamKind.MISSING_HALO,
    cause="A blur or erosion pass probably runs on each chunk alone, without a margin of its "
    "neighbours' samples.",
    remedy="Run the pass on the whole map before cutting it, or give each chunk a margin as wide as the "
    "pass reaches.",
    fits=fits,
)
