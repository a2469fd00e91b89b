import numpy as np
from PySide6.QtCore import QPoint, Qt

from viewer.render.view_kinds import ViewKind


def test_a_grid_that_shows_no_line_leads_to_one(start):
    app = start("classic")
    hint = app.window.grid_hint
    app.press("C")
    assert hint.isVisible() and "too dense" in hint.label.text()
    hint.button.click()
    assert not hint.isVisible() and 30 < 16 / app.state.camera.scale < 70
    app.session.update(grids=("section",), camera=app.state.camera.at(60_000, -70_000))
    assert "No section border" in hint.label.text()
    hint.button.click()
    assert not hint.isVisible() and app.state.camera.block == (65_536, -65_536)


def test_the_loupe_shows_the_blocks_under_the_cursor_while_its_key_is_held(start, qtbot):
    app = start("classic")
    loupe, place = app.window.loupe, QPoint(90, 70)
    qtbot.mouseMove(app.canvas, place)
    qtbot.keyPress(app.window, Qt.Key.Key_Z)
    app.wait(lambda: loupe.frame and loupe.frame.done == 1)
    view = loupe.frame.viewport
    assert view.camera.block == app.canvas.block_at(place.toPointF()) and view.scale < 1
    assert np.ptp(loupe.frame.pixels) and not loupe.geometry().contains(place)
    qtbot.keyRelease(app.window, Qt.Key.Key_Z)
    app.wait(loupe.isHidden)


def test_a_close_up_of_the_border_sheet_opens_on_the_map(start, qtbot):
    app = start("classic")
    app.press("Shift+B")
    app.settle()
    panes = app.session.view.panes
    number = next(n for n, pane in enumerate(panes) if pane.title == "region 1, -1")
    left, top = app.session.view.layout(*app.canvas.pixel_size).corner(number)
    qtbot.mouseClick(app.canvas, Qt.MouseButton.LeftButton, pos=QPoint(left + 20, top + 40))
    region = 65_536 * 9 * 10**18
    assert (app.state.kind, app.state.camera.block) == (ViewKind.MAP, (region, -region))
    assert app.state.grids == ("region",) and app.state.ticks_only
