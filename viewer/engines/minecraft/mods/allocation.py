"""Biome lists with claims in them: piled on as they are, or each given a part of its own.

Where claims of total weight W want a climate, one of weight w asks for w / (W + vanilla's weight) of it. If
that leaves vanilla less than its floor, all claims shrink alike. Surface claims only take over parts of
existing boxes, so no overlap or gap is made. The result depends on neither the order of the files nor the
seed. The cuts assume that the climate's axes are independent; the check on fresh seeds does not.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from viewer.core.progress import Progress, silent
from viewer.engines.minecraft.climate.model import DEFERRED, DEPTH, SCALE, Integers, ParameterList
from viewer.engines.minecraft.mods.balancing import balanced_cuts
from viewer.engines.minecraft.mods.boxes import (
    REACH,
    Flags,
    at_depth,
    common,
    has_room,
    hull,
    intersections,
    is_on_surface,
    meets_any,
    merged,
)
from viewer.engines.minecraft.mods.claims import Claim
from viewer.engines.minecraft.mods.climates import Climates, is_divisible
from viewer.engines.minecraft.mods.cuts import Pieces, stable_cuts, wished_cells
from viewer.engines.minecraft.mods.merging import merged_packs
from viewer.engines.minecraft.mods.modding import VANILLA, Claimed, unclaimed
from viewer.engines.minecraft.mods.options import ModOptions
from viewer.engines.minecraft.mods.sheets import can_be_sheets, sheets
from viewer.engines.minecraft.world import MinecraftWorld

_MOST_ADDED = 100_000  # entries, for the sake of stable cuts


class _Entries(NamedTuple):
    boxes: Integers
    offsets: Integers
    sources: Integers
    """The entry of the base list that gives the biome of what is not claimed."""
    owners: Integers

    def only(self, chosen: Flags | Integers) -> "_Entries":
        return _Entries(*(each[chosen] for each in self))


def piled(world: MinecraftWorld, base: ParameterList, claims: Sequence[Claim]) -> Claimed:
    """The list with every wish added whole, as by mods that know of no other."""
    start = merged_packs(world, claims, None) or unclaimed(base)
    if all(claim.source for claim in claims):
        return start
    base = start.parameters
    surface = base.boxes[is_on_surface(base.boxes)]  # since the sulfur caves reach beyond it
    parts, bounds = [_unreplaced(base, claims)], hull(surface if len(surface) else base.boxes)
    for index, claim in enumerate(claims):
        if claim.source:
            continue
        wish = np.where(np.abs(claim.wish) == REACH, bounds, claim.wish)
        wish[..., 1] = wish.max(axis=-1)
        for depth in [claim.depth] if claim.depth else [(0, 0), (SCALE, SCALE)]:
            parts.append(_claimed(at_depth(wish, *depth), 0, index))
    return _listed(world, start, claims, _joined(parts), True)


def allocated(
    world: MinecraftWorld,
    base: ParameterList,
    claims: Sequence[Claim],
    climates: Climates,
    options: ModOptions,
    progress: Progress = silent,
) -> Claimed:
    """The list with a part of its own for each claim.

    The `claims` are in the order of their keys. Surface claims and cave claims do not compete.
    """
    if len({id(claim.source) for claim in claims}) == 1 and (alone := merged_packs(world, claims, None)):
        return alone
    cuts, is_stable = {}, True
    for in_caves in (False, True):
        pool = [
            index for index, claim in enumerate(claims) if bool(claim.depth) == in_caves and len(claim.wish)
        ]
        if not pool:
            continue
        competitors = [claims[index] for index in pool]
        progress(0, "Dividing the climate")
        if options.balance or not (pieces := stable_cuts(competitors, climates, options)):
            pieces, is_stable = balanced_cuts(competitors, climates, options, progress), False
        cuts[in_caves] = Pieces(pieces.boxes, np.array([*pool, VANILLA])[pieces.owners])
    start = merged_packs(world, claims, cuts, progress) or unclaimed(base)
    entries = _whole(start.parameters)
    own = np.array([*(VANILLA if claim.source else index for index, claim in enumerate(claims)), VANILLA])
    for in_caves, pieces in cuts.items():
        pieces = pieces._replace(owners=own[pieces.owners])  # those of packs are in the list already
        if (pieces.owners != VANILLA).any():
            listed = start.parameters
            entries = _hollowed(listed, entries, pieces, claims) if in_caves else _painted(listed, pieces)
    if is_stable and len(entries.boxes) > len(base) + _MOST_ADDED:
        return allocated(world, base, claims, climates, replace(options, balance=True), progress)
    return _listed(world, start, claims, entries, is_stable)


def deferring(world: MinecraftWorld, claimed: Claimed) -> ParameterList:
    """The claims' entries, padded with a few boxes that stand for all the others."""
    whole, is_own = claimed.parameters, claimed.owners != VANILLA
    padding, offsets = merged(whole.boxes[~is_own], whole.offsets[~is_own])
    biomes = [*map(whole.biome, np.flatnonzero(is_own).tolist()), *[DEFERRED] * len(padding)]
    return world.ranked(
        np.concatenate([whole.boxes[is_own], padding]), np.r_[whole.offsets[is_own], offsets], biomes
    )


