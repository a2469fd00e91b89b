"""Merging packs' biome lists so that every place keeps a biome which one of the packs puts there.

The nearest box of all the lists together is the nearest of its own list. That stays true when a part of a box
is dropped where another box with the same offset covers it. Nothing else is done here, so every box keeps its
depth, and it holds underground too, where most places lie in no box.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from viewer.core.progress import Progress, shared_among, silent
from viewer.engines.minecraft.climate.model import Integers, ParameterList
from viewer.engines.minecraft.mods.boxes import Flags, intersections, merged, subtracted, united
from viewer.engines.minecraft.mods.claims import Claim
from viewer.engines.minecraft.mods.cuts import Pieces
from viewer.engines.minecraft.mods.modding import VANILLA, Claimed
from viewer.engines.minecraft.world import MinecraftWorld


class _Parts(NamedTuple):
    """Boxes that are each a part of one entry of the packs' lists, laid end to end."""

    boxes: Integers
    entries: Integers

    def only(self, chosen: Flags) -> "_Parts":
        return _Parts(self.boxes[chosen], self.entries[chosen])

    def plus(self, *others: "_Parts") -> "_Parts":
        return _Parts(*map(np.concatenate, zip(self, *others, strict=True)))


def merged_packs(
    world: MinecraftWorld,
    claims: Sequence[Claim],
    cuts: Mapping[bool, Pieces] | None,
    progress: Progress = silent,
) -> Claimed | None:
    """Merge the lists from which claims were derived. Return None if there are none.

    What a pack changes replaces what the others kept of vanilla. Where two change the same climate, `cuts`
    say which claim gets it, on the surface (False) and in caves (True). Without cuts, both stay.
    """
    sources = {id(claim.source): claim.source for claim in claims if claim.source}
    lists = sorted(sources.values(), key=lambda each: (each.pack, each.digest))
    if not lists:
        return None
    merge = _Merge(lists, claims, cuts)
    if len(lists) == 1:
        return Claimed(lists[0], tuple(claims), merge.owners, True)
    whole = _Parts(merge.boxes[:0], merge.owners[:0])
    for number, step in shared_among(progress, range(len(lists))):
        step(0, f"Merging {lists[number].pack}")
        whole = merge.with_pack(whole, number)
    biomes = [each.biome(entry) for each in lists for entry in range(len(each))]
    base = world.modding.base
    parameters = world.ranked(
        whole.boxes,
        merge.offsets[whole.entries],
        [biomes[entry] for entry in whole.entries],
        base.pack,
        base.file,
    )
    return Claimed(parameters, tuple(claims), merge.owners[whole.entries], True)


class _Merge:
    """The entries of all the packs, and the rules by which one gives way to another."""

    def __init__(
        self, lists: Sequence[ParameterList], claims: Sequence[Claim], cuts: Mapping[bool, Pieces] | None
    ) -> None:
        self._cuts = cuts
        self.boxes = np.concatenate([each.boxes for each in lists])
        self.offsets = np.concatenate([each.offsets for each in lists])
        self._packs = np.repeat(np.arange(len(lists)), [len(each) for each in lists])
        self.owners = np.full(len(self.boxes), VANILLA)
        """The claim of each entry."""
        for index, claim in enumerate(claims):
            if claim.source:
                self.owners[np.searchsorted(self._packs, lists.index(claim.source)) + claim.entries] = index
        self._is_new = self.owners != VANILLA
        self._replaces = self._is_new & np.array([claim.replaces for claim in claims])[self.owners]
        self._is_cave = np.array([bool(claim.depth) for claim in claims])[self.owners]

    def with_pack(self, whole: _Parts, number: int) -> _Parts:
        """Add one pack's list to what has been merged so far."""
        entries = np.flatnonzero(self._packs == number)
        own = _Parts(self.boxes[entries], entries)
        new, kept = own.only(self._is_new[entries]), own.only(~self._is_new[entries])
        earlier_new, earlier_kept = (
            whole.only(self._is_new[whole.entries] == each) for each in (True, False)
        )
        if self._cuts is None:
            earlier_kept = self._less(earlier_kept, new.only(self._replaces[new.entries]))
            kept = self._less(kept, earlier_kept.plus(earlier_new.only(self._replaces[earlier_new.entries])))
            return earlier_new.plus(earlier_kept, new, kept)
        replacing, piled = (new.only(self._replaces[new.entries] == each) for each in (True, False))
        piled = self._yielding(piled, kept, self.owners[new.entries])
        kept = self._less(kept, replacing.plus(piled))
        new = self._yielding(replacing.plus(piled), earlier_new, self.owners[new.entries])
        whole = self._less(whole, new)
        return whole.plus(new, self._less(kept, whole))

    def _yielding(self, parts: _Parts, others: _Parts, claims: Integers) -> _Parts:
        """The parts, less what others cover of the pieces that none of these claims was given."""
        boxes, offsets = merged(others.boxes, self.offsets[others.entries])
        found = [parts.only(np.zeros(len(parts.boxes), bool))]
        for in_caves, pieces in (self._cuts or {}).items():
            holes, other, _ = intersections(boxes, united(pieces.boxes[~np.isin(pieces.owners, claims)]))
            found.append(
                self._without(parts.only(self._is_cave[parts.entries] == in_caves), holes, offsets[other])
            )
        return _Parts.plus(*found)

    def _less(self, parts: _Parts, others: _Parts) -> _Parts:
        return self._without(parts, others.boxes, self.offsets[others.entries])

    def _without(self, parts: _Parts, holes: Integers, offsets: Integers) -> _Parts:
        boxes, origins = subtracted(parts.boxes, self.offsets[parts.entries], *merged(holes, offsets))
        return _Parts(*merged(boxes, parts.entries[origins]))
