import json

import numpy as np
import pytest

import viewer
from tests.engines.minecraft.mods.claims import survey, write_mod
from viewer.engines.minecraft.mods.comparison import compare
from viewer.engines.minecraft.mods.export import exported_files


def mods(folder, weights):
    return [
        write_mod(folder, f"m{number}", {"biome": f"m{number}:b", "like": "forest"}, region_weight=weight)
        for number, weight in enumerate(weights)
    ]


@pytest.mark.parametrize("remedy", ["regions", "terrablender"])
def test_regions_follow_their_weights_and_vanilla_fills_them(tmp_path, remedy):
    world = viewer.open_world(mods(tmp_path, [5, 25]), remedy=remedy)
    samples, before = survey(world, "region", "tied"), survey(viewer.open_world("minecraft"))["biome"]
    assert np.bincount(samples["region"].ravel()) / before.size == pytest.approx(
        [0.25, 0.125, 0.625], rel=0.05
    )
    own = np.array(["minecraft:forest", "m0:b", "m1:b"])[samples["region"]]
    assert (samples["biome"] == np.where(before == "minecraft:forest", own, before))[
        samples["tied"] == 0
    ].all()
    row, column = np.argwhere(samples["biome"] == "m0:b")[0].tolist()
    assert world.reading(-500_000 + 3001 * column, -500_000 + 3001 * row).biome == "m0:b"
    files = exported_files(world)
    regions = json.loads(files["regions.json"])["regions"]
    assert [(each["name"], each["weight"]) for each in regions] == [("vanilla", 10), ("m0", 5), ("m1", 25)]
    assert "m1:b" in files[regions[2]["biomes"]] and "need a mod" in files["README.txt"]


def test_the_size_knob_doubles_noise_regions(tmp_path):
    def borders(size):
        world = viewer.open_world(mods(tmp_path, [10]), remedy="regions", region_size=size)
        return np.count_nonzero(np.diff(world.sample(["region"], 0, 0, 4000, 20, 64)["region"]))

    assert borders(3) / borders(4) == pytest.approx(2, rel=0.25)


def test_the_region_layer_is_terrablender_s(tmp_path, reference):
    for case in json.loads((reference / "minecraft" / "expected-extras.json").read_text("utf-8"))["regions"]:
        vanilla, *weights = case["weights"]
        options = {"remedy": "terrablender", "vanilla_weight": vanilla, "region_size": case["size"]}
        world = viewer.open_world(mods(tmp_path, weights), int(case["seed"]), **options)
        xs, zs, expected = np.array(case["cells"]).T
        assert (world.sample_points(["region"], 4 * xs, 4 * zs)["region"] == expected).all()


def test_the_comparison_counts_what_each_remedy_costs(tmp_path):
    naive, allocation, *regions = compare(viewer.open_world(mods(tmp_path, [10])))
    forest = 0.12
    assert naive.contested == pytest.approx(forest, rel=0.1)
    for each in (allocation, *regions):
        assert each.shares["m0:b"] == pytest.approx(forest / 2, rel=0.1)
        assert (each.kept, each.kept_of_wished) == pytest.approx((1 - forest / 2, 0.5), abs=0.03)
        assert not each.contested and each.patches["m0:b"] > 100
    assert allocation.cut_length == 0
    assert [each.cut_share for each in regions] == pytest.approx([forest] * 2, rel=0.3)
