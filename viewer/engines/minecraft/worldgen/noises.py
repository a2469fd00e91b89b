"""The game's noises as graph nodes. Their tables are drawn from the seed when a map first needs them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from viewer.compute.graph import ZERO, Node, Routine
from viewer.compute.jit.ops import Op
from viewer.engines.minecraft.kernels import end_islands, perlin_planes, perlin_volumes
from viewer.engines.minecraft.kernels.tables import EDGE_OF_HASH, EDGES, PLANE, SIDE, VOLUME, WRAP
from viewer.engines.minecraft.worldgen.generators import Generator, Legacy, Xoroshiro

_SECOND_STACK = 1.0181268882175227
_LAYER_STEPS = 262  # of the legacy generator
_LEGACY_CLIMATE = {"minecraft:temperature": 0, "minecraft:vegetation": 1}  # what each adds to the seed


class Lattice(NamedTuple):
    """The random origin and permutation of one octave of Perlin noise."""

    origin: tuple[float, ...]
    permutation: NDArray[np.uint8]


class Octave(NamedTuple):
    """A lattice with the frequency and amplitude at which it is sampled."""

    lattice: Lattice
    frequency: float
    amplitude: float
    smear: float = 0.0


def draw_lattice(generator: Generator) -> Lattice:
    origin = tuple(generator.fraction() * 256 for _ in range(3))
    order = list(range(256))
    for i in range(256):
        j = i + generator.below(256 - i)
        order[i], order[j] = order[j], order[i]
    return Lattice(origin, np.array(order, np.uint8))


@dataclass(frozen=True)
class Randomness:
    """All that a world's noises are drawn from."""

    seed: int
    is_legacy: bool

    def named(self, name: str) -> Generator:
        return (Legacy(self.seed) if self.is_legacy else Xoroshiro.seeded(self.seed)).fork()(name)

    def ignores_file(self, name: str) -> bool:
        return self.is_legacy and name in (*_LEGACY_CLIMATE, "minecraft:offset")


@dataclass(frozen=True)
class NormalNoise:
    """The game's usual noise: two stacks of octaves, seeded by its name."""

    randomness: Randomness
    name: str
    first_octave: int
    amplitudes: tuple[float, ...]

    @classmethod
    def legacy(cls, randomness: Randomness, name: str) -> "NormalNoise":
        """One of the noises whose file is ignored under the legacy generator."""
        return cls(randomness, name, -7, (1.0, 1.0) if name in _LEGACY_CLIMATE else ())

    def at(self, x: Node, y: Node, z: Node) -> Node:
        if not any(self.amplitudes):
            return ZERO
        for axis, fixed, free in ((1, y, (x, z)), (2, z, (x, y))):
            if fixed.op is Op.CONST and abs(level := fixed.params[0]) < 1e30:
                return self._on_plane(axis, level)(*free)
        return _in_space(self, self._octaves)(x, y, z)

    def _on_plane(self, axis: int, level: float) -> Routine:
        def tables() -> list[NDArray[Any]]:
            return [_planes(self._octaves(), axis, level)]

        return Routine(perlin_planes, b"%a" % ((self, axis, level),), tables)

    def _octaves(self) -> list[Octave]:
        nonzero = [index for index, amplitude in enumerate(self.amplitudes) if amplitude]
        count = len(self.amplitudes)
        gain = 2 ** (count - 1) / (2**count - 1) * (1 / 6) / (0.1 * (1 + 1 / (nonzero[-1] - nonzero[0] + 1)))
        return [
            Octave(
                _lattice(self.randomness, self.name, stack, self.first_octave + index),
                stretch * 2.0 ** (self.first_octave + index),
                self.amplitudes[index] * gain / 2**index,
            )
            for stack, stretch in enumerate((1.0, _SECOND_STACK))
            for index in nonzero
        ]


@lru_cache(maxsize=2048)
def _lattice(randomness: Randomness, name: str, stack: int, octave: int) -> Lattice:
    if randomness.ignores_file(name):
        return _drawn_in_turn(randomness.seed + _LEGACY_CLIMATE[name])[stack, octave]
    generator = randomness.named(name)
    families = generator.fork(), generator.fork()
    return draw_lattice(families[stack](f"octave_{octave}"))


def _drawn_in_turn(seed: int) -> dict[tuple[int, int], Lattice]:
    generator = Legacy(seed)
    lattices: dict[tuple[int, int], Lattice] = {}
    for stack in range(2):
        draw_lattice(generator)  # octave 0 is always drawn
        generator.skip(5 * _LAYER_STEPS)
        lattices |= {(stack, octave): draw_lattice(generator) for octave in (-6, -7)}
    return lattices


def _in_space(key: object, octaves: Callable[[], list[Octave]]) -> Routine:
    def tables() -> list[NDArray[Any]]:
        return [np.array([(*octave[1:], *octave.lattice) for octave in octaves()], VOLUME)]

    return Routine(perlin_volumes, b"%a" % (key,), tables)


def _planes(octaves: list[Octave], axis: int, level: float) -> NDArray[Any]:
    """The tables of the octaves' slices at y or z = `level`, for `axis` 1 or 2."""
    planes = np.zeros(len(octaves), PLANE)
    free = [0, 3 - axis]
    for plane, (lattice, frequency, amplitude, _) in zip(planes, octaves, strict=True):
        position = level * frequency
        layer, t = divmod(position - np.floor(position / WRAP + 0.5) * WRAP + lattice.origin[axis], 1.0)
        eased = t * t * t * (t * (t * 6 - 15) + 10)
        below, above = (np.column_stack([EDGES[:, free], EDGES[:, axis] * rise]) for rise in (t, t - 1))
        plane["frequency"], plane["origin"] = frequency, np.take(lattice.origin, free)
        plane["rows"][:-1] = amplitude * (below[:, None] + eased * (above - below[:, None])).ravel()
        edges = [_edges(lattice.permutation, axis, (int(layer) + side) % 256) for side in (0, 1)]
        plane["codes"] = (edges[0] * len(EDGES) + edges[1]).T.ravel()
    return planes


def _edges(order: NDArray[np.uint8], axis: int, layer: int) -> NDArray[np.uint8]:
    """The gradient of each point [x, the other free axis] in one layer of a lattice. Sums of bytes wrap."""
    by_x, last = np.resize(order, SIDE), EDGE_OF_HASH[order & 15]
    if axis == 1:
        rows, starts = last, order[by_x + np.uint8(layer)]
    else:
        rows, starts = last[order + np.uint8(layer)], by_x
    return np.asarray(sliding_window_view(np.tile(rows, 2), SIDE)[starts])


def blended_octaves(randomness: Randomness, part: int, smear: float) -> Routine:
    """One part of `old_blended_noise`: 0 and 1 are its two limits, and 2 chooses between them."""

    def octaves() -> list[Octave]:
        generator = Legacy(randomness.seed) if randomness.is_legacy else randomness.named("minecraft:terrain")
        lattices = [draw_lattice(generator) for _ in range(40)][16 * part : 16 * part + 16]
        return [Octave(lattice, 2.0**-j, 2.0**j, smear * 2.0**-j) for j, lattice in enumerate(lattices)]

    return _in_space((randomness, part, smear), octaves)


def islands(seed: int) -> Routine:
    def tables() -> list[NDArray[Any]]:
        generator = Legacy(seed)
        generator.skip(17292)
        return [draw_lattice(generator).permutation]

    return Routine(end_islands, b"%d" % seed, tables)
