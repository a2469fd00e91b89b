"""The exact nearest box of a parameter list, by branch and bound in a tree of bounding boxes.

No box of a branch is nearer than the branch's bounds. So if the nearest point of those bounds lies in exactly
one of its boxes, that box wins the branch. A band table tells this at once, without going down.
"""

import numpy as np
from numba import carray
from numba.cpython.unsafe.numbers import trailing_zeros

from viewer.kernels.interpreter.layout import Array, Record
from viewer.kernels.interpreter.machine_types import (
    WIDTH,
    Floats,
    get_lane,
    least,
    mul_add,
    register,
    set_lane,
    to_bits,
    where,
)
from viewer.kernels.jit import inline
from viewer.kernels.native import (
    SCRATCH_BYTES,
    Call,
    File,
    Lanes,
    Native,
    each_lane,
    length,
    operand,
    result,
    scratch,
    table,
)

AXES = 6
MOST_EDGES = 4 * WIDTH
NONE = -1
# WIDTH branches. A `child` is another fork, or the complement of a box's rank. Unused ones cost infinity.
FORK = np.dtype(
    [
        ("low", np.float64, (AXES, WIDTH)),
        ("high", np.float64, (AXES, WIDTH)),
        ("cost", np.float64, WIDTH),  # the least squared offset
        ("child", np.int32, WIDTH),
        ("bands", np.int32, WIDTH),  # or NONE
    ]
)
# The inner edges of a branch's boxes, padded with infinity, and where its cells start among all cells.
BANDS = np.dtype(
    [("edges", np.float64, (AXES, MOST_EDGES)), ("counts", np.int64, AXES), ("first", np.int64)],
)
_VISIT = np.dtype([("distance", np.float64), ("fork", np.uint32), ("branch", np.uint32)])
_MOST_VISITS = SCRATCH_BYTES // _VISIT.itemsize


@inline
def _distances(fork: Record, point: Array) -> Floats:
    total = register(fork.cost, 0)[0]
    for axis in range(AXES):
        below = register(fork.low, 0)[axis * WIDTH] - point[axis]
        above = point[axis] - register(fork.high, 0)[axis * WIDTH]
        gap = where(below > above, below, above)
        gap = where(gap > 0.0, gap, 0.0)
        total = mul_add(gap, gap, total)
    return total


@inline
def _plan(
    visits: Array, count: int, number: int, fork: Record, point: Array, limit: float, room: Array
) -> int:
    """Stacks the branches that may hold a winner, the nearest on top."""
    distances = register(room, 0)[0] = _distances(fork, point)
    wanted = to_bits(distances <= limit)
    nearest = to_bits(distances == least(distances)) & wanted
    nearest &= -nearest
    order = (wanted ^ nearest) | nearest << WIDTH
    while order:
        visit, branch = visits[np.uint64(count)], trailing_zeros(order) % WIDTH
        visit.distance, visit.fork, visit.branch = room[np.uint64(branch)], number, branch
        count += 1
        order &= order - 1
    return count


@inline
def _only_box(bands: Record, cells: Array, point: Array) -> int:
    """NONE on an edge, in a gap or in an overlap."""
    cell = on_edge = 0
    for axis in range(AXES):
        cell *= bands.counts[axis] + 1
        start = 0
        while start < bands.counts[axis]:
            edges = register(bands.edges, 0)[axis * MOST_EDGES + start]
            cell += trailing_zeros(~to_bits(edges < point[axis]))
            on_edge |= to_bits(edges == point[axis])
            start += WIDTH
    return NONE if on_edge else cells[np.uint64(bands.first + cell)]


@Native
def nearest_box(call: Call, file: File, lanes: Lanes) -> None:
    """Gives twice the winner's rank, plus 1 if it is tied with another biome; or else its squared distance.

    Operands: the six whole values, a biome to leave out, and whether the distance is wanted.
    Tables: FORK, the root first; BANDS; their cells, as ranks; each rank's biome.
    """
    forks = carray(table(call, 0), length(call, 0), FORK)
    bands = carray(table(call, 1), length(call, 1), BANDS)
    cells = carray(table(call, 2), length(call, 2), np.int32)
    biomes = carray(table(call, 3), length(call, 3), np.int32)
    visits, room = carray(scratch(), _MOST_VISITS, _VISIT), carray(scratch(), WIDTH, np.float64)
    point = carray(scratch(), AXES, np.float64)
    for lane in each_lane(lanes, scratch()):
        for axis in range(AXES):
            point[axis] = get_lane(operand(call, file, axis), lane)
        left_out = get_lane(operand(call, file, AXES), lane)
        best, winner, is_tied = 1e300, NONE, False
        count = child = np.int64(0)
        while child >= 0 or count:
            if child >= 0:
                count = _plan(visits, count, child, forks[np.uint64(child)], point, best, room)
                child = NONE
                continue
            count -= 1
            visit = visits[np.uint64(count)]
            if visit.distance > best:
                continue
            child, banded = forks[visit.fork].child[visit.branch], forks[visit.fork].bands[visit.branch]
            rank = ~child if banded == NONE else _only_box(bands[np.uint64(banded)], cells, point)
            if rank < 0 or biomes[np.uint64(rank)] == left_out:
                continue
            child = NONE
            if visit.distance < best:
                best, winner, is_tied = visit.distance, rank, False
            else:
                is_tied |= biomes[rank] != biomes[winner]
                winner = min(winner, rank)
        found = best if get_lane(operand(call, file, AXES + 1), lane) else 2.0 * winner + is_tied
        set_lane(result(call, file), lane, np.nan if winner == NONE else found)


@Native
def look_up(call: Call, file: File, lanes: Lanes) -> None:
    """Operand: an index. Table: floats. Out of range gives NaN."""
    values = carray(table(call, 0), length(call, 0), np.float64)
    for lane in each_lane(lanes, scratch()):
        index = get_lane(operand(call, file, 0), lane)
        set_lane(result(call, file), lane, values[np.uint64(index)] if 0 <= index < len(values) else np.nan)
