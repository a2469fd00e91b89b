import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engines.minecraft import plain
from tests.engines.minecraft.packs import (
    OVERWORLD,
    SEED,
    dimension,
    entry,
    function_file,
    noise_file,
    open_pack,
)
from viewer.compute.evaluate import Program
from viewer.compute.graph import X, Z
from viewer.engines.minecraft.worldgen.documents import JsonDocument, Value
from viewer.engines.minecraft.worldgen.splines import lower_spline

GRAIN = {"firstOctave": -3, "amplitudes": [1, 0, -0.5, 2]}
XS, ZS = np.arange(-29_000_000, 29_000_000, 1_450_004), np.arange(-4000, 4000, 200)


def typed(kind, argument=None, **fields):
    return {"type": kind, **({} if argument is None else {"argument": argument}), **fields}


def pair(kind, first, second):
    return typed(kind, argument1=first, argument2=second)


def slope(from_y, to_y, from_value, to_value):
    return typed("y_clamped_gradient", from_y=from_y, to_y=to_y, from_value=from_value, to_value=to_value)


def grain(x, y, z):
    return plain.noise(SEED, "demo:grain", *GRAIN.values(), x, y, z)


def values_of(folder, function, y=42, xs=XS, zs=ZS):
    world = open_pack(folder, {function_file("f"): json.dumps(function), noise_file("grain"): GRAIN})
    return world.sample_points(["demo:f"], xs, zs, y)["demo:f"]


@pytest.mark.parametrize(
    ("function", "value"),
    [
        (typed("constant", 3), 3),
        (pair("mul", 0, typed("invert", 0)), 0),
        (pair("mul", slope(0, 8, 1, 0), typed("invert", 0)), 0),
        (pair("min", 2, pair("max", -1, typed("abs", -0.5))), 0.5),
        (pair("add", typed("square", -3), typed("cube", -2)), 1),
        (pair("add", typed("half_negative", -1), typed("quarter_negative", -1)), -0.75),
        (typed("squeeze", 7), 0.5 - 1 / 24),
        (typed("invert", 4), 0.25),
        (typed("clamp", input=5, min=-1, max=2), 2),
        (
            typed(
                "range_choice",
                input=1,
                min_inclusive=0,
                max_exclusive=1,
                when_in_range=5,
                when_out_of_range=6,
            ),
            6,
        ),
        (slope(0, 80, 0, 8), 4),  # the cell's y is 40
        (typed("flat_cache", slope(-80, 80, 0, 8)), 4),
        (typed("interpolated", pair("add", typed("blend_alpha"), typed("beardifier"))), 1),
        (
            typed(
                "find_top_surface",
                density=slope(0, 100, 1, -1),
                upper_bound=99,
                lower_bound=-64,
                cell_height=8,
            ),
            48,
        ),
        (
            typed(
                "find_top_surface",
                density=slope(0, 10, 1, -1),
                upper_bound=99,
                lower_bound=-64,
                cell_height=8,
            ),
            0,
        ),
        (typed("find_top_surface", density=-1, upper_bound=99, lower_bound=-60, cell_height=8), -60),
    ],
)
def test_arithmetic(tmp_path, function, value):
    assert values_of(tmp_path, function) == pytest.approx(value, abs=1e-15)


@pytest.mark.parametrize(
    ("function", "wanted"),
    [
        (typed("noise", noise="demo:grain", xz_scale=3, y_scale=0), lambda x, z: grain(3.0 * x, 0, 3.0 * z)),
        (
            typed("noise", noise="demo:grain", xz_scale=0.3, y_scale=2),
            lambda x, z: grain(x * 0.3, 80, z * 0.3),
        ),
        (
            typed(
                "shifted_noise",
                noise="demo:grain",
                xz_scale=1,
                y_scale=0,
                shift_x=0.5,
                shift_y=-77.7,
                shift_z=2,
            ),
            lambda x, z: grain(x + 0.5, -77.7, z + 2.0),
        ),
        (typed("shift", "demo:grain"), lambda x, z: 4 * grain(x / 4, 10, z / 4)),
        (typed("shift_b", "demo:grain"), lambda x, z: 4 * grain(z / 4, x / 4, 0)),
        (
            typed("weird_scaled_sampler", noise="demo:grain", input=0.6, rarity_value_mapper="type_2"),
            lambda x, z: 2 * abs(grain(x / 2, 20, z / 2)),
        ),
    ],
)
def test_noises(tmp_path, function, wanted):
    assert values_of(tmp_path, function) == pytest.approx(wanted(XS, ZS), abs=1e-13)


def test_end_islands(tmp_path):
    assert values_of(tmp_path, typed("end_islands"), xs=[2000, 0], zs=[-3000, 0]).tolist() == [
        -0.08061039447784424,
        0.5625,
    ]


NUMBERS = st.integers(-12, 12).map(lambda tenths: tenths / 10)


def curves(values):
    point = st.fixed_dictionaries({"location": NUMBERS, "derivative": NUMBERS, "value": values})
    return st.fixed_dictionaries(
        {"coordinate": st.sampled_from("xz"), "points": st.lists(point, min_size=1, max_size=7)}
    )


@settings(max_examples=50)
@given(curves(st.recursive(NUMBERS, curves, max_leaves=8)))
def test_splines_with_unsorted_and_repeated_locations_are_exact(curve):
    root, inputs = JsonDocument("", "", json.dumps(curve)).root, {"x": X / 20, "z": Z / 7}
    xs, zs = range(-30, 30), [*range(-10, 10)] * 3
    found = Program([lower_spline(root, lambda name: inputs[name.data], Value.number)]).at_points(xs, zs)[0]
    assert found.tolist() == [
        plain.spline(curve, {"x": x / 20, "z": z / 7}) for x, z in zip(xs, zs, strict=True)
    ]


def test_the_ground_under_an_unusual_depth_is_found_by_halving(tmp_path):
    hills = typed("noise", noise="demo:grain", xz_scale=0.01, y_scale=0)
    depth = pair("mul", 3, pair("add", slope(-64, 320, 3, -3), hills))
    world = open_pack(tmp_path, {OVERWORLD: dimension(depth=depth), noise_file("grain"): GRAIN})
    found = world.sample_points(["height", "depth"], XS, ZS)
    assert found["height"] == pytest.approx(128 + 64 * grain(XS * 0.01, 0, ZS * 0.01))
    assert not found["depth"].any()


def test_blocks_near_a_change_with_height_take_the_cell_above_or_below(tmp_path):
    biomes = [entry("demo:low", temperature=[-1, 0]), entry("demo:high", temperature=[0, 1])]
    world = open_pack(tmp_path, {OVERWORLD: dimension(biomes, temperature=slope(36, 40, -1, 1))})
    assert world.probe(0, 0)["biome"] == "demo:high"
    grid = world.sample(["block_biome"], 0, 0, 20, 20, y=40)["block_biome"]
    assert 0.3 < grid.mean() < 0.7
    points = world.sample_points(["block_biome"], [*range(20)] * 20, np.repeat(range(20), 20), 40)
    assert np.array_equal(grid.ravel(), points["block_biome"])
