import math

import numpy as np
import pytest

from tests.engines.minecraft import plain
from tests.engines.minecraft.packs import SEED
from viewer.core.layer import NO_CATEGORY, Role
from viewer.core.problems import InputError
from viewer.engines.minecraft.climate.biomes import colors_for, is_in_group, title_of
from viewer.engines.minecraft.climate.model import SCALE
from viewer.engines.minecraft.options import MinecraftOptions, seed_of
from viewer.engines.minecraft.packs.versions import VERSIONS
from viewer.engines.minecraft.world import open_minecraft
from viewer.engines.minecraft.worldgen.generators import Legacy, Xoroshiro, hashed_seed
from viewer.engines.minecraft.worldgen.noises import draw_lattices


def test_generators_give_the_games_numbers():
    generator = Xoroshiro.seeded(SEED)
    assert (generator.word(), generator.word()) == (0xCD569041C7C440BA, 0x356D27BB2F39AD6B)
    lattice = draw_lattices([Xoroshiro.seeded(SEED).fork()("minecraft:temperature").fork()("octave_-10")])[0]
    assert tuple(lattice["origin"]) == (107.07968809754419, 121.18830651993375, 239.4413108887239)
    assert lattice["permutation"][:6].tolist() == [93, 180, 34, 167, 133, 119]
    assert draw_lattices([Legacy(SEED)])[0]["origin"][0] == 0.6599297847448217 * 256
    assert hashed_seed(SEED) == 0x47F24EB125CC2093


@pytest.mark.parametrize(("text", "seed"), [(" -42\t", -42), ("+007", 7), ("a", 97), ("1.0", 48563)])
def test_seeds_are_numbers_or_text(text, seed):
    assert seed_of(text) == seed


def test_a_known_cell(built_in):
    reading = built_in.reading(401, -797)
    assert reading.point == (6351, -2380, -3725, -2167, 0, 4028)
    assert reading.biome == built_in.probe(401, -797)["biome"] == "minecraft:warm_ocean"
    assert reading.bands == {"PV": "High", "C": "Ocean", "E": "3", "T": "4", "H": "1"}
    assert reading.peaks_and_valleys == pytest.approx(0.2084)
    # The nearest edge to another biome is that of temperature, at 0.55.
    assert reading.parameters.biome(reading.runner_up) == "minecraft:lukewarm_ocean"
    assert reading.margin == pytest.approx(0.0851) == built_in.probe(401, -797)["margin"]
    assert reading.teleport == "/execute in minecraft:overworld run tp @s 401 64 -797"
    assert "lukewarm_ocean is 0.0851 farther" in built_in.explain("biome", 401, -797).sentence


def test_the_nether_has_the_legacy_noise():
    world = open_minecraft(["minecraft"], SEED, MinecraftOptions(dimension="the_nether"))
    assert world.probe(400, -800)["temperature"] == -0.9789
    assert world.probe(400, -800)["biome"] == "minecraft:basalt_deltas"
    assert not world.layers["biome"].uses_y


@pytest.mark.parametrize(("x", "step"), [(-130, 4), (-29_999_990, 16), (1_000_003, 257)])
def test_the_fast_climate_equals_the_plain_one(built_in, x, step):
    blocks = np.arange(x, x + 70 * step, step)
    found = built_in.sample(plain.CLIMATE_NOISES, x, x, 70, 70, step, precise=True)
    for axis, values in plain.climate(SEED, *np.meshgrid(blocks, blocks)).items():
        assert np.array_equal(np.rint(found[axis] * SCALE), values)


@pytest.mark.parametrize(
    ("version", "entries", "biomes", "first_leaves"),
    [
        ("1.18.2", 7578, 50, [2948, 2976, 2920, 3088, 3116, 3060]),
        ("1.21.4", 7593, 54, [3568, 3548, 3528, 3569, 3549, 3529]),
    ],
)
def test_lists_and_their_leaf_order(version, entries, biomes, first_leaves):
    parameters = open_minecraft([f"minecraft:{version}"]).parameters
    assert (len(parameters), len(parameters.biome_ids)) == (entries, biomes)
    assert np.argsort(parameters.ranks)[:6].tolist() == first_leaves


@pytest.mark.parametrize(
    ("version", "cherry", "pale"),
    [("1.19.4", 0, 0), ("1.20", 60, 0), ("1.21.4", 60, 20), ("1.21.11", 60, 40)],
)
def test_later_versions_add_biomes(version, cherry, pale):
    parameters = open_minecraft([f"minecraft:{version}"]).parameters
    names = list(map(parameters.biome, range(len(parameters))))
    assert (names.count("minecraft:cherry_grove"), names.count("minecraft:pale_garden")) == (cherry, pale)


