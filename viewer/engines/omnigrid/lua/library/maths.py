"""`math`, with the names that a build compatible with Lua 5.3 keeps."""

import math
from functools import partial

from viewer.compute.graph import FALSE, TRUE
from viewer.compute.jit.ops import Op
from viewer.engines.omnigrid.lua import known, numbers, operators
from viewer.engines.omnigrid.lua.library.builtin import Arguments, Library
from viewer.engines.omnigrid.lua.logic import both, pick
from viewer.engines.omnigrid.lua.numbers import Number, Numeric, float_op
from viewer.engines.omnigrid.lua.values import Value, boolean, is_number, merge, truth_of

MATH = Library(pi=math.pi, huge=math.inf, maxinteger=known.MAX_INTEGER, mininteger=known.MIN_INTEGER)


def _operand(args: Arguments, position: int) -> Numeric:
    """Reads a number. The library reads a numeric string as a float, even "3"."""
    number = args.number(position)
    return numbers.to_float(number) if isinstance(args.values[position], str) else number


def _of_float(op: Op, args: Arguments) -> list[Value]:
    return [float_op(op, args.number(0))]


def _round(op: Op, args: Arguments) -> list[Value]:
    return [numbers.rounded(op, _operand(args, 0))]


def _extreme(op: Op, args: Arguments) -> list[Value]:
    best = args.any(0)
    for other in args.values[1:]:
        args.machine.charge((best, other))
        if is_number(best) and is_number(other):
            best = numbers.extreme(op, best, other)
        else:
            beyond = operators.binary(args.machine, "<" if op is Op.MIN else ">", other, best)
            best = merge(truth_of(beyond), other, best)
    return [best]


for _name in ("sqrt", "exp", "log10", "sin", "cos", "tan", "asin", "acos", "sinh", "cosh", "tanh"):
    MATH.define(_name, getattr(math, _name))(partial(_of_float, Op[_name.upper()]))
MATH.define("floor", math.floor)(partial(_round, Op.FLOOR))
MATH.define("ceil", math.ceil)(partial(_round, Op.CEIL))
MATH.define("min", min)(partial(_extreme, Op.MIN))
MATH.define("max", max)(partial(_extreme, Op.MAX))
MATH.define("abs", abs)(lambda args: [numbers.absolute(_operand(args, 0))])
MATH.define("pow", known.OPERATOR_SHORTCUTS["^"])(
    lambda args: [operators.power(args.number(0), args.number(1))]
)
MATH.define("deg")(lambda args: [float_op(Op.MUL, args.number(0), 180 / math.pi)])
MATH.define("rad")(lambda args: [float_op(Op.MUL, args.number(0), math.pi / 180)])


@MATH.define("atan")
@MATH.define("atan2")
def _atan(args: Arguments) -> list[Value]:
    return [float_op(Op.ATAN2, args.number(0), 1.0 if args.plain(1) is None else args.number(1))]


@MATH.define("log")
def _log(args: Arguments) -> list[Value]:
    x = args.number(0)
    if args.plain(1) is None:
        return [float_op(Op.LOG, x)]
    base = args.number(1)
    result: Value = float_op(Op.DIV, float_op(Op.LOG, x), float_op(Op.LOG, base))
    for special, op in ((2, Op.LOG2), (10, Op.LOG10)):
        result = merge(numbers.equal(base, special), float_op(op, x), result)
    return [result]


@MATH.define("fmod")
def _fmod(args: Arguments) -> list[Value]:
    a, b = _operand(args, 0), _operand(args, 1)
    args.machine.charge((a, b), 5)
    operators.require_divisor(args.machine, a, b, args.complaint(1, "zero"))
    integers, floats = both(numbers.is_integer(a), numbers.is_integer(b)), float_op(Op.FMOD, a, b)
    if integers is FALSE:
        return [floats]
    rest = numbers.modulo(a, b)
    overshot = pick(numbers.less(a, 0), numbers.less(0, rest), numbers.less(rest, 0))
    return [merge(integers, merge(overshot, numbers.ring_op(Op.SUB, rest, b), rest), floats)]


@MATH.define("modf")
def _modf(args: Arguments) -> list[Value]:
    x = _operand(args, 0)
    args.machine.charge((x,), 6)
    real, negative = numbers.to_float(x), numbers.less(x, 0)
    is_whole = numbers.equal(real, float_op(Op.FLOOR, real))
    whole = merge(negative, numbers.rounded(Op.CEIL, x), numbers.rounded(Op.FLOOR, x))
    assert is_number(whole)
    return [whole, merge(is_whole, 0.0, float_op(Op.SUB, real, whole))]


@MATH.define("tointeger")
def _tointeger(args: Arguments) -> list[Value]:
    args.any(0)
    number = operators.read_number(args.machine, args.plain(0))
    return [None if number is None else merge(*numbers.to_integer(number), None)]


@MATH.define("type")
def _type(args: Arguments) -> list[Value]:
    args.any(0)
    value = args.plain(0)
    return [merge(numbers.is_integer(value), "integer", "float") if is_number(value) else None]


@MATH.define("ult")
def _ult(args: Arguments) -> list[Value]:
    a, b = (numbers.bitwise(Op.INT_XOR, args.integer(position), known.MIN_INTEGER) for position in (0, 1))
    return [boolean(numbers.less(a, b))]


@MATH.define("ldexp")
def _ldexp(args: Arguments) -> list[Value]:
    x, exponent = args.number(0), args.integer(1)
    if numbers.less_or_equal(numbers.absolute(numbers.to_float(exponent)), 1023) is TRUE:
        return [float_op(Op.MUL, x, float_op(Op.POW, 2.0, exponent))]
    # No float is 2 to so large a power, so it is applied in three parts.
    exponent = numbers.add(numbers.modulo(numbers.add(exponent, 2**31), 2**32), -(2**31))  # a C int
    parts = []
    for _ in range(3):
        parts.append(numbers.extreme(Op.MIN, numbers.extreme(Op.MAX, exponent, -1000), 1000))
        exponent = numbers.ring_op(Op.SUB, exponent, parts[-1])
    for part in reversed(parts):
        x = float_op(Op.MUL, x, float_op(Op.POW, 2.0, part))
    return [x]


@MATH.define("frexp")
def _frexp(args: Arguments) -> list[Value]:
    x = args.number(0)
    if not isinstance(x, Number):
        return [*math.frexp(x)]
    args.machine.grow(100)
    return [*_normalise(x)]


def _normalise(x: Number) -> tuple[Value, Value]:
    """Brings the size into [0.5, 1) by a binary search over exact powers of two."""
    fraction: Numeric = numbers.to_float(x)
    exponent: Numeric = 0
    for shift in (512, *(2**n for n in range(9, -1, -1))):
        size = numbers.absolute(fraction)
        tests = numbers.less_or_equal(2.0 ** (shift - 1), size), numbers.less(size, 2.0**-shift)
        for applies, step in zip(tests, (shift, -shift), strict=True):
            fraction = numbers.merge(applies, float_op(Op.MUL, fraction, 2.0**-step), fraction)
            exponent = numbers.merge(applies, numbers.add(exponent, step), exponent)
    is_ordinary = both(numbers.is_finite(x), numbers.less(0, numbers.absolute(numbers.to_float(x))))
    return fraction, merge(is_ordinary, exponent, 0)
