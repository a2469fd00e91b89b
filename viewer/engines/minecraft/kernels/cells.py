"""What is hashed from cell coordinates: the jitter between blocks and cells, and TerraBlender's regions."""

import numpy as np
from numba import carray

from viewer.compute.jit.compiler import helper, inline, routine
from viewer.compute.jit.layout import Array
from viewer.compute.jit.machine_types import get_lane, set_lane
from viewer.compute.jit.native import Call, File, Lanes, each_lane, length, operand, result, scratch, table
from viewer.engines.minecraft.kernels.tables import INCREMENT, MULTIPLIER

Square = tuple[int, int, int, int]
"""North-west, north-east, south-west and south-east."""


@inline
def _step(state: int, salt: int) -> int:
    bits = np.uint64(state)  # only unsigned arithmetic is sure to wrap
    return int(np.int64(bits * (bits * np.uint64(MULTIPLIER) + np.uint64(INCREMENT)) + np.uint64(salt)))


@inline
def _whole(call: Call, file: File, number: int, lane: int) -> int:
    value = get_lane(operand(call, file, number), lane)
    return int(value) if abs(value) < 2.0**62 else 0


@inline
def _squared_gap(state: int, block: int, side: int) -> float:
    gap = (block & 3) / 4 - side + (((state >> 24) & 1023) / 1024 - 0.5) * 0.9
    return gap * gap


@helper
def nearest_cell(call: Call, file: File, lanes: Lanes) -> None:
    """Which of eight cells gives a block its biome: 4 for the eastern, 2 for the upper, 1 for the southern.

    Operands: x - 2, y - 2 and z - 2. Table: the hashed seed.
    """
    seed = carray(table(call, 0), length(call, 0), np.int64)[0]
    for lane in each_lane(lanes, scratch()):
        x, y, z = _whole(call, file, 0, lane), _whole(call, file, 1, lane), _whole(call, file, 2, lane)
        best, winner = np.inf, 0
        for corner in range(8):
            a, b, c = corner >> 2, (corner >> 1) & 1, corner & 1
            for_x = seed
            for _ in range(2):
                for_x = _step(_step(_step(for_x, (x >> 2) + a), (y >> 2) + b), (z >> 2) + c)
            for_y = _step(for_x, seed)
            distance = (
                _squared_gap(_step(for_y, seed), z, c) + _squared_gap(for_y, y, b) + _squared_gap(for_x, x, a)
            )
            best, winner = (distance, corner) if distance < best else (best, winner)
        set_lane(result(call, file), lane, float(winner))


@inline
def _start(seed: int, x: int, z: int) -> int:
    return _step(_step(_step(_step(seed, x), z), x), z)


@routine
def _drawn(seed: int, totals: Array, x: int, z: int) -> int:
    pick, index = (_start(seed, x, z) >> 24) % totals[-1], 0
    while totals[index] <= pick:
        index += 1
    return index


@inline
def _commonest(parents: Square, otherwise: int) -> int:
    a, b, c, d = parents
    votes = int(a == b) + int(a == c) + int(a == d), int(b == c) + int(b == d), int(c == d)
    if votes[0] + votes[1] + votes[2] in (0, 2):  # four values, or two pairs
        return otherwise
    return a if votes[0] else b if votes[1] else c


@routine
def _zoomed(seed: int, is_fuzzy: bool, parents: Square, x: int, z: int) -> int:
    """`parents` starts at (x >> 1, z >> 1). Those that the parity rules out may be anything."""
    if not (x | z) & 1:
        return parents[0]
    state = _start(seed, x & ~1, z & ~1)
    if not x & 1:
        return parents[2 * ((state >> 24) & 1)]
    state = _step(state, seed)
    if not z & 1:
        return parents[(state >> 24) & 1]
    drawn = parents[(_step(state, seed) >> 24) & 3]
    return drawn if is_fuzzy else _commonest(parents, drawn)


@inline
def _zoom(seed: int, is_fuzzy: bool, parents: Square, x: int, z: int) -> Square:
    """The square at (x, z) needs no more than the square at (x >> 1, z >> 1) of the layer above."""
    east, south = x & 1, 2 * (z & 1)
    return (
        _zoomed(seed, is_fuzzy, parents, x, z),
        _zoomed(seed, is_fuzzy, (parents[east], parents[1], parents[2 + east], parents[3]), x + 1, z),
        _zoomed(seed, is_fuzzy, (parents[south], parents[south + 1], parents[2], parents[3]), x, z + 1),
        _zoomed(
            seed,
            is_fuzzy,
            (parents[south + east], parents[south + 1], parents[2 + east], parents[3]),
            x + 1,
            z + 1,
        ),
    )


@helper
def region(call: Call, file: File, lanes: Lanes) -> None:
    """Operands: a cell's x and z. Tables: each layer's seed, coarsest first; running totals of weights."""
    seeds = carray(table(call, 0), length(call, 0), np.int64)
    totals = carray(table(call, 1), length(call, 1), np.int64)
    zooms = len(seeds) - 1
    for lane in each_lane(lanes, scratch()):
        x, z = _whole(call, file, 0, lane), _whole(call, file, 1, lane)
        i, j = x >> zooms, z >> zooms
        square = (
            _drawn(seeds[0], totals, i, j),
            _drawn(seeds[0], totals, i + 1, j),
            _drawn(seeds[0], totals, i, j + 1),
            _drawn(seeds[0], totals, i + 1, j + 1),
        )
        for layer in range(1, zooms + 1):
            if square[0] == square[1] == square[2] == square[3]:
                break
            square = _zoom(seeds[layer], layer == 1, square, x >> (zooms - layer), z >> (zooms - layer))
        set_lane(result(call, file), lane, float(square[0]))
