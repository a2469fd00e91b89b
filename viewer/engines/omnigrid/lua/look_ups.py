"""Reading large tables of known values at a dependent key, at a cost that does not grow with their size.

local row = GRID[i]     -- a Choice of the rows, which remembers the index that chose
return row[j]           -- one look-up in all the rows laid end to end
"""

import math
from collections.abc import Sequence
from typing import Any, cast

from viewer.compute.graph import TRUE, ZERO, Node, apply, select
from viewer.compute.jit.ops import Op
from viewer.compute.look_up import look_up
from viewer.engines.omnigrid.lua import numbers, spans
from viewer.engines.omnigrid.lua.logic import both
from viewer.engines.omnigrid.lua.machine import Machine
from viewer.engines.omnigrid.lua.numbers import Number
from viewer.engines.omnigrid.lua.values import Choice, Key, LuaTable, Plain, Slot, Value, merge, to_key

_FEWEST_ENTRIES = 16  # fewer are quicker as a chain of selections
_MOST_SPARSE = 8  # places for each entry; a table with keys far apart is not laid out
_KNOWN = (type(None), bool, int, float, str)
_OPERATIONS = 8


def known_entry(machine: Machine, tables: Value, key: Value) -> list[Value]:
    """Return `tables[key]` as one result, or no result if that is not a look-up among many known values.

    `tables` is a table or a choice of them. A nil among them gives nil.
    """
    rows = [row for _, row in tables.variants] if isinstance(tables, Choice) else [tables]
    slots = [row.slots if isinstance(row, LuaTable) else {} for row in rows]
    column, keys = _columns(machine, key, slots)
    size = len(rows) * len(keys)
    if not _FEWEST_ENTRIES <= size <= _MOST_SPARSE * sum(map(len, slots)):
        return []
    machine.spend(size)
    entries = [row[each].value if each in row else None for row in slots for each in keys]
    plain = [entry for entry in entries if not isinstance(entry, Choice) and _is_known(entry)]
    if len(plain) < size:
        return []
    machine.grow(_OPERATIONS)
    index = _selector(machine, tables) * len(keys) + column if isinstance(tables, Choice) else column
    return [_gathered(machine, plain, index)]


def _is_known(entry: Plain) -> bool:
    if type(entry) is int:
        return abs(entry) <= numbers.EXACT
    return type(entry) in _KNOWN or not isinstance(entry, Number | str)


def _columns(machine: Machine, key: Value, rows: list[dict[Key, Slot]]) -> tuple[Node, Sequence[Key | None]]:
    """The keys that a row may be read at, and the index among them. None stands for all that no row has."""
    if not isinstance(key, Number):
        return ZERO, [] if key is None or isinstance(key, Choice) else [to_key(key)]
    found: set[float] = set()
    for row in rows:
        candidates = key.cases if key.cases and len(key.cases) < len(row) else row
        machine.spend(len(candidates))
        found.update(each for each in candidates if isinstance(each, int | float) and each in row)
    whole = [each for each in found if isinstance(each, int) and key.span.holds(each)]
    if not whole or any(isinstance(each, float) for each in found):
        return ZERO, []
    low, high = min(whole), max(whole)
    if high - low > _MOST_SPARSE * len(whole) or max(-low, high) > numbers.EXACT:
        return ZERO, []
    inside = both(numbers.to_integer(key)[0], numbers.between(low, key, high))
    keys = [*range(low, high + 1), *[None] * (inside is not TRUE)]
    return select(inside, key.real - low, len(keys) - 1), keys


def _selector(machine: Machine, choice: Choice) -> Node:
    """The index of the variant that holds."""
    if choice.selector:
        return choice.selector
    machine.grow(len(choice.variants))
    index = ZERO
    for number, (guard, _) in enumerate(choice.variants):
        index = select(guard, number, index)
    return index


def _gathered(machine: Machine, entries: list[Plain], index: Node) -> Value:
    kinds: dict[object, int] = {}  # all numbers are of one kind, and every other value is its own
    codes = [kinds.setdefault(Number if type(each) in (int, float) else each, len(kinds)) for each in entries]
    machine.spend(20 * len(kinds))
    values: list[Any] = [_number(entries, index) if kind is Number else kind for kind in kinds]
    if len(values) == 1:
        return cast(Value, values[0])
    if kinds.keys() == {Number, None} and not (number := values[kinds[Number]]).span.nan:
        return merge(apply(Op.EQ, number.real, number.real), number, None)
    code = index if len(kinds) == len(entries) else look_up(codes, index)
    return Choice([(apply(Op.EQ, code, n), value) for n, value in enumerate(values)], code)


def _number(entries: list[Any], index: Node) -> Number:
    """The entry at an index where that is a number, and NaN elsewhere."""
    present = [each for each in entries if type(each) in (int, float)]
    whole = [each for each in present if type(each) is int]
    ordered = [each for each in present if not math.isnan(each)] or [0.0]
    span = spans.Span(float(min(ordered)), float(max(ordered)), any(map(math.isnan, present)))
    real = look_up([each if type(each) in (int, float) else math.nan for each in entries], index)
    if not whole:
        return Number(real, span)
    is_integer = TRUE if len(whole) == len(present) else look_up([type(e) is int for e in entries], index)
    return Number(real, span, is_integer, (min(whole), max(whole)))
