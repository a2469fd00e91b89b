"""A crack between levels of detail: one copy of an edge cuts the corners of the other."""

import numpy as np

from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule
from viewer.analysis.seams.lines import Numbers
from viewer.analysis.seams.sections import mean_size

_STRIDES = range(2, 33)
_FEWEST_CELLS = 3
_EXACT = 0.15  # of the copies' mean difference, which leaves room for rounding

CAUSE = (
    "The copies of the edge agree at regular points, and one is straight in between, so the tiles were "
    "probably meshed at different levels of detail."
)
REMEDY = "Move the finer tile's edge onto the coarser one's straight lines, or hang a skirt below it."


def is_coarser_copy(first: Numbers, second: Numbers) -> bool:
    """Whether two copies of an edge agree at every nth sample, and one of them is straight in between."""
    places, allowed = np.arange(len(first)), _EXACT * mean_size(first - second)
    for stride in _STRIDES:
        if len(first) > _FEWEST_CELLS * stride and mean_size((first - second)[::stride]) <= allowed:
            straight = np.interp(places, places[::stride], first[::stride])
            if min(mean_size(first - straight), mean_size(second - straight)) <= allowed:
                return True
    return False


RULE = SeamRule(
    SeamKind.LOD,
    cause=CAUSE,
    remedy=REMEDY,
    noun="LOD crack",
)
