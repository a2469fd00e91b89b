import os
import shutil
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication

from tests.images import pixels_of
from tests.worlds import write_field, write_pack
from viewer.app.settings import load_settings
from viewer.core.paths import settings_folder
from viewer.engines.registry import bundled_worlds

FIXTURES = Path(__file__).parents[1] / "fixtures"


def drop(app, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(app.window, QDragEnterEvent(QPointF(400, 300), *how))
    QApplication.sendEvent(app.window, QDropEvent(QPointF(400, 300), *how))
    app.settle()


def save_until(app, pack, body, condition):
    """The watch starts on another thread, a moment after the world opens."""
    app.wait(lambda: condition() or write_field(pack, "mask", body) or app.pause(200))


def test_a_save_updates_the_map_and_a_broken_one_keeps_it(start, tmp_path):
    pack = write_pack(tmp_path / "pack é", mask="return 0.25")
    app = start(pack)
    app.session.show_layer("mask")
    first = app.seen()[200, 200]
    save_until(app, pack, "return 0.75", lambda: app.session.world.probe(0, 0)["mask"] == 0.75)
    good = app.seen()[200, 200]
    assert good != first
    save_until(app, pack, "local a = 1\nreturn a +* 2", lambda: app.banner)
    assert "last good map" in app.banner and "mask.lua:3:" in app.banner and app.seen()[200, 200] == good
    save_until(app, pack, "return 0.25", lambda: not app.banner)
    assert app.seen()[200, 200] == first


def test_a_typo_in_one_branch_keeps_the_last_good_map(start, tmp_path):
    pack = write_pack(tmp_path / "p", mask="return 1")
    app = start(pack)
    save_until(app, pack, "if noise2(0.01, 1) < 0 then return 0 end\nreturn 2 * dyr", lambda: app.banner)
    assert "last good map" in app.banner and "mask.lua:3" in app.banner


def test_watching_survives_a_folder_that_is_gone_for_a_while(start, tmp_path):
    pack = write_pack(tmp_path / "p", mask="return 1")
    app = start(pack)
    app.pause(300)
    pack.rename(tmp_path / "aside")
    app.wait(lambda: app.banner)
    write_pack(pack, mask="return 2")
    app.wait(lambda: not app.banner)
    assert app.session.world.probe(0, 0)["mask"] == 2


def test_a_script_that_fails_in_places_says_where_and_why(start, tmp_path):
    app = start(write_pack(tmp_path / "p", mask="local n = noise2(0.01, 1)\nreturn math.sqrt(n)"))
    app.session.show_layer("mask")
    app.wait(lambda: "mask.lua:" in app.banner and "NaN" in app.banner)


def test_a_dropped_script_opens_its_pack_and_a_bad_drop_changes_nothing(start, tmp_path):
    app, name = start(), "&lt;mine&" if os.name == "nt" else "<b>mine&"
    drop(app, write_pack(tmp_path / name) / "surface_height.lua")
    assert app.session.world.name == name
    (tmp_path / "notes.txt").write_text("hello")
    drop(app, tmp_path / "notes.txt")
    assert "notes.txt" in app.banner and app.session.world.name == name
    app.window.opening.recent.aboutToShow.emit()
    app.window.opening.recent.actions()[1].trigger()
    app.settle()
    assert (app.session.world.name, app.banner) == ("broad", "")


def test_the_seed_changes_the_world_but_not_the_view(start):
    app = start()
    app.press("Right", "3")
    before = app.state
    app.enter(app.window.opening.seed, "18446744073709551615")
    app.settle()
    assert app.session.world.seed == 2**64 - 1 and app.state == replace(before, source=app.state.source)


def test_world_layers_and_place_come_back_on_the_next_start(start, tmp_path):
    app = start(write_pack(tmp_path / "p", heat="return noise2(0.01, 1)"))
    app.enter(app.window.navigation.place, "1e40+1 -7")
    app.press("1", "C", "+", "F3")
    state = app.state
    app.close()
    again = start()
    assert again.state == state and not again.window.tabs.isVisible()


def test_settings_of_the_first_release_open_whole(start):
    settings_folder().mkdir()
    shutil.copy(FIXTURES / "settings-1.json", settings_folder() / "settings.json")
    app = start()
    assert (app.session.world.name, app.session.world.seed, app.state.grids) == (
        "classic",
        42,
        ("group", "cell"),
    )
    assert app.state.camera.block == (10**30, -3000) and app.state.shows("desert_mask")


def test_damaged_settings_are_set_aside(start):
    settings_folder().mkdir()
    (settings_folder() / "settings.json").write_text('{"recent": [{"camera": {"scale": "0"}}]')
    assert start().session.world.name == "broad"
    assert (settings_folder() / "settings.unreadable.json").exists()


def test_saved_and_copied_pictures_are_the_final_view(start, tmp_path):
    app = start()
    app.window.settings = replace(app.window.settings, picture_folder=str(tmp_path))
    app.press("3", "G", "-", "P", "P", "Shift+P")  # before any of these tiles exist
    seen = app.seen()
    files = list(tmp_path.glob("seamscope-broad-*.png"))
    assert len(files) == 2
    assert (pixels_of(files[0]) == seen).all() and (
        pixels_of(QGuiApplication.clipboard().image()) == seen
    ).all()


def test_two_windows_keep_each_others_worlds_and_views(start):
    start("classic").close()
    first, second = start("broad"), start("classic")
    second.session.update(camera=second.state.camera.at(5000, 7))
    second.close()
    first.close()
    recent = load_settings().recent
    assert [(view.source.locations, view.camera.block) for view in recent] == [
        (("broad",), (0, 0)),
        (("classic",), (5000, 7)),
    ]


def test_f5_tries_again_when_the_first_world_did_not_open(start, tmp_path):
    pack = shutil.copytree(bundled_worlds()["classic"], tmp_path / "pack")
    whole = (pack / "worldgen.json").read_bytes()
    (pack / "worldgen.json").write_text("{")
    app = start(pack)
    assert not app.session.is_open
    (pack / "worldgen.json").write_bytes(whole)
    app.press("F5")
    app.settle()
    assert app.session.world.name == "pack" and not app.banner
