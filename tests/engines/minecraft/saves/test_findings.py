from functools import cache

import numpy as np
import pytest

import viewer
from tests.engines.minecraft.packs import write_zip
from tests.engines.minecraft.saves import writing as w
from viewer.analysis.seams import scan
from viewer.core.grid import Area
from viewer.engines.minecraft.climate.vanilla import vanilla_list
from viewer.engines.minecraft.packs.versions import VERSIONS, version_named
from viewer.engines.minecraft.saves.seed_check import NEW_LISTS

pytestmark = pytest.mark.slow
HOUR = {"InhabitedTime": np.int64(72_000)}
SEED = 1337


@cache
def game(version="1.21.4", seed=SEED):
    return viewer.open_world(f"minecraft:{version}", seed=seed)


def old_chunk(place, rise=0, version=w.V1_12, **more):
    return w.chunk(*place, w.columns(w.hills(*place, rise), 80), version, **more)


def opened(folder, stored, level=None, **options):
    w.write_regions(folder / "save" / "region", stored)
    if level is not None:
        w.write_level(folder / "save", SEED, **level)
    return viewer.open_world(folder / "save", **options)


def kinds(world):
    return [str(finding.kind) for finding in viewer.find_seams(world)]


@pytest.fixture(scope="module")
def seeded():
    return {place: w.seeded_chunk(game(), *place) for place in w.square(6, -3)}


def test_a_wall_under_trees_and_water_is_found_across_regions_with_its_versions(tmp_path):
    def stored(place):
        blocks = w.columns(w.hills(*place, 8 * (place[0] >= 0)), 80)
        blocks[:70][blocks[:70] == w.AIR], blocks[75] = w.WATER, w.LEAVES
        return w.chunk(*place, blocks, w.V1_16 if place[0] >= 0 else w.V1_12)

    world = opened(tmp_path, {place: stored(place) for place in w.square(8, -4)})
    (wall,) = viewer.find_seams(world)
    assert (wall.kind, wall.layer, wall.axis, wall.x, wall.edges) == ("wall", "saved:height", "x", 0, 8)
    assert (wall.level.name, len(wall.files)) == ("region", 4)
    assert wall.size == pytest.approx(8, abs=1)
    assert wall.cause.startswith("One side was last saved by 1.12.2, and the other by 1.16.5.")
    assert not viewer.find_seams(world, area=(0, -64, 64, 128))
    assert len(viewer.find_seams(world, grid=4, layers="saved:height")) == 1  # by the usual scan


def test_a_wall_in_the_biomes_alone_is_found(tmp_path):
    stored = {place: old_chunk(place, biomes="desert" if place[1] < 3 else "plains") for place in w.square(6)}
    (wall,) = viewer.find_seams(opened(tmp_path, stored))
    assert (wall.layer, wall.axis, wall.z) == ("saved:biome", "z", 48)


def test_a_ring_of_unfinished_chunks_and_holes_make_no_wall(tmp_path):
    stored = {place: w.chunk(*place, w.columns(-1, 16), status="biomes") for place in w.square(8, -1)}
    stored |= {place: old_chunk(place, version=w.V1_18, biomes="desert") for place in w.square(6)}
    del stored[2, 2]
    assert scan(opened(tmp_path, stored)).verdict.startswith(
        "No seams in 3 layers over 8,960 blocks: 56 chunk"
    )


@pytest.mark.parametrize(("more", "expected"), [({}, ["foreign chunk"]), (HOUR, [])])
def test_a_sunken_chunk_is_foreign_unless_players_have_dug_it(tmp_path, more, expected):
    world = opened(
        tmp_path, {place: old_chunk(place, -12 * (place == (2, 3)), **more) for place in w.square(6)}
    )
    assert kinds(world) == expected
    assert any("built" in note for note in scan(world).notes) == (not expected)


