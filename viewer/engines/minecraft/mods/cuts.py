"""Dividing climate space among claims by their weights, with cuts that stay as other claims come and go.

A climate's owner depends only on the claims that want it. Shares are stripes of temperature, the axis that
varies most slowly, shifted across each river.

No method can be both stable and exact. If a claim's share lies in one half of its wish and a new claim wants
only that half, the new one must either take too much from the first or move it.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from viewer.engines.minecraft.climate.model import Integers
from viewer.engines.minecraft.mods.boxes import (
    EROSION,
    REACH,
    TEMPERATURE,
    WEIRDNESS,
    Flags,
    box,
    cells,
    common,
    has_room,
    hull,
    merged,
    stacked,
)
from viewer.engines.minecraft.mods.claims import Claim
from viewer.engines.minecraft.mods.climates import Climates
from viewer.engines.minecraft.mods.modding import VANILLA
from viewer.engines.minecraft.mods.options import ModOptions

Floats = NDArray[np.float64]
_BANDS = (-REACH, -4500, -1500, 2000, 5500, REACH)  # the game's own, of temperature
_SIDES = ((-REACH, 0), (0, REACH))  # of weirdness: rivers run between them
_STRIPES_IN_A_ROW = 6
_MOST_CELLS, _MOST_PIECES = 15_000, 60_000


class Pieces(NamedTuple):
    """Boxes that fill the space, each with the index of its claim, or VANILLA."""

    boxes: Integers
    owners: Integers


def share_per_weight(total: Floats | float, is_replaced: Flags | bool, options: ModOptions) -> Floats:
    """The share that one unit of weight gets of a climate that claims with this total weight want."""
    total = np.maximum(total, 1e-300)
    beside_vanilla = np.minimum(1 / (options.vanilla_weight + total), (1 - options.vanilla_floor) / total)
    return np.where(is_replaced, 1 / total, beside_vanilla)


def entitlements(
    claims: Sequence[Claim], wishes: Sequence[Integers], count: int, options: ModOptions
) -> list[float]:
    """How many of `count` points each claim has a right to. `wishes` index those that it wants."""
    totals, is_replaced = np.zeros(count), np.zeros(count, bool)
    for claim, wish in zip(claims, wishes, strict=True):
        totals[wish] += claim.weight
        is_replaced[wish] |= claim.replaces
    each = share_per_weight(totals, is_replaced, options)
    return [claim.weight * float(each[wish].sum()) for claim, wish in zip(claims, wishes, strict=True)]


def wished_cells(claims: Sequence[Claim]) -> list[tuple[Integers, list[int]]] | None:
    """Boxes that fill the space, each with the claims that want it. None if that takes too many."""
    found = list(islice(cells(*stacked([claim.wish for claim in claims])), _MOST_CELLS + 1))
    return found if len(found) <= _MOST_CELLS else None


def stable_cuts(claims: Sequence[Claim], climates: Climates, options: ModOptions) -> Pieces | None:
    """Cuts in which a point's owner depends only on the claims that want it. None if there are too many."""
    if not (found := wished_cells(claims)):
        return None
    by_competitors = defaultdict(list)
    for cell, inside in found:
        by_competitors[tuple(inside)].append(cell)
    hulls = np.array([hull(claim.wish) if len(claim.wish) else box() for claim in claims])
    parts, count = [], 0
    for competitors, own_cells in by_competitors.items():
        pattern, owners = box()[None], np.array([VANILLA])
        if competitors:
            weights = np.array([claims[index].weight for index in competitors])
            is_replaced = any(claims[index].replaces for index in competitors)
            shares = weights * share_per_weight(weights.sum(), is_replaced, options)
            spans = hulls[list(competitors)]
            shared = np.stack([spans[..., 0].max(axis=0), spans[..., 1].min(axis=0)], axis=-1)
            pattern, places = stripes(np.r_[1 - shares.sum(), shares], shared, climates)
            owners = np.array([VANILLA, *competitors])[places]
        cut = common(np.array(own_cells)[:, None], pattern)
        kept = has_room(cut)
        parts.append((cut[kept], np.broadcast_to(owners, kept.shape)[kept]))
        if (count := count + int(kept.sum())) > _MOST_PIECES:
            return None
    return Pieces(*merged(*map(np.concatenate, zip(*parts, strict=True))))


def stripes(shares: Floats, spans: Integers, climates: Climates) -> Pieces:
    """Divides a box into shares, along temperature: the slowest axis gives the widest patches.

    Each band of temperature has every share, so wishes that end at the game's edges skew no neighbour's.
    Across a river the stripes are shifted by half, which evens out most of what other ends do.
    Many shares are wrapped into rows along erosion, or they would be ribbons.
    """
    rows = -(-len(shares) // _STRIPES_IN_A_ROW)
    row_edges = climates.edges(EROSION, spans[EROSION], np.arange(rows + 1) / rows)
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
                pieces[:, TEMPERATURE] = climates.edges(TEMPERATURE, (low, high), mirrored)
                pieces[:, EROSION] = np.column_stack([row_edges[row], row_edges[row + 1]])
                pieces[:, WEIRDNESS] = side
                parts.append((pieces, owners))
    return Pieces(*map(np.concatenate, zip(*parts, strict=True)))
