"""Notes, unsaved edits and saves in other programs are never lost."""

import gc
import shutil
import signal
import subprocess
import sys
import weakref
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QLockFile

from tests.worlds import write_field, write_pack
from viewer.app import loading
from viewer.app.recovery import RecoveryStore
from viewer.core.paths import settings_folder
from viewer.engines.raster.options import RasterOptions
from viewer.engines.source import Source
from viewer.gui.garbage_collection import GarbageCollector
from viewer.gui.panels.tuning import saving
from viewer.gui.panels.tuning.recovery import DISCARD, LATER, RESTORE
from viewer.render.marks import Mark, Shape

ROOT = Path(__file__).parents[2]
MINE, THEIRS = (Mark(Shape.PIN, 1, 2, 1, 2, label) for label in ("mine", "theirs"))


@pytest.fixture
def pack(tmp_path):
    return write_pack(tmp_path / "pack", mask="return noise2(0.01, 1) * 0.75", other="return 1")


@pytest.fixture
def answers(monkeypatch):
    given = []
    monkeypatch.setattr(saving, "ask", lambda *_: given.pop(0) if given else saving.DISCARD)
    return given


def go_to(app, *locations, **options):
    app.window.opening.open(Source(tuple(map(str, locations))).with_options(**options))
    app.settle()


def copies():
    return list((settings_folder() / "recovery").glob("*.json"))


def offer(app):
    notice = app.window.recovery.offer
    return notice.label.text() if notice.isVisible() else ""


def answer(app, text):
    app.window.recovery.offer.buttons[text].click()
    app.settle()


def edit(app, body="return 2"):
    text = app.window.tuning.controller.saved_texts["other.lua"].replace("return 1", body)
    app.window.tuning.controller.change({"other.lua": text})
    app.settle()


def leave_behind(start, pack):
    edit(app := start(pack))
    app.window.shut_down()
    app.close()


def test_notes_outlive_other_options_and_options_outlive_each_other(start, tmp_path):
    np.save(raster := tmp_path / "h.npy", np.arange(64.0).reshape(8, 8))
    app = start(raster)
    app.session.update(notes=(MINE,))
    go_to(app, raster, flip_x=True)
    assert app.state.notes == (MINE,) and not app.notice
    go_to(app, raster, blocks_per_pixel=4)
    assert app.state.source.options(RasterOptions) == RasterOptions(flip_x=True, blocks_per_pixel=4)
    assert app.state.notes == (MINE,) and "--flip-x" in app.notice


def test_a_view_adds_to_the_notes_and_other_worlds_get_none(start, pack):
    app = start(pack)
    app.session.update(notes=(MINE,))
    view = replace(app.state, notes=(THEIRS,))
    go_to(app, "classic")
    assert app.state.notes == ()
    for _ in range(2):
        app.session.open(view.source, view)
        app.settle()
        assert set(app.state.notes) == {MINE, THEIRS}
    app.session.update(notes=(MINE,))
    app.close()
    assert start(pack).state.notes == (MINE,)


def test_two_windows_share_their_notes(start, pack):
    first, second = start(pack), start(pack)
    for app, note in ((first, MINE), (second, THEIRS)):
        app.session.update(notes=(*app.state.notes, note))
        app.settle()
    assert set(second.state.notes) == {MINE, THEIRS}
    second.close()
    first.close()
    assert start(pack).state.notes == (MINE, THEIRS)


def test_a_copy_has_the_notes_and_needs_no_recovery(answers, start, pack, tmp_path, monkeypatch):
    monkeypatch.setattr(saving.Saving, "_ask_folder", lambda *_: tmp_path / "copy")
    app = start(pack)
    app.session.update(notes=(MINE,))
    edit(app)
    answers.append(saving.COPY)
    app.press("Ctrl+S")
    app.settle()
    app.close()
    assert start(tmp_path / "copy").state.notes == start(pack).state.notes == (MINE,) and not copies()


def test_an_unwritable_folder_is_told_and_the_notes_wait_for_it(answers, start, pack):
    settings_folder().touch()
    app = start(pack)
    app.session.update(notes=(MINE,))
    edit(app)
    assert "Your notes cannot be kept" in app.notice and "Unsaved changes cannot be kept" in app.notice
    go_to(app, "classic")
    go_to(app, pack)
    assert app.state.notes == (MINE,)
    settings_folder().unlink()
    app.close()
    assert start(pack).state.notes == (MINE,)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGHUP", "SIGTERM"])
