import json
import shutil
import subprocess

import pytest

import viewer
from tests.worlds import write_pack

TARGET = 'version = 1\n[[target]]\nshare = "bog > 0.5"\n'


@pytest.fixture
def pack(tmp_path):
    folder = write_pack(tmp_path / "pack", bog="local FROM = 0.3\nreturn noise2(0.01, 1) - FROM")
    (folder / "bog.lua").write_bytes((folder / "bog.lua").read_bytes().replace(b"\n", b"\r\n"))
    (folder / "seamscope-targets.toml").write_text(f'{TARGET}min = "8%"\nmax = "12%"')
    return folder


def is_tuned(folder):
    return 0.08 < (viewer.open_world(folder).sample(["bog"], step=997)["bog"] > 0.5).mean() < 0.12


@pytest.mark.parametrize("tool", [["git", "apply"], ["patch", "--binary", "-p1"]])
def test_it_writes_nothing_and_its_output_is_a_patch(seamscope, pack, tool):
    if not shutil.which(tool[0]):
        pytest.skip(f"{tool[0]} is not installed")
    status, out, err = seamscope("tune", pack)
    assert status == 0 and "Nothing was written" in err and not is_tuned(pack)
    subprocess.run(tool, input=out.encode(), cwd=pack, check=True, capture_output=True)
    assert is_tuned(pack)


def test_save_as_and_write(seamscope, pack, tmp_path):
    assert seamscope("tune", pack, "--save-as", tmp_path / "copy").status == 0
    assert is_tuned(tmp_path / "copy") and not is_tuned(pack)
    status, out, _ = seamscope("tune", pack, "--write", "--json", "--set", "bog.FROM=0.4")
    assert (status, json.loads(out)["changes"][0]["id"]) == (0, "bog.FROM") and is_tuned(pack)


def test_missed_targets_exit_1_and_leave_the_pack_alone(seamscope, pack, tmp_path):
    (tmp_path / "hard.toml").write_text('version = 1\n[[target]]\nshare = "bog > 50"\nmin = "50%"')
    before = (pack / "bog.lua").read_bytes()
    status, out, _ = seamscope("tune", pack, "--targets", tmp_path / "hard.toml", "--write")
    assert status == 1 and "could not be met" in out and (pack / "bog.lua").read_bytes() == before


def test_a_pack_without_targets_gets_the_starter(seamscope, reference):
    status, out, err = seamscope("tune", reference / "omnigrid" / "masks", "--list-knobs")
    assert status == 0 and "starter targets" in err and "desert.HEAT_FROM" in out and "fixed: climate" in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--write"], "--save-as"), (["--free", "all"], "climate, noise"), (["--knob", "nope"], "no knob")],
)
def test_bad_input(seamscope, arguments, cause):
    status, _, err = seamscope("tune", "classic", *arguments)
    assert status == 2 and cause in err


def test_a_set_knob_is_neither_written_nor_in_the_diff(seamscope, tmp_path):
    bog = "local FROM = 0.3\nreturn noise2(0.01, 1) - FROM"
    pack = write_pack(tmp_path / "pack", bog=bog, fen="local LIFT = 0.25\nreturn noise2(0.02, 2) + LIFT")
    (pack / "seamscope-targets.toml").write_text(f'{TARGET}min = "8%"\nmax = "12%"')
    before, tune = (pack / "fen.lua").read_bytes(), ("tune", pack, "--set", "fen.LIFT=0.75")
    assert "fen.lua" not in seamscope(*tune).out
    assert seamscope(*tune, "--save-as", tmp_path / "copy").status == seamscope(*tune, "--write").status == 0
    for folder in (pack, tmp_path / "copy"):
        assert is_tuned(folder) and (folder / "fen.lua").read_bytes() == before


def test_targets_that_hold_only_with_a_set_knob_are_not_met(seamscope, pack, tmp_path):
    fitted = json.loads(seamscope("tune", pack, "--json").out)["changes"][0]["tuned"]
    before, tune = (pack / "bog.lua").read_bytes(), ("tune", pack, "--set", f"bog.FROM={fitted}", "--json")
    for saving in ([], ["--write"], ["--save-as", tmp_path / "copy"]):
        status, out, _ = seamscope(*tune, *saving)
        result = json.loads(out)
        assert (status, result["met"], result["diff"]) == (1, False, "")
        assert "only with your values for bog.FROM" in result["verdict"]
    assert (pack / "bog.lua").read_bytes() == before and not (tmp_path / "copy").exists()


def test_weights_are_converted_on_request_and_the_figures_are_those_of_the_copy(seamscope, tmp_path):
    (targets := tmp_path / "wanted.toml").write_text(
        'version = 1\n[[target]]\nshare = "biome == core:forest"\nmin = "20%"'
    )
    options = "--targets", targets, "--seeds", "1", "--convert-weights", "--json"
    status, out, _ = seamscope("tune", "classic", *options, "--save-as", tmp_path / "copy")
    first, copy = json.loads(out), viewer.open_world(tmp_path / "copy")
    assert status == 0 and "converted" in first["verdict"] and copy.weight_conversion() is None
    before, after = (
        each.sample(["biome"], step=997)["biome"] for each in (viewer.open_world("classic"), copy)
    )
    assert 0.95 < (before == after).mean() < 1

    status, out, err = seamscope("tune", tmp_path / "copy", *options)
    assert status == 0 and "no ignored weights" in err and not json.loads(out)["diff"]
    assert json.loads(out)["before"] == first["after"] != first["before"]
