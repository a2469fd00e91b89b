"""`pow` on vectors, to about 1e-14. Special cases, and results that may be exact, go to the C library."""

import math

import numpy as np

from viewer.compute.jit.compiler import inline, routine
from viewer.compute.jit.layout import WIDTH, Record
from viewer.compute.jit.machine_types import (
    ROUNDER,
    Floats,
    Register,
    Truths,
    element,
    floor,
    fma,
    get_lane,
    mul_add,
    register,
    set_lane,
    smaller,
    splat,
    sqrt,
    to_bits,
    trailing_zeros,
    view_floats,
    view_ints,
    where,
)
from viewer.compute.jit.masks import keep, list_vectors, vectors

_SQRT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))
_ONE_BITS = 1023 << 52
_LOG_SERIES = tuple(2 / math.log(2) / k for k in range(19, 0, -2))
_EXP_SERIES = tuple(math.log(2) ** k / math.factorial(k) for k in range(13, -1, -1))
_MOST_DOUBLINGS = 32.0  # the error grows with the result's logarithm
_MOST_FACTORS = 8.0


@inline
def _polynomial(x: Floats, series: tuple[float, ...]) -> Floats:
    """Evaluates an even number of terms, highest power first. Two chains of products run side by side."""
    square, odd, even = x * x, splat(series[0]), splat(series[1])
    for k in range(2, len(series), 2):
        odd, even = mul_add(odd, square, series[k]), mul_add(even, square, series[k + 1])
    return mul_add(odd, x, even)


@inline
def _log2(x: Floats) -> Floats:
    """Returns the logarithm of a positive, normal float."""
    bits = view_ints(x) + (_ONE_BITS - _SQRT_HALF_BITS)
    exponent = view_floats((bits >> 52 & 2047) | 1075 << 52) - (2.0**52 + 1023.0)
    mantissa = view_floats((bits & (2**52 - 1)) + _SQRT_HALF_BITS)
    s = (mantissa - 1.0) / (mantissa + 1.0)
    return mul_add(_polynomial(s * s, _LOG_SERIES), s, exponent)


@inline
def _exp2(t: Floats) -> Floats:
    rounded = t + ROUNDER
    return view_floats(
        view_ints(_polynomial(t - (rounded - ROUNDER), _EXP_SERIES)) + (view_ints(rounded) << 52)
    )


@inline
def _is_good(x: Floats, y: Floats, t: Floats, result: Floats) -> Truths:
    """Tells where an estimate may stand.

    One comparison of the smallest margin is much cheaper than one of each.
    """
    # A script may floor or compare a round result, such as 8^(1/3): that is one with about 32 bits or fewer.
    nearest_round = view_floats(view_ints(result) + 2**20 & -(2**21))
    margin = _MOST_DOUBLINGS - abs(t) + (x - x)  # NaN unless x and y are finite
    margin = smaller(margin, abs(result - nearest_round) - result * 2.0**-45)
    margin = smaller(margin, y + y - floor(y + y))  # whole and half exponents are rounded correctly too
    return smaller(margin, x - 1e-300) > 0.0


@inline
def _by_multiplying(x: Floats, factors: int) -> tuple[Floats, Truths]:
    """Raises to a whole power.

    Carries each product's rounding error along, so that the result is rounded only once.
    """
    product, error = x, splat(0.0)
    for _ in range(factors - 1):
        rounded = product * x
        product, error = rounded, mul_add(error, x, fma(product, x, -rounded))
    return product + error, (abs(x) > 1e-30) & (abs(x) < 1e30)


@inline
def _is_own_power(x: Floats, y: Floats) -> Truths:
    """Tells where x is 0 or 1 and so is its own power, as masks mostly are."""
    return (x == 1.0) | ((view_ints(x) == 0) & (y > 0.0))


@inline
def _settle(
    out: Register, i: int, x: Floats, y: Floats, estimate: tuple[Floats, Truths], mask: Record
) -> None:
    result, is_good = estimate
    out[i] = where(_is_own_power(x, y), x, result)
    pending = mask.bits[i // WIDTH] & ~to_bits(is_good)
    while pending:
        lane = trailing_zeros(pending)
        set_lane(out, i + lane, math.pow(element(x, lane), element(y, lane)))
        pending &= pending - 1


@routine
def power(
    out: Register, xs: Register, ys: Register, is_fixed: bool, mask: Record, spare: Record, patch: Record
) -> None:
    """Runs a POW instruction.

    `out` must not be an operand. `is_fixed` tells that the exponent is a constant. Short passes keep more
    vectors in flight.
    """
    fixed = get_lane(ys, 0) if is_fixed else np.nan
    factors = int(fixed) if 1.0 <= fixed <= _MOST_FACTORS and fixed == np.floor(fixed) else 0
    kept = 0
    for i in vectors(mask):
        kept |= keep(spare, i, mask.bits[i // WIDTH] & ~to_bits(_is_own_power(xs[i], ys[i])))
        out[i] = xs[i]
    list_vectors(spare, kept)
    logs = register(patch.w, 0)
    if factors:
        for i in vectors(spare):
            _settle(out, i, xs[i], ys[i], _by_multiplying(xs[i], factors), spare)
    elif fixed == 0.5:
        for i in vectors(spare):
            _settle(out, i, xs[i], ys[i], (sqrt(xs[i]), xs[i] > 0.0), spare)
    else:
        for i in vectors(spare):
            logs[i] = ys[i] * _log2(xs[i])
        for i in vectors(spare):
            out[i] = _exp2(logs[i])
        for i in vectors(spare):
            _settle(out, i, xs[i], ys[i], (out[i], _is_good(xs[i], ys[i], logs[i], out[i])), spare)
