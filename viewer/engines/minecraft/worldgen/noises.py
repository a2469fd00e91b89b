"""The game's noises as graph nodes. Their tables are drawn from the seed when a map first needs them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from viewer.compute.graph import ZERO, Node, Routine
from viewer.engines.minecraft.kernels import end_islands
from viewer.engines.minecraft.kernels.tables import EDGES
from viewer.engines.minecraft.worldgen.generators import Generator, Legacy, Xoroshiro
from viewer.engines.minecraft.worldgen.kernels import draw, perlin_double, perlin_single
from viewer.engines.minecraft.worldgen.kernels.tables import DRAW, OCTAVE
from viewer.engines.minecraft.worldgen.seeding import seeded_routine

_STRETCHES = (1.0, 1.0181268882175227)  # of the frequencies of a noise's two stacks
_LATTICE_STEPS = 262  # of the legacy generator
_ISLAND_STEPS = 17292
_DEVIATION = 0.2702247831245211  # of one octave's values
# In the kernel a gradient takes four bits: two for x, then two for z. Each two are a sign and
# whether the part is 1 or 0. Those of y are the exclusive or of both.
_CODES = np.array([(x or y ^ z) << 2 | (z or x ^ y) for x, y, z in EDGES.astype(int) & 3], np.uint8)
_GRADIENTS = _CODES[[*range(12), 0, 9, 1, 11]]  # by the lowest four bits of a hash


class Randomness(NamedTuple):
    """How a dimension's noises are drawn from the world's seed."""

    is_legacy: bool = False
    own_seed: int | None = None
    """In place of the world's."""

    def seed(self, world_seed: int) -> int:
        return world_seed if self.own_seed is None else self.own_seed

    def named(self, name: str, world_seed: int) -> Generator:
        seed = self.seed(world_seed)
        return (Legacy(seed) if self.is_legacy else Xoroshiro.seeded(seed)).fork()(name)


def draw_lattices(generators: Sequence[Generator]) -> NDArray[Any]:
    """A DRAW for each generator, which moves on past it."""
    lattices = np.zeros(len(generators), DRAW)
    lattices["state"] = np.array([each.state for each in generators], np.uint64)
    lattices["is_legacy"] = isinstance(generators[0], Legacy)
    draw(lattices)
    for generator, (low, high) in zip(generators, lattices["state"].tolist(), strict=True):
        generator.state = low, high
    return lattices


def plain_weights(amplitudes: Sequence[float]) -> tuple[float, ...]:
    """What each octave is multiplied by, in a noise file from before 26.3."""
    if not (used := [index for index, amplitude in enumerate(amplitudes) if amplitude]):
        return ()
    gain = _first_share(len(amplitudes)) * (1 / 6) / (0.1 * (1 + 1 / (used[-1] - used[0] + 1)))
    return tuple(amplitude * gain / 2**index for index, amplitude in enumerate(amplitudes))


def normalized_weights(base: float, modifiers: Sequence[float], normalize: bool | str) -> tuple[float, ...]:
    """The same from 26.3 on, where `normalize` is true, false or "legacy"."""
    if normalize == "legacy":
        return tuple(base * base * weight for weight in plain_weights(modifiers))
    first = base * (_first_share(len(modifiers)) if normalize else 1)
    amplitudes = [first * modifier / 2**index for index, modifier in enumerate(modifiers)]
    if not (size := math.hypot(*amplitudes)):
        return ()
    factor = sum(map(abs, amplitudes)) / 3 / (math.sqrt(2) * _DEVIATION * size)
    return tuple(amplitude * factor for amplitude in amplitudes)


def _first_share(count: int) -> float:
    return float(2 ** (count - 1) / (2**count - 1))


@dataclass(frozen=True)
class NormalNoise:
    """The game's usual noise: two stacks of octaves, seeded by its name."""

    randomness: Randomness
    name: str
    first_octave: int
    weights: tuple[float, ...]
    is_single: bool = False
    """Whether it is computed in float32."""
    nether_offset: int | None = None
    """If set, it is seeded as the Nether's climate is: not by name, but by the seed plus this."""

    def at(self, x: Node, y: Node, z: Node) -> Node:
        if not any(self.weights):
            return ZERO
        return seeded_routine(perlin_single if self.is_single else perlin_double, self, self._tables)(x, y, z)

    def _tables(self, seed: int) -> list[NDArray[Any]]:
        """The octaves in the order in which float32 adds them: from the lowest, both stacks in turn."""
        used = {octave: weight for octave, weight in enumerate(self.weights, self.first_octave) if weight}
        if self.nether_offset is None:
            generator = self.randomness.named(self.name, seed)
            stacks = generator.fork(), generator.fork()
            lattices = draw_lattices([stack(f"octave_{octave}") for octave in used for stack in stacks])
        else:
            generator = Legacy(self.randomness.seed(seed) + self.nether_offset)
            in_turn = [self._drawn_in_turn(generator, list(used)) for _ in _STRETCHES]
            lattices = np.concatenate([stack[octave] for octave in used for stack in in_turn])
        frequencies = [stretch * 2.0**octave for octave in used for stretch in _STRETCHES]
        return [_octaves(lattices, frequencies, [weight for weight in used.values() for _ in _STRETCHES])]

    def _drawn_in_turn(self, generator: Legacy, used: list[int]) -> dict[int, NDArray[Any]]:
        """One stack's lattices by octave, from octave 0 down. That one is drawn even if it is not used."""
        lattices = {}
        for octave in range(0, self.first_octave - 1, -1):
            if octave == 0 or octave in used:
                lattices[octave] = draw_lattices([generator])
            else:
                generator.skip(_LATTICE_STEPS)
        return lattices


def _octaves(
    lattices: NDArray[Any], frequencies: ArrayLike, weights: ArrayLike, smears: ArrayLike = 0
) -> NDArray[Any]:
    octaves = np.empty(len(lattices), OCTAVE)
    octaves["frequency"], octaves["amplitude"], octaves["smear"] = frequencies, weights, smears
    order = lattices["permutation"]
    order = np.concatenate([order, order, order[:, :1]], axis=1)
    gradients = _GRADIENTS.take(order & 15)
    octaves["origin"], octaves["permutation"] = lattices["origin"], order[:, :-1]
    octaves["pairs"] = gradients[:, :-1] | gradients[:, 1:] * np.uint8(16)
    return octaves


def blended_octaves(randomness: Randomness, part: int, smear: float) -> Routine:
    """One part of `old_blended_noise`: 0 and 1 are its two limits, and 2 chooses between them."""

    def tables(seed: int) -> list[NDArray[Any]]:
        generator = (
            Legacy(randomness.seed(seed))
            if randomness.is_legacy
            else randomness.named("minecraft:terrain", seed)
        )
        lattices = np.concatenate([draw_lattices([generator]) for _ in range(40)][16 * part : 16 * part + 16])
        frequencies = 0.5 ** np.arange(len(lattices))
        return [_octaves(lattices, frequencies, 1 / frequencies, smear * frequencies)]

    return seeded_routine(perlin_double, (randomness, part, smear), tables)


def islands(randomness: Randomness) -> Routine:
    """The heights of the End's islands, at x and z."""

    def tables(seed: int) -> list[NDArray[Any]]:
        generator = Legacy(randomness.seed(seed))
        generator.skip(_ISLAND_STEPS)
        return [draw_lattices([generator])["permutation"][0]]

    return seeded_routine(end_islands, randomness.own_seed, tables)
