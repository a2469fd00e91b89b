"""The window, `seamscope check` and the report give one verdict."""

import json

import numpy as np
import pytest

from tests.cli.conftest import seamscope  # noqa: F401 - a fixture
from tests.engines.minecraft.packs import write_zip
from tests.report.samples import HILLS
from tests.worlds import write_field, write_pack
from viewer.engines.source import Source
from viewer.report.files import read_report
from viewer.report.outline import outline

TARGETS = "seamscope-targets.toml"
MISSED = 'version = 1\n[[target]]\nname = "High"\nshare = "surface_height > 5"\nmin = "50%"\n'


def sound_pack(folder):
    return write_pack(folder / "p", hills=HILLS)


def pack_with_a_missed_target(folder):
    (sound_pack(folder) / TARGETS).write_text(MISSED)
    return folder / "p"


def pack_with_a_losing_biome(folder):
    pack = write_pack(folder / "p", faint="return 0.2")
    biomes = [{"id": f"t:{name}", "displayName": name, "surfaceBlock": "t:rock"} for name in ("a", "b")]
    biomes[1]["terrainMaskField"] = "faint"
    (pack / "biomes.json").write_text(json.dumps({"biomes": biomes}))
    return pack


def pack_with_a_broken_layer(folder):
    return write_pack(folder / "p", hills=HILLS, bad="return (")


def raster(folder, wall=0):
    z, x = np.mgrid[:256, :256]
    land = np.sin(x / 23 + z / 41) + wall * ((x // 64 == 1) & (z // 64 == 1))
    np.save(folder / "land.npy", land)
    return folder / "land.npy"


def raster_with_a_wall(folder):
    return raster(folder, 3)


def jar_with_biomes_in_code(folder):
    return write_zip(folder / "mod.jar", {"data/demo/worldgen/biome/dunes.json": {}})


def checked(app):
    app.press("F8")
    app.settle()
    return app.window.problems.check.panel


def headline(path):
    return outline(read_report(path)[0], path.name).verdict


@pytest.mark.parametrize(
    ("write", "status", "words"),
    [
        (sound_pack, 0, "p passes."),
        (pack_with_a_missed_target, 1, "p fails: 1 missed target."),
        (pack_with_a_losing_biome, 1, "p fails: 1 unused setting."),
        (pack_with_a_broken_layer, 1, "Not everything was examined"),
        (raster, 0, " passes."),
        (raster_with_a_wall, 1, " fails: 1 seam."),
        (jar_with_biomes_in_code, 1, "was not fully examined: mod.jar/data/demo/worldgen/biome"),
    ],
)
def test_all_three_agree(start, seamscope, tmp_path, write, status, words):  # noqa: F811
    world = write(tmp_path)
    check, report = seamscope("check", world), seamscope("report", world, "--out", tmp_path / "r.html")
    line = check.out.splitlines()[-1]
    assert words in line and ("passes" in line) == (not status) and check.status == report.status == status
    assert headline(tmp_path / "r.html") == line + " Nothing wrong was found." * (not status)
    assert checked(start(world)).verdict.text() == line


def test_unsaved_targets_count_and_outdate_the_verdict(start, tmp_path):
    app = start(sound_pack(tmp_path))
    panel = checked(app)
    app.window.tuning.controller.change({TARGETS: MISSED})
    assert "has changed" in panel.verdict.text() and not panel.findings.isEnabled()
    assert checked(app).verdict.text() == "p fails: 1 missed target."
    assert "High: " in panel.findings.toPlainText()
    app.window.tray.write(tmp_path / "r.html")
    app.wait((tmp_path / "r.html").exists)
    assert headline(tmp_path / "r.html") == "p fails: 1 missed target."
    app.window.tuning.controller.change({TARGETS: "[[target"})
    assert "could not be checked" in checked(app).verdict.text()
    app.window.tuning.controller.forget()


def test_the_last_good_map_does_not_pass_for_broken_files(start, tmp_path):
    app = start(pack := sound_pack(tmp_path))
    write_field(pack, "hills", "return (")
    app.wait(lambda: app.session.document.refusal)
    assert "not fully examined: the last change does not work" in checked(app).verdict.text()
    assert "hills.lua" in app.banner


def test_a_cancelled_check_gives_no_verdict(start, tmp_path):
    app = start(sound_pack(tmp_path))
    panel = checked(app)
    panel.start()
    panel._runner.cancel()
    app.settle()
    assert "has not been checked" in panel.verdict.text() and not panel.findings.toPlainText()


def test_a_report_of_shots_alone_gives_no_all_clear(start, tmp_path):
    app = start(pack_with_a_missed_target(tmp_path))
    app.window.tray.add_view("A view")
    app.settle()
    app.window.tray.write(tmp_path / "r.html")
    app.wait((tmp_path / "r.html").exists)
    text = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "as a whole was not checked" in text and "Nothing wrong" not in text and "passes" not in text


def test_the_check_page_closes_with_its_world(start):
    app = start("faulty-tiles")
    app.press("F8")
    app.settle()
    assert app.window.bottom.isVisible()
    app.window.opening.open(Source(("broad",)))
    app.settle()
    assert not app.window.bottom.isVisible()
