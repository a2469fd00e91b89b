"""The terms of climate space, in which a cell has the biome of the box nearest to its six values.

All values here are quantised: whole numbers, in units of 1 / SCALE.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

AXES = ("temperature", "humidity", "continentalness", "erosion", "depth", "weirdness")
"""In the order of a point's values. Each is also a layer, which holds the value / SCALE."""
DEPTH = AXES.index("depth")
SCALE = 10_000
BIOME, BLOCK_BIOME = "biome", "block_biome"
OVERWORLD = "minecraft:overworld"
CONTESTED, REGION = "contested", "region"
"""Layers: where boxes of different biomes overlap, and which of a world's `Regions` a block is in."""

Integers = NDArray[np.int64]


def quantise(numbers: ArrayLike) -> Integers:
    """Turns numbers into whole units as the game does, which is not rounding: -0.78 becomes -7799."""
    return np.asarray(np.asarray(numbers, np.float32) * np.float32(SCALE)).astype(np.int64)


def unquantise(value: int) -> float:
    """A short number that `quantise` turns into this value."""
    plain = value / SCALE
    return plain if quantise(plain) == value else round((value + (0.5 if value > 0 else -0.5)) / SCALE, 5)


@dataclass(frozen=True, eq=False)
class ParameterList:
    """A biome list: n entries, each a box with a biome. `parameters.ranked` makes one."""

    boxes: Integers
    """[n, axis, (least, greatest)]. Both ends belong to the box."""
    offsets: Integers
    """How far each entry is even from the points inside its box."""
    biomes: Integers
    """Indexes into `biome_ids`."""
    biome_ids: tuple[str, ...]
    """Sorted, each once."""
    ranks: Integers
    """Of tied entries, the one with the least rank wins, unless the game remembers an earlier winner."""
    pack: str = ""
    file: str = ""

    def __len__(self) -> int:
        return len(self.boxes)

    @cached_property
    def digest(self) -> bytes:
        arrays = np.column_stack([self.boxes.reshape(len(self), -1), self.offsets, self.biomes, self.ranks])
        return blake2b(arrays.tobytes() + b"%a" % (self.biome_ids,), digest_size=16).digest()

    def biome(self, entry: int) -> str:
        return self.biome_ids[int(self.biomes[entry])]

    def distances(self, point: ArrayLike) -> NDArray[np.float64]:
        """Each entry's squared distance from one point. The least wins."""
        values = np.asarray(point, np.float64)
        gaps = np.maximum(0, np.maximum(self.boxes[..., 0] - values, values - self.boxes[..., 1]))
        return np.asarray((gaps**2).sum(axis=1) + self.offsets**2)


DEFERRED = "seamscope:deferred"


class Region(NamedTuple):
    """One part of the map that has a list of its own, with its weight among the others."""

    name: str
    weight: int
    parameters: ParameterList
    own: ParameterList | None = None
    """A far shorter list, whose biome is DEFERRED wherever the first region's list decides."""


@dataclass(frozen=True)
class Regions:
    """A division of the map by weight, into parts that each have a list of their own."""

    regions: tuple[Region, ...]
    size: int
    """They are about 64 × 2^size blocks across."""
    by_noise: bool
    """Whether a seventh parameter lays them out. Otherwise they lie as TerraBlender has them."""


class Nearest(NamedTuple):
    """The winning entries of some points."""

    entries: Integers
    tied: NDArray[np.bool_]
    """Whether an entry of another biome is just as near."""


@dataclass(frozen=True)
class ClimateReading:
    """What decides the biome of one cell."""

    point: tuple[int, ...]
    peaks_and_valleys: float
    bands: Mapping[str, str]
    """As the game's debug screen names them: PV, C, E, T and H."""
    parameters: ParameterList
    """The list that was searched."""
    winner: int
    runner_up: int | None
    """The nearest entry of another biome, if the list has one."""
    margin: float
    """How much farther the runner-up is, in the layers' units. 0 in a tie; infinite if there is none."""
    tied: bool
    teleport: str
    """A command that takes a player there."""

    @property
    def biome(self) -> str:
        return self.parameters.biome(self.winner)
