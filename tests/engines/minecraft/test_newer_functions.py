"""The function types of 26.2 and 26.3, and those of mods."""

import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engines.minecraft import plain
from tests.engines.minecraft.packs import (
    OVERWORLD,
    SEED,
    dimension,
    function_file,
    noise_file,
    open_pack,
    write_pack,
)
from tests.engines.minecraft.test_density import GRAIN, grain, pair, typed
from viewer.compute.evaluate import Program
from viewer.compute.graph import X, Y, Z
from viewer.core.editing import differs_only_by_knobs, with_knobs
from viewer.engines.minecraft.world import open_minecraft
from viewer.engines.minecraft.worldgen.noises import (
    NormalNoise,
    Randomness,
    normalized_weights,
    plain_weights,
)
from viewer.engines.minecraft.worldgen.seeding import with_seed

NEWEST = {"pack": {"min_format": 121, "max_format": 121}}
AT = {"x": -20, "y": 40, "z": 12}
X_, Z_ = typed("lithostitched:axis", axis="x"), typed("larion:z")


def value_of(folder, function, **about):
    world = open_pack(folder, {function_file("f"): function, noise_file("grain"): GRAIN}, **about)
    return world.probe(**AT, layers=["demo:f"])["demo:f"]


def ramp(axis, start, end, **more):
    return typed(
        "gradient", axis=axis, from_coordinate=start, to_coordinate=end, from_value=0, to_value=8, **more
    )


def distance(metric):
    return typed("distance_to_point", point=[-18, 43, 6], metric=metric)


@pytest.mark.parametrize(
    ("function", "value"),
    [
        (typed("constant", value=0.1), np.float32(0.1)),
        (typed("add", left=1, right=1e-8), 1),
        (typed("div", left=typed("sub", left=3, right=2), right=3), np.float32(1 / 3)),
        (typed("negate", input=typed("reciprocal", input=typed("sqrt", input=16))), -0.25),
        (typed("log", input=8), np.float32(math.log(8))),
        (typed("sign", input=-0.3), -1),
        (typed("pow", base=4, exponent=1.5), 8),
        (typed("lerp", alpha=1.5, first=2, second=4), 5),
        (typed("lerp", alpha=ramp("y", 40, 48), first=2, second=typed("reciprocal", input=0)), 2),
        (typed("floor", input=-7, multiple=2), -8),
        (typed("ceil", input=-7, multiple=2), -6),
        (typed("truncate", input=-7.5), -7),
        (typed("round", input=-2.5), -2),
        (typed("round", input=1.25, multiple=0), 1.25),
        (ramp("x", -22, -14), 2),
        (ramp("z", 0, 8), 8),
        (ramp("z", 0, 10, tiling="repeat"), np.float32(1.6)),
        (ramp("x", 0, 16, tiling="repeat"), 6),
        (ramp("y", 0, 32, tiling="mirrored_repeat"), 6),
        (ramp("x", 0, 16, tiling="mirrored_repeat"), 6),
        (distance("euclidean"), 7),
        (distance("euclidean_squared"), 49),
        (distance("manhattan"), 11),
        (distance("chebyshev"), 6),
        (typed("slice", axis="x", coordinate=3, input=ramp("x", 0, 8)), 3),
        (typed("cache", input=ramp("y", 0, 80)), 4),
        *[
            (typed("interval_select", input=n, thresholds=[0, 1], functions=[5, 6, 7]), n + 6)
            for n in (-1, 0, 1)
        ],
    ],
)
def test_the_types_of_26_3_in_single_precision(tmp_path, function, value):
    assert value_of(tmp_path, function, **NEWEST) == float(value)


