"""Dividing climate space among claims by their weights, in one of two ways.

Both give pieces that fill the space, each with the index of its claim, or VANILLA.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from viewer.core.climate import Integers
from viewer.core.progress import Progress
from viewer.mods.boxes import (
    CONTINENTALNESS,
    EROSION,
    HUMIDITY,
    REACH,
    TEMPERATURE,
    WEIRDNESS,
    box,
    cells,
    common,
    has_room,
    hull,
    merged,
)
from viewer.mods.claims import Claim
from viewer.mods.climates import Climates
from viewer.mods.options import ModOptions

Floats = NDArray[np.float64]
VANILLA = -1
_BANDS = (-REACH, -4500, -1500, 2000, 5500, REACH)  # the game's own, of temperature
_SIDES = ((-REACH, 0), (0, REACH))  # of weirdness: rivers run between them
_STRIPES_IN_A_ROW = 5
_MOST_CELLS, _MOST_PIECES = 3000, 15_000
_SLOW_AXES = (TEMPERATURE, EROSION, CONTINENTALNESS, HUMIDITY)
_JUDGES = 2000  # points, on which the corners of a wish are compared
_ROUNDS = 4


class Pieces(NamedTuple):
    boxes: Integers
    owners: Integers


def share_per_weight(total: Floats | float, options: ModOptions) -> Floats:
    """Of a climate that claims with this total weight want."""
    total = np.maximum(total, 1e-300)
    return np.asarray(np.minimum(1 / (options.vanilla_weight + total), (1 - options.vanilla_floor) / total))


def entitlements(
    claims: Sequence[Claim], wishes: Sequence[Integers], count: int, options: ModOptions
) -> list[float]:
    """How many of `count` points each claim has a right to. `wishes` index those that it wants."""
    totals = np.zeros(count)
    for claim, wish in zip(claims, wishes, strict=True):
        totals[wish] += claim.weight
    each = share_per_weight(totals, options)
    return [claim.weight * float(each[wish].sum()) for claim, wish in zip(claims, wishes, strict=True)]


def stable_cuts(claims: Sequence[Claim], climates: Climates, options: ModOptions) -> Pieces | None:
    """A point's owner depends only on the claims that want that point. None if that takes too many pieces."""
    found = list(islice(cells(*_stacked([claim.wish for claim in claims])), _MOST_CELLS + 1))
    if len(found) > _MOST_CELLS:
        return None
    by_rivals = defaultdict(list)
    for cell, rivals in found:
        by_rivals[tuple(rivals)].append(cell)
    hulls = np.array([hull(claim.wish) if len(claim.wish) else box() for claim in claims])
    parts, count = [], 0
    for rivals, own_cells in by_rivals.items():
        pattern, owners = box()[None], np.array([VANILLA])
        if rivals:
            weights = np.array([claims[index].weight for index in rivals])
            shares = weights * share_per_weight(weights.sum(), options)
            spans = hulls[list(rivals)]
            shared = np.stack([spans[..., 0].max(axis=0), spans[..., 1].min(axis=0)], axis=-1)
            pattern, places = _stripes(np.r_[1 - shares.sum(), shares], shared, climates)
            owners = np.array([VANILLA, *rivals])[places]
        cut = common(np.array(own_cells)[:, None], pattern)
        kept = has_room(cut)
        parts.append((cut[kept], np.broadcast_to(owners, kept.shape)[kept]))
        if (count := count + int(kept.sum())) > _MOST_PIECES:
            return None
    return Pieces(*merged(*map(np.concatenate, zip(*parts, strict=True))))


