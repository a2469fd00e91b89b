"""Numbers that depend on the sample, with Lua's two subtypes.

Every number has a float node. An integer that is small enough is computed with float instructions alone, so
that `math.floor(x) + 1` or `math.max(x, 0) * 2` cost what they would without subtypes. Integer instructions
are used only where the bounds say that a float could round, or for bit operations.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, TypeAlias, cast

from viewer.compute.graph import FALSE, TRUE, ZERO, Node, constant, integer, negation, select
from viewer.compute.jit.ops import Op
from viewer.engines.omnigrid.lua import known, limits, spans
from viewer.engines.omnigrid.lua.known import MAX_INTEGER, MIN_INTEGER
from viewer.engines.omnigrid.lua.logic import both, either, pick, truth
from viewer.engines.omnigrid.lua.spans import Span

Bounds: TypeAlias = tuple[int, int]

ALL_INTEGERS: Bounds = (MIN_INTEGER, MAX_INTEGER)
EXACT = 2**52  # floats add, multiply and divide integers up to this size without harm


class Shift(NamedTuple):
    """That a number lies from `base + low` to `base + high`. It tells when `cx - 1` reaches `cx + 1`."""

    base: Node
    low: float = 0.0
    high: float = 0.0
    is_whole: bool = False
    """Whether the number is whole, so that adding another whole one does not round."""


@dataclass(slots=True, eq=False)
class Number:
    """An integer or a float that depends on the sample. It is never changed once made."""

    real: Node
    """The value converted to a float."""
    span: Span
    is_integer: Node = FALSE
    bounds: Bounds = (0, 0)
    """Of the value, at the samples where it is an integer."""
    bits: Node | None = None
    """An integer node for those samples. None if `real` holds them exactly."""
    shift: Shift | None = None

    @property
    def is_small(self) -> bool:
        return _is_small(self.bounds)

    @property
    def may_round(self) -> bool:
        return self.bits is not None and not self.is_small

    @property
    def cases(self) -> range | None:
        """Its possible values, if it is an integer with so few that each can be tried."""
        low, high = self.bounds
        return range(low, high + 1) if self.is_integer is TRUE and high - low < limits.CASES else None

    def integer_node(self) -> Node:
        return self.bits or Node(Op.TO_INT, (self.real,))


Numeric: TypeAlias = int | float | Number


def _is_small(bounds: Bounds) -> bool:
    return bounds[0] >= -EXACT and bounds[1] <= EXACT


def lift(value: Numeric) -> Number:
    if isinstance(value, Number):
        return value
    return _lift_known(value, math.copysign(1, value))


@lru_cache(maxsize=4096, typed=True)
def _lift_known(value: float, sign: float) -> Number:
    """Wraps a known number. `sign` keeps 0.0 and -0.0 apart in the cache."""
    if isinstance(value, float):
        return Number(constant(value), spans.point(value))
    bits = None if abs(value) <= EXACT else integer(value)
    return Number(constant(value), spans.point(float(value)), TRUE, (value, value), bits)


def integer_node(value: Numeric) -> Node:
    return value.integer_node() if isinstance(value, Number) else integer(int(value))


def integer_bounds(value: Numeric) -> Bounds:
    return value.bounds if isinstance(value, Number) else (int(value), int(value))


def is_integer(value: Numeric) -> Node:
    return value.is_integer if isinstance(value, Number) else truth(isinstance(value, int))


def to_float(value: Numeric) -> Numeric:
    return Number(value.real, value.span, shift=value.shift) if isinstance(value, Number) else float(value)


def from_bits(bits: Node, bounds: Bounds) -> Number:
    if bounds[0] < MIN_INTEGER or bounds[1] > MAX_INTEGER:
        bounds = ALL_INTEGERS
    return Number(Node(Op.TO_FLOAT, (bits,)), Span(float(bounds[0]), float(bounds[1])), TRUE, bounds, bits)


def merge(condition: Node, if_true: Numeric, if_false: Numeric) -> Number:
    if condition is TRUE or condition is FALSE:
        return lift(if_true if condition is TRUE else if_false)
    a, b = lift(if_true), lift(if_false)
    a, b = given(condition, True, a), given(condition, False, b)
    return _merged(condition, a, b, select(condition, a.real, b.real), spans.union(a.span, b.span))


def given(condition: Node, holds: bool, value: Number) -> Number:
    """The value with the tighter bounds that it has where the condition holds, or does not."""
    span = value.span if value.may_round else spans.given(condition, holds, value.real, value.span)
    return value if span is value.span else _tightened(replace(value, span=span))


def _tightened(value: Number) -> Number:
    if value.is_integer is FALSE or value.span.size > EXACT:
        return value
    low, high = _whole_part(value.span)
    low, high = max(low, value.bounds[0]), min(high, value.bounds[1])
    return Number(value.real, value.span, value.is_integer, (min(low, high), high), value.bits)


def _merged(condition: Node, a: Number, b: Number, real: Node, span: Span) -> Number:
    if a.is_integer is FALSE or b.is_integer is FALSE:
        only = b if a.is_integer is FALSE else a
        bounds, bits = only.bounds, only.bits
    else:
        bounds = min(a.bounds[0], b.bounds[0]), max(a.bounds[1], b.bounds[1])
        needs_bits = a.may_round or b.may_round or (a.bits and a.bits == b.bits)
        bits = select(condition, a.integer_node(), b.integer_node()) if needs_bits else None
    shift = a.shift if a.shift == b.shift else None
    return Number(real, span, pick(condition, a.is_integer, b.is_integer), bounds, bits, shift)


def float_op(op: Op, *operands: Numeric) -> Numeric:
    """An instruction on the operands converted to floats."""
    if Number in map(type, operands):
        return _float_node(op, *map(lift, operands))
    return known.float_op(op, *cast("tuple[float, ...]", operands))


def _float_node(op: Op, a: Number, b: Number | None = None) -> Number:
    rule = spans.RULES[op]
    if b is None:
        return Number(Node(op, (a.real,)), rule(a.span))
    is_square = op is Op.MUL and a.real.digest == b.real.digest
    span = rule(spans.absolute(a.span), spans.absolute(a.span)) if is_square else rule(a.span, b.span)
    return Number(Node(op, (a.real, b.real)), span)


def _with_subtype(floats: Number, whole: Node, bounds: Bounds, *, negative_zero: bool) -> Number:
    """A float result that is exact where the operands were integers, except that integers have no -0."""
    real, span = floats.real, floats.span
    if negative_zero and bounds[0] <= 0 <= bounds[1]:
        real = select(whole, real + ZERO, real)
    if whole is TRUE:
        span = Span(float(bounds[0]), float(bounds[1]))
    return Number(real, span, whole, bounds)


def _by_subtype(whole: Node, integers: Number, floats: Number) -> Number:
    return integers if whole is TRUE else merge(whole, integers, floats)


def _corners(op: Op, a: Bounds, b: Bounds) -> Bounds:
    corners = [known.INTEGER_OPS[op](x, y) for x in a for y in b]
    return min(corners), max(corners)


_INTEGER_FORM = {Op.ADD: Op.INT_ADD, Op.SUB: Op.INT_SUB, Op.MUL: Op.INT_MUL}


def ring_op(op: Op, left: Numeric, right: Numeric) -> Numeric:
    """Computes ADD, SUB or MUL."""
    if not isinstance(left, Number) and not isinstance(right, Number):
        if isinstance(left, int) and isinstance(right, int):
            return known.wrap(known.INTEGER_OPS[_INTEGER_FORM[op]](left, right))
        return known.float_op(op, left, right)
    a, b = lift(left), lift(right)
    whole = both(a.is_integer, b.is_integer)
    if whole is FALSE:
        return _shifted(_float_node(op, a, b), op, a, b)
    integer_op = _INTEGER_FORM[op]
    floats, bounds = _float_node(op, a, b), _corners(integer_op, a.bounds, b.bounds)
    if a.is_small and b.is_small and _is_small(bounds):
        signed = op is Op.MUL and (_gives_negative_zero(a, b) or _gives_negative_zero(b, a))
        return _shifted(_with_subtype(floats, whole, bounds, negative_zero=signed), op, a, b)
    bits = Node(integer_op, (integer_node(left), integer_node(right)))
    return _by_subtype(whole, from_bits(bits, bounds), floats)


def _shift_of(value: Number) -> Shift:
    is_whole = value.is_integer is TRUE or value.real.op in (Op.FLOOR, Op.CEIL)
    is_whole |= value.span.low == value.span.high and value.span.low.is_integer()
    return value.shift or Shift(value.real, is_whole=is_whole)


def _shifted(total: Number, op: Op, a: Number, b: Number) -> Number:
    """Return a new sum or difference, with the fact that it is near the operand that varies more."""
    if op is Op.MUL or total.span.nan or total.span.size > EXACT:
        return total
    if op is Op.ADD and b.span.high - b.span.low > a.span.high - a.span.low:
        a, b = b, a
    start, (low, high, _) = _shift_of(a), b.span if op is Op.ADD else spans.RULES[Op.NEG](b.span)
    is_whole = start.is_whole and _shift_of(b).is_whole
    reach = total.span.size + abs(start.low) + abs(start.high) + b.span.size
    error = 0 if is_whole and reach <= EXACT else 4 * math.ulp(reach)
    total.shift = Shift(start.base, start.low + low - error, start.high + high + error, is_whole)
    return total


def _compared(a: Number, b: Number) -> tuple[Span, Span]:
    """Bounds by which to compare two numbers: of their distances from one base if they have it."""
    if a.shift or b.shift:
        first, second = a.shift or Shift(a.real), b.shift or Shift(b.real)
        if first.base == second.base and (first.high <= second.low or second.high <= first.low):
            return Span(first.low, first.high), Span(second.low, second.high)
    return a.span, b.span


def add(left: Numeric, right: Numeric) -> Numeric:
    return ring_op(Op.ADD, left, right)


def _gives_negative_zero(a: Number, b: Number) -> bool:
    return a.bounds[0] <= 0 <= a.bounds[1] and b.bounds[0] < 0


def negate(value: Numeric) -> Numeric:
    if not isinstance(value, Number):
        return known.wrap(-value) if isinstance(value, int) else -value
    floats, bounds = _float_node(Op.NEG, value), (-value.bounds[1], -value.bounds[0])
    if value.is_integer is FALSE:
        return floats
    if value.is_small:
        return _with_subtype(floats, value.is_integer, bounds, negative_zero=True)
    bits = Node(Op.INT_SUB, (integer(0), value.integer_node()))
    return _by_subtype(value.is_integer, from_bits(bits, bounds), floats)


def absolute(value: Numeric) -> Numeric:
    if not isinstance(value, Number):
        return known.wrap(abs(value)) if isinstance(value, int) else abs(value)
    floats, (low, high) = _float_node(Op.ABS, value), value.bounds
    bounds = max(low, -high, 0), max(-low, high)
    if value.is_small:
        return _with_subtype(floats, value.is_integer, bounds, negative_zero=False)
    bits = value.integer_node()
    bits = select(less(value, 0), Node(Op.INT_SUB, (integer(0), bits)), bits)
    return _by_subtype(value.is_integer, from_bits(bits, bounds), floats)


def floor_divide(left: Numeric, right: Numeric) -> Numeric:
    """Computes `a // b`. Like `modulo`, it leaves the check for an integer division by zero to its caller."""
    if isinstance(left, int) and isinstance(right, int):
        return known.wrap(left // right)
    whole = both(is_integer(left), is_integer(right))
    floats = float_op(Op.FLOOR, float_op(Op.DIV, left, right))
    if whole is FALSE:
        return floats
    a, b = lift(left), lift(right)
    if b.bounds[0] <= 0 <= b.bounds[1]:
        size = max(-a.bounds[0], a.bounds[1])
        bounds = -size, size
    else:
        bounds = _corners(Op.INT_DIV, a.bounds, b.bounds)
    if a.is_small and b.is_small:
        return _with_subtype(lift(floats), whole, bounds, negative_zero=b.bounds[0] < 0)
    bits = Node(Op.INT_DIV, (integer_node(left), integer_node(right)))
    return _by_subtype(whole, from_bits(bits, bounds), lift(floats))


def modulo(left: Numeric, right: Numeric) -> Numeric:
    if isinstance(left, int) and isinstance(right, int):
        return left % right
    if not isinstance(left, Number) and not isinstance(right, Number):
        return known.float_modulo(left, right)
    a, b = lift(left), lift(right)
    whole, floats = both(a.is_integer, b.is_integer), _float_modulo(a, b)
    if whole is FALSE:
        return floats
    bounds = min(b.bounds[0] + 1, 0), max(b.bounds[1] - 1, 0)
    if not (a.is_small and b.is_small):
        bits = Node(Op.INT_MOD, (integer_node(left), integer_node(right)))
        return _by_subtype(whole, from_bits(bits, bounds), floats)
    if whole is not TRUE:
        return _with_subtype(floats, whole, bounds, negative_zero=a.bounds[0] < 0)
    rest = a.real - Node(Op.FLOOR, (a.real / b.real,)) * b.real  # far cheaper than FMOD
    return _with_subtype(Number(rest, spans.ANY), TRUE, bounds, negative_zero=False)


def _float_modulo(a: Number, b: Number) -> Number:
    rest = _float_node(Op.FMOD, a, b)
    signs_differ = either(both(less(rest, 0), less(0, b)), both(less(0, rest), less(b, 0)))
    span = Span(min(b.span.low, 0.0), max(b.span.high, 0.0), rest.span.nan)
    return Number(select(signs_differ, rest.real + b.real, rest.real), span)


def bitwise(op: Op, left: Numeric, right: Numeric) -> Numeric:
    """INT_AND, INT_OR, INT_XOR or INT_SHIFT of two integers."""
    if isinstance(left, int) and isinstance(right, int):
        return known.INTEGER_OPS[op](left, right)
    bits = Node(op, (integer_node(left), integer_node(right)))
    return from_bits(bits, _bitwise_bounds(op, lift(left).bounds, lift(right).bounds))


def _bitwise_bounds(op: Op, a: Bounds, b: Bounds) -> Bounds:
    natural_highs = [high for low, high in (a, b) if low >= 0]
    if op is Op.INT_SHIFT:
        if a[0] >= 0:
            return 0, a[1] << min(b[1], 64) if b[1] >= 0 else a[1] >> -b[1]
        return (0, (2**64 - 1) >> -b[1]) if b[1] < 0 else ALL_INTEGERS
    if op is Op.INT_AND and natural_highs:
        return 0, min(natural_highs)
    size = 1 << max(abs(end) for end in a + b).bit_length()
    return 0 if len(natural_highs) == 2 else -size, size - 1


def _fits_integer(value: Number) -> Node:
    floats = to_float(value)
    return both(less_or_equal(-(2.0**63), floats), less(floats, 2.0**63))


def _whole_part(span: Span) -> Bounds:
    low, high = (int(min(max(end, MIN_INTEGER), MAX_INTEGER)) for end in span[:2])
    return low, high


def rounded(op: Op, value: Numeric) -> Numeric:
    """FLOOR or CEIL, as an integer wherever one can hold it."""
    if is_integer(value) is TRUE:
        return value
    if not isinstance(value, Number):
        plain = known.float_op(op, value)
        return plain if (exact := known.exact_integer(plain)) is None else exact
    floats = _float_node(op, value)
    real = floats.real + ZERO if floats.span.holds(0) else floats.real
    result = Number(real, floats.span, _fits_integer(floats), _whole_part(floats.span))
    return merge(value.is_integer, value, result) if value.may_round else result


def to_integer(value: Numeric) -> tuple[Node, Numeric]:
    """Where the value equals an integer, and that integer."""
    if not isinstance(value, Number):
        exact = known.exact_integer(value)
        return truth(exact is not None), exact or 0
    if value.is_integer is TRUE:
        return TRUE, value
    is_whole = both(equal(_float_node(Op.FLOOR, value), to_float(value)), _fits_integer(value))
    bounds = _whole_part(value.span)
    result = _with_subtype(value, TRUE, bounds, negative_zero=True)
    if value.may_round:
        return either(value.is_integer, is_whole), from_bits(_whole_bits(value), ALL_INTEGERS)
    return is_whole, result


def extreme(op: Op, first: Numeric, second: Numeric) -> Numeric:
    """MIN or MAX: the first unless the second is strictly beyond it."""
    replaced = less(second, first) if op is Op.MIN else less(first, second)
    if not isinstance(first, Number) and not isinstance(second, Number):
        return second if replaced is TRUE else first
    a, b = lift(first), lift(second)
    floats = _float_node(op, a, b)
    return _tightened(_merged(replaced, b, a, floats.real, floats.span))


def less(left: Numeric, right: Numeric) -> Node:
    if not isinstance(left, Number) and not isinstance(right, Number):
        return truth(left < right)
    a, b = lift(left), lift(right)
    if a.may_round or b.may_round:
        return _exactly_less(a, b)
    first, second = _compared(a, b)
    if first.low >= second.high:
        return FALSE
    if first.high < second.low and not (first.nan or second.nan):
        return TRUE
    return Node(Op.LT, (a.real, b.real))


def less_or_equal(left: Numeric, right: Numeric) -> Node:
    if not isinstance(left, Number) and not isinstance(right, Number):
        return truth(left <= right)
    a, b = lift(left), lift(right)
    if a.may_round or b.may_round:
        return either(_exactly_less(a, b), equal(a, b))
    first, second = _compared(a, b)
    if first.low > second.high:
        return FALSE
    if first.high <= second.low and not (first.nan or second.nan):
        return TRUE
    return Node(Op.LE, (a.real, b.real))


def between(low: Numeric, value: Numeric, high: Numeric) -> Node:
    return both(less_or_equal(low, value), less_or_equal(value, high))


def equal(left: Numeric, right: Numeric) -> Node:
    if not isinstance(left, Number) and not isinstance(right, Number):
        return truth(left == right)
    a, b = lift(left), lift(right)
    first, second = _compared(a, b)
    if first.low > second.high or second.low > first.high:
        return FALSE
    as_floats = TRUE if a.real == b.real and not a.span.nan else Node(Op.EQ, (a.real, b.real))
    if a.may_round or b.may_round:
        return both(as_floats, Node(Op.INT_EQ, (_whole_bits(a), _whole_bits(b))))
    return as_floats


def is_finite(value: Numeric) -> Node:
    if not isinstance(value, Number):
        return truth(math.isfinite(value))
    return TRUE if value.span.finite else less(_float_node(Op.ABS, value), math.inf)


def _whole_bits(value: Number) -> Node:
    """The integer node of a whole value of either subtype."""
    return select(value.is_integer, value.integer_node(), Node(Op.TO_INT, (value.real,)))


def _exactly_less(a: Number, b: Number) -> Node:
    """Computes `a < b`.

    Lua compares a large integer with a float without rounding it. Only a tie as floats needs the bits.
    """
    as_integers = Node(Op.INT_LT, (_whole_bits(a), _whole_bits(b)))
    if a.is_integer is TRUE and b.is_integer is TRUE:
        return as_integers
    a_over, b_over = (both(negation(n.is_integer), less_or_equal(2.0**63, to_float(n))) for n in (a, b))
    tie = both(Node(Op.EQ, (a.real, b.real)), both(negation(a_over), either(b_over, as_integers)))
    return either(less(to_float(a), to_float(b)), tie)
