"""Lua's base functions."""

from functools import partial

from viewer.compute.graph import TRUE, negation
from viewer.core.problems import SCRIPT_ERROR, has_folders
from viewer.engines.omnigrid.lua import known, numbers, operators, tables
from viewer.engines.omnigrid.lua.calls import call, metamethod
from viewer.engines.omnigrid.lua.errors import Unreachable, Unsupported
from viewer.engines.omnigrid.lua.library.builtin import Arguments, Builtin, Library
from viewer.engines.omnigrid.lua.machine import Join, Machine
from viewer.engines.omnigrid.lua.values import (
    Choice,
    Function,
    LuaTable,
    UnknownText,
    Value,
    boolean,
    choose,
    first,
    is_present,
    is_true,
    joined,
    narrowed,
    padded,
    require_known_text,
    to_key,
    truth_of,
    type_name,
    variants,
    where,
)

BASE = Library(_VERSION="Lua 5.4")
BASE.define("print")(lambda args: [])
BASE.define("warn")(lambda args: [])
BASE.define("type")(lambda args: [choose((guard, type_name(v)) for guard, v in variants(args.any(0)))])
BASE.define("rawequal")(lambda args: [boolean(operators.raw_equal(args.machine, args.any(0), args.any(1)))])
BASE.define("rawget")(lambda args: [tables.raw_get(args.machine, args.table(0), args.any(1))])


@BASE.define("collectgarbage")
def _collectgarbage(args: Arguments) -> list[Value]:
    if (option := args.string(0, "collect")) not in ("collect", "stop", "restart"):
        raise Unsupported(f"collectgarbage({option[:20]!r}) is not supported")
    return [0]


@BASE.define("rawset")
def _rawset(args: Arguments) -> list[Value]:
    tables.raw_set(args.machine, args.table(0), args.plain(1), args.any(2))
    return args.values[:1]


@BASE.define("rawlen")
def _rawlen(args: Arguments) -> list[Value]:
    value = args.plain(0)
    require_known_text(value)
    return [len(value) if isinstance(value, str) else tables.raw_length(args.machine, args.table(0))]


@BASE.define("select")
def _select(args: Arguments) -> list[Value]:
    if args.plain(0) == "#":
        return [len(args) - 1]
    position = args.known_integer(0)
    if position == 0 or position <= -len(args):
        raise args.error(0, "index out of range")
    return args.values[position:]


@BASE.define("tonumber")
def _tonumber(args: Arguments) -> list[Value]:
    args.any(0)
    text = args.plain(0)
    if args.plain(1) is None:
        return [operators.read_number(args.machine, text)]
    base = args.known_integer(1)
    if not isinstance(text, str):
        raise args.mismatch(0, "string")
    if not 2 <= base <= 36:
        raise args.error(1, "base out of range")
    args.machine.spend(3 * len(text))
    text = args.string(0).strip(known.SPACE)
    digits, value = text[1:] if text[:1] in ("-", "+") else text, 0
    for digit in digits:
        if not (digit.isascii() and digit.isalnum() and int(digit, 36) < base):
            return [None]
        value = known.wrap(value * base + int(digit, 36))
    return [known.wrap(-value if text[0] == "-" else value) if digits else None]


def to_string(machine: Machine, value: Value) -> Value:
    if isinstance(value, Choice):
        return machine.each(value, lambda variant: [to_string(machine, variant)])[0]
    if handler := metamethod(value, "__tostring"):
        return operators.concatenate(machine, [first(call(machine, handler, [value]))])
    if isinstance(value, LuaTable | Function):
        return UnknownText(type_name(value))
    if value is None or isinstance(value, bool):
        return {None: "nil", True: "true", False: "false"}[value]
    return operators.to_text(machine, value)


BASE.define("tostring")(lambda args: [to_string(args.machine, args.any(0))])


