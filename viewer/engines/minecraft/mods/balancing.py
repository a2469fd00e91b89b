"""Dividing climate space among claims with all of them in view: exact shares in few pieces.

Each claim takes a few large boxes where its rivals are fewest. Vanilla keeps its floor overall, and 60% of it
in every climate unless a claim replaces it.
"""

from collections.abc import Sequence

import numpy as np

from viewer.core.progress import Progress, part
from viewer.engines.minecraft.climate.model import Integers
from viewer.engines.minecraft.mods.boxes import (
    CONTINENTALNESS,
    EROSION,
    HUMIDITY,
    TEMPERATURE,
    box,
    cells,
    has_room,
    intersections,
    merged,
    overlapping,
    stacked,
    united,
    without,
)
from viewer.engines.minecraft.mods.claims import Claim
from viewer.engines.minecraft.mods.climates import Climates
from viewer.engines.minecraft.mods.cuts import Floats, Pieces, entitlements, stripes
from viewer.engines.minecraft.mods.modding import VANILLA
from viewer.engines.minecraft.mods.options import ModOptions

_WIDTHS = {TEMPERATURE: 4.0, EROSION: 2.0, CONTINENTALNESS: 1.5, HUMIDITY: 1.0}
"""How wide a band of each axis is on the map, roughly, for the same share of the climate."""
_RESERVED = 0.6  # of vanilla's floor, in every climate. The rest of it lies wherever room is left.
_ENOUGH = 0.97  # of a quota
_SIZE_BONUS = 0.3  # against a pressure of 0 to 1
_ROUNDS = 3


def balanced_cuts(
    claims: Sequence[Claim], climates: Climates, options: ModOptions, progress: Progress
) -> Pieces:
    """Cuts the climate into exact shares, serving the narrowest wishes first.

    Any claims that come up short go first in another round.
    """
    wishes = [_disjoint(claim.wish) for claim in claims]
    masses = np.array([climates.mass(wish).sum() for wish in wishes])
    points = [climates.within(wish) for wish in wishes]
    rights = entitlements(claims, points, len(climates), options)
    densities = np.array(rights) / np.maximum([len(each) for each in points], 1)
    reserved = 0 if any(claim.replaces for claim in claims) else _RESERVED * options.vanilla_floor
    pattern, is_open = stripes(np.array([reserved, 1 - reserved]), box(), climates)
    reserve, free = (united(pattern[(is_open == side) & has_room(pattern)]) for side in (0, 1))
    order, quotas = np.argsort(masses, kind="stable").tolist(), masses * densities
    for attempt in range(_ROUNDS):
        stage = part(progress, attempt / _ROUNDS, (attempt + 1) / _ROUNDS)
        taken, left = _serve(order, wishes, quotas, densities, free, climates, stage)
        short = [index for index in order if climates.mass(taken[index]).sum() < _ENOUGH * quotas[index]]
        if not short:
            break
        order = list(dict.fromkeys([*short, *order]))
    boxes, groups = stacked([reserve, left, *taken.values()])
    return Pieces(*merged(boxes, np.array([VANILLA, VANILLA, *taken])[groups]))


def _disjoint(wish: Integers) -> Integers:
    return united(np.array([cell for cell, inside in cells(wish, np.zeros(len(wish), np.int64)) if inside]))


def _serve(
    order: Sequence[int],
    wishes: Sequence[Integers],
    quotas: Floats,
    densities: Floats,
    free: Integers,
    climates: Climates,
    progress: Progress,
) -> tuple[dict[int, Integers], Integers]:
    """What each claim takes, and what is left. It prefers large pieces that those after it want least."""
    wanted, wanters = stacked(wishes)
    waiting = densities.copy()
    taken: dict[int, Integers] = {}
    for index in order:
        progress(len(taken) / len(order), "Balancing the claims")
        waiting[index] = 0
        offers = intersections(wishes[index], free)[0]
        offers = offers[climates.mass(offers) > quotas[index] / 1000]
        masses, pressure = climates.mass(offers), np.zeros(len(offers))
        for rows, near, meets in overlapping(climates.middles(offers), wanted):
            pressure[rows] = meets @ waiting[wanters[near]]
        bonus = _SIZE_BONUS * np.sqrt(np.minimum(masses / max(quotas[index], 1e-300), 1))
        best = np.argsort((pressure - bonus).round(9), kind="stable")
        needed = quotas[index] - (np.cumsum(masses[best]) - masses[best])
        count = int((needed > quotas[index] / 100).sum())
        taken[index] = offers[best[:count]]
        if count and (share := needed[count - 1] / masses[best[count - 1]]) < 1:
            taken[index][-1] = _corner(taken[index][-1], share, climates)
        taken[index] = taken[index][has_room(taken[index])]
        for piece in taken[index]:
            free = without(free, piece)
    return taken, free


def _corner(spans: Integers, share: float, climates: Climates) -> Integers:
    """That share of a box, cut where the box is widest on the map. A small share takes two cuts."""
    spans = spans.copy()
    for fraction in [share] if share > 0.25 else [share**0.5] * 2:
        slabs = np.tile(box(), (len(_WIDTHS), 1, 1))
        slabs[range(len(_WIDTHS)), list(_WIDTHS)] = spans[list(_WIDTHS)]
        axis = list(_WIDTHS)[int((climates.mass(slabs) * list(_WIDTHS.values())).argmax())]
        spans[axis, 1] = climates.edges(axis, spans[axis], np.array([fraction]))[0]
    return spans
