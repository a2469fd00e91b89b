"""Reading, writing and measuring tables, with keys and entries that may depend on the sample."""

from collections.abc import Callable
from functools import partial, reduce

from viewer.compute.graph import FALSE, TRUE, Node, negation
from viewer.engines.omnigrid.lua import limits, numbers
from viewer.engines.omnigrid.lua.calls import call, metamethod
from viewer.engines.omnigrid.lua.errors import LuaError, NotAMemo, Unsupported
from viewer.engines.omnigrid.lua.logic import both, either
from viewer.engines.omnigrid.lua.look_ups import known_entry
from viewer.engines.omnigrid.lua.machine import Machine
from viewer.engines.omnigrid.lua.memos import Memo
from viewer.engines.omnigrid.lua.numbers import Number, Numeric
from viewer.engines.omnigrid.lua.values import (
    Choice,
    Function,
    Key,
    LuaTable,
    Plain,
    Value,
    choose,
    first,
    from_key,
    is_number,
    is_present,
    may_be_nil,
    narrowed,
    to_key,
    type_name,
    variants,
    where,
)


def _possible_integers(value: Number, use: str) -> range:
    if (cases := value.cases) is None:
        raise Unsupported(
            f"{use} depends on the sample, so it must be an integer with at most {limits.CASES} possible "
            "values; round it with math.floor and limit it with math.min and math.max"
        )
    return cases


def each_integer(
    machine: Machine, value: Number, use: str, action: Callable[[int], list[Value]]
) -> list[Value]:
    return machine.cases(
        [(numbers.equal(value, n), partial(action, n)) for n in _possible_integers(value, use)]
    )


def raw_get(machine: Machine, table: LuaTable, key: Value) -> Value:
    if isinstance(key, Choice):
        machine.grow(len(key.variants))
        return choose((guard, raw_get(machine, table, variant)) for guard, variant in key.variants)
    if table.memo and is_number(key):
        return table.memo.read(key)
    if isinstance(key, Number):
        return first(known_entry(machine, table, key) or [_selected_entry(machine, table, key)])
    return None if key is None else table.get(to_key(key))


def _selected_entry(machine: Machine, table: LuaTable, key: Number) -> Value:
    low, high = key.bounds
    is_integer = key.is_integer is TRUE
    candidates = range(low, high + 1) if is_integer and high - low < len(table.slots) else table.slots
    machine.spend(len(candidates))
    keys = sorted(
        k
        for k in candidates
        if isinstance(k, int | float) and key.span.holds(float(k)) and table.get(k) is not None
    )
    machine.grow(sum(len(variants(table.get(k))) for k in keys))
    hits = [(numbers.equal(key, k), table.get(k)) for k in keys]
    if is_integer and keys and all(isinstance(k, int) for k in keys) and keys[-1] - keys[0] == len(keys) - 1:
        found = numbers.between(keys[0], key, keys[-1])
    else:
        found = reduce(either, (hit for hit, _ in hits), FALSE)
    return machine.merge(found, choose(hits), None)


def raw_set(machine: Machine, table: LuaTable, key: Plain, value: Value) -> None:
    outlives_call = table.born < machine.memo_epoch
    if (
        isinstance(key, Number)
        and outlives_call
        and not table.memo
        and machine.line not in machine.plain_lines
    ):
        table.memo = Memo(machine, table)
        machine.memo_tables.append(table)
    if table.memo and is_number(key):
        table.memo.store(key, value)
    elif isinstance(key, Number):
        is_whole, whole = numbers.to_integer(key)
        machine.give_up(negation(is_whole), "a key that depends on the sample must be a whole number")
        for n in _possible_integers(numbers.lift(whole), "the key of this assignment"):
            machine.write(table.slot(n), machine.merge(numbers.equal(key, n), value, table.get(n)))
    elif key is None or key != key:
        raise LuaError(f"table index is {'nil' if key is None else 'NaN'}")
    else:
        machine.write(table.slot(to_key(key)), value)


def _is_bare(value: Plain) -> bool:
    return isinstance(value, LuaTable) and value.metatable.value is None and not value.memo


