import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import viewer
from tests.engines.minecraft.saves import writing as w
from viewer.engines.minecraft.saves import chunks, decoding, store
from viewer.engines.minecraft.saves.kernels import xxh32

VERSIONS = [w.V1_12, w.V1_13, w.V1_15, w.V1_16, w.V1_18, w.V26_3, w.V26_4]
COLUMN = ["saved:height", "saved:surface_height", "saved:top_block", "saved:biome"]


def named(world, layer, indexes):
    return np.array([*world.layers[layer].categories, None])[indexes]


def flat(cx, cz, height=20, **more):
    return w.chunk(cx, cz, w.columns(height, 48), **more)


@pytest.mark.parametrize("version", VERSIONS)
@settings(max_examples=6)
@given(seed=st.integers(0, 999), extra=st.sampled_from([0, 9, 10, 26, 300, 3000]))
def test_every_format_gives_the_blocks_that_were_written(tmp_path_factory, version, seed, extra):
    random = np.random.default_rng(seed)
    names = [*w.NAMES, *(f"decor_{number}" for number in range(extra * (version > w.V1_12)))]
    blocks = random.integers(len(names), size=(48, 16, 16)) * (random.random((48, 16, 16)) < 0.7)
    blocks[np.arange(48)[:, None, None] > random.integers(-1, 48, (16, 16))] = w.AIR
    biomes = random.choice(list(w.BIOME_NUMBERS), (12 if version >= w.V1_15 else 1, 4, 4))
    folder = tmp_path_factory.mktemp("regions")
    world = viewer.open_world(
        w.write_regions(folder, {(-33, 2): w.chunk(-33, 2, blocks, version, biomes, names)})
    )

    def highest(where):
        return np.where(where.any(axis=0), 47 - where[::-1].argmax(axis=0), np.nan)

    found = world.sample(COLUMN, -33 * 16, 32, 16, 16)
    top, (zs, xs) = highest(blocks != w.AIR), np.mgrid[:16, :16]
    np.testing.assert_equal(found["saved:surface_height"], top)
    np.testing.assert_equal(
        found["saved:height"], highest(np.isin(blocks, [w.STONE, w.GRASS, w.BEDROCK, w.NETHERRACK]))
    )
    ids, ys = np.array([None, *(f"minecraft:{name}" for name in names[1:])]), np.nan_to_num(top).astype(int)
    assert (named(world, "saved:top_block", found["saved:top_block"]) == ids[blocks[ys, zs, xs]]).all()
    cells = np.char.add("minecraft:", np.broadcast_to(biomes, (12, 4, 4)))
    at_top = named(world, "saved:biome", found["saved:biome"]) == cells[ys // 4, zs // 4, xs // 4]
    assert at_top[~np.isnan(top)].all()
    at_y = world.sample(["saved:biome"], -33 * 16, 32, 16, 16, y=21)["saved:biome"]
    assert (named(world, "saved:biome", at_y) == cells[5, zs // 4, xs // 4]).all()
    section = world.sampler.block_section(range(-33 * 16, -32 * 16), [39] * 16, range(48))
    assert (named(world, "saved:top_block", section) == ids[blocks[:, 7]]).all()


@pytest.mark.parametrize("compression", [1, 2, 3, 4, 129, 130, 131, 132])
def test_every_compression_is_read(tmp_path, compression):
    stored = {(-1, 40): w.chunk(-1, 40, w.columns(w.hills(-1, 40)))}
    world = viewer.open_world(w.write_regions(tmp_path / "a", stored, compression))
    assert (world.sample(["saved:height"], -16, 640, 16, 16)["saved:height"] == w.hills(-1, 40)).all()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", 0x02CC5D05),
        ("a", 0x550D7456),
        ("abc", 0x32D153FF),
        ("Nobody inspects the spammish repetition", 0xE2293B2F),
    ],
)
def test_the_checksum_is_xxh32(text, expected):
    assert xxh32(np.frombuffer(text.encode(), np.uint8), 0) == expected


@pytest.fixture(scope="module")
def four_regions(tmp_path_factory):
    stored = {place: w.chunk(*place, w.columns(w.hills(*place), 64)) for place in w.square(4, -2)}
    return viewer.open_world(w.write_regions(tmp_path_factory.mktemp("regions"), stored))


@given(st.integers(-50, 30), st.integers(-50, 30), st.sampled_from([1, 3, 16, 17, 600, 10**30]))
def test_grids_and_points_have_the_value_of_their_block(four_regions, x, z, step):
    def height(x, z):
        return w.hills(x >> 4, z >> 4)[z & 15, x & 15] if -32 <= min(x, z) <= max(x, z) < 32 else np.nan

    xs, zs = [x + i * step for i in range(5)], [z + j * step for j in range(4)]
    found = four_regions.sample(["saved:height"], x, z, 5, 4, step)["saved:height"]
    np.testing.assert_equal(found, [[height(x, z) for x in xs] for z in zs])
    points = four_regions.sample_points(["saved:height"], xs[:4], zs)["saved:height"]
    np.testing.assert_equal(points, found.diagonal())


def test_an_unfinished_chunk_has_only_its_facts_unless_it_is_being_upgraded(tmp_path):
    stored = {
        (0, 0): flat(0, 0, status="carvers", InhabitedTime=np.int64(77)),
        (1, 0): flat(1, 0, status="biomes", below_zero_retrogen={"target_status": "spawn"}),
        (2, 0): flat(2, 0, version=w.V1_12, status="no"),
    }
    world = viewer.open_world(w.write_regions(tmp_path / "save" / "region", stored))
    values = world.probe(0, 0)
    np.testing.assert_equal([values[name] for name in COLUMN], [np.nan, np.nan, None, None])
    assert [values[f"saved:{name}"] for name in ("status", "version", "inhabited_time")] == [
        "carvers",
        "1.21.4",
        77,
    ]
    np.testing.assert_equal([world.probe(x, 0)["saved:height"] for x in (16, 32)], [20, np.nan])
    assert world.details_at(32, 0) == {
        "region file": "region/r.0.0.mca",
        "status": "unpopulated",
        "version": "1.12.2",
        "data version": "1343",
    }


def test_under_a_roof_the_ground_is_the_floor_whatever_is_built_on_top(tmp_path):
    blocks = np.zeros((144, 16, 16), int)
    blocks[:41], blocks[110:127], blocks[127], blocks[135, 0, 0] = (
        w.NETHERRACK,
        w.NETHERRACK,
        w.BEDROCK,
        w.LEAVES,
    )
    w.write_regions(tmp_path / "save" / "DIM-1" / "region", {(0, 0): w.chunk(0, 0, blocks)})
    world = viewer.open_world(tmp_path / "save", dimension="nether")
    names = [*COLUMN[:3], "saved:map"]
    assert list(world.probe(1, 0, layers=names).values()) == [40, 127, "minecraft:bedrock", "Netherrack"]
    assert list(world.probe(0, 0, layers=names).values()) == [40, 135, "minecraft:oak_leaves", "Netherrack"]


def test_the_map_shows_depths_and_tints(tmp_path):
    blocks = w.columns(np.arange(16) * 2 + 10, 48)
    blocks[:37][blocks[:37] == w.AIR] = w.WATER
    world = viewer.open_world(
        w.write_regions(tmp_path / "a", {(0, 0): w.chunk(0, 0, blocks, biomes="desert")})
    )
    found = [world.probe(x, 0)["saved:map"] for x in (0, 12, 15)]
    assert found == ["Water, 21 to 30 deep", "Water, 1 to 2 deep", "Grass, dry"]


def test_forge_and_its_id_mods_name_their_blocks(tmp_path):
    stored = {(cx, 0): flat(cx, 0, version=w.V1_12) for cx in range(3)}
    added, wide, paletted = (each["Level"]["Sections"][1] for each in stored.values())
    added["Add"] = np.where(added["Blocks"][::2] == 2, 0x11, 0).astype(np.uint8)
    wide["Blocks16"] = np.where(wide.pop("Blocks") == 2, 9000, 0).astype(">u2").view(np.uint8)
    paletted["Palette"] = np.array([0] * 32 + [258 << 4], ">i4")
    ids = [{"K": "mod:moss", "V": 258}]
    w.write_dat(tmp_path / "save" / "level.dat", {"FML": {"Registries": {"minecraft:blocks": {"ids": ids}}}})
    w.write_regions(tmp_path / "save" / "region", stored)
    world = viewer.open_world(tmp_path / "save")
    assert [world.probe(x, 0)["saved:top_block"] for x in (0, 16, 32)] == ["mod:moss", "9000:0", "mod:moss"]


def test_a_large_save_reopens_from_its_cache_and_reads_only_the_changed_chunk(tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "SMALL_SAVE", 0)
    monkeypatch.setattr("viewer.engines.minecraft.saves.disk_cache.cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(chunks, "_TYPICAL_CHUNKS", 1)
    stored = {place: flat(*place, biomes=["plains", "desert"][place[0] % 2]) for place in w.square(6)}
    folder, unpacked, unpack = w.write_regions(tmp_path / "a", stored), [], decoding.unpack
    monkeypatch.setattr(decoding, "unpack", lambda *given: unpacked.append(1) or unpack(*given))

    def read_anew(first_name):
        store._stores.clear()  # as in another process, which meets the names in another order
        world = viewer.open_world(folder)
        world.save.chunks.store.vocabulary.biomes.index(first_name)
        unpacked.clear()
        found = world.sample(COLUMN, 0, 0, 6, 6, 16)
        assert named(world, "saved:biome", found["saved:biome"])[0, :2].tolist() == [
            "minecraft:plains",
            "minecraft:desert",
        ]
        return len(unpacked), found["saved:height"][3, 2]

    assert read_anew("a") == (36, 20)
    assert read_anew("minecraft:desert") == (0, 20)
    times = (folder / "r.0.0.mca").stat()
    w.write_regions(folder, stored | {(2, 3): flat(2, 3, 21)})  # with the same header
    os.utime(folder / "r.0.0.mca", ns=(times.st_atime_ns, times.st_mtime_ns + 1000))
    assert read_anew("b") == (1, 21)
    for file in (tmp_path / "cache").rglob("0.0"):
        file.write_bytes(file.read_bytes()[:-9])
    assert read_anew("c") == (36, 21)


def test_a_chunk_that_the_game_is_writing_is_read_again(tmp_path, monkeypatch):
    folder, read = w.write_regions(tmp_path / "a", {(0, 0): b"torn"}), decoding.read_payload

    def finish_writing(*given):
        monkeypatch.setattr(decoding, "read_payload", read)
        payload = read(*given)
        w.write_regions(folder, {(0, 0): flat(0, 0)})
        return payload

    monkeypatch.setattr(decoding, "read_payload", finish_writing)
    assert viewer.open_world(folder).probe(0, 0)["saved:height"] == 20
