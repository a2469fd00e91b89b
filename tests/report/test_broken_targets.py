"""A broken layer that a target names does not keep the rest of the world from being checked."""

from tests.report.samples import HILLS
from tests.report.test_formats import words_of
from tests.worlds import write_pack


def pack_with_target(folder, layer, **scripts):
    pack = write_pack(folder, hills=HILLS, **scripts)
    (pack / "seamscope-targets.toml").write_text(
        f'version = 1\n[[target]]\nshare = "{layer} > 0"\nmin = "5%"'
    )
    return pack


def test_check_and_report_name_every_problem_and_the_unmeasured_targets(seamscope, tmp_path, qapp):
    pack = pack_with_target(tmp_path / "pack", "mask", mask="return 1 +", other="return 2 +")
    checked = seamscope("check", pack)
    assert checked.status == 1
    assert seamscope("report", pack, "--size", 64, 48, "--out", tmp_path / "r.md").status == 1
    for text in (checked.out, words_of(tmp_path / "r.md")):
        assert "fails: 2 problems. Not everything was examined: the targets could not be measured" in text
        assert "mask.lua" in text and "other.lua" in text and "no targets" not in text


def test_a_misspelt_layer_in_a_sound_pack_is_bad_input(seamscope, tmp_path):
    assert seamscope("check", pack_with_target(tmp_path / "pack", "hils")).status == 2
