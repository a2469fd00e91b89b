"""`table`. A length or position that depends on the sample moves each entry under its own condition."""

from collections.abc import Callable
from functools import partial

from viewer.compute.graph import Node
from viewer.compute.jit.ops import Op
from viewer.engines.omnigrid.lua import numbers, operators, tables
from viewer.engines.omnigrid.lua.calls import call
from viewer.engines.omnigrid.lua.errors import LuaError
from viewer.engines.omnigrid.lua.library.builtin import Arguments, Library
from viewer.engines.omnigrid.lua.library.sorting import sorted_items
from viewer.engines.omnigrid.lua.logic import either
from viewer.engines.omnigrid.lua.machine import Machine
from viewer.engines.omnigrid.lua.numbers import Number, Numeric, between
from viewer.engines.omnigrid.lua.values import (
    Function,
    LuaTable,
    Value,
    first,
    is_number,
    require_short_list,
    truth_of,
)

TABLE = Library()


def _length(args: Arguments) -> Numeric:
    length = operators.unary(args.machine, "#", args.table(0))
    if not is_number(length):
        raise LuaError("object length is not an integer")
    return operators.require_integer(args.machine, length, "object length is not an integer")


def _with_known(machine: Machine, length: Numeric, action: Callable[[int], list[Value]]) -> list[Value]:
    if isinstance(length, Number):
        return tables.each_integer(machine, length, "the length of this table", action)
    return action(int(length))


def _items(machine: Machine, table: LuaTable, start: int, end: int) -> list[Value]:
    require_short_list(end - start + 1)
    machine.spend(4 * max(end - start, 0))
    return [tables.index(machine, table, key) for key in range(start, end + 1)]


def _store(machine: Machine, table: LuaTable, start: int, items: list[Value]) -> list[Value]:
    machine.spend(8 * len(items))
    for key, item in enumerate(items, start):
        tables.assign(machine, table, key, item)
    return []


def _shift(machine: Machine, table: LuaTable, low: Numeric, high: Numeric, by: int) -> None:
    """Moves the entries from `low` to `high` one place up or down."""
    start, end = numbers.integer_bounds(low)[0], numbers.integer_bounds(high)[1]
    items = _items(machine, table, start, end)
    if isinstance(low, Number) or isinstance(high, Number):
        for key, old in enumerate(_items(machine, table, start + by, end + by), start):
            items[key - start] = machine.merge(between(low, key, high), items[key - start], old)
    _store(machine, table, start + by, items)


@TABLE.define("insert")
def _insert(args: Arguments) -> list[Value]:
    machine, table, length = args.machine, args.table(0), _length(args)
    position = after_last = numbers.add(length, 1)
    if len(args) == 3:
        position = args.integer(1)
        machine.require(between(1, position, after_last), args.complaint(1, "position out of bounds"))
        _shift(machine, table, position, length, 1)
    elif len(args) != 2:
        raise LuaError("wrong number of arguments to 'insert'")
    return tables.assign(machine, table, position, args.values[-1])


@TABLE.define("remove")
def _remove(args: Arguments) -> list[Value]:
    machine, table, length = args.machine, args.table(0), _length(args)
    position = length if args.plain(1) is None else args.integer(1)
    if position is not length:
        is_valid = either(numbers.equal(position, length), between(1, position, numbers.add(length, 1)))
        machine.require(is_valid, args.complaint(1, "position out of bounds"))
    removed = tables.index(machine, table, position)
    if position is not length:
        _shift(machine, table, numbers.add(position, 1), length, -1)
        position = numbers.extreme(Op.MAX, position, length)
    tables.assign(machine, table, position, None)
    return [removed]


@TABLE.define("pack")
def _pack(args: Arguments) -> list[Value]:
    args.machine.spend(4 * len(args))
    table = LuaTable(args.machine.epoch).fill([*enumerate(args.values, 1), ("n", len(args))])
    table.listed = len(args)
    return [table]


@TABLE.define("unpack")
def _unpack(args: Arguments) -> list[Value]:
    table, start = args.table(0), args.known_integer(1, 1)
    end = _length(args) if args.plain(2) is None else args.integer(2)
    return _with_known(args.machine, end, partial(_items, args.machine, table, start))


@TABLE.define("concat")
def _concat(args: Arguments) -> list[Value]:
    machine, table, separator, start = (
        args.machine,
        args.table(0),
        args.string(1, ""),
        args.known_integer(2, 1),
    )

    def up_to(end: int) -> list[Value]:
        parts = [part for item in _items(machine, table, start, end) for part in (separator, item)]
        return [operators.concatenate(machine, parts[1:])]

    return _with_known(machine, _length(args) if args.plain(3) is None else args.integer(3), up_to)


@TABLE.define("move")
def _move(args: Arguments) -> list[Value]:
    source, (start, end, to) = args.table(0), [args.known_integer(position) for position in (1, 2, 3)]
    target = source if args.plain(4) is None else args.table(4)
    _store(args.machine, target, to, _items(args.machine, source, start, end))
    return [target]


@TABLE.define("sort")
def _sort(args: Arguments) -> list[Value]:
    machine, table, order = args.machine, args.table(0), args.plain(1)
    if order is not None and not isinstance(order, Function):
        raise args.mismatch(1, "function")

    def before(a: Value, b: Value) -> Node:
        return truth_of(
            first(call(machine, order, [a, b])) if order else operators.binary(machine, "<", a, b)
        )

    def sort(length: int) -> list[Value]:
        items = _items(machine, table, 1, length)
        return _store(machine, table, 1, sorted_items(machine, items, before, is_natural=order is None))

    return _with_known(machine, _length(args), sort)
