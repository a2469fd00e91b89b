import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engines.minecraft import plain
from viewer.engines.minecraft.climate.box_tree import nearest
from viewer.engines.minecraft.climate.model import quantise, unquantise


def check(world, parameters, points):
    entries, tied = nearest(parameters, points)
    assert list(zip(entries, tied, strict=True)) == [plain.nearest(parameters, point) for point in points]


def test_vanilla_inside_outside_and_on_edges(built_in):
    random, boxes = np.random.default_rng(1), built_in.parameters.boxes
    points = random.normal(0, 6000, (600, 6)).astype(np.int64)
    edges = np.column_stack([random.choice(np.append(boxes[:, axis], 5000), 600) for axis in range(6)])
    check(built_in, built_in.parameters, np.where(random.random((600, 6)) < 0.15, edges, points))


@settings(max_examples=60)
@given(
    st.integers(0, 2**32), st.integers(1, 700), st.sampled_from([2, 4, 9, 60]), st.booleans(), st.booleans()
)
def test_any_list_with_gaps_overlaps_flat_boxes_and_offsets(
    built_in, seed, count, edges, has_offsets, is_layered
):
    random, pitch = np.random.default_rng(seed), 20_000 // edges
    lows = random.integers(0, edges, (count, 6))
    boxes = np.stack(
        [lows, lows + random.choice([0, 1, 2], (count, 6), p=[seed % 2 * 0.1, 0.8 - seed % 2 * 0.1, 0.2])], 2
    )
    if is_layered:
        boxes[:, 4] = random.integers(0, 2, (count, 1)) * 2
    offsets = random.integers(0, 2, count) * pitch * has_offsets
    names = [f"demo:b{number}" for number in random.integers(0, 5, count)]
    parameters = built_in.ranked(boxes * pitch - 10_000, offsets, names)
    points = random.integers(-1, edges + 2, (100, 6)) * pitch - 10_000
    check(
        built_in, parameters, points + random.integers(0, pitch, (100, 6)) * (random.random((100, 6)) < 0.85)
    )


def test_another_list_keeps_the_climate_and_outlives_a_new_seed(built_in):
    boxes = np.tile([-10_000, 10_000], (3, 6, 1))
    boxes[0, 0], boxes[1, 0], boxes[2, 0] = (-10_000, 0), (0, 10_000), (5000, 10_000)
    parameters = built_in.ranked(boxes, [0, 0, 0], ["demo:cold", "demo:warm", "demo:hot"])
    world = built_in.with_parameters(parameters, {"demo:cold": (1, 2, 3)}).reseeded(5)
    found = world.sample(["biome", "temperature", "tied"], step=400, width=50, height=50)
    heat, layer = found["temperature"], world.layers["biome"]
    assert np.array_equal(
        (found["biome"] == layer.categories.index("demo:cold"))[heat != 0], (heat < 0)[heat != 0]
    )
    assert np.array_equal(found["tied"], (heat >= 0.5) | (heat == 0))
    assert layer.category_colors[0] == (1, 2, 3)
    assert world.vanilla_parameters().digest == built_in.parameters.digest


def test_the_margin_layer_equals_the_reading(built_in):
    xs = range(-9000, 9000, 300)
    margins = built_in.sample_points(["margin"], xs, xs)["margin"]
    assert margins == pytest.approx([built_in.reading(x, x).margin for x in xs])


def test_quantising_cuts_towards_zero_and_can_be_undone():
    assert quantise([-0.78, 0.55, -0.00009]).tolist() == [-7799, 5500, 0]
    values = list(range(-20_000, 20_001))
    assert quantise(list(map(unquantise, values))).tolist() == values
