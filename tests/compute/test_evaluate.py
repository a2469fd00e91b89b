import random
import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from viewer.compute.evaluate import Program, is_compiled, program, warm_up
from viewer.compute.graph import (
    NAN,
    ONE,
    ZERO,
    Seeds,
    Y,
    apply,
    at_y,
    both,
    constant,
    descend,
    descend_by_column,
    either,
    integer,
    maximum,
    negation,
    noise2,
    noise3,
    select,
    walk,
)
from viewer.compute.jit.ops import Op

XS, ZS = range(-50, 61, 3), range(0, 57, 3)
PLAIN = {
    Op.ADD: np.add,
    Op.SUB: np.subtract,
    Op.MUL: np.multiply,
    Op.DIV: np.divide,
    Op.MAX: lambda a, b: np.where(b > a, b, a),
    Op.FLOOR: np.floor,
    Op.FMOD: np.fmod,
    Op.LT: np.less,
    Op.AND: np.logical_and,
    Op.OR: np.logical_or,
    Op.NOT: np.logical_not,
    Op.SELECT: np.where,
}


def wave(salt, scale=0.02):
    return noise2(Seeds(1, 2), constant(scale), integer(salt))


def eagerly(root, y, known):
    """Every node at every sample, with NumPy. Only the noises come from the interpreter, one at a time."""
    values = {}
    for node in walk([root]):
        if node in known:
            value = known[node]
        elif node.op is Op.CONST:
            value = node.params[0]
        elif node.op is Op.Y:
            value = y
        elif node.op is Op.NOISE2:
            value = Program([node]).on_grid(XS, ZS)[0]
        elif node.op is Op.DESCEND:
            start, value = values[node.args[0]], 0.0
            for depth in reversed(range(node.params[0])):
                body = eagerly(node.args[1], start - depth, known)
                value = np.where(body != 0, body, value)
            value = np.where(np.isfinite(start), value, np.nan)
        else:
            value = PLAIN[node.op](*[values[arg] for arg in node.args])
        values[node] = np.broadcast_to(np.asarray(value, float), (len(ZS), len(XS)))
        if not node.uses_y:
            known[node] = values[node]
    return values[root]


def random_outputs(rng):
    numbers = [Y, ZERO, ONE, *[apply(Op.FLOOR, wave(k, rng.choice([0.002, 0.2])) * 9) for k in range(4)]]
    truths = [apply(Op.LT, wave(9), 0.0)]

    def pick(nodes):
        return nodes.pop() if len(nodes) > 8 and rng.random() < 0.6 else rng.choice(nodes)

    for _ in range(70):
        kind, a, b = rng.random(), pick(numbers), rng.choice(numbers)
        if kind < 0.4:
            numbers.append(apply(rng.choice([Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.MAX, Op.FMOD]), a, b))
        elif kind < 0.55:
            truths.append(apply(Op.LT, a, b))
        elif kind < 0.65:
            truths.append(rng.choice([both, either])(negation(pick(truths)), rng.choice(truths)))
        elif kind < 0.92:
            numbers.append(select(pick(truths), apply(Op.FMOD, a, 7.0), b))
        elif not b.uses_y:
            numbers.append(descend(apply(Op.FLOOR, b), select(pick(truths), a + Y, 0.0), rng.randrange(4)))
    return [*numbers[-2:], rng.choice(numbers), truths[-1]]


@pytest.mark.parametrize("seed", range(150))
def test_skipping_unneeded_work_never_changes_a_result(seed):
    outputs, known = random_outputs(random.Random(seed)), {}
    with np.errstate(all="ignore"):
        expected = [eagerly(output, 3.0, known) for output in outputs]
    assert_array_equal(Program(outputs).on_grid(XS, ZS, 3), expected)


