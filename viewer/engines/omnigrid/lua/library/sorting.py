"""Sorting a list whose order may depend on the sample."""

from collections.abc import Callable
from functools import cmp_to_key, reduce
from itertools import pairwise
from operator import add

import numpy as np

from viewer.compute.graph import FALSE, TRUE, ZERO, Node, Routine, apply, constant, negation
from viewer.compute.jit.ops import Op
from viewer.engines.omnigrid.kernels import MOST_SORTED, POSITION_BITS, POSITIONS_PER_RESULT, sort_order
from viewer.engines.omnigrid.lua import numbers
from viewer.engines.omnigrid.lua.errors import LuaError, Unsupported
from viewer.engines.omnigrid.lua.logic import both
from viewer.engines.omnigrid.lua.machine import Machine
from viewer.engines.omnigrid.lua.values import Value, choose, identical, is_number, variants

Order = Callable[[Value, Value], Node]
"""The truth that the first value comes before the second."""

_MOST_WITHOUT_CHANCE = 100  # items; in a longer list, Lua may pick its pivots at random
_INVALID_ORDER = "invalid order function for sorting"


class _Undecided(Exception):
    """The order of two items depends on the sample."""


def sorted_items(machine: Machine, items: list[Value], before: Order, *, is_natural: bool) -> list[Value]:
    """Return the items in order. `is_natural` says that `before` is Lua's own `<`."""
    try:
        return _sorted_known(machine, items, before)
    except _Undecided:
        if all(map(is_number, items)):
            kinds = {numbers.is_integer(item) for item in filter(is_number, items)}
            ties_are_alike = is_natural and kinds in ({TRUE}, {FALSE})  # unlike 0 and 0.0
            if ties_are_alike or len(items) > MOST_SORTED:
                result = _sorted_by_exchanges(machine, items, before)
                if not is_natural:
                    _give_up_at_ties(machine, result, before)
                return result
        return _sorted_as_lua(machine, items, before)


def _sorted_known(machine: Machine, items: list[Value], before: Order) -> list[Value]:
    def compare(a: Value, b: Value) -> int:
        holds = before(a, b)
        if holds is not TRUE and holds is not FALSE:
            raise _Undecided
        return -1 if holds is TRUE else 0  # `sorted` only asks whether a is below b

    if len(items) <= _MOST_WITHOUT_CHANCE:
        result = list(items)
        _quicksort(result, 0, len(items) - 1, lambda a, b: compare(a, b) < 0)
        return result
    result = sorted(items, key=cmp_to_key(compare))
    if any(not identical(a, b) and compare(a, b) == 0 for a, b in pairwise(result)):
        return sorted(machine.in_open_order(items), key=cmp_to_key(compare))
    return result


def _quicksort(items: list[Value], first: int, last: int, before: Callable[[Value, Value], bool]) -> None:
    """Make Lua 5.4's own comparisons and exchanges, as the routine `sort_order` does for each sample."""

    def exchange(a: int, b: int) -> None:
        items[a], items[b] = items[b], items[a]

    if first < last and before(items[last], items[first]):
        exchange(first, last)
    if last - first < 2:
        return
    middle = (first + last) // 2
    if before(items[middle], items[first]):
        exchange(middle, first)
    elif before(items[last], items[middle]):
        exchange(middle, last)
    if last - first == 2:
        return
    exchange(middle, last - 1)
    pivot, up, down = items[last - 1], first, last - 1
    while True:
        while before(items[up := up + 1], pivot):
            if up == last - 1:
                raise LuaError(_INVALID_ORDER)
        while before(pivot, items[down := down - 1]):
            if down < up:
                raise LuaError(_INVALID_ORDER)
        if down < up:
            break
        exchange(up, down)
    exchange(last - 1, up)
    _quicksort(items, first, up - 1, before)
    _quicksort(items, up + 1, last, before)


def _give_up_at_ties(machine: Machine, items: list[Value], before: Order) -> None:
    """Leave no value where different numbers tie, since the exchanges may not have ordered them as Lua."""
    for a, b in pairwise(filter(is_number, items)):
        ties = both(negation(before(a, b)), negation(numbers.equal(a, b)))
        machine.give_up(ties, f"table.sort has a tie between different numbers among more than {MOST_SORTED}")


def _sorted_by_exchanges(machine: Machine, items: list[Value], before: Order) -> list[Value]:
    """Sort numbers with a fixed series of exchanges, which serves every sample."""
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
    machine.require(apply(Op.LE, 0, _packed(rows, 0)), _INVALID_ORDER)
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
