import errno
import os
from threading import Event

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog, QMessageBox

from tests.gui.driver import LEFT, PLAIN
from tests.images import pixels_of
from tests.report.samples import AWKWARD, HILLS, write_tiles
from tests.worlds import write_field, write_pack
from viewer.analysis.seams import scan
from viewer.core.table import Table
from viewer.engines.raster.opening import open_raster
from viewer.engines.source import Source
from viewer.gui.panels.report import export_dialog as export
from viewer.gui.panels.report import tray
from viewer.render.marks import Shape
from viewer.report.figures import FigureRenderer
from viewer.report.files import read_report


@pytest.fixture
def pack(tmp_path):
    return write_pack(tmp_path / "pack", hills=HILLS)


@pytest.fixture
def answers(monkeypatch):
    """The texts of the buttons that are pressed in the next message boxes. Any further box fails the test."""
    waiting = []

    def press(box):
        text = waiting.pop(0)
        next(button for button in box.buttons() if button.text().replace("&", "") == text).click()

    monkeypatch.setattr(QMessageBox, "exec", press)
    return waiting


def drop(app, *paths):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(path) for path in paths])
    event = QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, LEFT, PLAIN)
    app.window.opening.eventFilter(app.window, event)
    app.settle()
    app.pause(1)


def draw(app, key, start, end, text):
    app.press(key)
    app.drag(start, end)
    QTest.keyClicks(app.window.tray.notes.label, text)
    app.press("Return")


def save(app, path):
    app.window.screenshots.save(app.canvas.request(), path)
    app.settle()
    return path


def titles(app):
    app.settle()
    return [kept.entry.title for kept in app.window.tray.model.contents.values()]


def test_window_picture_and_reopened_picture_agree(start, pack, tmp_path, answers):
    app = start(pack)
    app.session.show_layer("hills")
    (knob,) = (knob.id for knob in app.session.world.knobs().values() if knob.value == 0.75)
    app.session.document.edit(app.session.world.turned({knob: 0.25}))
    app.session.update(camera=app.state.camera.at(10**30, -77), grids=("group",))
    draw(app, "Shift+R", (50, 60), (200, 120), "an arrow")
    draw(app, "Shift+T", (150, 200), (150, 200), "some words")
    app.session.pin(app.canvas.viewport.block_at(90, 150))
    seen, picture = app.seen(), save(app, tmp_path / "view.png")
    assert np.array_equal(pixels_of(picture), seen)

    other = start("classic")
    other.window.show_tab(other.window.tray)
    other.canvas.setFixedSize(app.canvas.size())
    drop(other, picture, pack)
    assert np.array_equal(other.seen(), seen) and not other.banner
    for each in (app, other):
        each.window.before_leaving.clear()


def test_a_recipe_opens_no_world_without_agreement(start, pack, tmp_path, answers):
    app = start(pack)
    picture = save(app, tmp_path / "view.png")
    app.window.opening.open(Source(("classic",)))
    app.settle()
    write_field(pack, "hills", "return 2")
    answers += ["Cancel", "Use that one"]
    drop(app, picture)
    assert app.session.world.name == "classic"
    drop(app, picture)
    assert app.session.world.name == "pack" and "pack has changed" in app.banner

    app.canvas.grab().save(str(tmp_path / "plain.png"))
    drop(app, tmp_path / "plain.png")
    assert app.session.world.name == "plain"


def test_notes_keep_to_their_blocks_and_can_be_changed(start, pack):
    app = start(pack)
    notes = app.window.tray.notes
    draw(app, "Shift+I", (30, 40), (30, 40), "pin")
    draw(app, "Shift+O", (50, 60), (200, 120), "box")
    pin, box = app.state.notes
    view = app.canvas.viewport
    assert (pin.shape, pin.label, (pin.x, pin.z)) == (Shape.PIN, "pin", view.block_at(30, 40))
    assert (box.shape, box.label, (box.to_x, box.to_z)) == (Shape.BOX, "box", view.block_at(200, 120))
    notes.list.setCurrentRow(0)
    QTest.keyClicks(notes.label, "s")
    assert app.state.notes[0].label == "pins"
    notes.remove.click()
    assert app.state.notes == (box,)


