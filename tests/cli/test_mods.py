import json

import pytest

import viewer
from tests.mods.claims import renamed, write_mod, write_pack
from viewer.cli import main


def status(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    return stop.value.code


def test_conflicts_exits_with_1_only_on_findings(capsys):
    assert status("conflicts", "minecraft") == 0
    capsys.readouterr()
    assert status("conflicts", "desert-mods", "--json") == 1
    packs = {pack for each in json.loads(capsys.readouterr().out)["findings"] for pack in each["packs"]}
    assert packs == {"Dunes", "Oases", "Wastes", "vanilla"}


def test_allocate_meets_the_example_and_replaces_no_file(tmp_path, capsys):
    out = tmp_path / "pack.zip"
    assert status("allocate", "desert-mods", "--out", out, "--json") == 0
    for claim in json.loads(capsys.readouterr().out)["claims"]:
        assert claim["got"] == pytest.approx(claim["asked"], rel=0.1)
    out.write_text("mine")
    assert status("allocate", "desert-mods", "--out", out) == 2
    assert out.read_text() == "mine"


def test_a_bad_claims_file_gets_its_line(tmp_path, capsys):
    assert status("allocate", write_mod(tmp_path, "bad", {"biome": "a:b", "tags": ["hto"]})) == 2
    assert "bad.toml:4: there is no tag 'hto'" in capsys.readouterr().err


def test_derived_claims_allocate_as_their_pack_merges(tmp_path):
    vanilla = viewer.open_world("minecraft").parameters
    pack = write_pack(tmp_path / "sands", vanilla, renamed("minecraft:desert", "sands:erg"))
    assert status("conflicts", pack, "--derive", tmp_path / "claims") == 0
    derived = viewer.open_world(tmp_path / "claims", remedy="allocate").parameters
    assert "sands:erg" in derived.biome_ids
    assert derived.digest == viewer.open_world(pack, remedy="allocate", merge=True).parameters.digest


def test_the_report_compares_the_remedies(tmp_path, qapp):
    file = tmp_path / "mods.html"
    assert status("conflicts", "desert-mods", "--report", file) == 1
    text = file.read_text()
    assert text.count("<img") >= 6 and "TerraBlender" in text and "wastes:salt_flats" in text
