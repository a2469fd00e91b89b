import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from viewer.compute.evaluate import Program
from viewer.compute.gating import gate_products
from viewer.compute.graph import Seeds, apply, constant, integer, maximum, noise2
from viewer.compute.jit.ops import Op
from viewer.compute.tape import build_tape

BLOCKS = range(0, 120, 3)


def wave(salt):
    return noise2(Seeds(1, 2), constant(0.02), integer(salt))


GATE = maximum(wave(0), 0)


def test_noise_runs_only_where_its_factor_is_not_zero():
    for product in (GATE * (wave(1) + 2), (wave(1) + 2) * GATE):
        code = build_tape([product]).code
        assert code["mask"][code["op"] == Op.NOISE2].tolist() == [0, 1]


@pytest.mark.parametrize(
    "outputs",
    [
        [GATE * apply(Op.SQRT, wave(1))],
        [GATE * (1 / wave(1))],
        [GATE * (wave(1) * 1e300 * 1e300)],
        [1 / (GATE * wave(1))],
        [apply(Op.ATAN2, GATE * wave(1) * 2, -1.0)],
        [apply(Op.POW, GATE * wave(1), -1.0)],
        [GATE * wave(1), wave(1)],
    ],
)
def test_a_product_stays_if_it_may_be_nan_or_its_sign_tells_or_nothing_is_spared(outputs):
    assert gate_products(outputs) == outputs


_BY_NUMPY = {
    Op.ADD: np.add,
    Op.SUB: np.subtract,
    Op.MUL: np.multiply,
    Op.DIV: np.divide,
    Op.ATAN2: np.arctan2,
}
_LEAVES = st.integers(1, 30).map(wave) | st.sampled_from([GATE, constant(0), constant(-2), constant(np.inf)])
_GRAPHS = st.recursive(
    _LEAVES,
    lambda parts: st.builds(apply, st.sampled_from(list(_BY_NUMPY)), parts, parts) | parts.map(GATE.__mul__),
    max_leaves=6,
)


def by_numpy(node):
    if node.op in _BY_NUMPY:
        return _BY_NUMPY[node.op](*map(by_numpy, node.args))
    return Program([node]).on_grid(BLOCKS, BLOCKS)[0]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(_GRAPHS)
def test_values_are_those_of_the_plain_arithmetic(node):
    with np.errstate(all="ignore"):
        expected = by_numpy(node)
    assert_allclose(Program([node]).on_grid(BLOCKS, BLOCKS)[0], expected, rtol=1e-6, atol=1e-9)
