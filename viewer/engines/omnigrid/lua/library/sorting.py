"""Sorting a list whose order may depend on the sample."""

from collections.abc import Callable
from functools import cmp_to_key, reduce
from itertools import pairwise
from operator import add

import numpy as np

from viewer.compute.graph import FALSE, TRUE, ZERO, Node, Routine, apply, constant
from viewer.compute.jit.ops import Op
from viewer.engines.omnigrid.kernels import MOST_SORTED, POSITION_BITS, POSITIONS_PER_RESULT, sort_order
from viewer.engines.omnigrid.lua.errors import Unsupported
from viewer.engines.omnigrid.lua.machine import Machine
from viewer.engines.omnigrid.lua.values import Value, choose, identical, is_number, variants

Order = Callable[[Value, Value], Node]
"""The truth that the first value comes before the second."""


class _Undecided(Exception):
    """The order of two items depends on the sample."""


def sorted_items(machine: Machine, items: list[Value], before: Order, *, is_natural: bool) -> list[Value]:
    """Return the items in order. `is_natural` says that `before` is Lua's own `<`."""
    try:
        return _sorted_known(machine, items, before)
    except _Undecided:
        if all(map(is_number, items)) and (is_natural or len(items) > MOST_SORTED):
            return _sorted_by_exchanges(machine, items, before)
        return _sorted_as_lua(machine, items, before)


def _sorted_known(machine: Machine, items: list[Value], before: Order) -> list[Value]:
    def compare(a: Value, b: Value) -> int:
        holds = before(a, b)
        if holds is not TRUE and holds is not FALSE:
            raise _Undecided
        return -1 if holds is TRUE else 0  # `sorted` only asks whether a is below b

    result = sorted(items, key=cmp_to_key(compare))
    if any(not identical(a, b) and compare(a, b) == 0 for a, b in pairwise(result)):
        return sorted(machine.in_open_order(items), key=cmp_to_key(compare))
    return result


def _sorted_by_exchanges(machine: Machine, items: list[Value], before: Order) -> list[Value]:
    """Sort numbers with a fixed series of exchanges, which serves every sample. Their ties do not show."""
    for last in range(1, len(items)):
        for upper in range(last, 0, -1):
            a, b = items[upper - 1 : upper + 1]
            swapped = before(b, a)
            items[upper - 1 : upper + 1] = machine.merge(swapped, b, a), machine.merge(swapped, a, b)
    return items


def _sorted_as_lua(machine: Machine, items: list[Value], before: Order) -> list[Value]:
    """Compare every pair, and let a routine follow Lua's algorithm, so that ties fall as in the engine."""
    count = len(items)
    if count > MOST_SORTED:
        raise Unsupported(f"table.sort has more than {MOST_SORTED} items whose order depends on the sample")
    machine.grow(count * sum(len(variants(item)) + 1 for item in items))
    rows = [_bits([before(item, other) for other in items]) for item in items]
    indexes = [index for start in range(0, count, POSITIONS_PER_RESULT) for index in _order(rows, start)]
    machine.require(apply(Op.LE, 0, _packed(rows, 0)), "invalid order function for sorting")
    return [
        choose((apply(Op.EQ, index, number), item) for number, item in enumerate(items))
        for index in indexes[:count]
    ]


def _bits(truths: list[Node]) -> Node:
    terms = [truth * 2.0**bit for bit, truth in enumerate(truths) if truth is not FALSE]
    return reduce(add, terms) if terms else ZERO


def _packed(rows: list[Node], start: int) -> Node:
    table = np.array([len(rows), start], np.int64)
    return Routine(sort_order, table.tobytes(), lambda: [table])(*rows)


def _order(rows: list[Node], start: int) -> list[Node]:
    """The index of the item at each position that one call of the routine gives."""
    base, rest, indexes = 2**POSITION_BITS, _packed(rows, start), []
    for _ in range(POSITIONS_PER_RESULT):
        higher = apply(Op.FLOOR, rest * constant(1 / base))
        indexes.append(rest - higher * base)
        rest = higher
    return indexes
