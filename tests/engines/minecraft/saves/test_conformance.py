"""Real saves from 2012 to 26.2, against what two other readers found in them."""

import json
import random
import re
import zlib
from collections import Counter

import numpy as np
import pytest

import viewer
from tests.engines.minecraft.saves.writing import square, write_regions
from viewer.analysis.seams import scan
from viewer.core.paths import DATA
from viewer.engines.minecraft.saves.chunks import places_of
from viewer.engines.minecraft.saves.decoding import is_misplaced
from viewer.engines.minecraft.saves.kernels.layout import Fact, Origin, State
from viewer.engines.minecraft.saves.region_file import read_locations, read_payload

FAULTY = {
    "wall-2012": {"wall"},
    "blended-1.21.4": {"differs from seed"},
    "damaged": {"damaged chunk", "misplaced chunk"},
}
SAVES = [
    *("1.7-bukkit", "1.8.9", "1.12.2-forge", "1.13-debug", "1.13.2", "1.15.2-flat-built", "1.16.5-forge"),
    *("1.17.1-tall", "1.18.1", "1.21.3", "26.1.2", "26.1.2-paper", "26.2"),
    *("made-compressions", "made-26.3", "made-26.4", *FAULTY),
]
BLOCKS, BIOMES = (
    json.loads((DATA / f"minecraft/saves/legacy-{name}.json").read_text("utf-8"))
    for name in ("blocks", "biomes")
)


@pytest.fixture(params=SAVES)
def save(request, conformance):
    folder = conformance / "saves" / request.param
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    dimensions = viewer.open_world(folder).save.dimensions
    worlds = [viewer.open_world(folder, dimension=name) for name in dimensions]
    by_folder = {world.save.chunks.dimension.regions: world for world in worlds}
    assert len(worlds) == len(expected["dimensions"])
    return (
        request.param,
        expected,
        [(by_folder[folder / each["regions"]], each) for each in expected["dimensions"]],
    )


def is_same(found, stored, names):
    """A number from before 1.13 or 1.18 has the table's name, or else that of a mod."""
    if stored is None or str(stored)[0].isalpha():
        return found == stored
    name = names.get(str(stored)) or names.get(str(stored).partition(":")[0])
    is_mods = not found.startswith("minecraft:") and not found[0].isdigit()
    return is_mods or found == f"minecraft:{name}"


def test_columns(save):
    biomes = {number: names[0] for number, names in BIOMES["ids"].items()}
    for world, expected in save[2]:
        assert "seed" not in save[1] or str(world.seed) == save[1]["seed"]
        for column in expected["columns"]:
            x, z = column["x"], column["z"]
            found = world.probe(x, z, layers=["saved:height", "saved:surface_height", "saved:top_block"])
            heights = np.array([column.get("floor_y", column["ground_y"]), column["surface_y"]], float)
            np.testing.assert_equal([found["saved:height"], found["saved:surface_height"]], heights)
            assert is_same(found["saved:top_block"], column["top_block"], BLOCKS), column
            if column["ground_y"] is not None:
                ((index,),) = world.sampler.block_section([x], [z], [column["ground_y"]])
                assert is_same(
                    world.layers["saved:top_block"].categories[index], column["ground_block"], BLOCKS
                )
            for y, biome in column["biome_at_y"].items():
                assert is_same(world.probe(x, z, int(y), ["saved:biome"])["saved:biome"], biome, biomes), (
                    column
                )
            assert world.details_at(x, z)["data version"] == str(column["data_version"] or "none")


