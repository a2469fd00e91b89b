"""Comparing what two tiles say about the border between them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.seams.tile_faults.correction import Floats, Levels

RUN = 8
"""Samples that are averaged, to tell a lasting difference from the ground's own roughness."""
_FLAT = 0.7  # of the tolerance: two unrelated edges that vary less would fit each other


@dataclass(frozen=True)
class Edge:
    """One tile's values on a border: its copy of the shared rows, or else its estimate of the border line."""

    values: Floats
    """[sample, channel]."""
    tolerance: Floats
    """[3, channel]: the `sizes` that a difference from a sound neighbour may have."""
    at_limit: NDArray[np.int8]
    """-1 or 1 where a value is the set's lowest or highest, and so may have been cut off."""

    def corrected(self, levels: Sequence[Levels]) -> "Edge":
        gains, offsets = np.array([each[:2] for each in levels]).T
        rescaled = np.array([each.is_rescale for each in levels])
        return Edge(self.values * gains + offsets, self.tolerance * np.abs(gains), self.at_limit * rescaled)

    @property
    def is_flat(self) -> bool:
        """Whether it would fit any edge of the same height, and so proves little."""
        return bool((spread(run_means(self.values)) <= self.tolerance[1] * _FLAT).all())


def mean(values: Floats) -> Floats:
    """The mean along the first axis, of the values that are known. It is 0 if none is."""
    if len(values) and not np.isnan(total := values.sum(axis=0)).any():
        return np.asarray(total / len(values))
    known = ~np.isnan(values)
    return np.asarray(np.where(known, values, 0).sum(axis=0) / np.maximum(known.sum(axis=0), 1))


def rms(values: Floats) -> Floats:
    return np.sqrt(mean(values * values))


def spread(values: Floats) -> Floats:
    return rms(values - mean(values))


def run_means(values: Floats) -> Floats:
    """The mean of each `RUN` samples along the first axis, or NaN where one is missing."""
    starts = np.arange(0, max(len(values) - RUN, 0) + 1, RUN)
    means = np.add.reduceat(values, starts) / RUN
    means[-1] *= RUN / (len(values) - starts[-1])  # the last run takes the rest
    return np.asarray(means)


def sizes(differences: Floats) -> Floats:
    """Measure differences sample by sample, run by run and as a whole."""
    return np.array([rms(differences), rms(run_means(differences)), np.abs(mean(differences))])


def excess(one: Edge, other: Edge) -> Floats:
    """By size and channel, how many times their tolerance two corrected edges differ. Up to 1, they fit."""
    differences = other.values - one.values
    # A value that was cut off only says that the right one lies beyond it.
    differences[differences * (one.at_limit - other.at_limit) > 0] = 0
    return np.asarray(sizes(differences) / np.maximum(one.tolerance, other.tolerance))


def fits(one: Edge, other: Edge) -> bool:
    return bool(excess(one, other).max() <= 1)


def are_unlike(one: Edge, other: Edge) -> bool:
    """A quick test of two edges, true only if in some channel no levels could make them fit."""
    x, y = one.values - one.values.mean(axis=0), other.values - other.values.mean(axis=0)
    xx, xy, yy = ((a * b).mean(axis=0) for a, b in ((x, x), (x, y), (y, y)))
    # The share of either's variance that a straight line through the two leaves, against the tolerated share.
    left = xx * yy - xy * xy
    allowed = np.maximum(one.tolerance[0] ** 2 * yy, other.tolerance[0] ** 2 * xx)
    return bool((left > 2 * allowed).any()) and not (one.at_limit.any() or other.at_limit.any())


def matching_levels(own: Sequence[Edge], others: Sequence[Edge]) -> list[Levels]:
    """By channel, the levels that give a tile's edges the mean and spread of its neighbours'."""
    x, y = (np.concatenate([edge.values for edge in edges]) for edges in (own, others))
    cut_off = np.concatenate(
        [(a.at_limit != 0) | (b.at_limit != 0) for a, b in zip(own, others, strict=True)]
    )
    unusable = np.isnan(x + y) | cut_off
    x, y = np.where(unusable, np.nan, x), np.where(unusable, np.nan, y)
    own_spread, other_spread = spread(x), spread(y)
    varies = (own_spread > np.median([edge.tolerance[0] for edge in own], axis=0)) & (other_spread > 0)
    gains = np.divide(other_spread, own_spread, out=np.ones_like(own_spread), where=varies)
    return list(map(Levels, gains.tolist(), (mean(y) - gains * mean(x)).tolist()))
