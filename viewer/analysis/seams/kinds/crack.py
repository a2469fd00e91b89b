"""A crack: a line along the border holds one value throughout, or none."""

import numpy as np

from viewer.analysis.seams.border import FaultyBorder
from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule
from viewer.analysis.seams.sections import REACH

_STEEP = 1.5  # times the usual step, out of the blank line
_NEARLY_ALL = 0.9  # lines further off also cross the blank lines of the other axis


def blank_lines(border: FaultyBorder) -> int:
    """Count the lines at the border that hold one value throughout, as an unwritten buffer does."""
    known = border.values[np.isfinite(border.values).all(1)]
    if not len(known):
        return 0
    same = (known == np.median(known, axis=0)).mean(0)
    is_alone = same[[REACH - 3, REACH + 2]].max() < _NEARLY_ALL
    return int(np.count_nonzero(same[REACH - 1 : REACH + 1] == 1)) if is_alone else 0


def fits(border: FaultyBorder) -> bool:
    """Normals that point straight up on both sides were set so on purpose, for want of neighbours."""
    blank = blank_lines(border)
    is_flattened = blank == 2 and border.probe.is_normal_map
    return bool(blank and border.beside().max() > _STEEP and not is_flattened)


RULE = SeamRule(
    SeamKind.CRACK,
    cause="A line along the border is empty, so each chunk probably stops one sample short.",
    remedy="Let the loop over a chunk's samples include its last row and column.",
    fits=fits,
)
