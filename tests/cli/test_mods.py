import json

import numpy as np
import pytest

import viewer
from tests.engines.minecraft.mods.claims import renamed, write_mod, write_pack
from viewer.engines.minecraft.climate.box_tree import nearest


def test_conflicts_exits_with_1_only_on_findings(seamscope):
    assert seamscope("conflicts", "minecraft").status == 0
    result = seamscope("conflicts", "desert-mods", "--json")
    assert result.status == 1
    packs = {pack for each in json.loads(result.out)["findings"] for pack in each["packs"]}
    assert packs == {"Dunes", "Oases", "Wastes", "vanilla"}


def test_allocate_meets_the_example_and_replaces_no_file(seamscope, tmp_path):
    out = tmp_path / "pack.zip"
    result = seamscope("allocate", "desert-mods", "--out", out, "--json")
    assert result.status == 0
    for claim in json.loads(result.out)["claims"]:
        assert claim["got"] == pytest.approx(claim["asked"], rel=0.1)
    out.write_text("mine")
    assert seamscope("allocate", "desert-mods", "--out", out).status == 2
    assert out.read_text("utf-8") == "mine"


def test_a_bad_claims_file_gets_its_line(seamscope, tmp_path):
    result = seamscope("allocate", write_mod(tmp_path, "bad", {"biome": "a:b", "tags": ["hto"]}))
    assert result.status == 2
    assert "bad.toml:4: there is no tag 'hto'" in result.err


def test_derived_claims_allocate_as_their_pack_merges(seamscope, tmp_path):
    vanilla = viewer.open_world("minecraft:1.21.11").parameters
    pack = write_pack(tmp_path / "sands", vanilla, renamed("minecraft:desert", "sands:erg"))
    assert seamscope("conflicts", pack, "--derive", tmp_path / "claims").status == 0
    derived = viewer.open_world(tmp_path / "claims", remedy="allocate", game_version="1.21.11").parameters
    assert "sands:erg" in derived.biome_ids
    merged = viewer.open_world(pack, remedy="allocate", merge=True).parameters
    points = np.random.default_rng(0).integers(-9000, 9000, (2000, 6)) * [1, 1, 1, 1, 0, 1]
    first, second = (nearest(each, points) for each in (derived, merged))
    for ours, theirs, tied in zip(first.entries, second.entries, first.tied | second.tied, strict=True):
        assert tied or derived.biome(ours) == merged.biome(theirs)


def test_the_report_compares_the_remedies(seamscope, tmp_path):
    file = tmp_path / "mods.html"
    assert seamscope("conflicts", "desert-mods", "--report", file).status == 1
    text = file.read_text("utf-8")
    assert text.count("<img") >= 6 and "TerraBlender" in text and "wastes:salt_flats" in text