def _stripes(shares: Floats, spans: Integers, climates: Climates) -> Pieces:
    """Divides a box into shares, along temperature: the slowest axis gives the widest patches.

    Each band of temperature has every share, so wishes that end at the game's edges skew no neighbour's.
    Across a river the stripes are shifted by half, which evens out most of what other ends do.
    Many shares are wrapped into rows along erosion, or they would be ribbons.
    """
    rows = -(-len(shares) // _STRIPES_IN_A_ROW)
    row_edges = climates.edges(EROSION, *spans[EROSION], np.arange(rows + 1) / rows)
    ends = np.cumsum(shares).round(12)
    parts = []
    for number, side in enumerate(_SIDES):
        shift = (rows // 2 + 0.5) / rows * number
        marks = np.unique(np.r_[(ends + shift) % 1, np.arange(rows + 1) / rows].round(12))
        middles = (marks[:-1] + marks[1:]) / 2
        row = (middles * rows).astype(np.int64)
        owners = np.searchsorted(ends, (middles - shift) % 1).clip(max=len(shares) - 1)
        along = (np.column_stack([marks[:-1], marks[1:]]) * rows - row[:, None]).round(9)
        for band, (low, high) in enumerate(pairwise(_BANDS)):
            if (low := max(low, spans[TEMPERATURE, 0])) < (high := min(high, spans[TEMPERATURE, 1])):
                pieces = np.tile(box(), (len(row), 1, 1))
                mirrored = 1 - along[:, ::-1] if band % 2 else along  # so that stripes of two bands join
                pieces[:, TEMPERATURE] = climates.edges(TEMPERATURE, low, high, mirrored)
                pieces[:, EROSION] = np.column_stack([row_edges[row], row_edges[row + 1]])
                pieces[:, WEIRDNESS] = side
                parts.append((pieces, owners))
    return Pieces(*map(np.concatenate, zip(*parts, strict=True)))


def balanced_cuts(
    claims: Sequence[Claim], climates: Climates, options: ModOptions, progress: Progress
) -> Pieces:
    """Each claim in turn takes one corner of its wish, as large as its share, where rivals are fewest."""
    wishes = [climates.within(claim.wish) for claim in claims]
    quotas = entitlements(claims, wishes, len(climates), options)
    stripes, owners = _stripes(
        np.array([options.vanilla_floor / 2, 1 - options.vanilla_floor / 2]), box(), climates
    )
    reserve = stripes[(owners == 0) & has_room(stripes)]  # or a whole vanilla biome might go
    order = sorted(range(len(claims)), key=lambda index: len(wishes[index]))
    for attempt in range(_ROUNDS):
        free, pressure = np.ones(len(climates), bool), np.zeros(len(climates))
        free[climates.within(reserve)] = False
        for wish, quota in zip(wishes, quotas, strict=True):
            pressure[wish] += quota / max(len(wish), 1)
        corners, short = {}, []
        for index in order:
            progress((attempt + len(corners) / len(order)) / _ROUNDS, "Balancing the claims")
            wish, quota = wishes[index], quotas[index]
            pressure[wish] -= quota / max(len(wish), 1)
            left = wish[free[wish]]
            corners[index], taken = _corner(climates.columns[:, left], pressure[left], quota)
            free[left[taken]] = False
            short += [index] * (len(left) < 0.97 * quota)
        if not short:
            break
        order = [*short, *(index for index in order if index not in short)]
    layers = [common(claims[index].wish, corner) for index, corner in corners.items()]
    found = list(cells(*_stacked([reserve, *(each[has_room(each)] for each in layers)]), first_only=True))
    names = np.array([VANILLA, *corners])[[inside[0] if inside else 0 for _, inside in found]]
    return Pieces(*merged(np.array([cell for cell, _ in found]), names))


def _corner(columns: NDArray[np.int16], pressure: Floats, quota: float) -> tuple[Integers, NDArray[np.bool_]]:
    """A box that holds `quota` of the points, and which those are. Two cuts make it, unless it is large."""
    corner, taken = box(), np.ones(len(pressure), bool)
    if quota >= len(pressure):
        return corner, taken
    share, axes = quota / len(pressure), list(_SLOW_AXES)
    for goal in [quota] if share > 0.4 else [len(pressure) * share**0.5, quota]:
        inside = np.flatnonzero(taken)
        if not len(inside):
            break
        judges = inside[:: max(1, len(inside) // _JUDGES)]
        _, axis, end = min(_ends(columns[:, judges], pressure[judges], goal / len(inside), axes))
        values = columns[axis, inside]
        rank = int(np.clip(round(goal if end else len(inside) - goal), 0, len(inside) - 1))
        corner[axis, end] = edge = np.partition(values, rank)[rank]
        taken[inside] = values < edge if end else values >= edge
        axes.remove(axis)
    return corner, taken


def _ends(
    columns: NDArray[np.int16], pressure: Floats, share: float, axes: Sequence[int]
) -> Iterator[tuple[float, int, int]]:
    """The cost of keeping each end of each axis, with the face that is cut. Slow, wide axes cost less."""
    count = max(1, round(share * len(pressure)))
    for axis in axes:
        order = np.argsort(columns[axis], kind="stable")
        thinness = 0.01 * (1 + _SLOW_AXES.index(axis)) * 1000 / (1 + float(columns[axis].std()))
        yield float(pressure[order[:count]].mean()) + thinness, axis, 1
        yield float(pressure[order[-count:]].mean()) + thinness, axis, 0


def _stacked(wishes: Sequence[Integers]) -> tuple[Integers, Integers]:
    labels = np.repeat(np.arange(len(wishes)), [len(wish) for wish in wishes])
    return np.concatenate(wishes), labels
