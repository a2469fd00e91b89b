import itertools
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from viewer.compute.evaluate import Program
from viewer.compute.graph import Seeds, apply, constant, integer, noise2, select
from viewer.compute.jit.ops import Op

FLOATS = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, 3.0, -3.0, -2.5, 0.3, 7.25, 1e-310, 1e300, np.inf, -np.inf, np.nan]
INTEGERS = [0, 1, -1, 2, -7, 13, 63, 64, -63, -64, 2**53 + 1, 2**63 - 1, -(2**63)]

EXACT = {
    Op.ADD: np.add,
    Op.SUB: np.subtract,
    Op.MUL: np.multiply,
    Op.DIV: np.divide,
    Op.NEG: np.negative,
    Op.ABS: np.abs,
    Op.MIN: np.frompyfunc(min, 2, 1),
    Op.MAX: np.frompyfunc(max, 2, 1),
    Op.FLOOR: np.floor,
    Op.CEIL: np.ceil,
    Op.SQRT: np.sqrt,
    Op.FMOD: np.fmod,
    Op.LT: np.less,
    Op.LE: np.less_equal,
    Op.EQ: np.equal,
}
ROUNDED = {
    Op.POW: np.power,
    Op.EXP: np.exp,
    Op.LOG: np.log,
    Op.LOG2: np.log2,
    Op.LOG10: np.log10,
    Op.SIN: np.sin,
    Op.COS: np.cos,
    Op.TAN: np.tan,
    Op.ASIN: np.arcsin,
    Op.ACOS: np.arccos,
    Op.ATAN2: np.arctan2,
    Op.SINH: np.sinh,
    Op.COSH: np.cosh,
    Op.TANH: np.tanh,
}
ON_INTEGERS = {
    Op.INT_ADD: lambda a, b: a + b,
    Op.INT_SUB: lambda a, b: a - b,
    Op.INT_MUL: lambda a, b: a * b,
    Op.INT_DIV: lambda a, b: a // b if b else 0,
    Op.INT_MOD: lambda a, b: a % b if b else 0,
    Op.INT_AND: lambda a, b: a & b,
    Op.INT_OR: lambda a, b: a | b,
    Op.INT_XOR: lambda a, b: a ^ b,
    Op.INT_SHIFT: lambda a, b: 0 if abs(b) > 63 else a << b if b >= 0 else a % 2**64 >> -b,
}


def results(op, cases, make=constant):
    return Program([apply(op, *map(make, case)) for case in cases]).at_points([0], [0])[:, 0]


def varying(value):
    """The value in a register, since constants may take another path."""
    return constant(value) * constant(1)


@pytest.mark.parametrize("make", [constant, varying])
@pytest.mark.parametrize("op", [*EXACT, *ROUNDED])
def test_float_instructions(op, make):
    function = (EXACT | ROUNDED)[op]
    cases = list(itertools.product(FLOATS, repeat=function.nin))
    with np.errstate(all="ignore"):
        expected = function(*np.array(cases).T.copy()).astype(float)
    values = results(op, cases, make)
    assert_allclose(values, expected, rtol=0 if op in EXACT else 1e-14)
    assert_array_equal(np.signbit(values[expected == 0]), np.signbit(expected[expected == 0]))


def test_truths():
    pairs = [(0, 0), (0, 1), (1, 0), (1, 1)]
    assert results(Op.AND, pairs).tolist() == [0, 0, 0, 1]
    assert results(Op.OR, pairs).tolist() == [0, 1, 1, 1]
    assert results(Op.NOT, [(0,), (1,)]).tolist() == [1, 0]
    assert results(Op.SELECT, [(0, np.nan, 4), (1, 5, np.nan)]).tolist() == [4, 5]


@pytest.mark.parametrize("op", ON_INTEGERS)
def test_integer_instructions(op):
    cases = list(itertools.product(INTEGERS, repeat=2))
    assert results(op, cases, integer).view(np.uint64).tolist() == [
        ON_INTEGERS[op](*c) % 2**64 for c in cases
    ]


def test_integer_comparisons_and_conversions():
    cases = list(itertools.product(INTEGERS, repeat=2))
    assert results(Op.INT_LT, cases, integer).tolist() == [a < b for a, b in cases]
    assert results(Op.INT_EQ, cases, integer).tolist() == [a == b for a, b in cases]
    assert results(Op.TO_FLOAT, zip(INTEGERS), integer).tolist() == list(map(float, INTEGERS))
    floats = [-3.0, -(2.0**63), 2.0**63, 2.5, np.nan, np.inf]
    assert results(Op.TO_INT, zip(floats)).view(np.int64).tolist() == [-3, -(2**63), 0, 0, 0, 0]


def test_select_keeps_an_integers_bits():
    nan_like = 0x7FF0000000000001
    chosen = select(apply(Op.LT, 1.0, 2.0), integer(nan_like), integer(3))
    assert Program([chosen]).at_points([0], [0]).view(np.int64).item() == nan_like


@pytest.mark.parametrize("exponent", [0.5, 1, 2, 3, 8, 9, 1 / 3, 0.7, 2.2, -1.5, 40.5, 3000.1, None])
@pytest.mark.parametrize("spread", [0.01, 1, 12])
def test_pow_is_accurate(exponent, spread):
    first, second = (noise2(Seeds(0, 0), constant(0.37), integer(salt)) for salt in (1, 2))
    x, y = apply(Op.EXP, first * spread), second * 6 if exponent is None else constant(exponent)
    xs, ys, powers = Program([x, y, apply(Op.POW, x, y)]).on_grid(range(100), range(100))
    with np.errstate(all="ignore"):
        assert_allclose(powers, xs**ys, rtol=1.5e-14, atol=1e-320)


@pytest.mark.parametrize("make", [constant, varying])
def test_round_powers_are_exact(make):
    cases = [(base, k) for base in (2, 3, 10, 0.5, 1.5, -2, 7) for k in range(-4, 19)]
    cases += [(n**k, 1 / k) for n in range(2, 30) for k in (2, 3, 4)]
    cases += [(2, k) for k in range(-1074, 1024, 37)] + [
        (x, k) for x in (0.1, 0.7, 1e-5) for k in (0.5, 1, 2)
    ]
    assert results(Op.POW, cases, make).tolist() == [math.pow(*case) for case in cases]
