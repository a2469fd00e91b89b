"""A repeat: neighbouring chunks are equal."""

import numpy as np

from viewer.analysis.seams.border import BORDER, FaultyBorder
from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule


def fits(border: FaultyBorder) -> bool:
    varies = bool(np.delete(border.sizes, BORDER).any())
    copies = map(border.neighbour, (-1, 1))
    return varies and all(copy and border.are_equal(border.values, copy.values) for copy in copies)


RULE = SeamRule(
    SeamKind.REPEAT,
    cause="Every chunk is the same, so the generator is probably given positions within the chunk "
    "instead of world positions.",
    remedy="Add the chunk's own position to each coordinate before sampling.",
    fits=fits,
)
