"""A sign break: the layer breaks at zero, or its grid is faulty only below zero."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule
from viewer.analysis.seams.lines import Numbers

_FAINT = 0.2  # of the faulty borders' mean score, that the sound ones may reach
_CLEAR = 2  # standard deviations, that three in four of the faulty borders must reach
_NEARLY_ALL = 0.9  # of a seam's length
_LONG = 0.15  # of the line at zero; a feature may be clipped there as on any other border
_WHOLE = 0.4  # of a line, since the two sides agree by chance along the rest

ORIGIN_CAUSE = (
    "The map breaks along one whole row and one whole column. If they cross at the generator's "
    "origin, negative coordinates are probably rounded the wrong way, or lose their minus sign. "
    "Give --origin to place the map."
)


def is_only_below_zero(scores: Numbers, sides: NDArray[np.int8]) -> bool:
    """Whether the borders at negative coordinates are faulty, and the others not. `sides` has their signs."""
    below, above = scores[sides < 0], scores[sides > 0]
    if len(below) < 2 or not len(above):
        return False
    is_clear = np.quantile(below, 0.25) > max(_CLEAR, above.max() - 1)
    return bool(is_clear and above.mean() < _FAINT * below.mean())


def is_along_zero(at_zero: int, length: int, pitch: int, side: int) -> bool:
    """Whether a seam follows a line at zero for long. All are in blocks, and `side` is the map's."""
    return at_zero >= _NEARLY_ALL * length and length > max(2 * pitch, _LONG * side)


def is_cross(shares: Sequence[float]) -> bool:
    """Whether a seam's one row and one column run right across the map. Each half of each has a share."""
    return len(shares) == 4 and min(shares) > _WHOLE


RULE = SeamRule(
    SeamKind.SIGN_BREAK,
    cause="Negative coordinates are probably rounded toward zero instead of down, or lose their minus sign.",
    remedy="Use floor, and a remainder that is never negative, to find a coordinate's cell.",
)