def test_counts(save):
    for world, expected in save[2]:
        saved, slots, faulty, sound = world.save.chunks, np.arange(1024), [], []
        for region in saved.regions.values():
            facts = saved.store.read(region, slots).facts
            is_faulty = (facts[:, Fact.STATE] > State.DRAWN) | is_misplaced(facts, region, slots)
            faulty += places_of(region, slots[is_faulty]).tolist()
            sound += facts[~is_faulty & (facts[:, Fact.STATE] != State.ABSENT)].tolist()
        listed = [*expected.get("unreadable", []), *expected.get("misplaced", [])]
        assert sorted(faulty) == sorted(each[:2] for each in listed)
        assert Counter(str(each[Fact.DATA_VERSION]) for each in sound) == expected["by_data_version"]
        old = {"TerrainPopulated=0": "unpopulated", "TerrainPopulated=1": "populated"}
        statuses = {
            old.get(name, name.removeprefix("minecraft:")): n for name, n in expected["by_status"].items()
        }
        assert Counter(saved.store.vocabulary.statuses.names[each[Fact.STATUS]] for each in sound) == statuses
        counts = expected["chunks"]
        assert len(sound) + len(faulty) == counts["slots"]
        for key, bit in ("blending_data", Origin.BLENDED), ("below_zero_retrogen", Origin.RETROGEN):
            assert sum(bool(each[Fact.ORIGIN] & bit) for each in sound) == counts[key]
        drawn = sum(each[Fact.STATE] == State.DRAWN for each in sound)
        assert drawn == counts["finished"] + counts["below_zero_retrogen"]


@pytest.mark.slow
def test_findings(save):
    name, expected, worlds = save
    for world, _ in worlds:
        found = scan(world)
        assert ({finding.kind for finding in found.findings}, found.omissions) == (
            FAULTY.get(name, set()),
            (),
        )
        for cx, cz, _, _ in expected.get("wall_edges", []):
            assert any(area.contains(16 * cx, 16 * cz) for area in found.findings[0].areas)
        if "version" in expected and name[:4] in ("1.18", "1.21", "26.1", "26.2", "blen"):
            assert "saved:differs_from_seed" in found.layers


def finished_chunks(folder):
    saved, found = viewer.open_world(folder).save.chunks, {}
    for region in saved.regions.values():
        slots = np.flatnonzero(saved.store.read(region, np.arange(1024)).states == State.DRAWN)
        with region.path.open("rb") as stream:
            locations = read_locations(stream).tolist()
            for slot in slots.tolist():
                content = read_payload(stream, locations[slot], region, slot).content
                found[region.chunk_of(slot)] = zlib.decompress(content)
    return found


def moved(content, cx, cz):
    for axis, number in (b"x", cx), (b"z", cz):
        at = re.search(b"\3\0\4" + axis + b"Pos", content).end()
        content = content[:at] + number.to_bytes(4) + content[at + 4 :]
    return content


@pytest.mark.slow
def test_real_land_from_two_places_has_a_wall_or_a_foreign_chunk(conformance, tmp_path):
    """Both parts come from versions of one era, and there is no seed, so only the land itself can tell."""
    eras = [("1.8.9", "1.12.2-forge", "1.16.5-forge", "1.17.1-tall"), ("1.18.1", "1.21.3", "26.1.2", "26.2")]
    lands = {name: finished_chunks(conformance / "saves" / name) for era in eras for name in era}
    draw, found = random.Random(1), Counter()

    def piece(name):
        land = lands[name]
        x, z = draw.choice([(x, z) for x, z in land if all((x + i, z + j) in land for i, j in square(6))])
        return {(i, j): moved(land[x + i, z + j], i, j) for i, j in square(6)}

    for turn in range(40):
        own, other = map(piece, draw.sample(eras[turn % 2], 2))
        for kind, places in ("wall", [p for p in own if p[0] > 2]), ("foreign", [(2, 3)]), ("clean", []):
            folder = write_regions(
                tmp_path / f"{kind}{turn}", own | {p: other[p] for p in places}, compression=3
            )
            found[kind] += bool(viewer.find_seams(viewer.open_world(folder)))
    print(found)
    assert found["wall"] >= 38 and found["foreign"] >= 38 and not found["clean"]
