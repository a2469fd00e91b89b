"""The pictures of a tile set: beside the map, in the options dialog, and as answers to a question."""

import numpy as np
from PySide6.QtWidgets import QDialog

from tests.engines.raster.maps import cut, heights, save_tiles
from tests.images import pixels_of
from viewer.engines.raster.options import RasterOptions
from viewer.engines.source import Source
from viewer.gui.options_dialog import OptionsDialog


def shown_dialog(qtbot, folder):
    dialog = OptionsDialog(None, Source((str(folder),)), None)
    qtbot.addWidget(dialog, before_close_func=OptionsDialog.reject)
    dialog.show()
    return dialog


def test_a_tile_set_shows_its_placement_and_the_file_under_the_cursor(start, tmp_path):
    (folder := tmp_path / "tiles").mkdir()
    app = start(save_tiles(folder, cut(heights(66, 98), 32, 2)))
    app.wait(app.window.placement.isVisible)
    assert app.window.placement.summary.text() == "6 tiles in 3 × 2, overlapping by 2 pixels"
    app.session.pin((70, 5))
    app.wait(lambda: ["File", "height_x2_y0.png"] in app.window.readout.facts.texts)
    app.window.opening.open(Source(("classic",)))
    app.wait(app.window.placement.isHidden)


def test_the_preview_follows_the_options(qtbot, tmp_path):
    dialog = shown_dialog(qtbot, save_tiles(tmp_path, cut(heights(60, 90), 30)))
    qtbot.waitUntil(lambda: dialog.previews.status.text() == "6 tiles in 3 × 2, side by side", timeout=90_000)
    dialog.controls["tile_overlap"].setText("30")
    qtbot.waitUntil(lambda: "cannot overlap by 30" in dialog.previews.status.text(), timeout=30_000)


def test_a_question_is_answered_by_choosing_a_picture(qtbot, tmp_path):
    dialog = shown_dialog(qtbot, save_tiles(tmp_path, cut(heights(94, 94), 31, 1)))
    previews = dialog.previews
    qtbot.waitUntil(lambda: [each.has_picture for each in previews.choices] == [True, True], timeout=90_000)
    shared, repeated = (pixels_of(each.icon().pixmap(each.iconSize()).toImage()) for each in previews.choices)
    assert not np.array_equal(shared, repeated)
    previews.choices[1].click()
    dialog.accept()
    assert dialog.result() == QDialog.DialogCode.Accepted
    assert dialog.source.options(RasterOptions) == RasterOptions(shared_edges=False)