def index(machine: Machine, target: Value, key: Value, label: str = "") -> Value:
    """Reads `target[key]`."""
    if isinstance(target, Choice):
        if all(variant is None or _is_bare(variant) for _, variant in target.variants):
            machine.require(where(target, is_present), f"attempt to index a nil value{label}")
            if entry := known_entry(machine, target, key):
                return entry[0]
            machine.grow(len(target.variants))
            return choose(
                (g, raw_get(machine, t, key)) for g, t in target.variants if isinstance(t, LuaTable)
            )
        return machine.each(target, lambda variant: [index(machine, variant, key, label)])[0]
    if isinstance(target, str):
        target = machine.strings
    if not isinstance(target, LuaTable):
        raise LuaError(f"attempt to index a {type_name(target)} value{label}")
    value = raw_get(machine, target, key)
    if target.metatable.value is None or not may_be_nil(value):
        return value

    machine.spend(30)

    def inherit(handler: Plain) -> list[Value]:
        if isinstance(handler, Function):
            return [first(call(machine, handler, [target, key]))]
        return [None if handler is None else index(machine, handler, key)]

    inherited = partial(machine.each, metamethod(target, "__index"), inherit)
    return machine.cases(
        [(where(value, is_present), lambda: [narrowed(value, is_present)]), (TRUE, inherited)]
    )[0]


def assign(machine: Machine, target: Value, key: Value, value: Value, label: str = "") -> list[Value]:
    """Does `target[key] = value`. It has no results."""
    if isinstance(target, Choice) or isinstance(key, Choice):
        return machine.each_of([target, key], lambda pair: assign(machine, pair[0], pair[1], value, label))
    if not isinstance(target, LuaTable):
        raise LuaError(f"attempt to index a {type_name(target)} value{label}")
    handlers = metamethod(target, "__newindex")
    if handlers is None:
        raw_set(machine, target, key, value)
        return []

    def store(handler: Plain) -> list[Value]:
        if handler is None:
            raw_set(machine, target, key, value)
        elif isinstance(handler, Function):
            call(machine, handler, [target, key, value])
        else:
            assign(machine, handler, key, value)
        return []

    exists = where(raw_get(machine, target, key), is_present)
    return machine.cases([(exists, partial(store, None)), (TRUE, partial(machine.each, handlers, store))])


def _require_no_memo(table: LuaTable) -> None:
    """Measuring or listing a table shows what earlier calls have left in it."""
    if table.memo:
        raise NotAMemo(table.memo.line)


def raw_length(machine: Machine, table: LuaTable) -> Numeric:
    _require_no_memo(table)
    while not may_be_nil(table.get(table.solid + 1)):
        table.solid += 1
    if table.top <= table.solid:
        return table.solid
    above = range(table.solid + 1, table.top + 1)
    candidates = above if len(above) <= len(table.slots) else table.slots
    machine.spend(len(candidates))
    tail = sorted(k for k in candidates if isinstance(k, int) and k in above and table.get(k) is not None)
    table.top = tail[-1] if tail else table.solid
    if table.top == table.listed and not may_be_nil(table.get(table.top)):
        return table.top  # Lua trusts the size of a constructor whose last item is not nil

    def present(key: int) -> Node:
        return where(table.get(key), is_present) if key else TRUE

    machine.grow(2 * len(tail))
    gap = reduce(either, (both(present(k), negation(present(k - 1))) for k in tail), FALSE)
    cause = "the length of a table with gaps is not defined"
    if gap is TRUE:
        raise Unsupported(cause)
    machine.give_up(gap, cause)
    length: Numeric = table.solid
    for key in tail:
        length = numbers.merge(present(key), key, length)
    return length


def keys_in_order(machine: Machine, table: LuaTable, after: Key | None = None) -> list[Value]:
    """The keys that some sample may have: the sequence first, as in Lua. Clearing entries keeps the order."""
    _require_no_memo(table)
    machine.spend(2 * len(table.slots))
    count = 0
    while count + 1 in table.slots:
        count += 1
    others = [key for key in table.slots if not (isinstance(key, int) and 1 <= key <= count)]
    keys = [*range(1, count + 1), *others]
    if others or table.is_hashed or keys != list(table.slots):
        keys = machine.in_open_order(keys)
    if after is not None:
        if after not in table.slots:
            raise LuaError("invalid key to 'next'")
        del keys[: keys.index(after) + 1]
    return [from_key(key) for key in keys if table.get(key) is not None]
