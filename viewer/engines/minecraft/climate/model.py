"""Worlds whose biome is that of the nearest box in a space of six climate values.

All values here are quantised: whole numbers, in units of 1 / SCALE.
"""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from viewer.core.layer import Rgb
from viewer.core.problems import Problem
from viewer.core.world import Samples, World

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
    """As the game does, which is not rounding: -0.78 becomes -7799."""
    return np.asarray(np.asarray(numbers, np.float32) * np.float32(SCALE)).astype(np.int64)


def unquantise(value: int) -> float:
    """A short number that `quantise` turns into this value."""
    plain = value / SCALE
    return plain if quantise(plain) == value else round((value + (0.5 if value > 0 else -0.5)) / SCALE, 5)


@dataclass(frozen=True, eq=False)
class ParameterList:
    """n entries, each a box with a biome. `ClimateWorld.ranked` makes one. Its arrays must not be changed."""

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


@dataclass(frozen=True, kw_only=True, eq=False)
class Modding:
    """What mods put in the place of a dimension's own list."""

    parameters: ParameterList
    colors: Mapping[str, Rgb] = field(default_factory=dict)
    regions: Regions | None = None
    """If there are any, `parameters` is the list of the first."""
    names: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()
    problems: tuple[Problem, ...] = ()
    skipped: tuple[Path, ...] = ()
    """What was passed over in folders of claims."""


class Nearest(NamedTuple):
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


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ClimateWorld(World):
    parameters: ParameterList
    modding: Modding | None = None
    packs: tuple[str, ...]
    """The names of the stack, lowest first."""
    version: str
    dimension: str
    dimensions: tuple[str, ...]
    preset: str
    presets: tuple[str, ...]
    y_range: range
    surface_name: str = ""  # its variant gives the depth
    saves_overlay = True
    has_true_depth: bool
    """Without the game's terrain splines, biomes are those of one chosen depth, whatever the y."""

    @abstractmethod
    def reading(self, x: int, z: int, y: int | None = None) -> ClimateReading: ...

    @abstractmethod
    def section(
        self, layers: Iterable[str], xs: Sequence[int], zs: Sequence[int], ys: Sequence[int]
    ) -> Samples:
        """Arrays whose [j, i] is the value at block (xs[i], ys[j], zs[i])."""

    @abstractmethod
    def nearest(self, parameters: ParameterList, points: ArrayLike) -> Nearest:
        """The winner of each of the points [n, axis], in any list."""

    @abstractmethod
    def ranked(
        self, boxes: ArrayLike, offsets: ArrayLike, biomes: Sequence[str], pack: str = "", file: str = ""
    ) -> ParameterList:
        """A list of these entries, with ties settled as this version of the game settles them."""

    @abstractmethod
    def with_parameters(self, parameters: ParameterList, colors: Mapping[str, Rgb] | None = None) -> Self:
        """The same climate under another list, with colours for new biomes. Reseeding and edits keep both."""

    @abstractmethod
    def with_mods(self, modding: Modding) -> Self:
        """Reseeding and edits keep the mods. Its `data_pack` leaves them out."""

    @abstractmethod
    def region_files(self) -> dict[str, str]:
        """The texts, by path, from which a mod could lay out this world's regions."""

    @abstractmethod
    def vanilla_parameters(self) -> ParameterList | None:
        """The game's own list for this version and dimension, if it has one."""

    @abstractmethod
    def pack_parameters(self) -> list[ParameterList]:
        """The list of each pack that defines this dimension, lowest first. Each replaces those before it."""

    def overlay_files(self) -> dict[str, str]:
        return self.data_pack(f"Changes to {self.name}")

    @abstractmethod
    def data_pack(self, description: str) -> dict[str, str]:
        """The texts, by path, of a pack that turns the stack as it was read into this world.

        It holds the edited files, and the dimension if its list was replaced.
        """