def test_the_tray_is_edited_and_outlives_its_window(start, pack, tmp_path, monkeypatch):
    app = start(pack)
    own, entries = app.window.tray, app.window.tray.entries
    app.press("Ins")
    own.add_view("second")
    app.window.tables_reported.emit("third", [Table("T", ("a",), (("pack/x.lua",),))])
    assert titles(app)[1:] == ["second", "third"]
    entries.list.setCurrentRow(0)
    entries.note.setPlainText(AWKWARD)
    entries.buttons["↓"].click()
    app.session.update(camera=app.state.camera.at(640, 0))
    entries.buttons["Retake"].click()
    entries.list.setCurrentRow(1)
    entries.buttons["Remove"].click()
    app.settle()

    other = start(pack)  # while the first is still open, as if it had crashed
    other.window.tray.write(path := tmp_path / "r.html")
    other.wait(path.exists)
    shot, tables = read_report(path)[0].entries
    assert (shot.note, shot.recipes[0].view.camera.block) == (AWKWARD, (640, 0))
    assert tables.tables[0].rows == (("pack/x.lua",),)
    other.window.tray.entries.buttons["Show"].click()
    assert other.state.camera.block == (640, 0)

    monkeypatch.setattr(tray.QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    monkeypatch.setattr(tray, "ask_path", lambda *_: tmp_path / "again.pdf")
    next(each for each in other.window.menus["File"].actions() if "Recheck" in each.text()).trigger()
    other.wait((tmp_path / "again.pdf").exists)
    again = read_report(tmp_path / "again.pdf")[0].entries[0]
    assert again.pictures == shot.pictures * 2


@pytest.mark.parametrize("key", ["Return", "Esc"])
def test_a_title_is_typed_while_its_shot_is_drawn(start, pack, monkeypatch, key):
    app, typed, view = start(pack), Event(), FigureRenderer.view
    app.window.tray.add_view("first")
    app.settle()
    monkeypatch.setattr(FigureRenderer, "view", lambda *given: typed.wait(10) and view(*given))
    state = app.state
    app.press("Ins")
    QTest.keyClicks(QApplication.focusWidget(), "grid 12")
    app.press(key)
    typed.set()
    assert titles(app) == ["first", "grid 12"] and app.canvas.hasFocus() and app.state == state


def test_removals_are_undone_in_place(start, pack):
    app = start(pack)
    own, entries = app.window.tray, app.window.tray.entries
    for title in "abc":
        own.add_view(title)
    assert titles(app) == ["a", "b", "c"] and entries.undo.isHidden()
    for row, left in ((1, ["a", "c"]), (0, ["c"]), (0, [])):
        entries.list.setCurrentRow(row)
        entries.buttons["Remove"].click()
        assert titles(app) == left and not entries.undo.isHidden()
    for back in (["c"], ["a", "c"]):
        entries.undo.click()
        assert titles(app) == back
    assert own.model.store.images(own.model.contents)
    own.model.empty()
    assert titles(app) == [] and entries.undo.isHidden()


def test_a_shot_has_the_notes_but_not_the_ring_of_the_last_click(start, pack):
    app = start(pack)
    draw(app, "Shift+I", (30, 40), (30, 40), "mine")
    app.session.pin(app.canvas.viewport.block_at(90, 150))
    app.window.tray.add_view("shot")
    app.settle()
    (kept,) = app.window.tray.model.contents.values()
    assert [note.label for note in kept.entry.recipes[0].view.notes] == ["mine"]


def test_a_picture_opens_after_its_knob_was_renamed(start, pack, tmp_path):
    app = start(pack)
    (knob,) = (knob.id for knob in app.session.world.knobs().values() if knob.value == 0.75)
    app.session.document.edit(app.session.world.turned({knob: 0.25}))
    app.session.update(camera=app.state.camera.at(5, 6))
    app.settle()
    picture = save(app, tmp_path / "view.png")
    app.window.before_leaving.clear()
    app.close()
    write_field(pack, "hills", HILLS.replace("GAIN", "LIFT"))
    drop(other := start("classic"), picture, pack)
    assert (other.session.world.name, other.state.camera.block) == ("pack", (5, 6))
    assert "has changed" in other.banner and f"{knob} = 0.25" in other.banner


def test_a_full_disk_leaves_the_tray_whole(start, pack, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    app = start(pack)
    app.window.tray.add_view("first")
    app.settle()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        app.window.tray.add_view("second")
        assert titles(app) == ["first"] and "No space left" in app.banner
        app.press("Ins", "Return")
        assert titles(app) == ["first"] and app.window.tray.entries.list.count() == 1
    app.window.tray.write(tmp_path / "nowhere" / "r.pdf")
    app.wait(lambda: "r.pdf: cannot be written" in app.banner)
    assert titles(start(pack)) == ["first"] and len(list((tmp_path / "settings" / "tray").iterdir())) == 1


def test_a_bookmark_leads_back_to_its_world(start, pack, monkeypatch, answers):
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("R&D", True))
    app = start(pack)
    app.session.update(camera=app.state.camera.at(5, 6))
    app.press("Ctrl+B")
    app.close()
    app = start("classic")
    action = app.window.views.menu.actions()[0]
    action.trigger()
    app.settle()
    assert (action.text(), app.session.world.name, app.state.camera.block) == ("R&&D", "pack", (5, 6))


@pytest.mark.parametrize("suffix", ["", ".tif"])
def test_the_export_dialog(start, pack, tmp_path, monkeypatch, suffix):
    def fill(dialog):
        dialog.scale.setText("nought")
        assert "not a number" in dialog.summary.text()
        dialog.scale.setText("4")
        dialog.center.setText("1,000 -2,000")
        dialog.kind.setCurrentIndex(dialog.kind.findData(suffix))
        for side, pixels in zip(dialog.sides, (1500, 20), strict=True):
            side.setValue(pixels)
        return True

    path = tmp_path / f"area{suffix or '.png'}"
    monkeypatch.setattr(export.ExportDialog, "exec", fill)
    monkeypatch.setattr(export, "ask_path", lambda *_: path)
    app = start(pack)
    app.session.show_layer("hills")
    app.press("Ctrl+Shift+E")
    app.settle()
    if suffix:
        assert open_raster(path).probe(-2000, -2040)["area"] == pytest.approx(
            app.session.world.probe(-2000, -2040)["hills"]
        )
    else:
        assert pixels_of(path).shape == (20, 1500)


def test_a_finding_is_added_and_retaken(start, tmp_path):
    app = start(tiles := write_tiles(tmp_path / "tiles", a=2))
    app.window.finding_reported.emit(scan(app.session.world).findings[0])
    app.settle()
    (first,) = (kept.entry for kept in app.window.tray.model.contents.values())
    write_tiles(tiles, a=1)
    app.session.document.reload()
    app.wait(lambda: app.session.world.digest != first.recipes[0].world.digest)
    app.window.tray.entries.buttons["Retake"].click()
    app.settle()
    (second,) = (kept.entry for kept in app.window.tray.model.contents.values())
    assert [each.view for each in second.recipes] == [each.view for each in first.recipes]
    assert len({*first.pictures, *second.pictures}) == 8
