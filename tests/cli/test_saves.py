import json
import shutil

import pytest

import viewer
from tests.docs.made_up import write_packs, write_save
from tests.engines.minecraft.saves import writing as w


@pytest.fixture
def save(tmp_path):
    """Has a foreign chunk at (-2, 1) and a damaged one at (0, -3)."""
    stored = {
        p: w.chunk(*p, w.columns(w.hills(*p, 15 * (p == (-2, 1))), 80), w.V1_16) for p in w.square(7, -4)
    }
    w.write_regions(tmp_path / "save" / "region", stored | {(0, -3): b"junk"})
    return w.write_level(tmp_path / "save", version=w.V1_16)


def test_the_affected_chunks_are_listed_for_a_pruning_tool(seamscope, save, tmp_path):
    out = tmp_path / "chunks.csv"
    for options, lines in (
        ([], ["0;-1;0;-3", "-1;0;-2;1"]),
        (["--kind", "foreign-chunk"], ["-1;0;-2;1"]),
        (["--finding", "1"], ["0;-1;0;-3"]),
    ):
        assert seamscope("chunks", save, "--out", out, *options).status == 0
        assert out.read_text("utf-8").splitlines() == lines
    assert seamscope("chunks", save, "--out", out, "--finding", "3").status == 2
    assert seamscope("chunks", "classic", "--out", out).status == 2


def test_findings_reach_the_check_and_the_report_and_the_save_is_only_read(seamscope, save, tmp_path):
    def contents():
        return {path: path.read_bytes() for path in save.rglob("*") if path.is_file()}

    before, checked = contents(), seamscope("seams", save, "--json")
    assert [each["files"] for each in json.loads(checked.out)["findings"]] == [
        ["region/r.0.-1.mca"],
        ["region/r.-1.0.mca"],
    ]
    assert "note: Only the saved chunks are shown" in checked.err
    assert "fails: 2 seams." in seamscope("check", save).out
    assert seamscope("report", save, "--out", tmp_path / "a.html").status == 1
    report = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "region/r.0.-1.mca" in report and str(tmp_path) not in report
    assert seamscope("report", save, "--since", tmp_path / "a.html", "--out", tmp_path / "b.html").status == 1
    assert seamscope("chunks", save, "--out", save / "region" / "r.0.0.mca").status == 2
    assert contents() == before


def test_sound_chunks_at_a_wall_to_come_are_listed_only_on_request(seamscope, tmp_path):
    write_packs(tmp_path)
    save, out = write_save(tmp_path / "Home", 6), tmp_path / "chunks.csv"

    def listed(*arguments):
        assert seamscope("chunks", save, *arguments, "--out", out).status == 0
        return set(out.read_text("utf-8").split())

    faulty, pack = listed(), tmp_path / "new-pack.zip"
    assert listed(pack) == faulty and listed(pack, "--kind", "wall-to-come") - faulty


def test_a_block_s_details_name_its_top_block(save):
    assert viewer.open_world(save).details_at(20, 20)["top block"] == "grass_block"


def test_a_verdict_and_a_list_say_which_dimension_they_are_about(seamscope, save, tmp_path):
    assert "not scanned" not in seamscope("seams", save).out
    w.write_regions(save / "DIM-1" / "region", {(0, 0): w.chunk(0, 0, w.columns(5, 16), w.V1_16)})
    assert "were not scanned: the nether." in seamscope("check", save).out
    nether = save, "--dimension", "nether"
    assert "were not scanned: overworld." in seamscope("seams", *nether).out
    assert "They lie in the nether" in seamscope("chunks", *nether, "--out", tmp_path / "a.csv").out


def test_a_zipped_save_is_to_be_unpacked(seamscope, save, tmp_path):
    result = seamscope("seams", shutil.make_archive(tmp_path / "backup", "zip", tmp_path, "save"))
    assert result.status == 2 and "unpack it first" in result.err
