"""How values are spread: one layer's histogram, two layers against each other, and two masks' overlap."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.coverage.conditions import Condition, Flags
from viewer.analysis.coverage.estimate import Estimate
from viewer.analysis.coverage.scope import QUICK, SampleDomain, Scope
from viewer.analysis.coverage.survey import CoverageSamples, take_survey
from viewer.core.layer import Kind
from viewer.core.problems import InputError
from viewer.core.progress import Progress, silent
from viewer.core.world import World

BINS = 20


@dataclass(frozen=True)
class Histogram:
    """The distribution of one layer's values."""

    layer: str
    edges: tuple[float, ...]
    shares: tuple[float, ...]
    """The share of the finite values in each bin, so one fewer than `edges`."""
    least: float
    mean: float
    most: float
    cutoffs: tuple[float, ...] = ()


@dataclass(frozen=True)
class Overlap:
    """How much of the world two conditions have in common."""

    first: Condition
    second: Condition
    both: Estimate
    of_first: Estimate
    """The share of the first's area in which the second holds too."""
    of_second: Estimate


@dataclass(frozen=True, eq=False)
class Scatter:
    """Two layers plotted against each other, with an entry for each sample where both have a value."""

    domain: SampleDomain
    across: NDArray[Any]
    up: NDArray[Any]
    passes: Flags


def histogram(survey: CoverageSamples, layer: str, bins: int = BINS) -> Histogram | None:
    """Bin a layer over its natural range, widened to hold every value. Returns None if it has no values."""
    values = survey.samples[layer]
    values = values[np.isfinite(values)].astype(float)
    if not values.size:
        return None
    least, most = float(values.min()), float(values.max())
    low, high = survey.world.layer(layer).value_range or (least, most)
    low, high = min(low, least), max(high, most)
    pad = max(0.5, abs(low) / 1e6) if np.isclose(low, high, rtol=1e-9, atol=0) else 0
    counts, edges = np.histogram(values, bins, (low - pad, high + pad))
    shares = tuple((counts / values.size).tolist())
    cutoffs = survey.world.layer(layer).cutoff_edges
    return Histogram(layer, tuple(edges.tolist()), shares, least, float(values.mean()), most, cutoffs)


def overlap(survey: CoverageSamples, first: Condition, second: Condition) -> Overlap:
    counted = survey.counted(first) & survey.counted(second)
    one, other = survey.holds(first) & counted, survey.holds(second) & counted
    return Overlap(first, second, *(survey.ratio(one & other, whole) for whole in (counted, one, other)))


def scatter(
    world: World,
    across: str,
    up: str,
    condition: Condition | None = None,
    scope: Scope = QUICK,
    progress: Progress = silent,
) -> Scatter:
    """Where the world's samples lie in the space of two layers, and at which of them a condition holds."""
    for name in (across, up):
        if world.layer(name).kind is Kind.CATEGORY:
            raise InputError(f"{name!r} holds categories, not numbers, so it cannot be an axis")
    survey = take_survey(world, [across, up, *(condition.layers if condition else ())], scope, progress)
    xs, ys = survey.samples[across], survey.samples[up]
    known = np.isfinite(xs) & np.isfinite(ys)
    passes = survey.holds(condition) if condition else np.zeros_like(known)
    return Scatter(survey.domain, xs[known], ys[known], passes[known])
