"""Regions of the map that each have a biome list of their own, laid out by a noise or as by TerraBlender."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.compute.evaluate import Program
from viewer.compute.graph import ZERO, Node, X, Z, constant, maximum, minimum, select
from viewer.core.layer import Kind, Layer, Rgb
from viewer.core.problems import InputError
from viewer.engines.minecraft.climate.biomes import colors_for
from viewer.engines.minecraft.climate.choice import BiomeNodes, outcome_in
from viewer.engines.minecraft.climate.model import DEFERRED, REGION, SCALE, ParameterList, Regions, unquantise
from viewer.engines.minecraft.climate.parameters import as_json
from viewer.engines.minecraft.kernels import region
from viewer.engines.minecraft.kernels.tables import INCREMENT, MULTIPLIER
from viewer.engines.minecraft.mods.options import REGION_SIZES
from viewer.engines.minecraft.worldgen.arithmetic import cell_index, less, quantised
from viewer.engines.minecraft.worldgen.generators import signed
from viewer.engines.minecraft.worldgen.noises import NormalNoise, Randomness, plain_weights
from viewer.engines.minecraft.worldgen.seeding import seeded_routine, with_seed

_NOISE, _AMPLITUDES = "seamscope:region", (1.0, 0.5)
_VANILLA_COLOR = (128, 128, 128)


@dataclass(frozen=True)
class ByRegion:
    """A biome source that first finds a block's region, and then searches that region's list."""

    layout: Regions
    colors: Mapping[str, Rgb]

    @property
    def parameters(self) -> ParameterList:
        return self.layout.regions[0].parameters

    @property
    def digest(self) -> bytes:
        lists = [(each.weight, each.parameters.digest) for each in self.layout.regions]
        return b"%a" % ((lists, self.layout.size, self.layout.by_noise),)

    @property
    def biome_ids(self) -> tuple[str, ...]:
        return tuple(
            sorted(
                {biome for each in self.layout.regions for biome in each.parameters.biome_ids} - {DEFERRED}
            )
        )

    def outcome(self, point: Sequence[Node]) -> BiomeNodes:
        """Searches the short lists, since the tables of many whole ones would not fit the cache."""
        index, ids = self._index(), (*self.biome_ids, DEFERRED)
        first = outcome_in(self.parameters, point, ids)
        own = BiomeNodes(constant(len(ids) - 1), ZERO, constant(math.inf), ZERO)
        for number, each in enumerate(self.layout.regions):
            if each.own:
                own = _either(less(index, number), own, outcome_in(each.own, point, ids))
        tied, margin = maximum(own.tied, first.tied), minimum(own.margin, first.margin)
        return _either(less(own.biome, len(ids) - 1), own, first._replace(tied=tied, margin=margin))

    def layers(self) -> Sequence[tuple[Layer, Node]]:
        names = tuple(each.name for each in self.layout.regions)
        colors = (_VANILLA_COLOR, *colors_for([f"region:{name}" for name in names[1:]], {}))
        layer = Layer(REGION, "", Kind.CATEGORY, "Region", "Biomes", "", names, names, colors)
        return [(layer, self._index())]

    def _index(self) -> Node:
        if not self.layout.by_noise:
            return terrablender_region([each.weight for each in self.layout.regions], self.layout.size)
        value = _seventh(self.layout.size)
        return reduce(
            lambda index, edge: select(less(value, edge), index, index + 1), _edges(self.layout), ZERO
        )


def _either(truth: Node, if_true: BiomeNodes, if_false: BiomeNodes) -> BiomeNodes:
    return BiomeNodes(*(select(truth, *pair) for pair in zip(if_true, if_false, strict=True)))


def region_files(layout: Regions, version: str, dimension: str) -> dict[str, str]:
    """The texts from which a mod could lay out the regions: regions.json, and each list but the first."""
    files, regions = {}, []
    ends = [-2.0, *map(unquantise, _edges(layout)), 2.0]
    for number, each in enumerate(layout.regions):
        entry: dict[str, Any] = {"name": each.name, "weight": each.weight, "biomes": None}
        if number:
            entry["biomes"] = name = f"lists/{number}.json"
            files[name] = json.dumps({"biomes": as_json(each.parameters)}) + "\n"
        regions.append(entry | ({"from": ends[number], "below": ends[number + 1]} if layout.by_noise else {}))
    noise = {
        "id": _NOISE,
        "firstOctave": _first_octave(layout.size),
        "amplitudes": _AMPLITUDES,
        "xz_scale": 0.25,
    }
    about = {"version": 1, "game_version": version, "dimension": dimension, "size": layout.size}
    about |= {"layout": "noise", "noise": noise} if layout.by_noise else {"layout": "terrablender"}
    return {"regions.json": json.dumps(about | {"regions": regions}, indent=2) + "\n", **files}


def _first_octave(size: int) -> int:
    return -5 - size


def _seventh(size: int) -> Node:
    noise = NormalNoise(Randomness(), _NOISE, _first_octave(size), plain_weights(_AMPLITUDES))
    return quantised(noise.at(cell_index(X), ZERO, cell_index(Z)))


def _edges(layout: Regions) -> list[int]:
    """The value of the seventh parameter at which each region after the first begins."""
    totals, values = np.cumsum([each.weight for each in layout.regions]), _spread()
    return [int(values[total * len(values) // totals[-1]]) if total else -2 * SCALE for total in totals[:-1]]


@cache
def _spread() -> NDArray[Any]:
    """Sorted samples of the seventh parameter, whose spread is the same at any size."""
    places = range(0, 200 * 1021, 1021)
    seventh = Program([_seventh(REGION_SIZES[0])])
    samples = np.array([with_seed(seventh, seed).on_grid(places, places) for seed in range(4)])
    return np.sort(np.r_[samples.ravel(), -samples.ravel()])


def terrablender_region(weights: Sequence[int], size: int) -> Node:
    """The index of the region at a block. Squares of 64 * 2^size blocks are drawn by weight, then frayed."""
    if min(weights, default=0) < 0 or not 0 < sum(weights) < 2**31:
        raise InputError("the weights of regions must not be negative, and must add up to between 1 and 2^31")
    salts = [1, *range(2000, 2004), *range(1001, 1001 + size)]

    def tables(seed: int) -> list[NDArray[Any]]:
        seeds = [_stirred(seed, _stirred(salt, salt)) for salt in salts]
        return [np.array(seeds, np.int64), np.cumsum(weights, dtype=np.int64)]

    return seeded_routine(region, (list(weights), size), tables)(cell_index(X), cell_index(Z))


def _stirred(state: int, salt: int) -> int:
    for _ in range(3):
        state = signed(state * (state * MULTIPLIER + INCREMENT) + salt)
    return state
