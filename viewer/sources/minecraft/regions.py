"""TerraBlender's division of the map into regions, each of which has a biome list of its own."""

from collections.abc import Sequence

import numpy as np

from viewer.core.problems import InputError
from viewer.expr.graph import Node, Routine, X, Z
from viewer.kernels.minecraft.cells import INCREMENT, MULTIPLIER, region
from viewer.sources.minecraft.arithmetic import cell_index
from viewer.sources.minecraft.generators import signed

SIZES = range(2, 7)


def terrablender_region(seed: int, weights: Sequence[int], size: int) -> Node:
    """The index of the region at a block. Squares of 64 * 2^size blocks are drawn by weight, then frayed."""
    if size not in SIZES:
        raise InputError(f"the size of regions must be from {SIZES[0]} to {SIZES[-1]}, not {size}")
    if min(weights, default=0) < 0 or not 0 < sum(weights) < 2**31:
        raise InputError("the weights of regions must not be negative, and must add up to between 1 and 2^31")
    salts = [1, *range(2000, 2004), *range(1001, 1001 + size)]
    seeds = [_stirred(seed, _stirred(salt, salt)) for salt in salts]
    tables = np.array(seeds, np.int64), np.cumsum(weights, dtype=np.int64)
    return Routine(region, b"%a" % ((seeds, tables[1].tolist()),), lambda: tables)(
        cell_index(X), cell_index(Z)
    )


def _stirred(state: int, salt: int) -> int:
    for _ in range(3):
        state = signed(state * (state * MULTIPLIER + INCREMENT) + salt)
    return state
