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
