import numpy as np
import pytest

import viewer
from viewer.gui import opening
from viewer.gui.raster_dialog import RasterDialog
from viewer.gui.seam_panel import CHOSEN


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
    assert profile.borders[0].distances == (jump + 0.5,)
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


def test_the_example_shows_seams_in_one_click(start):
    app = start()
    next(action for action in app.window.menus["Help"].actions() if action.text() == "See a seam").trigger()
    app.wait(lambda: app.window.seams.scan)
    assert {"wall", "clipped feature"} <= {finding.kind for finding in app.window.seams.scan.findings}


def test_a_raw_file_of_unknown_shape_is_asked_about(start, tmp_path, monkeypatch):
    ground, asked = hills(300, 170).astype("<u2"), []
    ground.tofile(tmp_path / "land.r16")

    def answer(parent, source, question=None):
        dialog = RasterDialog(parent, source, question)
        asked.append(dialog.message.text())
        dialog.controls["raw_size"].setText("300x170")
        dialog.controls["origin"].setText("-1,000 50")
        dialog.accept()
        return dialog.source

    monkeypatch.setattr(opening, "ask_raster_options", answer)
    app = start(tmp_path / "land.r16")
    app.wait(lambda: app.session.is_open)
    assert "land.r16" in asked[0] and app.session.world.probe(-1000 + 7, 50 + 3)["land"] == ground[3, 7]


def test_an_export_over_its_pack_opens_on_the_difference(start, tmp_path):
    height = viewer.open_world("broad").sample(["height"], 0, 0, 64, 64, precise=True)["height"]
    height[10, 20] += 3
    np.save(tmp_path / "height.npy", height)
    app = start("broad", tmp_path / "height.npy")
    assert [style.layer for style in app.session.look.styles] == ["difference:height"]
    assert app.state.camera.block == (32, 32)
    assert app.session.world.probe(20, 10)["difference:height"] == pytest.approx(3)
