import json

import numpy as np

from tests.worlds import write_pack


def stepped(path):
    z, x = np.ogrid[:240, :240]
    offsets = np.random.default_rng(1).normal(0, 3, (12, 12))
    np.save(path, 20 * np.sin(x / 31 + z / 47) + offsets[(z + 14) // 24, (x + 14) // 24])
    return path


def test_the_grid_is_discovered_and_an_intended_seam_no_longer_fails(seamscope, tmp_path):
    raster = stepped(tmp_path / "land.npy")
    result = seamscope("seams", raster, "--origin", "-1e20", 0, "--json")
    (finding,) = json.loads(result.out)["findings"]
    level = finding["level"]
    assert (result.status, level["pitch_x"], level["offset_z"], finding["whole_grid"]) == (
        1,
        "24",
        "10",
        True,
    )
    assert int(level["offset_x"]) == (10 - 10**20) % 24
    assert seamscope("seams", raster).status == 1
    assert seamscope("seams", raster, "--intend", 1).status == 0
    again = seamscope("seams", raster, "--grid", "24+10")
    assert again.status == 0 and "Intended" in again.out


def test_check_passes_broad(seamscope):
    result = seamscope("check", "broad")
    assert (result.status, result.out.splitlines()[-1]) == (0, "broad passes.")


def test_check_fails_classic_for_its_deserts_and_weights(seamscope):
    result = seamscope("check", "classic", "--json")
    report = json.loads(result.out)
    missed = {target["name"] for target in report["targets"]["targets"] if not target["met"]}
    assert result.status == 1 and {"Desert core", "Desert transition"} <= missed
    assert "'weight' is ignored" in report["idle"][0]["cause"] and not report["seams"]["findings"]


def test_check_names_a_script_that_fails_in_places_and_a_biome_that_never_wins(seamscope, tmp_path):
    pack = write_pack(tmp_path / "p", faint="return 0.2", risky="return math.sqrt(noise2(0.01, 1) + 0.5)")
    biomes = [
        {"id": f"t:{name}", "displayName": name, "surfaceBlock": "t:rock"} for name in ("plain", "ghost")
    ]
    biomes[1]["terrainMaskField"] = "faint"
    (pack / "biomes.json").write_text(json.dumps({"biomes": biomes}))
    result = seamscope("check", pack)
    assert result.status == 1 and "risky.lua:" in result.out and "t:ghost never wins" in result.out
    assert "--allow-idle" in result.out and result.out.splitlines()[-1].startswith("p fails: ")


def hills(size=256):
    z, x = np.ogrid[:size, :size]
    return (
        20 * np.sin(x / 31 + z / 47)
        + 9 * np.cos(z / 13 - x / 57)
        + np.random.default_rng(2).normal(0, 0.1, (size, size))
    )


def findings(seamscope, *arguments):
    found = json.loads(seamscope("seams", *arguments, "--json").out)["findings"]
    return [(each["kind"], each["level"]["name"]) for each in found]


def test_a_given_grid_does_not_hide_the_tiles_borders(seamscope, tmp_path):
    land = hills(300)
    land[100:200, 100:200] += 50
    for x, z in np.ndindex(3, 3):
        np.save(tmp_path / f"land_x{x}_y{z}.npy", land[100 * z : 100 * z + 100, 100 * x : 100 * x + 100])
    assert findings(seamscope, tmp_path, "--grid", 16) == [("wall", "tile")]


def test_chunks_flipped_on_one_axis_give_a_square_grid(seamscope, tmp_path):
    np.save(tmp_path / "land.npy", hills(512).reshape(16, 32, 512)[:, ::-1].reshape(512, 512))
    assert [level for _, level in findings(seamscope, tmp_path / "land.npy")] == ["32"]


def test_a_missing_column_in_every_chunk_is_a_crack_and_a_lake_is_none(seamscope, tmp_path):
    land = hills()
    land[50:150, 50:150] = np.nan
    np.save(tmp_path / "lake.npy", land)
    land[:, 31::32] = np.nan
    np.save(tmp_path / "cracked.npy", land)
    assert findings(seamscope, tmp_path / "lake.npy", "--grid", 32) == []
    assert findings(seamscope, tmp_path / "cracked.npy", "--grid", 32) == [("crack", "32")]


def test_a_grid_with_no_border_in_the_raster_does_not_pass(seamscope, tmp_path):
    np.save(tmp_path / "land.npy", hills())
    result = seamscope("seams", tmp_path / "land.npy", "--grid", 1000)
    assert result.status == 2 and "nothing was tested" in result.err


def test_biomes_stored_in_cells_of_four_are_clean(seamscope, tmp_path):
    np.save(
        tmp_path / "biome.npy", (hills(512)[::4, ::4] // 12 + 3).astype(np.uint8).repeat(4, 0).repeat(4, 1)
    )
    assert findings(seamscope, tmp_path / "biome.npy", "--categorical") == []


def test_tiles_named_with_dashes_are_placed_and_a_fill_value_is_pointed_out(seamscope, tmp_path):
    land = hills()
    land[0, 0] = -9999
    for x, z in np.ndindex(2, 2):
        np.save(tmp_path / f"land-{x - 1}-{z}.npy", land[128 * z : 128 * z + 128, 128 * x : 128 * x + 128])
    result = seamscope("seams", tmp_path)
    assert "1 layer over 256 × 256 blocks" in result.out and "no-data" in result.err
