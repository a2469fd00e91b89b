"""What a mod asks for."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from viewer.core.layer import Rgb
from viewer.engines.minecraft.climate.model import DEPTH, Integers, ParameterList
from viewer.engines.minecraft.mods.boxes import (
    REACH,
    USUAL,
    Flags,
    at_depth,
    common,
    covered,
    has_room,
    hull,
    is_on_surface,
    united,
)
from viewer.engines.minecraft.mods.sheets import filled

USUAL_WEIGHT = 10


@dataclass(frozen=True, eq=False)
class Claim:
    """A mod's request for room for one biome."""

    biome: str
    wish: Integers
    """Boxes, open in depth, in any of which the biome may lie. With none, it can lie nowhere."""
    weight: float = USUAL_WEIGHT
    depth: tuple[int, int] | None = None
    """That of a cave biome. None on the surface."""
    color: Rgb | None = None
    mod: str = ""
    replaces: bool = False
    """Whether vanilla gives up its part of the wish, as it does in a pack that changes its list."""
    line: int | None = None
    source: ParameterList | None = None
    """The pack's list, if the claim was derived from one. Merging takes its boxes from there."""
    entries: Integers = field(default_factory=lambda: np.zeros(0, np.int64))
    """Its own entries in `source`."""

    @property
    def key(self) -> tuple[object, ...]:
        """Puts claims in an order that owes nothing to their files."""
        return self.biome, self.weight, self.depth or (), self.wish.tolist(), self.mod, self.replaces


@dataclass(frozen=True)
class Mod:
    """The claims of one file or pack."""

    name: str
    claims: tuple[Claim, ...]
    region_weight: int = USUAL_WEIGHT
    file: str = field(default="", compare=False)


def claims_of(mods: Iterable[Mod]) -> tuple[Claim, ...]:
    return tuple(sorted((claim for mod in mods for claim in mod.claims), key=lambda claim: claim.key))


def entries_of(parameters: ParameterList, biome: str) -> Integers:
    ids = parameters.biome_ids
    return np.flatnonzero(parameters.biomes == (ids.index(biome) if biome in ids else -1))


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
    found = np.zeros(len(parameters), bool)
    for number, offset in np.unique(np.column_stack([biomes, parameters.offsets])[biomes >= 0], axis=0):
        ours = (biomes == number) & (parameters.offsets == offset)
        theirs = (vanilla.biomes == number) & (vanilla.offsets == offset)
        found[ours] = covered(parameters.boxes[ours], vanilla.boxes[theirs]) > 1 - 1e-9
    return found


def derived_mod(parameters: ParameterList, vanilla: ParameterList | None) -> Mod:
    """A pack's difference from vanilla, as claims. One that lies on entries which it kept replaces none."""
    is_new, boxes = ~inherited(parameters, vanilla), filled(parameters.boxes, parameters.offsets)
    placed, replaces = common(boxes, USUAL), is_new.copy()
    placed[:, DEPTH] = np.where(is_on_surface(boxes)[:, None], 0, boxes[:, DEPTH])
    replaces[is_new] = covered(placed[is_new], np.unique(placed[~is_new], axis=0)) < 0.5
    claims, name = [], parameters.pack
    for biome, whole, on_surface in product(
        np.unique(parameters.biomes[is_new]), (True, False), (True, False)
    ):
        is_own = (
            is_new & (parameters.biomes == biome) & (replaces == whole) & (is_on_surface(boxes) == on_surface)
        )
        for wish, depth in wishes_of(boxes[is_own]):
            claim = Claim(parameters.biome_ids[biome], wish, depth=depth, mod=name, replaces=whole)
            claims.append(replace(claim, source=parameters, entries=np.flatnonzero(is_own)))
    return Mod(parameters.pack, tuple(claims), file=parameters.file)
