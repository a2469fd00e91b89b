"""What a mod asks for."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from viewer.core.climate import DEPTH, Integers, ParameterList
from viewer.core.layer import Rgb
from viewer.mods.boxes import REACH, Flags, at_depth, has_room, hull, intersections, is_on_surface, united

USUAL_WEIGHT = 10


@dataclass(frozen=True, eq=False)
class Claim:
    biome: str
    wish: Integers
    """Boxes, open in depth, in any of which the biome may lie. With none, it can lie nowhere."""
    weight: float = USUAL_WEIGHT
    depth: tuple[int, int] | None = None
    """That of a cave biome. None on the surface."""
    color: Rgb | None = None
    mod: str = ""

    @property
    def key(self) -> tuple[object, ...]:
        """Puts claims in an order that owes nothing to their files."""
        return self.biome, self.weight, self.depth or (), self.wish.tolist(), self.mod


@dataclass(frozen=True)
class Mod:
    name: str
    claims: tuple[Claim, ...]
    region_weight: int = USUAL_WEIGHT
    file: str = field(default="", compare=False)


def claims_of(mods: Iterable[Mod]) -> tuple[Claim, ...]:
    return tuple(sorted((claim for mod in mods for claim in mod.claims), key=lambda claim: claim.key))


def wishes_of(boxes: Integers) -> list[tuple[Integers, tuple[int, int] | None]]:
    """Entries of a list as a wish on the surface and a wish for caves, each with its depth."""
    boxes = boxes[has_room(boxes)]
    surface, caves = boxes[is_on_surface(boxes)], boxes[~is_on_surface(boxes)]
    depth = (int(hull(caves)[DEPTH, 0]), int(hull(caves)[DEPTH, 1])) if len(caves) else None
    parts = ((surface, None), (caves, depth))
    return [(united(at_depth(part, -REACH, REACH)), span) for part, span in parts if len(part)]


def inherited(parameters: ParameterList, vanilla: ParameterList | None) -> Flags:
    """Which entries lie within the boxes that vanilla gives the same biome and offset."""
    if vanilla is None:
        return np.zeros(len(parameters), bool)
    numbers = {biome: number for number, biome in enumerate(vanilla.biome_ids)}
    biomes = np.array([numbers.get(biome, -1) for biome in parameters.biome_ids])[parameters.biomes]
    covered = np.zeros(len(parameters))
    for number in np.unique(biomes[biomes >= 0]):
        ours, theirs = np.flatnonzero(biomes == number), np.flatnonzero(vanilla.biomes == number)
        parts, own, other = intersections(parameters.boxes[ours], vanilla.boxes[theirs])
        is_alike = parameters.offsets[ours[own]] == vanilla.offsets[theirs[other]]
        sizes, whole = np.ptp(parts, axis=2), np.ptp(parameters.boxes[ours[own]], axis=2)
        np.add.at(covered, ours[own], np.where(whole, sizes / whole.clip(1), 1).prod(axis=1) * is_alike)
    return covered > 1 - 1e-9  # the boxes of one vanilla biome do not overlap


def derived_mod(parameters: ParameterList, vanilla: ParameterList | None) -> Mod:
    """A pack's difference from vanilla, as claims."""
    is_new = ~inherited(parameters, vanilla)
    claims = [
        Claim(parameters.biome_ids[biome], wish, depth=depth, mod=parameters.pack)
        for biome in np.unique(parameters.biomes[is_new])
        for wish, depth in wishes_of(parameters.boxes[is_new & (parameters.biomes == biome)])
    ]
    return Mod(parameters.pack, tuple(claims), file=parameters.file)
