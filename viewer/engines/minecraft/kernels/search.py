"""The exact nearest box of a parameter list, by branch and bound in a tree of bounding boxes.

No box of a branch is nearer than the branch's bounds. So if the nearest point of those bounds lies in exactly
one of its boxes, that box wins the branch. A band table tells this at once, without going down.
"""

import numpy as np
from numba import carray

from viewer.compute.jit.compiler import helper, inline
from viewer.compute.jit.layout import SCRATCH_BYTES, WIDTH, Array, Record
from viewer.compute.jit.machine_types import (
    Floats,
    Register,
    element,
    get_lane,
    least,
    mul_add,
    register,
    set_lane,
    splat,
    to_bits,
    trailing_zeros,
    where,
)
from viewer.compute.jit.masks import vectors
from viewer.compute.jit.native import (
    Call,
    File,
    Lanes,
    length,
    mask_of,
    operand,
    result,
    scratch,
    table,
)
from viewer.engines.minecraft.kernels.tables import AXES, BANDS, FORK, MOST_EDGES, NONE

_VISIT = np.dtype([("distance", np.float64), ("fork", np.uint32), ("branch", np.uint32)])
_MOST_VISITS = SCRATCH_BYTES // _VISIT.itemsize


@inline
def _add_gap(total: Floats, value: Floats, low: Floats, high: Floats) -> Floats:
    below, above = low - value, value - high
    gap = where(below > above, below, above)
    gap = where(gap > 0.0, gap, 0.0)
    return mul_add(gap, gap, total)


@inline
def _cells(bands: Record, values: Register) -> Floats:
    """The cell of each of WIDTH points, axis after axis in `values`. NONE on an edge."""
    cell, on_edge = splat(0.0), splat(0.0) != 0.0
    for axis in range(AXES):
        value, band = values[axis * WIDTH], splat(0.0)
        for index in range(bands.counts[axis]):
            edge = get_lane(register(bands.edges, axis * MOST_EDGES), index)
            band, on_edge = band + where(value > edge, 1.0, 0.0), on_edge | (value == edge)
        cell = mul_add(cell, bands.counts[axis] + 1.0, band)
    return where(on_edge, float(NONE), cell + float(bands.first))


@inline
def _settle_at_root(found: Array, root: Record, bands: Array, cells: Array, values: Register) -> None:
    """Leaves the winner of each of WIDTH points if one table tells it, or else NONE. Most end here."""
    best, nearest = splat(np.inf), splat(float(NONE))
    for branch in range(WIDTH):
        total = splat(root.cost[branch])
        if root.cost[branch] == np.inf:
            break
        for axis in range(AXES):
            low, high = splat(root.low[axis, branch]), splat(root.high[axis, branch])
            total = _add_gap(total, values[axis * WIDTH], low, high)
        nearest = where(total < best, float(root.bands[branch]), where(total == best, float(NONE), nearest))
        best = where(total < best, total, best)
    places, pending = splat(float(NONE)), to_bits(nearest >= 0.0)
    while pending:
        number = element(nearest, trailing_zeros(pending))
        places = where(nearest == number, _cells(bands[np.uint64(number)], values), places)
        pending &= ~to_bits(nearest == number)
    for lane in range(WIDTH):
        place = element(places, lane)
        found[lane] = cells[np.uint64(np.int64(place))] if place >= 0 else NONE


@inline
def _plan(visits: Array, count: int, number: int, fork: Record, point: Register, limit: float) -> int:
    """Stacks the branches that may hold a winner, the nearest on top."""
    distances = register(fork.cost, 0)[0]
    for axis in range(AXES):
        low, high = register(fork.low, 0)[axis * WIDTH], register(fork.high, 0)[axis * WIDTH]
        distances = _add_gap(distances, splat(get_lane(point, axis * WIDTH)), low, high)
    wanted = to_bits(distances <= limit)
    nearest = to_bits(distances == least(distances)) & wanted
    nearest &= -nearest
    order = (wanted ^ nearest) | nearest << WIDTH
    while order:
        visit, branch = visits[np.uint64(count)], trailing_zeros(order) % WIDTH
        visit.distance, visit.fork, visit.branch = element(distances, branch), number, branch
        count += 1
        order &= order - 1
    return count


@inline
def _only_box(bands: Record, cells: Array, point: Register) -> int:
    """NONE on an edge, in a gap or in an overlap."""
    cell = on_edge = 0
    for axis in range(AXES):
        cell *= bands.counts[axis] + 1
        start, value = 0, get_lane(point, axis * WIDTH)
        while start < bands.counts[axis]:
            edges = register(bands.edges, 0)[axis * MOST_EDGES + start]
            cell += trailing_zeros(~to_bits(edges < value))
            on_edge |= to_bits(edges == value)
            start += WIDTH
    return NONE if on_edge else cells[np.uint64(bands.first + cell)]


@inline
def _search(
    tables: tuple[Array, ...], visits: Array, point: Register, left_out: float
) -> tuple[float, float]:
    """The result of `nearest_box` in both its forms."""
    forks, bands, cells, biomes = tables
    best, winner, is_tied = 1e300, NONE, False
    count = child = int(np.int64(0))
    while child >= 0 or count:
        if child >= 0:
            count = _plan(visits, count, child, forks[np.uint64(child)], point, best)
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
    return (np.nan, np.nan) if winner == NONE else (2.0 * winner + is_tied, best)


@helper
def nearest_box(call: Call, file: File, lanes: Lanes) -> None:
    """Gives twice the winner's rank, plus 1 if it is tied with another biome; or else its squared distance.

    Operands: the six whole values; whether the distance is wanted, a constant; if so, a biome to leave out.
    Tables: FORK, the root first; BANDS; their cells, as ranks; each rank's biome.
    """
    forks = carray(table(call, 0), length(call, 0), FORK)
    bands = carray(table(call, 1), length(call, 1), BANDS)
    cells = carray(table(call, 2), length(call, 2), np.int32)
    tables = forks, bands, cells, carray(table(call, 3), length(call, 3), np.int32)
    visits, found = carray(scratch(), _MOST_VISITS, _VISIT), carray(scratch(), WIDTH, np.int64)
    values, mask = carray(scratch(), AXES * WIDTH, np.float64), mask_of(lanes)
    wants_distance = get_lane(operand(call, file, AXES), 0) != 0.0
    for i in vectors(mask):
        for axis in range(AXES):
            register(values, 0)[axis * WIDTH] = operand(call, file, axis)[i]
        if not wants_distance:
            _settle_at_root(found, forks[0], bands, cells, register(values, 0))
        for lane in range(WIDTH):
            answer = 2.0 * found[lane]
            if (wants_distance or answer < 0) and mask.bits[i // WIDTH] >> lane & 1:
                left_out = get_lane(operand(call, file, AXES + 1), i + lane)
                answer = _search(tables, visits, register(values, lane), left_out)[int(wants_distance)]
            set_lane(result(call, file), i + lane, answer)
