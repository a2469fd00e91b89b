import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engines.omnigrid.packs import SCRIPT, field
from viewer.core.layer import Cutoff, Kind
from viewer.core.paths import DATA
from viewer.core.problems import InputError
from viewer.core.world import is_missing
from viewer.engines.omnigrid.world import open_pack

BROAD = DATA / "worlds" / "broad"
LAYERS = ["desert_mask", "caves", "biome", "weight:core:forest", "height", "top_block", "top_y"]
SECTOR = 65_536 * (9 * 10**18) ** 2


@pytest.fixture(scope="module")
def broad():
    return open_pack(BROAD)


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-8)


@settings(max_examples=20)
@given(
    corner=st.sampled_from([0, 65_536, 2**53, -(2**84), SECTOR]),
    offset=st.integers(-9000, 9000),
    step=st.sampled_from([1, 3, 16, 257, 10**5, 10**20]),
    cut=st.integers(1, 35),
)
def test_values_do_not_depend_on_tile_or_step(broad, corner, offset, step, cut):
    x, z = corner + offset, corner - offset
    whole = broad.sample(LAYERS, x, z, 40, 36, step, precise=True)
    part = broad.sample(LAYERS, x + cut * step, z + cut * step, 40 - cut, 36 - cut, step, precise=True)
    coarse = broad.sample(LAYERS[::-1], x, z, 10, 9, 4 * step, precise=True)
    row = broad.sample_points(LAYERS, range(x, x + 40 * step, step), [z + cut * step] * 40)
    for name in LAYERS:
        assert_close(part[name], whole[name][cut:, cut:])
        assert_close(coarse[name], whole[name][::4, ::4])
        assert_close(row[name], whole[name][cut])


def test_values_do_not_depend_on_the_thread(broad):
    def tile(index):
        return broad.sample(LAYERS, index * 500, 0, 64, 64, 8)

    with ThreadPoolExecutor(2) as pool:
        np.testing.assert_equal(list(pool.map(tile, range(8))), [tile(index) for index in range(8)])


def test_arrays_have_the_promised_types(broad):
    found = broad.sample(["height", "biome"], width=3, height=2)
    assert [(array.dtype, array.shape) for array in found.values()] == [
        (np.float32, (2, 3)),
        (np.int16, (2, 3)),
    ]


@pytest.mark.parametrize("name", ["height", "biome"])
def test_there_is_no_value_outside_the_world(broad, name):
    edge = 2**63 * SECTOR
    corner = broad.sample([name], edge - 3, -edge - 2, 4, 3, step=2)[name]
    assert (~is_missing(corner)).tolist() == [[0, 0, 0, 0], [1, 1, 0, 0], [1, 1, 0, 0]]
    assert is_missing(broad.sample([name], 10**400, 0, 2, 2)[name]).all()
    assert is_missing(broad.sample_points([name], [edge - 1, edge], [0, 0])[name]).tolist() == [False, True]
    with pytest.raises(InputError, match="y is outside"):
        broad.sample([name], y=edge)


def test_a_3d_field_is_taken_at_the_ground_and_height_ignores_y(broad):
    surface, high = broad.probe(10, 20), broad.probe(10, 20, 500)
    assert_close(surface["caves"], broad.probe(10, 20, math.floor(surface["height"]))["caves"])
    assert {name for name in LAYERS if high[name] != surface[name]} == {"caves"}


def test_a_3d_layers_digest_follows_the_surface(pack):
    before, after = pack.open(), pack.open(edits={"fields.lua": SCRIPT.replace("6 + 9", "7 + 9")})
    assert before.layers["hollow"].digest != after.layers["hollow"].digest


