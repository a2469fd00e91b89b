"""A wall: a chain or ring of faulty edges."""

from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule

_EDGES = 1.5  # a feature may be clipped on two edges at a corner
_MOST_OF_THE_MAP = 0.8
_RING = 4  # lines


def is_ring(lines: int) -> bool:
    """Whether a seam on this many different lines can enclose a chunk."""
    return lines >= _RING


def is_wall(length: int, lines: int, pitch: int, side: int) -> bool:
    """Whether a seam is too long for one feature. Lengths are in blocks, and `side` is the map's."""
    return is_ring(lines) or length > min(_EDGES * pitch, _MOST_OF_THE_MAP * side)


RULE = SeamRule(
    SeamKind.WALL,
    cause="The chunks on one side probably come from another version, seed or setting of the generator,"
    " and were not generated again.",
    remedy="Generate or export the chunks on that side again, with the settings of their neighbours.",
)
