"""The order that Lua 5.4's `table.sort` gives, ties included.

Lua's manual leaves the order of ties open, but its quicksort is deterministic on up to 100 items. So making
the same comparisons and exchanges gives the engine's own result.
"""

import numpy as np
from numba import carray

from viewer.compute.jit.compiler import helper, inline
from viewer.compute.jit.layout import Array
from viewer.compute.jit.machine_types import get_lane, set_lane
from viewer.compute.jit.native import Call, File, Lanes, each_lane, operand, result, scratch, table
from viewer.engines.omnigrid.kernels import MOST_SORTED, POSITION_BITS, POSITIONS_PER_RESULT


@inline
def _is_before(rows: Array, items: Array, a: int, b: int) -> bool:
    return bool(rows[items[a]] >> items[b] & 1)


@inline
def _exchange(items: Array, a: int, b: int) -> None:
    items[a], items[b] = items[b], items[a]


@inline
def _exchange_if(holds: bool, items: Array, a: int, b: int) -> None:
    """Exchange two items without a branch, which the processor could not predict."""
    difference = (items[a] ^ items[b]) * holds
    items[a] ^= difference
    items[b] ^= difference


@inline
def _partition(rows: Array, items: Array, first: int, last: int) -> int:
    """Divide a range around the item at `last - 1`. Return its new place, or -1 if the order is invalid."""
    pivot = last - 1
    up, down = first, pivot
    while True:
        up += 1
        while _is_before(rows, items, up, pivot):
            if up == pivot:
                return -1
            up += 1
        down -= 1
        while _is_before(rows, items, pivot, down):
            if down < up:
                return -1
            down -= 1
        if down < up:
            _exchange(items, pivot, up)
            return up
        _exchange(items, up, down)


@inline
def _sort(rows: Array, items: Array, waiting: Array, count: int) -> bool:
    """Put the items' indexes in order. Return False where Lua raises "invalid order function"."""
    for index in range(count):
        items[index] = index
    waiting[0], waiting[1], depth = 0, count - 1, 2
    while depth:
        depth -= 2
        first, last = waiting[depth], waiting[depth + 1]
        while first < last:
            middle = (first + last) >> 1
            _exchange_if(_is_before(rows, items, last, first), items, first, last)
            if last - first == 1:
                break
            is_low = _is_before(rows, items, middle, first)
            _exchange_if(_is_before(rows, items, last, middle) & (not is_low), items, middle, last)
            _exchange_if(is_low, items, middle, first)
            if last - first == 2:
                break
            _exchange(items, middle, last - 1)
            place = _partition(rows, items, first, last)
            if place < 0:
                return False
            waiting[depth], waiting[depth + 1] = place + 1, last
            depth, last = depth + 2 * (place + 1 < last), place - 1
    return True


@helper
def sort_order(call: Call, file: File, lanes: Lanes) -> None:
    """Operands: for each item, the bits of the items that it comes before. Table: the count, a position.

    The result packs the indexes of the items from that position on, or is -1 if the order is invalid.
    """
    count, start = carray(table(call, 0), 2, np.int64)
    rows = carray(scratch(), MOST_SORTED, np.int64)
    items = carray(scratch(), MOST_SORTED, np.int64)
    waiting = carray(scratch(), 2 * MOST_SORTED, np.int64)
    packed = -2
    for lane in each_lane(lanes, scratch()):
        changes = np.int64(packed == -2)
        for index in range(count):
            row = np.int64(get_lane(operand(call, file, index), lane))
            changes |= row ^ rows[index]
            rows[index] = row
        if changes:  # neighbouring samples mostly sort alike
            packed = -1
            if _sort(rows, items, waiting, count):
                packed = 0
                for position in range(start, min(start + POSITIONS_PER_RESULT, count)):
                    packed |= items[position] << POSITION_BITS * (position - start)
        set_lane(result(call, file), lane, float(packed))
