"""A wrapped edge: a chunk's outermost row is a copy of its own opposite one."""

from viewer.analysis.seams.border import BORDER, FaultyBorder
from viewer.analysis.seams.kinds.crack import blank_lines
from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule
from viewer.analysis.seams.sections import REACH

_STEEP = 1.5  # times the usual step, from the copied row to the rest of its chunk


def fits(border: FaultyBorder) -> bool:
    if blank_lines(border) == 2:  # these equal each other everywhere
        return False
    for way, copy, original in ((-1, REACH - 1, REACH), (1, REACH, REACH - 1)):
        opposite = border.neighbour(way) if border.sizes[BORDER + way] > _STEEP else None
        if opposite and border.are_equal(border.values[:, copy], opposite.values[:, original]):
            return True
    return False


RULE = SeamRule(
    SeamKind.WRAPPED_EDGE,
    cause="A chunk's edge row is probably read from its own opposite edge, instead of from the "
    "neighbouring chunk.",
    remedy="Read that row from the neighbouring chunk, or set the texture's wrap mode to clamp.",
    fits=fits,
)
