import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import viewer
from tests.engines.minecraft.mods.claims import renamed, survey, write_mod, write_pack
from viewer.engines.minecraft.climate.model import AXES
from viewer.engines.minecraft.mods.diagnosis import diagnose
from viewer.engines.minecraft.mods.findings import ConflictKind
from viewer.engines.minecraft.mods.gaps import find_gaps


@pytest.fixture(scope="module")
def vanilla():
    return viewer.open_world("minecraft:1.21.11")


def of_kind(found, kind):
    return [each for each in found.findings if each.kind is kind]


@pytest.mark.parametrize("options", [{}, {"game_version": "1.18"}, {"dimension": "nether"}])
def test_vanilla_has_no_findings(options):
    found = diagnose(viewer.open_world("minecraft", **options))
    assert not found.findings and not found.contested and not found.changes()


def test_what_vanilla_has_is_information(vanilla):
    overlap, surface, depths = (each.text for each in diagnose(vanilla).information)
    assert "dripstone_caves" in overlap and "lush_caves" in overlap
    assert "no gap" in surface
    # Two cave boxes, 0.7 deep, over 0.2 of 2.2 in continentalness and 15% of another 1.8.
    assert f"{100 - 70 * (0.2 + 1.8 * 0.15) / 2.2:.3g}%" in depths


def test_an_overlap_is_measured_by_area_and_leads_to_its_place(tmp_path, vanilla):
    world = viewer.open_world(
        write_mod(tmp_path, "isles", {"biome": "isles:atoll", "like": "mushroom_fields"})
    )
    found = diagnose(world)
    (overlap,) = of_kind(found, ConflictKind.OVERLAP)
    assert dict(zip(overlap.biomes, overlap.packs, strict=True)) == {
        "isles:atoll": "isles",
        "minecraft:mushroom_fields": "vanilla",
    }
    assert overlap.share == found.contested == pytest.approx(0.0012, rel=0.4)
    assert world.probe(*overlap.place)["contested"] == 1
    samples = survey(world, "contested", "continentalness")
    is_off_face = np.abs(samples["continentalness"] + 1.05) > 5e-5
    assert ((samples["contested"] == 1) == (samples["continentalness"] < -1.05))[is_off_face].all()
    assert len(of_kind(found, ConflictKind.NEVER_WINS)) == 1


def test_a_gap_names_who_fills_it(tmp_path, vanilla):
    def without_isles(entries):
        return [each for each in entries if each["biome"] != "minecraft:mushroom_fields"]

    (gap,) = diagnose(viewer.open_world(write_pack(tmp_path, vanilla.parameters, without_isles))).findings
    assert gap.kind is ConflictKind.GAP and gap.box[2].tolist() == [-12000, -10500]
    assert gap.biomes and all("ocean" in biome for biome in gap.biomes)
    assert vanilla.probe(*gap.place)["biome"] == "minecraft:mushroom_fields"


def test_a_thin_claim_wins_only_specks(tmp_path):
    file = write_mod(tmp_path, "m", {"biome": "m:thread", "weirdness": [0.1, 0.104]})
    (specks,) = diagnose(viewer.open_world(file, remedy="allocate")).findings
    assert (specks.kind, specks.biomes) == (ConflictKind.SPECKS, ("m:thread",))


def test_a_replaced_list_is_named_and_merging_keeps_both(tmp_path, vanilla):
    packs = [
        write_pack(tmp_path / name, vanilla.parameters, renamed(f"minecraft:{old}", f"{name}:new"))
        for name, old in (("low", "desert"), ("high", "jungle"))
    ]
    (lost,) = diagnose(viewer.open_world(packs)).findings
    assert (lost.kind, lost.packs) == (ConflictKind.REPLACED, ("low", "high"))
    assert lost.biomes == ("low:new",)
    assert vanilla.probe(*lost.place)["biome"] == "minecraft:desert"
    before = survey(vanilla)["biome"]
    assert lost.share == pytest.approx(
        np.isin(before, ["minecraft:desert", "minecraft:jungle"]).mean(), rel=0.1
    )

    merged = viewer.open_world(packs, merge=True, remedy="allocate")
    after = survey(merged, "tied")
    for old, new in (("minecraft:desert", "low:new"), ("minecraft:jungle", "high:new")):
        assert ((before == old) == (after["biome"] == new))[after["tied"] == 0].all()
    assert not diagnose(merged).findings


