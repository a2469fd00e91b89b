"""Lua's operators on any values: conversions, metamethods and errors."""

import math
from collections.abc import Callable
from functools import partial

from viewer.compute.graph import FALSE, Node, negation
from viewer.compute.jit.ops import Op
from viewer.engines.omnigrid.lua import known, limits, numbers, tables
from viewer.engines.omnigrid.lua.calls import call, metamethod
from viewer.engines.omnigrid.lua.errors import LuaError, Unsupported
from viewer.engines.omnigrid.lua.logic import both, either, truth
from viewer.engines.omnigrid.lua.machine import Machine
from viewer.engines.omnigrid.lua.numbers import Number, Numeric
from viewer.engines.omnigrid.lua.values import (
    Choice,
    LuaTable,
    NumberText,
    Plain,
    UnknownText,
    Value,
    boolean,
    choose,
    first,
    identical,
    is_number,
    number_text,
    require_known_text,
    to_number,
    truth_of,
    type_name,
    variants,
)


def power(base: Numeric, exponent: Numeric) -> Numeric:
    if exponent == 2:  # as Lua does
        return numbers.float_op(Op.MUL, base, base)
    return numbers.float_op(Op.POW, base, exponent)


_ARITHMETIC: dict[str, tuple[str, Callable[[Numeric, Numeric], Numeric]]] = {
    "+": ("__add", numbers.add),
    "-": ("__sub", partial(numbers.ring_op, Op.SUB)),
    "*": ("__mul", partial(numbers.ring_op, Op.MUL)),
    "/": ("__div", partial(numbers.float_op, Op.DIV)),
    "//": ("__idiv", numbers.floor_divide),
    "%": ("__mod", numbers.modulo),
    "^": ("__pow", power),
    "unary -": ("__unm", lambda a, _: numbers.negate(a)),
}
_INFALLIBLE = frozenset("+-*/^")
_BITWISE: dict[str, tuple[str, Callable[[Numeric, Numeric], Numeric]]] = {
    "&": ("__band", partial(numbers.bitwise, Op.INT_AND)),
    "|": ("__bor", partial(numbers.bitwise, Op.INT_OR)),
    "~": ("__bxor", partial(numbers.bitwise, Op.INT_XOR)),
    "<<": ("__shl", partial(numbers.bitwise, Op.INT_SHIFT)),
    ">>": ("__shr", lambda a, b: numbers.bitwise(Op.INT_SHIFT, a, numbers.negate(b))),
    "unary ~": ("__bnot", lambda a, _: numbers.bitwise(Op.INT_XOR, a, -1)),
}

Labels = tuple[str, str]
"""What the script calls the two operands, for messages."""


def binary(machine: Machine, symbol: str, a: Value, b: Value, labels: Labels = ("", "")) -> Value:
    """Applies any operator with two operands but `and` and `or`."""
    if symbol in _INFALLIBLE and is_number(a) and is_number(b):  # most of what scripts do
        machine.charge((a, b))
        return _ARITHMETIC[symbol][1](machine.refined(a), machine.refined(b))
    if symbol in ("==", "~="):
        holds = equal(machine, a, b)
        return boolean(holds if symbol == "==" else negation(holds))
    if symbol == ".." and _is_textual(a) and _is_textual(b):
        return concatenate(machine, [a, b])
    if isinstance(a, Choice) or isinstance(b, Choice):
        return machine.each_of([a, b], lambda pair: [binary(machine, symbol, pair[0], pair[1], labels)])[0]
    machine.charge((a, b))
    if symbol in _ARITHMETIC:
        return _arithmetic(machine, symbol, a, b, labels)
    if symbol in _BITWISE:
        return _bitwise(machine, symbol, a, b, labels)
    if symbol == "..":
        cause = _blame("concatenate", a, b, labels, first_is_fine=_is_textual(a))
        return _overloaded(machine, "__concat", a, b, cause)
    return boolean(_order(machine, symbol, a, b) if "<" in symbol else _order(machine, symbol, b, a))


def unary(machine: Machine, symbol: str, value: Value, label: str = "") -> Value:
    if symbol == "not":
        machine.charge((value,))
        return boolean(negation(truth_of(value)))
    if symbol == "#":
        return machine.each(value, lambda variant: [_length(machine, variant, label)])[0]
    return machine.each(value, lambda v: [binary(machine, f"unary {symbol}", v, v, (label, label))])[0]


def _overloaded(machine: Machine, event: str, a: Plain, b: Plain, cause: str) -> Value:
    handler = metamethod(a, event) or metamethod(b, event)
    if handler is None:
        raise LuaError(cause)
    return first(call(machine, handler, [a, b]))


def _blame(action: str, a: Plain, b: Plain, labels: Labels, *, first_is_fine: bool) -> str:
    return f"attempt to {action} a {type_name(b if first_is_fine else a)} value{labels[first_is_fine]}"


def _arithmetic(machine: Machine, symbol: str, a: Plain, b: Plain, labels: Labels) -> Value:
    event, compute = _ARITHMETIC[symbol]
    x, y = read_number(machine, a), read_number(machine, b)
    if x is None or y is None:
        cause = _blame("perform arithmetic on", a, b, labels, first_is_fine=x is not None)
        return _overloaded(machine, event, a, b, cause)
    if symbol in ("//", "%"):
        machine.charge((x, y), 2)
        require_divisor(machine, x, y, f"attempt to perform 'n{symbol}0' on integers")
    return compute(x, y)