def test_work_comes_back_after_the_process_is_ended(answers, start, qtbot, pack, name):
    before = {file: file.read_bytes() for file in pack.iterdir()}
    with subprocess.Popen([sys.executable, "-m", "tests.gui.editing_child", pack], cwd=ROOT) as child:
        try:
            qtbot.waitUntil(
                lambda: any("half typed" in each.read_text("utf-8") for each in copies()), timeout=90_000
            )
            qtbot.waitUntil(lambda: any(settings_folder().glob("notes/*.json")), timeout=30_000)
            assert not RecoveryStore(QLockFile).left_behind([])
            child.send_signal(signal.Signals[name])
            assert child.wait(60) == (-9 if name == "SIGKILL" else 0)
        finally:
            child.kill()
    app = start("classic")
    assert "“pack” has changes" in offer(app)
    answer(app, RESTORE)
    edits = app.session.document.edits
    assert "* 0.25" in edits["mask.lua"] and edits["other.lua"].startswith("half typed (")
    assert edits["seamscope-targets.toml"] == "[[target" and app.state.notes == (MINE,)
    assert {file: file.read_bytes() for file in pack.iterdir()} == before and len(copies()) == 1


def test_typing_without_a_pause_is_kept(answers, start, pack):
    app = start(pack)
    editor = app.window.tuning.editor.panel
    editor.open_at("other.lua")
    app.wait(lambda: editor.box.insertPlainText("(") or copies())
    assert "((" in copies()[0].read_text("utf-8")


def test_not_now_keeps_the_copy_and_saving_removes_it(answers, start, pack):
    leave_behind(start, pack)
    answer(app := start(pack), LATER)
    go_to(app, "classic")
    assert not offer(app)
    go_to(app, pack)
    answer(app, RESTORE)
    assert app.session.world.probe(0, 0)["other"] == 2 and not offer(start(pack))
    answers.append(saving.SAVE)
    app.window.tuning.saving.save()
    app.settle()
    assert "return 2" in (pack / "other.lua").read_text("utf-8") and not copies()


def test_discarding_asks_first(answers, start, pack):
    leave_behind(start, pack)
    answers.append("")
    answer(app := start(pack), DISCARD)
    assert offer(app) and copies()
    answer(app, DISCARD)
    assert not offer(app) and not copies()


def test_a_file_that_changed_meanwhile_is_a_conflict(answers, start, pack):
    leave_behind(start, pack)
    write_field(pack, "other", "return 7")
    answer(app := start(pack), RESTORE)
    assert app.window.tuning.controller.conflicts == ["other.lua"]
    app.close()
    assert "return 7" in (pack / "other.lua").read_text("utf-8") and not copies()


def test_the_first_recovery_format_opens_whole_and_is_written_again(answers, start):
    (settings_folder() / "recovery").mkdir(parents=True)
    shutil.copy(ROOT / "tests/fixtures/recovery-1.json", settings_folder() / "recovery")
    answer(app := start("broad"), RESTORE)
    edits = {"seamscope-targets.toml": "# caf\udce9\r\n[[target"}
    assert (app.session.world.name, app.session.world.seed, app.session.document.edits) == (
        "classic",
        42,
        edits,
    )
    app.window.shut_down()
    assert [copy.edits for copy in RecoveryStore(QLockFile).left_behind([]).values()] == [edits]


def test_saves_during_the_opening_and_during_a_reload_are_noticed(start, pack, monkeypatch):
    bodies, real = ["return 2", "return 3"], loading.open_ready

    def open_then_save(*arguments):
        world = real(*arguments)
        if bodies:
            write_field(pack, "other", bodies.pop(0))
        return world

    monkeypatch.setattr(loading, "open_ready", open_then_save)
    app = start(pack)
    app.wait(lambda: app.session.world.probe(0, 0)["other"] == 3)


def test_tiles_that_come_and_go_are_noticed(start, tmp_path):
    (folder := tmp_path / "tiles").mkdir()
    np.save(folder / "h_x0_y0.npy", np.ones((8, 8)))
    app = start(folder)
    np.save(folder / "h_x1_y0.npy", np.full((8, 8), 2.0))
    app.wait(lambda: app.session.world.bounds.width == 16)
    (folder / "h_x1_y0.npy").rename(folder / "h_x0_y1.npy")
    app.wait(lambda: app.session.world.bounds.height == 16)
    (folder / "h_x0_y1.npy").unlink()
    app.wait(lambda: app.session.world.bounds.height == 8)


def test_a_first_world_opens_once_it_is_mended(start, pack):
    whole = (pack / "worldgen.json").read_bytes()
    (pack / "worldgen.json").write_text("{")
    app = start(pack)
    assert not app.session.is_open
    (pack / "worldgen.json").write_bytes(whole)
    app.wait(lambda: app.session.is_open)


def test_a_world_that_was_open_during_a_late_import_is_freed(start, pack, monkeypatch, qapp):
    turn, housekeeping = sys.getswitchinterval(), GarbageCollector(qapp)
    try:
        app = start(pack)
        app.session.world.__dict__["cycle"] = app.session.world
        world = weakref.ref(app.session.world)
        monkeypatch.setitem(sys.modules, "imported_late", sys)
        housekeeping.timeout.emit()
        go_to(app, "classic")
        app.wait(lambda: gc.collect() < 0 or world() is None)
    finally:
        housekeeping.stop()
        gc.unfreeze()
        gc.enable()
        sys.setswitchinterval(turn)
