import numpy as np
import pytest

import viewer
from tests.engines.minecraft.mods.claims import (
    allocated,
    covering,
    random_claim,
    renamed,
    survey,
    volume,
    write_mod,
    write_pack,
)
from viewer.core.saving import save_pack
from viewer.engines.minecraft.climate.box_tree import nearest
from viewer.engines.minecraft.climate.model import AXES, quantise
from viewer.engines.minecraft.mods.diagnosis import diagnose
from viewer.engines.minecraft.mods.export import exported_files
from viewer.engines.minecraft.mods.shares import measure_shares

WARM = {"temperature": [0.2, 1.0]}


def random_mods(folder, seed, count):
    random = np.random.default_rng(seed)
    claims = [random_claim(random, f"mod{number}:biome") for number in range(count)]
    return claims, [write_mod(folder, f"mod{number}", claim) for number, claim in enumerate(claims)]


@pytest.mark.parametrize(("seed", "count", "balance"), [(1, 2, False), (2, 6, False), (3, 20, True)])
def test_claims_tile_the_surface_within_their_wishes_in_any_order(tmp_path, seed, count, balance):
    claims, files = random_mods(tmp_path, seed, count)
    parameters = allocated(*files, balance=balance).parameters
    assert allocated(*reversed(files), balance=balance, seed=5).parameters.digest == parameters.digest
    points = np.random.default_rng(seed).uniform(-10000, 10000, (600, 6))
    for depth in (0, 10000):
        sheet = parameters.boxes[(parameters.boxes[:, 4] == depth).all(axis=1)]
        points[:, 4] = depth
        assert volume(sheet) == 20000**4 * 22000
        assert (covering(sheet, points) == 1).all()
    for claim in claims:
        own = parameters.boxes[parameters.biomes == parameters.biome_ids.index(claim["biome"])]
        for axis in set(claim) & set(AXES):
            low, high = quantise(claim[axis])
            assert low <= own[:, AXES.index(axis)].min() and own[:, AXES.index(axis)].max() <= high


@pytest.mark.parametrize("seed", [4, 5, 6])
def test_a_new_mod_moves_nothing_outside_its_wish(tmp_path, seed):
    claims, files = random_mods(tmp_path, seed, 5)
    before, after = survey(allocated(*files[1:]), "tied"), survey(allocated(*files), "tied", *AXES)
    moved = (before["biome"] != after["biome"]) & (before["tied"] + after["tied"] == 0)
    assert moved.any()
    for axis in set(claims[0]) & set(AXES):
        low, high = claims[0][axis]
        values = after[axis][moved].clip(-1, 1)
        assert low - 1e-4 <= values.min() and values.max() <= high + 1e-4


@pytest.mark.parametrize("balance", [False, True])
@pytest.mark.parametrize(
    ("weights", "floor", "expected"),
    [((10, 20), 0.25, (0.25, 0.5)), ((20, 60), 0.25, (0.1875, 0.5625)), ((10, 10), 0.6, (0.2, 0.2))],
)
def test_shares_follow_the_weights_above_the_floor(tmp_path, weights, floor, expected, balance):
    claims = [{"biome": f"m:b{number}", "weight": weight, **WARM} for number, weight in enumerate(weights)]
    world = allocated(write_mod(tmp_path, "m", *claims), vanilla_floor=floor, balance=balance, seed=987)
    samples = survey(world, "temperature")
    warm = samples["biome"][samples["temperature"] > 0.2]
    assert [(warm == claim["biome"]).mean() for claim in claims] == pytest.approx(expected, rel=0.1)


def test_the_shares_reported_are_those_of_the_map(tmp_path):
    world = allocated(*random_mods(tmp_path, 7, 12)[1], balance=True, seed=31)
    biomes = survey(world, side=400)["biome"]
    for share in measure_shares(world).claims:
        assert not share.reason
        assert (biomes == share.claim.biome).mean() == pytest.approx(share.asked, rel=0.1)


def test_impossible_claims_say_why(tmp_path):
    file = write_mod(
        tmp_path,
        "m",
        {"biome": "m:a", "like": "desert", "tags": ["frozen"]},
        {"biome": "m:b", "temperature": [1.5, 2]},
        {"biome": "m:c", **WARM},
    )
    first, second, third = (share.reason for share in measure_shares(allocated(file)).claims)
    assert "no climate fits" in first and "beyond the list's boxes" in second and not third


def test_cave_claims_are_cut_out_of_the_game_s_caves_and_leave_the_surface(tmp_path):
    caves = {"biome": "m:a", "like": "lush_caves"}, {"biome": "m:b", "tags": ["wet"], "depth": [0.5, 1.0]}
    world = allocated(write_mod(tmp_path, "m", *caves))
    points = np.random.default_rng(0).uniform(-10000, 7900, (2000, 6))
    points[:, 1], points[:, 4] = 8000.5, np.linspace(2001, 8999, 2000)
    points[:, 5] = points[:, 5].clip(-8400.5)  # clear of the game's own overlap with its sulfur caves
    assert (covering(world.parameters.boxes, points) == 1).all()
    assert {"m:a", "m:b", "minecraft:lush_caves"} <= set(world.parameters.biome_ids)
    assert not diagnose(world).findings
    before, after = survey(viewer.open_world("minecraft")), survey(world, "tied")
    assert (before["biome"] == after["biome"])[after["tied"] == 0].all()


