import json
from functools import cache

import numpy as np
import pytest

from tests.reference import REFERENCE
from viewer.compute.evaluate import Program
from viewer.compute.graph import Y
from viewer.engines.minecraft.climate import blocks
from viewer.engines.minecraft.climate.model import AXES, SCALE
from viewer.engines.minecraft.climate.regions import terrablender_region
from viewer.engines.minecraft.options import MinecraftOptions, seed_of
from viewer.engines.minecraft.world import open_minecraft

OPTIONS = {
    "large-biomes": MinecraftOptions(preset="large_biomes"),
    "nether": MinecraftOptions(dimension="nether"),
}


def expected(name):
    return json.loads((REFERENCE / "minecraft" / f"expected-{name}.json").read_text("utf-8"))


def probes(world, cases):
    reseeded = cache(world.reseeded)
    for case in cases:
        yield (
            case,
            reseeded(int(case["seed"])).probe(case["x"], case["z"], case["y"], [*AXES, "biome", "tied"]),
        )


@pytest.mark.parametrize("name", ["vanilla", "1.18", "large-biomes", "nether", "oceania", "all-types"])
def test_every_value_and_biome_is_exact(game, name):
    data = expected(name)
    world = open_minecraft([game / pack for pack in data["packs"]], options=OPTIONS.get(name))
    assert world.version == data["version"]
    for case, found in probes(world, data["cases"]):
        assert {axis: round(found[axis] * SCALE) for axis in AXES} == case["climate"], case
        assert (found["biome"], found["tied"]) == (case["biome"], case["tie"]), case


@pytest.mark.parametrize("name", ["vanilla", "1.18", "large-biomes", "nether"])
def test_the_built_in_world_has_the_games_climate(name):
    data = expected(name)
    world = open_minecraft([f"minecraft:{data['version']}"], options=OPTIONS.get(name))
    for case, found in probes(world, data["cases"]):
        assert all(round(found[axis] * SCALE) == case["climate"][axis] for axis in AXES if axis != "depth")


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
    for case, found in probes(world, expected("all-types")["cases"]):
        # Its depth calls the game's own terrain, which is not built in.
        assert all(round(found[axis] * SCALE) == case["climate"][axis] for axis in AXES if axis != "depth")


@pytest.mark.parametrize("name", ["vanilla", "1.18", "nether"])
def test_the_built_in_list_is_the_games(game, name):
    data = expected(name)
    world = open_minecraft([f"minecraft:{data['version']}"], options=OPTIONS.get(name))
    theirs, ours = json.loads((game / data["parameters"]).read_text()), world.parameters
    rows = np.array(theirs["points"])
    assert np.array_equal(ours.boxes.reshape(-1, 12), rows[:, :12])
    assert np.array_equal(ours.offsets, rows[:, 12])
    assert list(map(ours.biome, range(len(ours)))) == [theirs["biomes"][index] for index in rows[:, 13]]


def test_a_pack_with_its_own_terrain_needs_no_game_files(game):
    world = open_minecraft([game / "oceania"])
    assert (world.version, world.climate.has_true_depth) == ("1.20.2", True)
    for case, found in probes(world, expected("oceania")["cases"][:50]):
        assert (found["biome"], round(found["depth"] * SCALE)) == (case["biome"], case["climate"]["depth"])


def test_seed_text():
    for case in expected("extras")["seed_text"]:
        assert seed_of(case["text"]) == int(case["seed"])


def test_block_to_cell():
    for case in expected("extras")["block_to_cell"]:
        x, y, z = case["block"]
        corner = Program(blocks.chosen_cell(blocks.jitter(int(case["seed"]), Y))).at_points([x], [z], y)
        assert (corner[:, 0] / 4).tolist() == case["cell"]


def test_terrablender_regions():
    for case in expected("extras")["regions"]:
        xs, zs, regions = np.array(case["cells"]).T
        node = terrablender_region(int(case["seed"]), case["weights"], case["size"])
        assert np.array_equal(Program([node]).at_points(4 * xs + 3, 4 * zs)[0], regions)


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