def test_a_replaced_list_is_a_finding_only_if_it_loses_something(tmp_path, vanilla):
    sands, green, firs = (
        renamed(f"minecraft:{old}", new)
        for old, new in (("desert", "a:erg"), ("jungle", "minecraft:forest"), ("taiga", "b:firs"))
    )
    low = [
        write_pack(tmp_path / name, vanilla.parameters, each) for name, each in (("a", sands), ("b", green))
    ]
    whole = write_pack(tmp_path / "whole", vanilla.parameters, lambda entries: sands(green(firs(entries))))
    found = diagnose(viewer.open_world([*low, whole]))
    assert not found.findings
    assert [each.packs[0] for each in found.information if each.kind is ConflictKind.REPLACED] == ["a", "b"]
    (moved,) = diagnose(viewer.open_world(low[::-1])).findings
    assert moved.biomes == ("minecraft:forest",)


def test_an_overlap_leads_to_where_one_of_its_two_biomes_wins():
    world = viewer.open_world("desert-mods")
    found = diagnose(world)
    for overlap in found.findings:
        there = world.probe(*overlap.place)
        assert there["contested"] == 1
        assert (there["biome"] in overlap.biomes) != ("both lose" in overlap.text)
    seen = survey(world, *AXES, side=400)
    is_shared = (seen["temperature"] > 0.55) & (seen["humidity"] < 0.2) & (seen["continentalness"] > 0.03)
    pair = ("wastes:ash_fields", "wastes:salt_flats")
    assert 0.1 < np.isin(seen["biome"][is_shared], pair).mean() < 0.9  # a third wins the rest
    (overlap,) = (each for each in found.findings if each.biomes == pair)
    assert world.probe(*overlap.place)["biome"] in pair
    assert "minecraft:beach" not in found.changes()  # no claim reaches the coast's beaches


def test_merged_packs_overlap_only_where_two_of_them_want_a_climate(tmp_path, vanilla):
    packs = [
        write_pack(tmp_path / name, vanilla.parameters, renamed(f"minecraft:{old}", f"{name}:new"))
        for name, old in (("a", "desert"), ("b", "desert"), ("c", "jungle"))
    ]
    found = diagnose(viewer.open_world(packs, merge=True))
    assert [each.biomes for each in of_kind(found, ConflictKind.OVERLAP)] == [("a:new", "b:new")]
    assert not of_kind(found, ConflictKind.GAP)


spans = st.lists(st.integers(0, 4), min_size=2, max_size=2).map(sorted)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.lists(spans, min_size=6, max_size=6), max_size=12), st.integers(0, 3))
def test_gaps_are_exactly_the_cells_that_no_box_covers(drawn, wide_axes):
    boxes = np.array(drawn, np.int64).reshape(-1, 6, 2)
    boxes[:, : 2 + wide_axes] = 0, 4
    gaps = find_gaps(10 * boxes, np.array([(0, 40)] * 6))
    covered, bare = np.zeros((2, *[4] * 6), int)
    for grid, each in ((covered, boxes), (bare, gaps.boxes // 10)):
        for ends in each:
            grid[tuple(slice(*span) for span in ends)] += 1
    assert gaps.is_whole and (bare == (covered == 0)).all()
    assert gaps.share == pytest.approx(bare.mean())


def test_one_lost_box_is_found_in_an_irregular_tiling():
    random, boxes = np.random.default_rng(1), [np.array([(0, 9000)] * 6)]
    while len(boxes) < 400:
        below, axis = boxes.pop(0), random.integers(6)
        above = below.copy()
        below[axis, 1] = above[axis, 0] = below[axis] @ random.dirichlet([9, 9])
        boxes += [below, above]
    gaps = find_gaps(np.array(boxes[1:]), np.array([(0, 9000)] * 6))
    assert gaps.is_whole and gaps.boxes.tolist() == [boxes[0].tolist()]
