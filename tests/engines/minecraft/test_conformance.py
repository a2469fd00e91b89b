import json
from functools import cache

import numpy as np
import pytest

from tests.reference import REFERENCE
from viewer.compute.evaluate import Program
from viewer.compute.graph import Y, constant
from viewer.engines.minecraft.climate import blocks
from viewer.engines.minecraft.climate.model import AXES, SCALE
from viewer.engines.minecraft.climate.regions import terrablender_region
from viewer.engines.minecraft.options import MinecraftOptions, seed_of
from viewer.engines.minecraft.packs.stack import Reader
from viewer.engines.minecraft.world import open_minecraft
from viewer.engines.minecraft.worldgen.documents import JsonDocument
from viewer.engines.minecraft.worldgen.noise_files import read_noise
from viewer.engines.minecraft.worldgen.noises import Randomness
from viewer.engines.minecraft.worldgen.seeding import with_seed

OPTIONS = {
    "large-biomes": MinecraftOptions(preset="large_biomes"),
    "nether": MinecraftOptions(dimension="nether"),
    "26.2-nether": MinecraftOptions(dimension="nether"),
    "undergarden": MinecraftOptions(dimension="undergarden:undergarden"),
}
NEWER = ["26.2", "26.2-nether", "26.3", "tectonic-2.4", "larion", "undergarden"]
GAME = ["vanilla", "1.18", "large-biomes", "nether", *NEWER[:3]]
PACKS = ["oceania", *NEWER[3:]]


def expected(name):
    return json.loads((REFERENCE / "minecraft" / f"expected-{name}.json").read_text("utf-8"))


def probes(world, cases):
    reseeded = cache(world.reseeded)
    for case in cases:
        yield (
            case,
            reseeded(int(case["seed"])).probe(case["x"], case["z"], case["y"], [*AXES, "biome", "tied"]),
        )


def check(world, name):
    """The oracle of 26.3 computes in double precision, and the newer files do not settle ties."""
    slack = int(name == "26.3")
    for case, found in probes(world, expected(name)["cases"]):
        for axis, value in case.get("climate", {}).items():
            assert abs(round(found[axis] * SCALE) - value) <= slack, case
        assert found["biome"] in (case.get("tied", [case["biome"]]) if name in NEWER else [case["biome"]]), (
            case
        )
        assert found["tied"] == case.get("tie", found["tied"]), case


@pytest.mark.parametrize("name", [*GAME, *PACKS, "all-types"])
def test_every_value_and_biome_is_exact(game, name):
    data = expected(name)
    world = open_minecraft([game / pack for pack in data["packs"]], options=OPTIONS.get(name))
    assert world.version == data["version"]
    check(world, name)


@pytest.mark.parametrize("name", GAME)
def test_the_built_in_world_is_exact_at_every_y(name):
    check(open_minecraft([f"minecraft:{expected(name)['version']}"], options=OPTIONS.get(name)), name)


@pytest.mark.parametrize("name", PACKS)
def test_real_packs_need_no_game_files(game, name):
    check(open_minecraft([game / name], options=OPTIONS.get(name)), name)


@pytest.mark.parametrize("version", ["1.21.11", "26.1", "26.2"])
def test_newer_files_keep_their_nether_under_any_game_version(game, version):
    options = MinecraftOptions(version, dimension="nether")
    check(open_minecraft([game / "vanilla-26.2"], options=options), "26.2-nether")


@pytest.mark.parametrize("version", ["26.1", "26.3"])
def test_the_nether_has_not_changed(version):
    check(open_minecraft([f"minecraft:{version}"], options=OPTIONS["nether"]), "26.2-nether")


@pytest.fixture(params=["built in", "files"])
def newest(request):
    is_built_in = request.param == "built in"
    return open_minecraft(
        ["minecraft:26.3" if is_built_in else request.getfixturevalue("game") / "vanilla-26.3-rebuilt"]
    )


def test_single_precision_noise_is_exact_to_the_bit(newest):
    data, reader = expected("26.3-float32"), Reader(newest.inputs.stack, {})
    for case in data["noise"]:
        name = JsonDocument("", "", json.dumps(case["noise"])).root
        noise = read_noise(reader, name, Randomness(), lambda value: value).at(*map(constant, case["at"]))
        assert with_seed(Program([noise]), int(data["noise_seed"])).at_points([0], [0])[0, 0] == case["value"]


def test_single_precision_decides_where_double_differs(newest):
    for case in expected("26.3-float32")["cells_where_double_differs"]:
        found = newest.reseeded(int(case["seed"])).probe(case["x"], case["z"], layers=AXES)
        assert {axis: round(found[axis] * SCALE) for axis in case["climate"]} == case["climate"]


