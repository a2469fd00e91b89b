"""A step: each chunk has its own gain and offset, or has nothing to do with its neighbour."""

from collections.abc import Iterator

import numpy as np

from viewer.analysis.seams.border import BORDER, FaultyBorder, share_of
from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule
from viewer.analysis.seams.lines import Numbers, border_indexes
from viewer.analysis.seams.plan import other
from viewer.analysis.seams.sections import REACH, mean_size

_AS_USUAL = 1.5  # times the excess of ordinary lines, which no gain and offset removes
_REMAINING = 0.1  # of the jump, for ground so smooth that ordinary lines have no excess
_UNRELATED = 0.5  # of the difference between places far apart
_USUAL_EDGE = 16  # samples that are fitted together, where no grid tells how long an edge is
_FEWEST_ROWS = 6  # any two fit a gain and an offset
_MOST_EDGES = 48


def fits(border: FaultyBorder) -> bool:
    if not border.has_shape:
        return border.probe.categorical and _are_unrelated(border)
    return border.jumps and (_are_unrelated(border) or is_rescaled(border))


def excess(steps: Numbers, column: int) -> Numbers:
    """How much each row's step in this column exceeds the mean of the two beside it."""
    return steps[:, column] - (steps[:, column - 1] + steps[:, column + 1]) / 2


def is_rescaled(border: FaultyBorder) -> bool:
    """Whether one gain and one offset for each edge remove the jump."""
    jump = left = usual = 0.0
    for values in _edges(border):
        steps, heights = np.diff(values), values[:, REACH] - values[:, REACH].mean()
        jumps = excess(steps, BORDER)
        fitted = jumps.mean() + share_of(heights, jumps) * heights
        jump, left = jump + np.abs(jumps).sum(), left + np.abs(jumps - fitted).sum()
        usual += (np.abs(excess(steps, BORDER - 3)) + np.abs(excess(steps, BORDER + 3))).sum() / 2
    return bool(jump > 0 and left <= _AS_USUAL * usual + _REMAINING * jump)


def _edges(border: FaultyBorder) -> Iterator[Numbers]:
    """The sections of single edges, without the rows that a gap or a clamp has spoilt."""
    cuts, rows = [], 0
    for axis, _, along in border.stretches:
        if border.level:
            starts = border_indexes(border.level, other(axis), along)
        else:
            starts = np.arange(_USUAL_EDGE, len(along), _USUAL_EDGE)
        cuts += [*(rows + starts).tolist(), rows := rows + len(along)]
    edges, limits = np.split(border.values, cuts), (np.nanmin(border.values), np.nanmax(border.values))
    for values in edges[:: len(edges) // _MOST_EDGES + 1]:
        is_clamped = np.isin(values[:, REACH - 1 : REACH + 1], limits).any(1)
        if len(kept := values[np.isfinite(values).all(1) & ~is_clamped]) >= _FEWEST_ROWS:
            yield kept


def _are_unrelated(border: FaultyBorder) -> bool:
    """Whether the two sides differ about as much as places far apart do, as with a seed for each chunk."""
    before, after = border.values[:, REACH - 1], border.values[:, REACH]
    apart = mean_size(border.probe.difference(before, np.random.default_rng(0).permutation(after)))
    return mean_size(border.steps[:, BORDER]) > _UNRELATED * apart


RULE = SeamRule(
    SeamKind.STEP,
    cause="Each chunk is probably scaled to its own range of values, or given its own seed.",
    remedy="Use one seed and one range of values for the whole map.",
    fits=fits,
)
