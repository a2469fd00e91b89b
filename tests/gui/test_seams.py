import numpy as np
import pytest

import viewer
from viewer.engines.source import Source
from viewer.gui import opening
from viewer.gui.options_dialog import OptionsDialog
from viewer.gui.panels.seams.panel import CHOSEN
from viewer.render.marks import Mark, Shape


def hills(width, height):
    z, x = np.ogrid[:height, :width]
    return 100 + 20 * np.sin(x / 23 + z / 41) + 10 * np.cos(z / 17 - x / 53)


@pytest.fixture
def tiles(tmp_path):
    """Four by four tiles of 64, of which (2, 1) is 9 too high."""
    folder, ground = tmp_path / "export", hills(256, 256)
    folder.mkdir()
    ground[64:128, 128:192] += 9
    for column, row in np.ndindex(4, 4):
        np.save(folder / f"height_x{column}_y{row}.npy", ground[64 * row :, 64 * column :][:64, :64])
    return folder


def test_a_finding_is_listed_marked_flown_to_and_can_be_intended(start, tiles):
    app = start(tiles)
    panel = app.window.seams
    app.press("F6")
    app.settle()
    (finding,) = panel.scan.findings
    assert finding.size == pytest.approx(9, abs=1) and any(app.session.marks[panel])
    app.press("N")
    app.settle()
    assert (
        app.state.camera.block == finding.place and app.state.camera.scale < 1 and "tile" in app.state.grids
    )
    profile = app.window.profile.profile
    jump = np.abs(np.diff(profile.values["height"])).argmax()
    assert profile.borders[0].distances == (0,) and list(profile.distances[jump : jump + 2]) == [-0.5, 0.5]
    assert Shape.BOX not in [mark.shape for mark in app.session.marks[panel]]
    panel.intended.click()
    app.settle()
    assert panel.selected.intended and all(
        each.intended for each in viewer.find_seams(viewer.open_world(tiles))
    )


def test_a_dragged_area_is_all_that_is_scanned(start, tiles):
    app = start(tiles)
    app.window.seams.where.setCurrentText(CHOSEN)
    app.press("F6")
    viewport = app.canvas.viewport
    app.drag(*[(viewport.pixel_of("x", x), viewport.pixel_of("z", z)) for x, z in ((0, 0), (110, 200))])
    app.settle()
    assert app.window.seams.scan.areas == (viewer.Area(0, 0, 111, 201),)
    assert app.window.seams.verdict.text().startswith("No seams")
    assert Mark(Shape.BOX, 0, 0, 110, 200) in [mark for marks in app.session.marks.values() for mark in marks]


def test_an_added_grid_does_not_stop_the_search_for_others(start, tmp_path):
    chunks = np.arange(256) // 37
    np.save(tmp_path / "height.npy", hills(256, 256) + 3 * ((chunks + chunks[:, None]) % 2))
    app = start(tmp_path / "height.npy")
    app.session.set_state(app.state.with_grid(app.session.world, "50"))
    app.press("F6")
    app.settle()
    assert [each.level_name for each in app.window.seams.scan.findings] == ["37"]
    assert [level.name for level in app.window.seams.scan.edges] == ["50", "37"]


def test_a_raster_lists_only_the_keys_that_have_a_layer(start, tiles):
    assert [row.key for row in start(tiles).window.layers.list.rows if row.key] == [7]