@pytest.mark.parametrize(
    ("function", "value"),
    [
        (
            typed(
                "larion:flat_domain_warp", input=pair("add", typed("larion:x"), Z_), warp_x=2.9, warp_z=-0.9
            ),
            -6,
        ),
        (typed("lithostitched:shift", input=pair("add", X_, Z_), shift_x=2.9, shift_y=0, shift_z=-0.9), -6),
        (typed("lithostitched:shift", input=X_, shift_x=2.9, shift_y=0, shift_z=0), -17),
        (typed("larion:sine", Z_), math.sin(12)),
        (typed("larion:signum", X_), -1),
        (typed("larion:sqrt", X_), 0),
        (pair("larion:div", 3, 0), 0),
        (typed("lithostitched:cos", typed("lithostitched:floor", -0.5)), math.cos(-1)),
        (typed("lithostitched:mix", input=1.5, argument1=2, argument2=4), 4),
        (typed("lithostitched:mix", input=0.25, argument1=2, argument2=4), 2.5),
        *[
            (
                typed(
                    "lithostitched:select",
                    input=n,
                    fallback=9,
                    selections=[
                        {"range": [0, 1], "function": 5},
                        {"range": {"min_inclusive": 1}, "function": 6},
                    ],
                ),
                value,
            )
            for n, value in ((-1, 9), (1, 5), (2, 6))
        ],
        (typed("tectonic:config", option="ocean_depth"), -0.15),
        (typed("tectonic:config", option="other"), 0),
        (typed("tectonic:config_constant", key="ocean_depth"), -0.22),
        (typed("tectonic:config_constant", key="max_y"), 320),
        (typed("tectonic:config_clamp", input=5, min=0, max=typed("tectonic:invert", 4)), 0.25),
        (typed("noise", noise="demo:grain", xz_scale=1, y_scale=0, shift_x=9), grain(-20.0, 0, 12.0)),
    ],
)
def test_the_types_of_mods(tmp_path, function, value):
    assert value_of(tmp_path, function) == pytest.approx(value, abs=1e-13)


@pytest.mark.parametrize("about", [{}, NEWEST])
def test_tectonics_settings_are_knobs_whose_edits_need_no_mod(tmp_path, about):
    noise = typed("tectonic:config_noise", key="continents", noise="demo:grain", shift_x=1, shift_z=0)
    depth = typed("tectonic:config_constant", key="ocean_depth")
    files = {
        function_file("a"): pair("add", noise, depth),
        function_file("b"): depth,
        noise_file("grain"): GRAIN,
    }
    world = open_pack(
        tmp_path / "mod", {OVERWORLD: dimension(continents="demo:a", erosion="demo:b"), **files}, **about
    )
    values = {
        "tectonic.ocean_depth": -0.5,
        "tectonic.continents_scale": 0.5,
        "tectonic.continents_multiplier": 2,
    }
    turned = with_knobs(world, values)
    assert len(turned.knobs()) == len(world.knobs())
    assert {name: turned.knobs()[name].value for name in values} == values
    assert differs_only_by_knobs(world, turned)
    assert differs_only_by_knobs(world, with_knobs(turned, {"tectonic.continents_offset": 0.125}))
    edits = turned.data_pack("mine")
    assert "tectonic:" not in json.dumps(edits)
    found = open_minecraft([tmp_path / "mod", write_pack(tmp_path / "mine", edits)], SEED).probe(-20, 12)
    assert found["erosion"] == -0.5
    assert found["continentalness"] == pytest.approx(2 * grain(-9.0, 0, 6.0) - 0.5, abs=1e-4)


def test_the_games_base_amplitudes_restore_the_old_strength():
    assert normalized_weights(0.9147152149950137, [1, 2, 1, 0, 0, 0], True) == pytest.approx(
        plain_weights([1, 2, 1, 0, 0, 0])
    )
    assert normalized_weights(1, [1, 0, 2], "legacy") == plain_weights([1, 0, 2])
    assert normalized_weights(3, [1], False) == pytest.approx([1 / (math.sqrt(2) * 0.2702247831245211)])


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.sampled_from([0, -777, 2**23, -(2**24) - 9, 10**9]),
    st.sampled_from([1, 3, 17, 1000]),
    st.integers(1, 40),
    st.sampled_from([0, 0.37]),
    st.booleans(),
)
def test_noise_is_the_plain_one_however_its_samples_lie(start, step, side, tilt, is_single):
    noise = NormalNoise(Randomness(), "demo:n", -5, plain_weights([1, 0, 2, 1, 1, 3]), is_single)
    program = with_seed(Program([noise.at(X * 0.3, Y + X * tilt, Z * 0.7)]), SEED)
    blocks = range(start, start + side * step, step)
    xs, zs = np.meshgrid(blocks, blocks)
    found = program.on_grid(blocks, blocks, 5)[0]
    wanted = plain.noise(SEED, "demo:n", -5, [1, 0, 2, 1, 1, 3], xs * 0.3, 5 + xs * tilt, zs * 0.7)
    np.testing.assert_allclose(found, wanted, 0, 2e-6 if is_single else 1e-12)
    assert [program.at_points([x], [blocks[-1]], 5)[0, 0] for x in blocks] == found[-1].tolist()