@BASE.define("setmetatable")
def _setmetatable(args: Arguments) -> list[Value]:
    table, metatable = args.table(0), args.plain(1)
    if len(args) < 2 or not (metatable is None or isinstance(metatable, LuaTable)):
        raise args.mismatch(1, "nil or table")
    args.machine.require(
        negation(where(metamethod(table, "__metatable"), is_present)), "the metatable is protected"
    )
    args.machine.write(table.metatable, metatable)
    return [table]


@BASE.define("getmetatable")
def _getmetatable(args: Arguments) -> list[Value]:
    args.any(0)
    value = args.plain(0)
    if isinstance(value, str):
        raise Unsupported("the metatable of strings is not supported")
    if not isinstance(value, LuaTable):
        return [None]
    mask = metamethod(value, "__metatable")
    return [args.machine.merge(where(mask, is_present), narrowed(mask, is_present), value.metatable.value)]


@BASE.define("next")
def _next(args: Arguments) -> list[Value]:
    machine, table, after = args.machine, args.table(0), args.known(1)
    keys = tables.keys_in_order(machine, table, None if after is None else to_key(after))
    join = Join(machine)
    for key in keys:
        value = tables.raw_get(machine, table, key)
        if machine.divert(where(value, is_present), partial(join.arrive, [key, narrowed(value, is_present)])):
            break
    else:
        join.arrive([None])
    return join.results()


NEXT = BASE["next"]


@BASE.define("pairs")
def _pairs(args: Arguments) -> list[Value]:
    if handler := metamethod(args.plain(0), "__pairs"):
        return padded(call(args.machine, handler, args.values[:1]), 3)
    return [NEXT, args.table(0), None]


def _next_item(args: Arguments) -> list[Value]:
    position = numbers.add(args.integer(1), 1)
    value = tables.index(args.machine, args.any(0), position)
    if (present := where(value, is_present)) is TRUE:
        return [position, value]
    return [args.machine.merge(present, position, None), narrowed(value, is_present)]


_NEXT_ITEM = Builtin("ipairs", _next_item)
BASE.define("ipairs")(lambda args: [_NEXT_ITEM, args.any(0), 0])


def _cause(value: Value) -> tuple[str, str]:
    """The cause and the detail of a raised value. A message that may name a folder is the detail."""
    message = next((variant for _, variant in variants(value) if isinstance(variant, str)), "")
    text = message[:200].encode("latin-1").decode(errors="replace")
    return (text, "") if text and not has_folders(text) else (SCRIPT_ERROR, text)


@BASE.define("error")
def _error(args: Arguments) -> list[Value]:
    value, names_place = first(args.values), args.known_integer(1, 1) > 0
    thrown = choose(
        (guard, UnknownText(each) if names_place and isinstance(each, str) else each)
        for guard, each in variants(value)
    )
    args.machine.throw(thrown, *_cause(value))
    raise Unreachable


@BASE.define("assert")
def _assert(args: Arguments) -> list[Value]:
    machine, message = args.machine, args.any(1) if len(args) > 1 else "assertion failed!"
    join = Join(machine)
    if not machine.divert(negation(truth_of(args.any(0))), partial(machine.throw, message, *_cause(message))):
        join.arrive([narrowed(args.any(0), is_true), *args.values[1:]])
    return join.results()


def _protected(machine: Machine, function: Value, args: list[Value]) -> list[Value]:
    outer, join = machine.catcher, Join(machine)
    machine.catcher = join
    machine.attempt(lambda: join.arrive(joined([True], call(machine, function, args))))
    machine.catcher = outer
    return join.results()


BASE.define("pcall")(lambda args: _protected(args.machine, args.any(0), args.values[1:]))


@BASE.define("xpcall")
def _xpcall(args: Arguments) -> list[Value]:
    machine, handler = args.machine, args.plain(1)
    if not isinstance(handler, Function):
        raise args.mismatch(1, "function")
    results = _protected(machine, args.any(0), args.values[2:])

    def handle() -> list[Value]:
        return [False, padded(_protected(machine, handler, results[1:2]), 2)[1]]

    return machine.cases([(truth_of(results[0]), lambda: results), (TRUE, handle)])
