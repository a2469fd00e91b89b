"""A skipped edge: the change across the border is that of two samples."""

from viewer.analysis.seams.border import BORDER, RAISED, FaultyBorder
from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule
from viewer.analysis.seams.sections import mean_size

HIGHEST = 2.35
"""The most that two steps of the ground come to, in usual steps, with room for chance."""
_AS_USUAL = 1.35  # times the misfit of two steps elsewhere
_SLACK = 0.1  # of the slope, for ground so smooth that the misfit elsewhere is nearly 0


def fits(border: FaultyBorder) -> bool:
    # The slope of an enlarged noise is steepest at its lattice too, but nearly as steep beside it.
    if border.signal.faint or not RAISED * max(border.beside().mean(), 1) < border.across < HIGHEST:
        return False
    if not border.has_shape:
        return border.probe.categorical
    steps = border.averaged
    slope = (steps[:, BORDER - 1] + steps[:, BORDER + 1]) / 2
    usual = mean_size(steps[:, 2] + steps[:, 3] - steps[:, 1] - steps[:, 4])
    return mean_size(steps[:, BORDER] - 2 * slope) <= _AS_USUAL * usual + _SLACK * mean_size(slope)


RULE = SeamRule(
    SeamKind.SKIPPED_EDGE,
    cause="A row is missing between chunks, so they are probably generated one sample further apart "
    "than they are wide.",
    remedy="Step from chunk to chunk by the number of samples that each one keeps.",
    fits=fits,
)
