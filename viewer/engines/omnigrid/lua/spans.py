"""Bounds on what a float can be at any sample.

They show which checks are needless, which integers fit a float and when a loop must have ended. Rounding is
monotonic, so the bounds of a result are the same float operation on the bounds of its operands.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from viewer.compute.graph import Node
from viewer.compute.jit.ops import Op


class Span(NamedTuple):
    """The least and the greatest value that a float can have."""

    low: float
    high: float
    nan: bool = False
    """Whether it may also be NaN."""

    @property
    def bounded(self) -> bool:
        return self.low > -math.inf and self.high < math.inf

    @property
    def finite(self) -> bool:
        return self.bounded and not self.nan

    @property
    def size(self) -> float:
        return max(-self.low, self.high)

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high


ANY = Span(-math.inf, math.inf, True)
NOISE = Span(-1.0625, 1.0625)  # both kernels are scaled to peak at about 1


def point(value: float) -> Span:
    return ANY if value != value else Span(value, value)


def union(a: Span, b: Span) -> Span:
    return Span(min(a.low, b.low), max(a.high, b.high), a.nan or b.nan)


def given(condition: Node, holds: bool, value: Node, span: Span, depth: int = 3) -> Span:
    """The span of `value` where the condition holds or does not, if that compares it with a constant."""
    op = condition.op
    if op is Op.NOT:
        return given(condition.args[0], not holds, value, span, depth)
    if op is (Op.AND if holds else Op.OR) and depth:
        for part in condition.args:
            span = given(part, holds, value, span, depth - 1)
    elif op is Op.LT or op is Op.LE:
        lower, upper = condition.args if holds else condition.args[::-1]
        if upper.op is Op.CONST and lower == value:
            return Span(span.low, max(span.low, min(span.high, upper.params[0])), span.nan)
        if lower.op is Op.CONST and upper == value:
            return Span(min(span.high, max(span.low, lower.params[0])), span.high, span.nan)
    return span


def _hull(nan: bool, *corners: float) -> Span:
    total = sum(corners)  # a quick first test
    return ANY if total != total and any(map(math.isnan, corners)) else Span(min(corners), max(corners), nan)


def _add(a: Span, b: Span) -> Span:
    return _hull(a.nan or b.nan, a.low + b.low, a.low + b.high, a.high + b.low, a.high + b.high)


def _negate(a: Span) -> Span:
    return Span(-a.high, -a.low, a.nan)


def _multiply(a: Span, b: Span) -> Span:
    nan = not (a.finite and b.finite)
    return _hull(nan, a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high)


def _divide(a: Span, b: Span) -> Span:
    if b.holds(0):
        return ANY
    return _hull(a.nan or b.nan, a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high)


def absolute(a: Span) -> Span:
    return Span(max(a.low, -a.high, 0.0), a.size, a.nan)


def _minimum(a: Span, b: Span) -> Span:
    return Span(min(a.low, b.low), a.high if b.nan else min(a.high, b.high), a.nan)


def _remainder(a: Span, b: Span) -> Span:
    size = min(a.size, b.size)
    nan = not a.finite or b.nan or b.holds(0)
    return Span(-size if a.low < 0 else 0.0, size if a.high > 0 else 0.0, nan)


def _widened(span: Span) -> Span:
    """Leaves room for a library function's last bits."""
    return _hull(span.nan, span.low - abs(span.low) * 1e-9, span.high + abs(span.high) * 1e-9)


def _power(a: Span, b: Span) -> Span:
    whole_exponent = b.low == b.high and b.low.is_integer()
    base = absolute(a)
    if not (a.bounded and b.finite) or (base.low == 0 and b.low < 0):
        return ANY
    try:
        corners = [math.pow(x, y) for x in base[:2] for y in b[:2]]
    except OverflowError:
        return ANY
    low = -max(corners) if a.low < 0 else min(corners)
    return _widened(Span(low, max(corners), a.nan or (a.low < 0 and not whole_exponent)))


def _rising(function: Callable[[float], float], *, exact: bool = False) -> Callable[[Span], Span]:
    def bounds(a: Span) -> Span:
        try:
            span = Span(float(function(a.low)), float(function(a.high)), a.nan)
        except (ValueError, OverflowError):
            return ANY
        return span if exact else _widened(span)

    return bounds


def _within(size: float, domain: float) -> Callable[..., Span]:
    """Returns the rule of a function that is at most `size` in size, and NaN beyond `domain`."""
    return lambda *args: _widened(Span(-size, size, any(a.nan or a.size > domain for a in args)))


def _square_root(a: Span) -> Span:
    return Span(math.sqrt(max(a.low, 0)), math.sqrt(max(a.high, 0)), a.nan or a.low < 0)


RULES: dict[Op, Callable[..., Span]] = {
    Op.ADD: _add,
    Op.SUB: lambda a, b: _add(a, _negate(b)),
    Op.MUL: _multiply,
    Op.DIV: _divide,
    Op.NEG: _negate,
    Op.ABS: absolute,
    Op.MIN: _minimum,
    Op.MAX: lambda a, b: _negate(_minimum(_negate(a), _negate(b))),
    Op.FLOOR: _rising(math.floor, exact=True),
    Op.CEIL: _rising(math.ceil, exact=True),
    Op.SQRT: _square_root,
    Op.FMOD: _remainder,
    Op.POW: _power,
    Op.EXP: _rising(math.exp),
    Op.LOG: _rising(math.log),
    Op.LOG2: _rising(math.log2),
    Op.LOG10: _rising(math.log10),
    Op.SIN: _within(1, 1e300),
    Op.COS: _within(1, 1e300),
    Op.TAN: _within(1e30, 1e300),  # no float is near enough to a pole for more
    Op.ASIN: _within(math.pi / 2, 1),
    Op.ACOS: _within(math.pi, 1),
    Op.ATAN2: _within(math.pi, math.inf),
    Op.SINH: _rising(math.sinh),
    Op.COSH: lambda a: _rising(math.cosh)(absolute(a)),
    Op.TANH: _rising(math.tanh),
}
