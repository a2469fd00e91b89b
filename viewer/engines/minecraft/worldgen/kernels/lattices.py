"""Draws the origins and permutations of Perlin lattices from the game's two random generators."""

import numpy as np

from viewer.compute.jit.compiler import inline, routine
from viewer.compute.jit.layout import Array, Record
from viewer.engines.minecraft.worldgen.kernels.tables import LEGACY_BITS, LEGACY_FACTOR, LEGACY_STEP, PERIOD


@inline
def _rotated(word: np.uint64, bits: int) -> np.uint64:
    return word << np.uint64(bits) | word >> np.uint64(64 - bits)


@routine
def _bits(lattice: Record, count: int) -> int:
    """Steps the generator. Gives the highest `count` bits of its result, or all 64 of xoroshiro's."""
    low, high = lattice.state[0], lattice.state[1]
    if lattice.is_legacy:
        state = np.int64(low) * LEGACY_FACTOR + LEGACY_STEP & (1 << LEGACY_BITS) - 1
        lattice.state[0] = state
        return int(state >> LEGACY_BITS - count)
    both = low ^ high
    lattice.state[0], lattice.state[1] = _rotated(low, 49) ^ both ^ both << np.uint64(21), _rotated(both, 28)
    return int(np.int64(_rotated(low + high, 17) + low >> np.uint64(64 - count)))


@inline
def _fraction(lattice: Record) -> float:
    bits = (_bits(lattice, 26) << 27) + _bits(lattice, 27) if lattice.is_legacy else _bits(lattice, 53)
    return bits * 2.0**-53


@inline
def _below(lattice: Record, bound: int) -> int:
    """A number from 0 to below the bound. Both generators draw again where a result would be biased."""
    while lattice.is_legacy:
        drawn = _bits(lattice, 31)
        if bound & bound - 1 == 0:
            return bound * drawn >> 31
        if drawn - drawn % bound + bound <= 2**31:
            return drawn % bound
    while True:
        product = (_bits(lattice, 64) & 0xFFFFFFFF) * bound
        if product & 0xFFFFFFFF >= bound or product & 0xFFFFFFFF >= 2**32 % bound:
            return product >> 32


@routine
def draw(lattices: Array) -> None:
    """Fills each DRAW from its generator, which is left ready to draw the next."""
    for lattice in lattices:
        for axis in range(3):
            lattice.origin[axis] = _fraction(lattice) * PERIOD
        order = lattice.permutation
        for i in range(PERIOD):
            order[i] = i
        for i in range(PERIOD):
            j = i + _below(lattice, PERIOD - i)
            order[i], order[j] = order[j], order[i]