def _unreplaced(base: ParameterList, claims: Sequence[Claim]) -> _Entries:
    """The list, less what claims replace on the surface."""
    replacing = [claim for claim in claims if claim.replaces and not claim.depth and not claim.source]
    if not (found := replacing and wished_cells(replacing)):
        return _whole(base)
    owners = np.array([0 if competitors else VANILLA for _, competitors in found])
    entries = _painted(base, Pieces(*merged(np.array([cell for cell, _ in found]), owners)))
    return entries.only(entries.owners == VANILLA)


def _painted(base: ParameterList, pieces: Pieces) -> _Entries:
    """Gives parts of the list's boxes another biome, which opens no gap and spills into none."""
    is_claimed = pieces.owners != VANILLA
    taken, takers = pieces.boxes[is_claimed], pieces.owners[is_claimed]
    divisible = np.flatnonzero(is_divisible(base))
    touched = divisible[meets_any(base.boxes[divisible], taken)]
    old, sources = _alike(base, touched, base.offsets * len(base) + base.biomes)
    rest, entry, _ = intersections(old, pieces.boxes[~is_claimed])
    rest, sources = merged(rest, sources[entry])

    room, like = _alike(base, divisible, base.offsets)
    won, piece, part = intersections(taken, room)
    won, labels = merged(won, takers[piece] * len(base) + like[part])
    return _joined(
        [
            _whole(base).only(~np.isin(np.arange(len(base)), touched)),
            _whole(base).only(sources)._replace(boxes=rest),
            _claimed(won, base.offsets[labels % len(base)], labels // len(base)),
        ]
    )


def _alike(base: ParameterList, entries: Integers, kinds: Integers) -> tuple[Integers, Integers]:
    """The boxes of these entries, merged within each kind, each with an entry of its kind."""
    _, first, kind = np.unique(kinds[entries], return_index=True, return_inverse=True)
    return merged(base.boxes[entries], entries[first][kind])


def _hollowed(base: ParameterList, entries: _Entries, pieces: Pieces, claims: Sequence[Claim]) -> _Entries:
    """Adds the pieces of cave claims, and cuts them out of the boxes that were there.

    Where it can, a piece becomes sheets, and is solid only where it was cut out of another cave.
    One that replaces stays solid, as it was in its pack.
    """
    depths = np.array([claim.depth or (0, 0) for claim in claims])[pieces.owners]
    caves = common(pieces.boxes, hull(entries.boxes))
    caves[:, DEPTH] = depths
    is_cave = (pieces.owners != VANILLA) & has_room(caves)
    is_touched = meets_any(entries.boxes, caves[is_cave])
    touched = np.flatnonzero(is_touched)
    parts, entry, piece = intersections(entries.boxes[touched], pieces.boxes)
    origin = touched[entry]
    overlap = common(parts[:, DEPTH], depths[piece])
    is_cut = is_cave[piece] & (overlap[:, 0] <= overlap[:, 1])
    above, below = parts[is_cut], parts[is_cut]
    above[:, DEPTH, 1], below[:, DEPTH, 0] = overlap[is_cut].T
    rims, rim_origin = np.concatenate([above, below]), np.tile(origin[is_cut], 2)
    is_left = rims[:, DEPTH, 0] < rims[:, DEPTH, 1]
    rest, origin = merged(
        np.concatenate([parts[~is_cut], rims[is_left]]),
        np.concatenate([origin[~is_cut], rim_origin[is_left]]),
    )
    replaces = np.array([claim.replaces for claim in claims])[pieces.owners]
    is_thin = is_cave & ~replaces & can_be_sheets(caves, base)
    is_solid, is_core = is_cave & ~is_thin, is_cut & is_thin[piece]
    return _joined(
        [
            entries.only(~is_touched),
            entries.only(origin)._replace(boxes=rest),
            _claimed(caves[is_solid], 0, pieces.owners[is_solid]),
            _claimed(common(parts, caves[piece])[is_core], 0, pieces.owners[piece[is_core]]),
            _claimed(*sheets(caves[is_thin]), np.tile(pieces.owners[is_thin], 2)),
        ]
    )


def _claimed(boxes: Integers, offsets: Integers | int, owners: Integers | int) -> _Entries:
    return _Entries(boxes, *(np.broadcast_to(each, len(boxes)) for each in (offsets, -1, owners)))


def _whole(base: ParameterList) -> _Entries:
    return _Entries(base.boxes, base.offsets, np.arange(len(base)), np.full(len(base), VANILLA))


def _joined(parts: Sequence[_Entries]) -> _Entries:
    return _Entries(*map(np.concatenate, zip(*parts, strict=True)))


def _listed(
    world: MinecraftWorld, start: Claimed, claims: Sequence[Claim], entries: _Entries, is_stable: bool
) -> Claimed:
    base = start.parameters
    biomes = [
        base.biome(source) if owner == VANILLA else claims[owner].biome
        for source, owner in zip(entries.sources.tolist(), entries.owners.tolist(), strict=True)
    ]
    parameters = world.ranked(entries.boxes, entries.offsets, biomes, base.pack, base.file)
    owners = np.where(entries.owners == VANILLA, start.owners[entries.sources], entries.owners)
    return Claimed(parameters, tuple(claims), owners, is_stable)
