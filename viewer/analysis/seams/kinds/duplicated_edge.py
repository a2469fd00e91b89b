"""A duplicated edge: nothing changes across the border."""

from viewer.analysis.seams.border import FaultyBorder
from viewer.analysis.seams.kinds.crack import blank_lines
from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule
from viewer.analysis.seams.signals import Signal

_FLAT = 0.05  # of the steps beside it
_ORDINARY = 1.6  # times the usual step


def fits(border: FaultyBorder) -> bool:
    is_flat = border.signal is Signal.FLAT or border.across <= _FLAT * border.beside().min()
    return bool(is_flat and border.beside().mean() < _ORDINARY and not blank_lines(border))


RULE = SeamRule(
    SeamKind.DUPLICATED_EDGE,
    cause="A chunk starts with its neighbour's last row, so chunks are probably placed one sample "
    "closer together than they are wide.",
    remedy="Step from chunk to chunk by the full width. If tiles are meant to share their edges, open "
    "them with --shared-edges.",
    fits=fits,
)
