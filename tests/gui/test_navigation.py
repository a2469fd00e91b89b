from dataclasses import replace
from fractions import Fraction

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from tests.worlds import write_pack
from viewer.gui.shortcuts import shortcut_sheet
from viewer.gui.views.minimap import Minimap

REGION = 65536 * 9 * 10**18


def test_the_map_follows_drag_wheel_trackpad_and_keys(start):
    app = start()
    grabbed = app.canvas.viewport.block_at(100, 120)
    app.drag((100, 120), (260, 50))
    assert app.canvas.viewport.block_at(260, 50) == grabbed and app.session.pinned is None
    for _ in range(30):
        app.scroll((260, 50), angle=120)
    assert app.state.camera.scale == Fraction(1, 32)
    assert app.canvas.viewport.block_at(260, 50) == grabbed
    x, z = app.state.camera.block
    app.scroll((9, 9), pixels=(-64, 32), phase=Qt.ScrollPhase.ScrollUpdate)
    app.press("Right")
    assert app.state.camera.block == (x + 2 + 3, z - 1)


def test_go_to_jump_read_and_copy_stay_exact_far_away(start):
    app = start()
    app.enter(app.window.navigation.place, "1e30+5, -3,000")
    app.press("Ctrl+C")
    assert QGuiApplication.clipboard().text() == f"{10**30 + 5} -3000"
    app.settle()
    table = {name: cells for name, *cells in app.window.readout.table}
    assert table["in chunk"] == ["5", "8"] and table["sector"] == ["0", "-1"]
    shown = app.window.layers.list.values["temperature"]
    assert shown == f"{app.session.world.probe(10**30 + 5, -3000)['temperature']:.5g}"
    app.press("R", "Shift+Right", "Shift+Up")
    assert app.state.camera.block == ((10**30 // REGION + 1) * REGION, -REGION)


def test_a_place_outside_the_world_is_refused(start):
    app = start()
    app.enter(app.window.navigation.place, "1e63 0")
    assert "outside the world" in app.banner and app.state.camera.block == (0, 0)


def test_grid_keys_ticks_and_hold_to_hide(start, tmp_path):
    app = start(write_pack(tmp_path / "flat"))
    column = app.canvas.viewport.pixel_of("x", 256)
    probe = (slice(40, 200), column)
    plain = app.seen()[probe]
    app.press("G")
    assert (app.seen()[probe] != plain).all()
    QTest.keyPress(app.canvas, Qt.Key.Key_H)
    assert (app.seen()[probe] == plain).all()
    QTest.keyRelease(app.canvas, Qt.Key.Key_H)
    app.press("K")
    app.pause(200)
    assert 0 < (app.seen()[probe] != plain).mean() < 0.3


def test_a_profile_plots_the_shown_layers_with_the_borders(start):
    app = start()
    app.press("1")
    first = app.canvas.viewport.block_at(50, 100)
    app.drag((50, 100), (400, 103), Qt.KeyboardModifier.ShiftModifier)
    app.settle()
    profile = app.window.profile.profile
    assert profile.blocks[0] == first and profile.blocks[-1] == (first[0] + 350 * 6, first[1])
    assert profile.values["temperature"][0] == app.session.world.probe(*first)["temperature"]
    assert [borders.level for borders in profile.borders][:1] == ["group"]
    assert len(app.window.profile.plot.rows) == 3
    QTest.mouseClick(app.canvas, Qt.MouseButton.LeftButton, pos=QPoint(9, 9))
    app.press("Esc")
    assert app.window.bottom.isHidden() and not any(app.session.marks.values()) and not app.session.pinned


def test_no_key_does_two_things(start):
    entries = [entry for entries in shortcut_sheet(start().window).values() for entry in entries]
    keys = [key for text, *_ in entries for key in text.split(",  ") if key]
    assert len(keys) == len(set(keys)) > 50


def test_no_value_of_an_earlier_place_stays_while_the_map_glides(start):
    app = start()
    layers = app.window.layers.list
    for x in (1000, 2000, 3000):
        app.session.update(camera=app.state.camera.at(x, 0))
    assert not layers.values and app.window.readout.table[1] == ["block", "3,000", "0"]
    app.settle()
    assert layers.values["temperature"] == f"{app.session.world.probe(3000, 0)['temperature']:.5g}"


def test_back_and_forward_undo_a_jump_and_all_that_came_with_it(start):
    app = start()
    app.press("3")
    first = app.state
    app.enter(app.window.navigation.place, "90000 0")
    second = app.state
    app.session.set_state(replace(second, camera=second.camera.at(0, 70000), styles=(), grids=("chunk",)))
    third = app.state
    app.press("Alt+Left")
    assert app.state == second
    app.press("Alt+Left")
    assert app.state == first
    app.press("Alt+Right", "Alt+Right")
    assert app.state == third


def test_the_minimap_shows_the_surroundings_and_a_click_goes_there(start):
    app = start()
    minimap = app.window.layers.minimap
    app.window.layers.overview.set_folded(False)
    app.wait(lambda: minimap.frame)
    around = minimap.frame.viewport
    assert around.area.width > 2 * app.canvas.viewport.area.width
    QTest.mouseClick(minimap, Qt.MouseButton.LeftButton, pos=QPoint(20, 30))
    assert app.state.camera.block == around.block_at(20, 30)


def test_the_palette_finds_commands_layers_and_places(start):
    app = start()
    palette = app.window.command_palette
    for text in ("ticks", "show steppe mask", "5000 -70"):
        palette.open()
        app.enter(palette.search, text)
    assert app.state.ticks_only and app.state.shows("steppe_mask") and app.state.camera.block == (5000, -70)
    assert palette.isHidden()


def test_undo_covers_layers_grids_and_notes(start):
    app = start()
    states = [app.state]
    for key in ("3", "C"):
        app.press(key)
        states.append(app.state)
    app.press("Shift+O")
    app.drag((50, 50), (150, 120))
    QTest.keyClicks(app.window.tray.notes.label, "here")
    QTest.keyClick(app.window.tray.notes.label, Qt.Key.Key_Return)
    assert app.window.statusBar().currentMessage() == ""
    app.settle()
    last = app.state
    assert [note.label for note in last.notes] == ["here"]
    for state in reversed(states):
        app.press("Ctrl+Z")
        app.settle()
        assert app.state == state
    app.press("Ctrl+Y", "Ctrl+Y", "Ctrl+Y")
    app.settle()
    assert app.state == last


def test_the_overview_is_drawn_again_when_the_same_world_is_opened_again(start):
    app = start("broad")
    app.window.resize(1366, 768)
    overview = app.window.findChild(Minimap)
    app.wait(lambda: overview.frame)
    app.settle()
    before = overview.frame
    app.window.opening.open(app.state.source)
    app.wait(lambda: overview.frame and overview.frame is not before)
    assert overview.frame.pixels.std() > 0