def test_the_built_in_world_has_true_depth_and_a_ground(built_in):
    assert built_in.probe(22399, 28995, -26)["biome"] == "minecraft:dripstone_caves"
    assert built_in.probe(400, -800)[built_in.roles[Role.HEIGHT]] == pytest.approx(128 * (1 - 0.62375))


def test_without_a_y_depth_is_a_choice(built_in):
    deep = open_minecraft(["minecraft:1.21.4"], SEED, MinecraftOptions(depth=0.5))
    assert deep.probe(0, 0)["depth"] == 0.5
    caves = deep.layers["biome"].categories.index("minecraft:dripstone_caves")
    assert caves in deep.sample(["biome"], step=64, width=64, height=64)["biome"]
    assert caves not in built_in.sample(["biome"], step=64, width=64, height=64)["biome"]


@pytest.mark.parametrize("y", [None, 5])
@pytest.mark.parametrize(("x", "step"), [(-21, 1), (-22, 2), (7, 3), (-9, 5), (29_999_980, 1)])
def test_grids_equal_points_at_any_step(built_in, x, step, y):
    layers, xs, zs = (
        ["biome", "block_biome", "erosion"],
        range(x, x + 33 * step, step),
        range(-90, -90 + 30 * step, step),
    )
    grid = built_in.sample(layers, x, -90, 33, 30, step, y, precise=True)
    points = built_in.sample_points(layers, [*xs] * 30, np.repeat(zs, 33), y)
    for name in layers:
        np.testing.assert_array_equal(grid[name].ravel(), points[name])
    assert (grid["biome"] == NO_CATEGORY).any() == (x > 10**6)


def test_jitter_only_frays_the_edges(built_in):
    found = built_in.sample(["biome", "block_biome"], -200, -200, 400, 400)
    assert 0 < (found["biome"] != found["block_biome"]).mean() < 0.05


def test_masks_are_groups_of_biomes(built_in):
    found = built_in.sample(["biome", "desert_mask", "badlands_mask"], step=64, width=96, height=96)
    names = np.array(built_in.layers["biome"].categories)[found["biome"]]
    assert np.array_equal(found["desert_mask"], names == "minecraft:desert")
    assert np.array_equal(found["badlands_mask"], np.char.endswith(names, "badlands"))
    assert found["badlands_mask"].any()


def test_biomes_of_mods_go_by_their_names():
    assert is_in_group("mod:red_dunes", "desert")
    assert not is_in_group("mod:cave/desert_caves", "desert")
    assert title_of("mod:red_dunes") == "Red Dunes (mod)"


def cielab(colors):
    shares = np.array(colors) / 255
    linear = np.where(shares > 0.04045, ((shares + 0.055) / 1.055) ** 2.4, shares / 12.92)
    to_xyz = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    x, y, z = np.cbrt(linear @ to_xyz.T / to_xyz.sum(axis=1)).T
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("mod", ["sands", "verdant", "frost"])
def test_a_dozen_biomes_without_colours_are_told_apart_at_a_glance(mod):
    names = [f"{mod}:biome_{number}" for number in range(12)]
    lab = cielab(colors_for([*names, "own:red"], {"own:red": (200, 30, 30)}))
    assert np.linalg.norm(lab[:, None] - lab, axis=2)[np.triu_indices(13, 1)].min() > 12
    assert len({*colors_for([f"{mod}:{number}" for number in range(200)], {})}) == 200


def test_digests_follow_the_values(built_in):
    same, other = open_minecraft(["minecraft:1.18"], SEED), built_in.reseeded(1)
    assert (
        same.layers["erosion"].digest == built_in.layers["erosion"].digest != other.layers["erosion"].digest
    )
    assert same.layers["biome"].digest != built_in.layers["biome"].digest
    assert open_minecraft(["minecraft"]).version == VERSIONS[-1]


@pytest.mark.parametrize(
    ("location", "options", "message"),
    [
        ("minecraft:1.17", {}, "knows 1.18 to 26.3"),
        ("minecraft", {"preset": "large"}, "no world preset 'large'"),
        ("minecraft", {"dimension": "the_end"}, "no multi-noise dimension 'the_end'"),
        ("minecraft", {"depth": math.nan}, "from -2 to 2"),
    ],
)
def test_bad_choices_are_named(location, options, message):
    with pytest.raises(InputError, match=message):
        open_minecraft([location], options=MinecraftOptions(**options))
