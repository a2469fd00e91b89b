"""OmniGrid's seed hashing and permutation tables."""

import numpy as np

from viewer.compute.jit.compiler import inline, routine
from viewer.compute.jit.layout import PERIOD, Array

_U = np.uint64


@inline
def mix(value: np.uint64) -> np.uint64:
    """Mixes bits as SplitMix64 does."""
    value += _U(0x9E3779B97F4A7C15)
    value = (value ^ (value >> _U(30))) * _U(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> _U(27))) * _U(0x94D049BB133111EB)
    return value ^ (value >> _U(31))


@routine
def shuffle(table: Array, field: np.uint64, salt: np.uint64) -> None:
    """Fills a noise's table from its seeds."""
    state = mix(mix(field) ^ salt)
    for i in range(PERIOD):
        table[i] = i
    for i in range(PERIOD - 1, -1, -1):
        state = state * _U(6364136223846793005) + _U(1442695040888963407)
        pick = np.int64(state + _U(31)) % (i + 1)
        table[i], table[pick] = table[pick], table[i]
        table[PERIOD + i] = table[i] % 48 * 4