def test_a_profile_of_categories_fills_its_panel_and_names_them(start, tmp_path):
    np.save(tmp_path / "biome.npy", np.arange(64)[None].repeat(64, 0) // 32 + 7)
    app = start(tmp_path / "biome.npy")
    app.session.document.reload(app.state.source.with_options(categorical=True))
    app.settle()
    panel = app.window.profile
    panel.show_line((8, 5), (56, 5), seam_in="biome")
    app.settle()
    bands = [band[:3] for band in panel.profile.bands(app.session.world.layer("biome"))]
    assert bands == [(-24, 0, "7"), (0, 25, "8")]
    app.wait(lambda: panel.plot.rows[0].height() > 0.8 * panel.plot.height() > 80)


def test_an_open_profile_does_not_shrink_the_next_world(start, tiles):
    alone = start(tiles)
    scale = alone.state.camera.scale
    alone.window.profile.show_line((0, 0), (50, 0))
    alone.settle()
    alone.window.opening.open(Source((str(tiles),)), fresh=True)
    alone.settle()
    assert alone.state.camera.scale == scale


@pytest.mark.parametrize(
    ("name", "offered"),
    [("a_x0_y0.png", {"tile_order"}), ("a.png", set()), ("a.R16", {"raw_size"})],
)
def test_the_dialog_offers_only_what_bears_on_the_files(qtbot, tmp_path, name, offered):
    (tmp_path / name).touch()
    dialog = OptionsDialog(None, Source((str(tmp_path),)), None)
    qtbot.addWidget(dialog)
    assert dialog.controls.keys() & {"origin", "tile_order", "raw_size"} == {"origin", *offered}


def test_the_example_shows_seams_in_one_click(start, tiles, monkeypatch):
    app, asked = start(tiles), []
    next(action for action in app.window.menus["Help"].actions() if action.text() == "See a seam").trigger()
    app.wait(lambda: app.window.seams.scan)
    blamed = {finding.files[0] for finding in app.window.seams.scan.findings}
    assert blamed == {"height_x1_y0.png", "height_x2_y2.png", "height_x0_y2.png"}
    monkeypatch.setattr(opening.QFileDialog, "getExistingDirectory", lambda *given: asked.append(given[-1]))
    app.press("Ctrl+O")
    assert asked == [str(tiles.parent)]


def test_a_raw_file_of_unknown_shape_is_asked_about(start, tmp_path, monkeypatch):
    ground, asked = hills(300, 170).astype("<u2"), []
    ground.tofile(tmp_path / "land.r16")

    def answer(parent, source, question=None):
        dialog = OptionsDialog(parent, source, question)
        asked.append(dialog.message.text())
        dialog.controls["raw_size"].setText("300x170")
        dialog.controls["origin"].setText("-1,000 50")
        dialog.accept()
        return dialog.source

    monkeypatch.setattr(opening, "ask_options", answer)
    app = start(tmp_path / "land.r16")
    app.wait(lambda: app.session.is_open)
    assert "land.r16" in asked[0] and app.session.world.probe(-1000 + 7, 50 + 3)["land"] == ground[3, 7]


def test_an_export_over_its_pack_opens_on_the_difference(start, tmp_path):
    height = viewer.open_world("broad").sample(["height"], 0, 0, 64, 64, precise=True)["height"]
    height[10, 20] += 3
    np.save(tmp_path / "height.npy", height)
    app = start("broad", tmp_path / "height.npy")
    assert [style.layer for style in app.session.spec.styles] == ["difference:height"]
    assert app.state.camera.block == (32, 32)
    assert app.session.world.probe(20, 10)["difference:height"] == pytest.approx(3)


def test_flying_to_a_discovered_grid_does_not_change_the_next_scan(start, tmp_path):
    rows, columns = np.indices((192, 192))
    np.save(file := tmp_path / "height.npy", hills(192, 192) + 3 * ((rows // 24 + columns // 24) % 2))
    app, scans = start(file), []
    for _ in range(2):
        app.press("F6")
        app.settle()
        scans.append(app.window.seams.scan)
        app.press("N")
        app.settle()
    assert scans[0] == scans[1] and scans[0].discovered and app.state.grids == ("found",)


def test_the_list_leads_with_the_faulty_file_and_gives_the_severity(start, tiles):
    app = start(tiles)
    app.press("F6")
    app.settle()
    first, second = app.window.seams.list.item(1).text().splitlines()
    assert first.startswith("1. height_x2_y1.npy is 9") and second.startswith("glaring")


def test_the_example_is_fitted_to_the_whole_map_whatever_was_open_below_it(start):
    app = start("minecraft")
    app.window.resize(1366, 768)
    app.press("Shift+W")
    app.settle()
    assert app.canvas.height() < 513  # the example's side
    next(each for each in app.window.menus["Help"].actions() if each.text() == "See a seam").trigger()
    app.wait(lambda: app.window.seams.scan)
    assert app.state.camera.scale == 1