@pytest.mark.parametrize("preset", ["normal", "large_biomes", "amplified"])
@pytest.mark.parametrize(("version", "files"), [("1.18.2", "vanilla-1.18.2"), ("1.21.4", "vanilla")])
def test_the_built_in_terrain_is_the_games(game, version, files, preset):
    options = MinecraftOptions(preset=preset)
    ours, theirs = (open_minecraft([each], 7, options) for each in (f"minecraft:{version}", game / files))
    names = ["depth", "height", *(name for name in ours.layers if ":" in name and name in theirs.layers)]
    assert "minecraft:overworld/factor" in names
    found = [world.sample(names, -30_000, -30_000, 96, 96, 613, 40, precise=True) for world in (ours, theirs)]
    for name in names:
        np.testing.assert_allclose(found[0][name], found[1][name], 0, 1e-13, err_msg=name)


@pytest.mark.parametrize("name", ["vanilla", "1.18", "large-biomes", "nether"])
def test_the_built_in_list_gives_the_games_biome_for_the_games_climate(name):
    data = expected(name)
    ours = open_minecraft([f"minecraft:{data['version']}"], options=OPTIONS.get(name)).parameters
    low, high = np.moveaxis(ours.boxes.reshape(-1, 6, 2).astype(np.int64), 2, 0)
    for case in data["cases"]:
        point = np.array([case["climate"][axis] for axis in AXES])
        distances = ((point.clip(low, high) - point) ** 2).sum(axis=1) + ours.offsets.astype(np.int64) ** 2
        nearest = {ours.biome(index) for index in np.flatnonzero(distances == distances.min())}
        assert nearest == set(case.get("tied", [case["biome"]])), case


def test_every_function_type_is_exact_on_the_built_in_world():
    world = open_minecraft(["minecraft:1.21.4", REFERENCE / "minecraft" / "all-types"])
    check(world, "all-types")


@pytest.mark.parametrize("name", ["vanilla", "1.18", "nether", "26.2", "26.3"])
def test_the_built_in_list_is_the_games(game, name):
    data = expected(name)
    world = open_minecraft([f"minecraft:{data['version']}"], options=OPTIONS.get(name))
    theirs, ours = json.loads((game / data["parameters"]).read_text("utf-8")), world.parameters
    rows = np.array(theirs["points"])
    assert np.array_equal(ours.boxes.reshape(-1, 12), rows[:, :12])
    assert np.array_equal(ours.offsets, rows[:, 12])
    assert list(map(ours.biome, range(len(ours)))) == [theirs["biomes"][index] for index in rows[:, 13]]


def test_seed_text():
    for case in expected("extras")["seed_text"]:
        assert seed_of(case["text"]) == int(case["seed"])


def test_block_to_cell():
    for case in expected("extras")["block_to_cell"]:
        x, y, z = case["block"]
        corner = with_seed(Program(blocks.chosen_cell(blocks.jitter(Y))), int(case["seed"])).at_points(
            [x], [z], y
        )
        assert (corner[:, 0] / 4).tolist() == case["cell"]


def test_terrablender_regions():
    for case in expected("extras")["regions"]:
        xs, zs, regions = np.array(case["cells"]).T
        node = terrablender_region(case["weights"], case["size"])
        assert np.array_equal(
            with_seed(Program([node]), int(case["seed"])).at_points(4 * xs + 3, 4 * zs)[0], regions
        )


def test_the_ground_is_where_depth_passes_zero(vanilla):
    found = vanilla.probe(400, -800, 64, ["height", "minecraft:overworld/offset"])
    assert found["minecraft:overworld/offset"] == -0.6237500235438347
    assert found["height"] == pytest.approx(128 * (1 - 0.6237500235438347))


@pytest.mark.parametrize("name", ["overworld/sloped_cheese", "overworld/caves/noodle", "end/sloped_cheese"])
def test_the_games_terrain_functions_are_layers(vanilla, name):
    values = vanilla.sample([f"minecraft:{name}"], 0, 0, 8, 8, 100, y=40)[f"minecraft:{name}"]
    assert np.isfinite(values).all()
    assert np.ptp(values) > 0


def test_a_section_equals_its_rows_and_shows_caves(vanilla):
    xs, zs, ys = range(-20_000, 20_000, 201), range(0, 2000, 10), [-60, -3, 30, 70]
    layers = ["biome", "block_biome", "depth", "erosion"]
    section = vanilla.section(layers, xs, zs, ys)
    for row, y in enumerate(ys):
        for name, values in vanilla.sample_points(layers, xs, zs, y).items():
            assert np.array_equal(section[name][row], values)
    assert vanilla.layers["biome"].categories.index("minecraft:lush_caves") in section["biome"]
