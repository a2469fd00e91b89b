from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from tests.compute import reference_noise as reference
from viewer.compute.evaluate import Program
from viewer.compute.graph import ONE, ZERO, Seeds, apply, at_y, constant, integer, noise2, noise3, select
from viewer.compute.jit.ops import Op

SEEDS = Seeds(1337, 0xB09588A8D0345770)
CAVE_SCALES = (0.021, 0.034, 0.047)
REGION, SECTOR = 65536 * reference.RADIX, 65536 * reference.RADIX**2
BORDERS = [0, 8192, 2**53, 2**63, 2**64, 2**84, 2**128, REGION, SECTOR, SECTOR * (2**63 - 1)]
TOLERANCE = 2e-11

near_border = st.builds(
    lambda border, sign, gap: border * sign + gap,
    st.sampled_from(BORDERS),
    st.sampled_from([-1, 1]),
    st.integers(-9000, 9000) | st.integers(-20, 2),
)
coordinates = near_border | st.integers(-SECTOR * 2**63, SECTOR * 2**63)
steps = st.sampled_from([1, 3, 16, -16, 100, 4096, 8192, 20_000, 2**40, 10**30])
scales = st.floats(-6, 0).map(lambda power: 10**power) | st.sampled_from([1.0, 3e-19, 1e-12])
offsets = st.just(0.0) | st.floats(-500, 500) | st.floats(-1e15, 1e15)
shapes = st.sampled_from([(1, 1), (17, 18), (1, 300), (300, 1), (3, 100), (70, 5)])


def flat(scale, salt=1, moved=(ZERO, ZERO), seeds=SEEDS):
    return noise2(seeds, constant(scale), integer(salt), moved)


def solid(sizes=CAVE_SCALES, moved=(0, 0, 0), **options):
    return noise3(SEEDS, tuple(map(constant, sizes)), integer(8), tuple(map(constant, moved)), **options)


def assert_close(values, expected, atol):
    np.testing.assert_allclose(values, expected, rtol=0, atol=atol, equal_nan=False)


def assert_grid_matches(node, expected, x, z, step, shape, y=0):
    xs, zs = range(x, x + shape[0] * step, step), range(z, z + shape[1] * step, step)
    (values,) = Program([node]).on_grid(xs, zs, y)
    for k in [*range(0, values.size, 23), values.size - 1]:
        j, i = divmod(k, len(xs))
        assert values[j, i] == pytest.approx(expected(xs[i], zs[j]), abs=TOLERANCE)


@pytest.mark.parametrize(
    ("x", "expected"),
    [(1000, [0.114736988713, -0.217702637058]), (10**30, [0.241289720507, -0.552646155617])],
)
def test_kernels_and_oracle_give_the_engines_values(x, expected):
    assert_close(Program([flat(0.0123), solid()]).at_points([x], [-3000], 40)[:, 0], expected, atol=1e-11)
    oracle = [
        reference.noise2(SEEDS, 0.0123, 1, x, -3000),
        reference.noise3(SEEDS, CAVE_SCALES, 8, x, 40, -3000),
    ]
    assert_close(oracle, expected, atol=1e-11)


@given(coordinates, coordinates, steps, shapes, scales, st.integers(-2, 2), st.tuples(offsets, offsets))
def test_2d_noise_anywhere(x, z, step, shape, scale, salt, moved):
    node = flat(scale, salt, tuple(map(constant, moved)))
    assert_grid_matches(
        node, lambda x, z: reference.noise2(SEEDS, scale, salt, x, z, moved), x, z, step, shape
    )


@given(st.tuples(*[coordinates] * 3), steps, shapes, st.tuples(*[scales] * 3), st.tuples(*[offsets] * 3))
def test_3d_noise_anywhere(block, step, shape, sizes, moved):
    x, y, z = block
    node = solid(sizes, moved)
    assert_grid_matches(
        node, lambda x, z: reference.noise3(SEEDS, sizes, 8, x, y, z, moved), x, z, step, shape, y
    )


@given(st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=12), scales)
def test_scattered_points(points, scale):
    (values,) = Program([flat(scale)]).at_points(*zip(*points, strict=True))
    assert_close(values, [reference.noise2(SEEDS, scale, 1, *point) for point in points], atol=TOLERANCE)


@pytest.mark.parametrize("y", [0, -77, 10**6, 2**62, -(2**70), 3 * 2**140])
def test_3d_noise_at_a_computed_y(y):
    node = at_y(constant(y), solid())
    assert_grid_matches(
        node, lambda x, z: reference.noise3(SEEDS, CAVE_SCALES, 8, x, y, z), 5, 9, 2, (20, 20), 123
    )