def read_number(machine: Machine, value: Plain) -> Numeric | None:
    if isinstance(value, str):
        machine.spend(8 + len(value) // 4)
    return machine.refined(value) if isinstance(value, Number) else to_number(value)


def require_divisor(machine: Machine, a: Numeric, b: Numeric, cause: str) -> None:
    integers = both(numbers.is_integer(a), numbers.is_integer(b))
    if integers is not FALSE:
        machine.require(negation(both(integers, numbers.equal(b, 0))), cause)


def require_integer(machine: Machine, value: Numeric, cause: str) -> Numeric:
    is_whole, whole = numbers.to_integer(value)
    machine.require(is_whole, cause)
    return whole


def _bitwise(machine: Machine, symbol: str, a: Plain, b: Plain, labels: Labels) -> Value:
    event, compute = _BITWISE[symbol]
    if not (is_number(a) and is_number(b)):
        cause = _blame("perform bitwise operation on", a, b, labels, first_is_fine=is_number(a))
        return _overloaded(machine, event, a, b, cause)
    cause = "number has no integer representation"
    return compute(require_integer(machine, a, cause), require_integer(machine, b, cause))


def reserve_string(machine: Machine, size: int) -> None:
    """Counts a string against the limits. Call it before making the string."""
    if size > limits.STRING_BYTES:
        raise Unsupported(f"a string is longer than {limits.STRING_BYTES:,} bytes")
    machine.spend(max(size, 0) // 32)


def _is_textual(value: Value) -> bool:
    return all(isinstance(variant, str) or is_number(variant) for _, variant in variants(value))


def concatenate(machine: Machine, parts: list[Value]) -> Value:
    """Joins strings and numbers."""
    machine.spend(10 * len(parts))
    texts = [machine.each(part, lambda variant: [_as_text(machine, variant)])[0] for part in parts]
    choices = [text for text in texts if isinstance(text, Choice)]
    if len(choices) > 10 or math.prod(len(choice.variants) for choice in choices) > limits.CASES:
        return UnknownText()
    return machine.each_of(texts, partial(_join, machine))[0]


def _as_text(machine: Machine, value: Plain) -> Value:
    if not _is_textual(value):
        raise LuaError(f"attempt to concatenate a {type_name(value)} value")
    return to_text(machine, value)


def _join(machine: Machine, parts: list[Plain]) -> list[Value]:
    texts = [part for part in parts if isinstance(part, str)]
    machine.spend(2 * len(texts))
    reserve_string(machine, sum(map(len, texts)))
    filled = [part for part in texts if isinstance(part, UnknownText) or part.strip(known.SPACE)]
    if len(filled) == 1 and isinstance(filled[0], NumberText):
        return [filled[0]]
    text = "".join(texts)
    return [UnknownText(text) if any(isinstance(part, UnknownText) for part in texts) else text]


def to_text(machine: Machine, value: Plain) -> Value:
    """A number as a string; anything else as it is."""
    if isinstance(value, Number):
        return text_of_each(machine, value, str) or number_text(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    return known.format_number(value) if value == value else UnknownText("nan")  # C prints a NaN's sign


def text_of_each(machine: Machine, value: Number, write: Callable[[int], str]) -> Value:
    """A choice of known strings, or None unless the value is one of a few integers."""
    if (cases := value.cases) is None:
        return None
    machine.grow(len(cases))
    return choose((numbers.equal(value, whole), write(whole)) for whole in cases)


def _order(machine: Machine, symbol: str, low: Plain, high: Plain) -> Node:
    or_equal = "=" in symbol
    if is_number(low) and is_number(high):
        return numbers.less_or_equal(low, high) if or_equal else numbers.less(low, high)
    if isinstance(low, str) and isinstance(high, str):
        require_known_text(low, high)
        machine.spend(len(low) // 256)
        return truth(low <= high if or_equal else low < high)
    if or_equal and not (metamethod(low, "__le") or metamethod(high, "__le")):
        return negation(_order(machine, "<", high, low))  # Lua 5.3's rule, which the engine's build keeps
    cause = f"attempt to compare {type_name(low)} with {type_name(high)}"
    return truth_of(_overloaded(machine, "__le" if or_equal else "__lt", low, high, cause))


def equal(machine: Machine, a: Value, b: Value) -> Node:
    if not any(metamethod(variant, "__eq") for _, variant in variants(a) + variants(b)):
        return raw_equal(machine, a, b)

    def compare(pair: list[Plain]) -> list[Value]:
        x, y = pair
        handler = metamethod(x, "__eq") or metamethod(y, "__eq")
        if handler and isinstance(x, LuaTable) and isinstance(y, LuaTable) and x is not y:
            return [first(call(machine, handler, [x, y]))]
        return [boolean(raw_equal(machine, x, y))]

    return truth_of(machine.each_of([a, b], compare)[0])


def raw_equal(machine: Machine, a: Value, b: Value) -> Node:
    machine.charge((a, b))
    machine.spend(len(variants(a)) * len(variants(b)) * (2 + (len(a) // 256 if isinstance(a, str) else 0)))
    holds = FALSE
    for a_guard, x in variants(a):
        for b_guard, y in variants(b):
            if isinstance(x, str) and isinstance(y, str) and not type(x) is type(y) is str:
                machine.give_up(both(a_guard, b_guard), UnknownText.LIMIT)
            elif is_number(x) and is_number(y):
                holds = either(holds, both(both(a_guard, b_guard), numbers.equal(x, y)))
            elif identical(x, y):
                holds = either(holds, both(a_guard, b_guard))
    return holds


def _length(machine: Machine, value: Plain, label: str) -> Value:
    if isinstance(value, str):
        require_known_text(value)
        return len(value)
    if isinstance(value, LuaTable) and metamethod(value, "__len") is None:
        return tables.raw_length(machine, value)
    return _overloaded(
        machine, "__len", value, value, f"attempt to get length of a {type_name(value)} value{label}"
    )