def test_a_foreign_chunk_is_one_finding_that_says_which_side_matches_the_seed(tmp_path, seeded):
    foreign = w.chunk(1, -2, w.columns(70, 224, -64), biomes="mushroom_fields", bottom=-64, **HOUR)
    world = opened(tmp_path, seeded | {(1, -2): foreign}, {})
    (found,) = viewer.find_seams(world)
    assert (found.kind, found.areas, found.files) == (
        "foreign chunk",
        (Area(16, -32, 16, 16),),
        ("region/r.0.-1.mca",),
    )
    assert "matches the seed" in found.cause
    assert [world.probe(x, -32)["saved:differs_from_seed"] for x in (15, 16)] == [0, 1]


def test_a_wall_names_the_side_of_the_seed(tmp_path, seeded):
    other = {place: w.seeded_chunk(game(seed=4), *place, rise=9) for place in seeded if place[0] > 0}
    found = {each.kind: each for each in viewer.find_seams(opened(tmp_path, seeded | other, {}))}
    assert "The land to the west matches the seed" in found["wall"].cause
    assert found["wall"].areas == (Area(16, -48, 16, 96),)
    assert found["differs from seed"].areas == (Area(16, -48, 32, 96),)


def test_a_chunk_is_judged_by_every_list_that_could_have_made_it(tmp_path):
    old, new = (game(name).sample(["biome"], 0, 0, 400, 400, 16, 200)["biome"] for name in ("1.19", "1.21.4"))
    cz, cx = np.argwhere(new == game().layers["biome"].categories.index("minecraft:cherry_grove"))[0].tolist()
    assert game("1.19").layers["biome"].categories[old[cz, cx]] != "minecraft:cherry_grove"

    def differs(folder, generated, saved):
        stored = {(cx, cz): w.seeded_chunk(game(generated), cx, cz, saved)}
        return opened(tmp_path / folder, stored, {}).probe(16 * cx, 16 * cz)["saved:differs_from_seed"]

    assert differs("upgraded", "1.19", w.V1_21_4) == differs("new", "1.21.4", w.V1_21_4) == 0
    assert np.isnan(differs("from the future", "1.21.4", w.V26_4))


def test_the_versions_with_new_lists_are_all_known():
    def entries(name):
        found = vanilla_list("minecraft:overworld", version_named(name))
        return {
            (found.biome_ids[biome], box.tobytes())
            for biome, box in zip(found.biomes, found.boxes, strict=True)
        }

    lists = list(map(entries, VERSIONS))
    changed = [
        name for name, own, before in zip(VERSIONS, lists, [None, *lists], strict=False) if own != before
    ]
    assert changed == [name for name in NEW_LISTS if name in VERSIONS]


@pytest.mark.parametrize(
    ("biome", "expected"), [("mod:glade", []), ("mushroom_fields", ["differs from seed"])]
)
def test_the_biomes_of_a_missing_mod_are_an_omission_and_no_finding(tmp_path, seeded, biome, expected):
    changed = w.chunk(0, 0, w.columns(w.hills(0, 0), 224, -64), biomes=biome, bottom=-64)
    found = scan(opened(tmp_path, seeded | {(0, 0): changed}, {"packs": ["vanilla", "mod:glades"]}))
    assert [each.kind for each in found.findings] == expected
    assert any("mod:glades" in each for each in found.omissions) == (not expected)


def test_another_seed_marks_the_explored_edge_and_nothing_else(tmp_path, seeded):
    assert kinds(opened(tmp_path, seeded, {})) == kinds(opened(tmp_path, seeded, {}, seed=SEED)) == []
    assert kinds(opened(tmp_path, seeded, {}, game_version="1.21.11")) == []
    world = opened(tmp_path, seeded, {}, seed=4)
    assert kinds(world) == ["wall to come"]
    marked = world.sample(["saved:walls_to_come"], -48, -48, 6, 6, 16)["saved:walls_to_come"]
    assert (marked.sum(), marked[1:-1, 1:-1].sum()) == (20, 0)