def test_layers_are_described(pack):
    pack.set("worldgen/passes/0/maskField", "surface_height").set("worldgen/passes/1/biome", "t:heath")
    pack.set("worldgen/passes/0/maskCondition", {"op": "between", "value": -5, "max": 90})
    layers = pack.set("blocks/blocks/1/color", "#01020380").open().layers
    assert {name: layer.kind for name, layer in layers.items()} == {
        **dict.fromkeys(["biome", "top_block"], Kind.CATEGORY),
        **dict.fromkeys(["weight:t:meadow", "weight:t:heath", "patch", "spots"], Kind.MASK),
        **dict.fromkeys(["height", "top_y", "surface_height"], Kind.HEIGHT),
        **dict.fromkeys(["patch.base", "hollow"], Kind.VALUE),
    }
    assert {name: layer.cutoffs for name, layer in layers.items() if layer.cutoffs} == {
        "height": (Cutoff(-5, 90, ("base",), closed=True),),
        "weight:t:heath": (Cutoff(0.3, math.inf, ("dunes",)),),
        "spots": (Cutoff(0.5, math.inf, ("dunes",)),),
        "hollow": (Cutoff(0.5, math.inf, ("holes",)),),
    }
    assert [name for name, layer in layers.items() if layer.uses_y] == ["hollow"]
    local = layers["patch.base"]
    assert (local.parent, local.file, local.line) == ("patch", "fields.lua", 3)
    assert layers["top_block"].category_titles == ("Rock", "Sand")
    assert layers["top_block"].category_colors[0] == (1, 2, 3)


def test_fixed_names_keep_their_meaning(pack):
    world = pack.add_field("height", "local part = 2\nreturn 1000").add_field("patch.base", "return 7").open()
    values = world.probe(0, 0)
    assert (values["field:height"], values["height.part"], values["patch.base"]) == (1000, 2, 7)
    assert values["height"] < 100
    assert world.layers["height.part"].parent == "field:height"


DEPENDANTS = {
    "patch": {"biome", "weight:t:meadow", "weight:t:heath", "height", "top_block", "top_y"},
    "surface_height": {"height", "top_block", "top_y"},
    "spots": {"top_block", "top_y"},
}


@pytest.mark.parametrize("name", DEPENDANTS)
def test_a_broken_field_breaks_only_what_needs_it(pack, name):
    world = pack.set(
        f"worldgen/fields/{['surface_height', 'patch', 'spots'].index(name)}/function", "gone"
    ).open()
    assert set(world.broken) == {name, *DEPENDANTS[name]}
    assert set(world.broken.values()) == set(world.problems)
    assert world.probe(0, 0, 0).keys() == world.layers.keys()
    with pytest.raises(InputError, match="gone"):
        world.sample(["top_block"])


@pytest.mark.parametrize("rules", [[], [{"field": "patch"}], [{"field": "patch", "fade": 0.2}]])
@pytest.mark.parametrize("name", DEPENDANTS)
def test_a_gap_in_a_field_is_a_gap_in_what_needs_it(pack, name, rules):
    pack.set("gappy.lua", "function sample(seed)\n  return math.sqrt(noise2(0.05, 9))\nend")
    index = ["surface_height", "patch", "spots"].index(name)
    pack.set(f"worldgen/fields/{index}", field(name, "sample", script="gappy.lua"))
    if rules:
        pack.add_field("all", "return 1").set("biomes/biomes/1/terrainMaskField", "all")
    world = pack.set("biomes/biomes/1/selection/fields", rules).open()
    found = world.sample(world.layers, 0, 0, 30, 30, 3, y=0)
    gaps = np.isnan(found[name])
    assert 0 < gaps.mean() < 1
    for other, values in found.items():
        assert (is_missing(values) == (gaps & (other in {name, *DEPENDANTS[name]}))).all(), other
    (bad_z, bad_x), (good_z, good_x) = (3 * np.argwhere(where)[0] for where in (gaps, ~gaps))
    assert [problem.file for problem in world.faults_at(int(bad_x), int(bad_z))] == ["gappy.lua"]
    assert world.faults_at(int(good_x), int(good_z)) == []


def test_a_gap_in_a_volume_matters_only_where_its_pass_could_write(pack):
    gappy = SCRIPT.replace("noise3(0.05, 0.11, 0.05, 4)", "0.1 * math.sqrt(noise3(0.05, 0.11, 0.05, 4))")
    found = pack.set("fields.lua", gappy).open().sample(["hollow", "spots", "top_block"], 0, 0, 40, 40, 3)
    bare_rock = found["spots"] <= 0.5
    assert is_missing(found["top_block"]).any()
    assert (is_missing(found["top_block"]) == (np.isnan(found["hollow"]) & bare_rock)).all()
