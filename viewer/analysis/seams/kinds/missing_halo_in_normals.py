"""A missing halo in normals: only the one sample on each side of the border is wrong."""

from viewer.analysis.seams.border import GROOVED, FaultyBorder
from viewer.analysis.seams.kinds.crack import blank_lines
from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule
from viewer.analysis.seams.sections import REACH, mean_size
from viewer.analysis.seams.signals import Signal

_AS_STEEP = 0.9  # the sides of a groove, against the step across its floor
_SHALLOW = 0.8  # likewise, for a groove that is no deeper than the ground is rough
_SPREAD = 0.2  # of the sides' excess that reaches the next line; a blur spreads further
_MEETS = 1.25  # times the usual change over as many samples


def has_steep_sides(border: FaultyBorder) -> bool:
    """Whether the steps into and out of the two border samples are the fault, more than the one between."""
    beside = border.beside().mean()
    return bool(beside > GROOVED and (beside > _AS_STEEP * border.across or _meets_beyond(border)))


def fits(border: FaultyBorder) -> bool:
    if not border.has_shape:
        return False
    if border.probe.is_normal_map and blank_lines(border):
        return True
    if border.signal.faint:
        return border.signal is Signal.DAMPED or not border.turn_lasts
    if has_steep_sides(border):
        first, second, third = (border.beside(distance).mean() for distance in (1, 2, 3))
        return bool(second - max(third, 1) <= _SPREAD * (first - max(third, 1)))
    is_shallow = (
        border.is_grooved and border.beside().mean() > _SHALLOW * border.across and _meets_beyond(border)
    )
    return bool(not border.turn_lasts and (is_shallow or not border.jumps))


def _meets_beyond(border: FaultyBorder) -> bool:
    """Whether the two sides fit once the border's own two samples are left out."""
    changes = border.values[:, 3:] - border.values[:, :-3]
    usual = mean_size(changes[:, [0, 1, 2, -3, -2, -1]])
    return mean_size(changes[:, REACH - 2]) < _MEETS * usual


RULE = SeamRule(
    SeamKind.MISSING_HALO_IN_NORMALS,
    cause="Slopes or normals are probably computed in each chunk alone, without the neighbour's "
    "heights just across the border.",
    remedy="Compute normals and shading with one row of each neighbour's heights, or from the whole map "
    "before it is cut.",
    fits=fits,
    shape="groove",
)