@pytest.mark.parametrize(("version", "name"), [("1.21.11", "pack.zip"), ("1.18.2", "pack")])
def test_an_exported_pack_gives_the_previewed_map_without_conflicts(tmp_path, version, name):
    preview = allocated("desert-mods", game_version=version)
    save_pack(exported_files(preview), tmp_path / name)
    again = viewer.open_world(tmp_path / name)
    assert again.version == version
    assert again.layer("biome").category_colors == preview.layer("biome").category_colors
    assert (survey(again)["biome"] == survey(preview)["biome"]).all()
    assert not diagnose(again).findings


@pytest.mark.parametrize(("tag", "axis", "edge"), [("frozen", 0, -4500), ("mountain", 3, -3750)])
def test_a_cave_claim_keeps_to_its_wish_and_its_depths(tmp_path, tag, axis, edge):
    world = allocated(write_mod(tmp_path, "m", {"biome": "m:a", "tags": ["cave", tag]}))
    assert not measure_shares(world).impossible
    random, entries = np.random.default_rng(3), world.parameters
    points = random.normal(0, 3500, (1500, 6))
    points[:, 4] = random.uniform(0, 10000, len(points))
    low, high = np.moveaxis(entries.boxes, -1, 0)
    nearest = [(((each - each.clip(low, high)) ** 2).sum(1) + entries.offsets**2).argmin() for each in points]
    won = np.array([entries.biome(entry) == "m:a" for entry in nearest])
    is_wished = (points[:, axis] < edge) & (points[:, 4] > 2000) & (points[:, 4] < 9000)
    assert won[is_wished].mean() == pytest.approx(0.5, abs=0.1)
    assert won[~is_wished].mean() < 0.015

    save_pack(exported_files(world), tmp_path / "pack")
    again = measure_shares(allocated(tmp_path / "pack", merge=True)).claims
    assert [share.claim.depth for share in again] == [pytest.approx((2000, 9000), abs=50)]


def test_a_cave_claim_that_spreads_is_reported_with_its_real_share(tmp_path):
    world = allocated(write_mod(tmp_path, "m", {"biome": "m:a", "like": "lush_caves"}))
    (share,) = measure_shares(world).impossible
    climate = world.sample([axis for axis in AXES if axis != "depth"], 0, 0, 100, 100, 5000)
    columns = [
        np.rint(climate[axis].ravel() * 10000) if axis in climate else [5500] * 100**2 for axis in AXES
    ]
    entries = nearest(world.parameters, np.column_stack(columns).astype(np.int64)).entries
    seen = np.mean([world.parameters.biome(entry) == "m:a" for entry in entries])
    assert share.got == pytest.approx(seen, abs=0.03) and share.got > 2 * share.asked
    assert "spreads" in share.reason


@pytest.mark.parametrize("balance", [False, True])
def test_merging_leaves_vanilla_only_what_the_packs_left_it(tmp_path, balance):
    vanilla = viewer.open_world("minecraft:1.21.11")

    def beside_taiga(entries):
        cave = dict.fromkeys(AXES, (-1, 1)) | {"temperature": [-1, -0.6], "depth": [0.2, 0.9], "offset": 0}
        twins = [each | {"biome": "c:firs"} for each in entries if each["biome"] == "minecraft:taiga"]
        return [
            *renamed("minecraft:jungle", "c:ferns")(entries),
            *twins,
            {"biome": "c:ice", "parameters": cave},
        ]

    changes = renamed("minecraft:forest", "a:new"), renamed("minecraft:forest", "b:new"), beside_taiga
    packs = [
        write_pack(tmp_path / name, vanilla.parameters, each)
        for name, each in zip("abc", changes, strict=True)
    ]
    world = allocated(*packs, merge=True, balance=balance)
    before, after = survey(vanilla, side=400)["biome"], survey(world, side=400)["biome"]
    for old, new, part in (
        ("forest", "a:new", 0.5),
        ("forest", "b:new", 0.5),
        ("jungle", "c:ferns", 1),
        ("taiga", "c:firs", 0.5),
        ("taiga", "minecraft:taiga", 0.5),
    ):
        assert (after[before == f"minecraft:{old}"] == new).mean() == pytest.approx(part, abs=0.05)
    assert not measure_shares(world).impossible
    save_pack(exported_files(world), tmp_path / "merged.zip")
    assert not diagnose(viewer.open_world([*packs, tmp_path / "merged.zip"])).findings


def test_a_floor_that_can_have_no_effect_is_said_to_have_none(tmp_path):
    file = write_mod(tmp_path, "m", {"biome": "m:a", "like": "desert", "replaces": True})
    assert not allocated(file).problems
    (warning,) = allocated(file, vanilla_floor=0.5).problems
    assert "no floor" in warning.cause
