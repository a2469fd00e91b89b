import numpy as np
import pytest

from tests.analysis.seams.tile_faults.cutting import cut, ground, save
from viewer.render.qt.png import image_pixels

PITCH = 64


@pytest.fixture
def truth():
    return cut(ground(1, 3 * PITCH + 1, 3 * PITCH + 1, 2.5), PITCH, 1)


def open_dialog(app):
    mending = app.window.engines["raster"].mend
    mending.action.trigger()
    settle(app, mending.dialog)
    return mending.dialog


def settle(app, dialog):
    app.wait(lambda: not (dialog.worker.busy or dialog.painter.busy))


def shown(dialog):
    return [image_pixels(label.pixmap().toImage()) for label in dialog.preview.maps]


def test_a_tile_is_previewed_and_then_written_and_opened(start, tmp_path, truth):
    app = start(save(tmp_path / "hills", truth | {(1, 1): truth[1, 1][::-1]}))
    dialog = open_dialog(app)
    assert dialog.files.item(0).text() == "h_x1_y1.npy is flipped top to bottom.\nTurned back."
    before, after = shown(dialog)
    change = np.abs(before.view(np.uint8).astype(int) - after.view(np.uint8))
    assert change[len(change) // 3].mean() > 5 * change[:10].mean()  # in the tile, and in its neighbours
    assert not any(label.pixmap().isNull() for label in dialog.preview.plots)
    assert not (tmp_path / "hills-mended").exists()

    dialog.write.click()
    settle(app, dialog)
    assert dialog.status.text().endswith("The copy scans clean.")
    assert np.array_equal(np.load(tmp_path / "hills-mended" / "h_x1_y1.npy"), truth[1, 1])
    dialog.open_copy.click()
    app.wait(lambda: app.session.world.name == "hills-mended")


def test_the_band_changes_the_preview_and_a_bad_folder_is_explained(start, tmp_path, truth):
    app = start(save(tmp_path / "hills", truth | {(1, 1): ground(2, PITCH + 1, PITCH + 1, 2.5)}))
    dialog = open_dialog(app)
    before, narrow = shown(dialog)
    dialog.band.setValue(30)
    settle(app, dialog)
    assert (shown(dialog)[1] != before).sum() > 1.5 * (narrow != before).sum()
    assert "Blended over 30 pixels" in dialog.files.item(0).text()

    dialog.folder.setText("hills")
    dialog.write.click()
    settle(app, dialog)
    assert "own folder" in dialog.status.text() and dialog.write.isEnabled()
    dialog.reject()


def test_only_tiles_can_be_mended(start, tmp_path, truth):
    assert not start("broad").window.engines["raster"].mend.action.isEnabled()
    dialog = open_dialog(start(save(tmp_path / "hills", truth)))
    assert "nothing to mend" in dialog.status.text() and not dialog.write.isEnabled()
    dialog.reject()


def test_a_tile_finding_s_profile_has_both_files(start, tmp_path, truth):
    app = start(save(tmp_path / "hills", truth | {(0, 0): truth[0, 0] + 0.001}))
    app.window.seams.find_action.trigger()
    app.wait(lambda: app.window.seams.scan)
    app.press("N")
    app.settle()
    profile = app.window.profile
    assert (profile.profile.tile_curves[0].file, len(profile.plot.rows)) == ("h_x0_y0.npy", 2)