def test_3d_noise_that_ignores_y():
    node = solid(follows_y=False)
    assert_grid_matches(
        node, lambda x, z: reference.noise3(SEEDS, CAVE_SCALES, 8, x, 0, z), 5, 9, 2, (20, 20), 123
    )


@pytest.mark.parametrize("x", [-40, 10**40])
def test_scale_salt_and_offsets_that_vary(x):
    driver = flat(0.02, 5)
    level = apply(Op.FLOOR, driver * 3)
    scale, salt = apply(Op.POW, 1.9, level) * 0.01, apply(Op.TO_INT, level)
    nodes = [
        noise2(SEEDS, scale, integer(1)),
        noise2(SEEDS, constant(0.004), salt, (driver * 90, ONE)),
        noise3(SEEDS, (scale, constant(0.03), scale), salt, (ZERO, driver * 9, ZERO)),
    ]

    def driven(x, z):
        value = reference.noise2(SEEDS, 0.02, 5, x, z)
        return value, int(value * 3 // 1), 1.9 ** (value * 3 // 1) * 0.01

    def expected(x, z):
        value, salt, scale = driven(x, z)
        return [
            reference.noise2(SEEDS, scale, 1, x, z),
            reference.noise2(SEEDS, 0.004, salt, x, z, (value * 90, 1)),
            reference.noise3(SEEDS, (scale, 0.03, scale), salt, x, 7, z, (0, value * 9, 0)),
        ]

    for k, node in enumerate(nodes):
        assert_grid_matches(node, lambda x, z, k=k: expected(x, z)[k], x, 0, 5, (30, 30), 7)


def test_two_worlds_in_one_program():
    other = Seeds(2**64 - 1, 3)
    values = Program([flat(0.01), flat(0.01, seeds=other), flat(0.02)]).at_points([700], [-9])[:, 0]
    calls = [(SEEDS, 0.01), (other, 0.01), (SEEDS, 0.02)]
    assert_close(values, [reference.noise2(*call, 1, 700, -9) for call in calls], atol=TOLERANCE)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf, 1e300, -1e18, 3e5])
def test_a_bad_argument_spoils_only_its_own_sample(bad):
    is_bad = apply(Op.LT, 0.5, flat(0.3, 9))

    def noises(value):
        offset, scale, salt = select(is_bad, value, 2.0), select(is_bad, value, 0.002), integer(1)
        sizes = (constant(0.01),) * 3
        return [
            flat(0.002, 1, (offset, ZERO)),
            noise2(SEEDS, scale, salt),
            noise3(SEEDS, sizes, salt, (ZERO, offset, ZERO)),
            noise3(SEEDS, (scale, scale, scale), salt, (offset, ZERO, offset)),
        ]

    spoiled, *values = Program([is_bad, *noises(bad), *noises(0.5)]).on_grid(range(40), range(40))
    assert 0 < spoiled.sum() < spoiled.size / 2
    kept = np.array(values)[:, spoiled == 0]
    assert_close(kept[:4], kept[4:], atol=TOLERANCE)


@pytest.mark.parametrize("scale", [0.0, -0.5, np.nan, np.inf, 1e300, 5e-324])
def test_a_refused_scale_does_not_crash(scale):
    values = Program([flat(scale), solid((scale,) * 3), flat(0.01)]).on_grid(range(20), range(20))
    assert values[2, 3, 4] == pytest.approx(reference.noise2(SEEDS, 0.01, 1, 4, 3), abs=TOLERANCE)


@pytest.mark.parametrize("origin", [-300, 2**84 - 300, -(10**61)])
def test_a_value_does_not_depend_on_tile_step_or_thread(origin):
    program = Program([flat(scale) for scale in (1e-5, 0.003, 0.03, 0.11, 1.0)] + [solid()])
    blocks = range(origin, origin + 300)
    whole = program.on_grid(blocks, blocks)
    for part in [np.s_[7:90, 131:140], np.s_[::16, ::16], np.s_[5:6, :], np.s_[::-7, 3::5]]:
        assert_close(program.on_grid(blocks[part[1]], blocks[part[0]]), whole[:, *part], atol=1e-11)
    assert_close(program.at_points(blocks, blocks), whole.diagonal(axis1=1, axis2=2), atol=1e-11)
    with ThreadPoolExecutor(2) as pool:
        for again in pool.map(program.on_grid, [blocks] * 2, [blocks] * 2):
            assert_array_equal(again, whole)