def test_a_pack_that_only_raises_the_ground_makes_a_wall_to_come(tmp_path, seeded):
    opened(tmp_path, seeded, {})
    pack = tmp_path / "pack" / "data/minecraft/worldgen/density_function/overworld"
    pack.mkdir(parents=True)
    (pack / "offset.json").write_text("0.4")
    (tmp_path / "pack" / "pack.mcmeta").write_text('{"pack": {"pack_format": 61, "description": ""}}')
    (found,) = viewer.find_seams(viewer.open_world([tmp_path / "save", tmp_path / "pack"]))
    assert (found.kind, "the ground at 24 edges" in found.cause) == ("wall to come", True)


def terrain_mod(folder, functions):
    inside = "resourcepacks/peaks/data/minecraft/worldgen/density_function/overworld"
    files = {f"{inside}/{name}.json": text for name, text in functions.items()}
    return write_zip(folder / "peaks.jar", files | {"fabric.mod.json": {"id": "peaks"}})


@pytest.mark.parametrize(
    ("packs", "functions"),
    [
        (["peaks", "peaks:peaks"], {"offset": "0.4"}),
        (["mod/peaks"], {"offset": "0.4"}),
        (["fabric"], {"offset": "0.4", "continents": "-1.1"}),
    ],
)
def test_the_mod_that_generated_a_save_makes_no_wall_to_come(tmp_path, packs, functions):
    jar = terrain_mod(tmp_path, functions)
    modded = viewer.open_world(["minecraft:1.21.4", jar], seed=SEED)
    opened(tmp_path, {place: w.seeded_chunk(modded, *place) for place in w.square(3)}, {"packs": packs})
    world = viewer.open_world([tmp_path / "save", jar])
    assert kinds(world) == [] and not world.unread


def test_a_chosen_inner_pack_is_a_change_to_come(tmp_path, seeded):
    opened(tmp_path, seeded, {})
    jar = terrain_mod(tmp_path, {"offset": "0.4"})
    assert kinds(viewer.open_world([tmp_path / "save", jar], inner_pack=("peaks",))) == ["wall to come"]


def test_a_new_mod_that_places_its_biomes_in_code_gets_no_all_clear(tmp_path, seeded):
    opened(tmp_path, seeded, {})
    jar = write_zip(tmp_path / "glades.jar", {"data/glades/worldgen/biome/glade.json": {}})
    (omission,) = scan(viewer.open_world([tmp_path / "save", jar])).omissions
    assert "walls to come from glades.jar" in omission


def test_a_pack_over_an_old_save_brings_its_version_and_is_named_if_it_cannot_be_mapped(tmp_path):
    opened(tmp_path, {place: old_chunk(place) for place in w.square(3)}, {"version": w.V1_12})
    offset = "data/minecraft/worldgen/density_function/overworld/offset.json"
    sound = write_zip(tmp_path / "sound.zip", {offset: "0.4"}, pack={"pack_format": 61})
    assert viewer.open_world([tmp_path / "save", sound]).version == "1.21.4"
    broken = write_zip(tmp_path / "broken.zip", {offset: {"type": "x:unknown"}})
    (omission,) = scan(viewer.open_world([tmp_path / "save", broken])).omissions
    assert "walls to come from broken.zip" in omission


def test_damage_costs_its_chunk_alone_and_names_the_file(tmp_path):
    stored = {place: old_chunk(place) for place in w.square(5, 30)}
    stored |= {(31, 31): w.nbt(stored[31, 31])[:-9], (33, 33): old_chunk((0, 7), 20)}
    world = opened(tmp_path, stored)
    assert [(each.kind, each.files, each.areas) for each in viewer.find_seams(world)] == [
        ("damaged chunk", ("region/r.0.0.mca",), (Area(496, 496, 16, 16),)),
        ("misplaced chunk", ("region/r.1.1.mca",), (Area(528, 528, 16, 16),)),
    ]
    heights = world.sample(["saved:height"], 480, 480, 5, 5, 16)["saved:height"]
    assert np.argwhere(np.isnan(heights)).tolist() == [[1, 1]]