@pytest.mark.parametrize("seed", range(60))
def test_a_search_by_column_finds_what_a_plain_one_finds(seed):
    rng = random.Random(seed)
    scale = constant(rng.choice([0.004, 0.03, 0.9]))
    varying = apply(Op.ABS, wave(3)) * 0.01 + 0.01
    salt = apply(Op.TO_INT, apply(Op.FLOOR, wave(4) * 2))
    cave = rng.choice(
        [
            noise3(Seeds(1, 2), (scale,) * 3, integer(1)),
            noise3(Seeds(1, 2), (scale,) * 3, integer(1), (wave(2) * 9, Y * 0.5, ONE)),
            noise3(Seeds(1, 2), (varying, scale, scale), salt),
            noise2(Seeds(1, 2), scale, integer(1), (Y * 3, ZERO)),
        ]
    )
    is_solid = either(apply(Op.LT, rng.uniform(-0.5, 0.9), cave), apply(Op.LT, Y, wave(5) * 90 - 60))
    body = select(both(apply(Op.LT, -0.6, wave(6)), is_solid), apply(Op.SQRT, Y + 100), 0.0)
    start = select(apply(Op.LT, wave(7), 0.7), apply(Op.FLOOR, wave(1) * 40), NAN)
    steps, step, x = rng.choice([0, 1, 2, 9, 10, 77, 300]), rng.choice([1, 7, 10**7]), rng.choice([0, 10**30])
    searches = [
        select(apply(Op.LT, wave(8), 0.5), each(start, body, steps), 5.0)
        for each in (descend, descend_by_column)
    ]
    xs = range(x, x + 37 * step, step)
    assert_array_equal(*Program(searches).on_grid(xs, ZS))
    assert_array_equal(*Program(searches).at_points(list(xs), list(xs)))


def test_a_search_finds_the_highest_hit_within_its_steps():
    ground = apply(Op.FLOOR, wave(1) * 40)
    search = descend(constant(10), select(apply(Op.LE, Y, ground), Y + 1000, 0.0), 25)
    heights, found = Program([ground, search]).on_grid(XS, ZS)
    assert heights.min() < -14 and heights.max() > 10
    assert_array_equal(found, np.where(heights < -14, 0, np.minimum(heights, 10) + 1000))


@pytest.mark.parametrize(
    ("start", "body", "expected"),
    [
        (NAN, Y, np.nan),
        (constant(np.inf), Y, np.nan),
        (ONE, Y * NAN, np.nan),
        (ZERO, Y, -1),
        (ONE, constant(5), 5),
        (ONE, ZERO, 0),
        (Y, Y * 2, 14),
    ],
)
@pytest.mark.parametrize("search", [descend, descend_by_column])
def test_edge_cases_of_a_search(search, start, body, expected):
    assert_array_equal(Program([search(start, body, 9)]).at_points([0], [0], 7), [[expected]])


def test_a_node_serves_inside_and_outside_searches():
    double = Y * 2
    outputs = [double, at_y(constant(4), double + at_y(constant(100), double)), Y]
    assert_array_equal(Program(outputs).at_points([0], [0], 3 * 10**43)[:, 0], [6e43, 208, 3e43])


def test_nested_searches_are_refused():
    with pytest.raises(ValueError, match="search"):
        Program([descend(ONE, descend(Y, Y, 2), 2)])


def test_outputs_may_repeat_or_be_constant_or_be_absent():
    values = Program([wave(1), ONE, wave(1), integer(7)]).on_grid(XS, ZS)
    assert_array_equal(values[0], values[2])
    assert (values[1] == 1).all() and values[3, 0, 0].tobytes() == struct.pack("=q", 7)
    assert Program([]).on_grid(XS, ZS).shape == (0, len(ZS), len(XS))
    assert Program([ONE]).on_grid(range(0), ZS).shape == (1, len(ZS), 0)
    assert Program([ONE]).at_points([], []).shape == (1, 0)


def test_single_precision_is_the_rounded_double():
    noises = Program([wave(1), wave(2)])
    singles = noises.on_grid(XS, ZS, dtype=np.float32)
    assert singles.dtype == np.float32
    assert_array_equal(singles, noises.on_grid(XS, ZS).astype(np.float32))


def test_a_huge_and_deeply_guarded_graph():
    base = node = wave(1)
    for k in range(8000):
        node = select(apply(Op.LT, base, 2.0 + k), maximum(node + 1, base), base)
    bases, totals = Program([base, node]).at_points(range(20), range(20))
    assert_allclose(totals, bases + 8000)


def test_programs_are_kept():
    assert program((wave(1),)) is program((wave(1),))


def test_warming_up_compiles():
    warm_up()
    assert is_compiled()
