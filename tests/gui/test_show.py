"""`viewer.show`, and the window on worlds that a program has made."""

import subprocess
import sys
import threading
import time
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

import viewer
from tests.engines.python.generators import seamless
from tests.gui.driver import PATIENCE_MS
from viewer.app.settings import load_settings
from viewer.core.paths import settings_folder
from viewer.gui.window import MainWindow
from viewer.render.camera import Camera
from viewer.render.frames import TileRenderer
from viewer.render.marks import Mark, Shape
from viewer.report.command import render_command


def windows():
    return [
        each for each in QApplication.topLevelWidgets() if isinstance(each, MainWindow) and each.isVisible()
    ]


@pytest.fixture
def wait(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)


@pytest.fixture
def show(themed, wait):
    def show(world):
        earlier = windows()
        viewer.show(world, block=False)
        (window,) = (each for each in windows() if each not in earlier)
        window.resize(900, 500)
        wait(lambda: window.canvas.frame or window.banner.isVisible())
        return window

    yield show
    for window in windows():
        window.close()


def test_a_script_waits_for_each_window_and_its_process_stays_as_it_was(themed):
    command = [sys.executable, "-m", "tests.gui.showing_child"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=120)
    assert run.stdout.splitlines() == ["drew first", "drew second", "changed: []"], run.stderr
    assert (run.returncode, "Traceback" in run.stderr) == (0, False)


def test_inside_an_event_loop_it_returns_at_once(show):
    loop = QEventLoop()
    QTimer.singleShot(0, lambda: (viewer.show(viewer.from_arrays([[1]])), loop.quit()))
    loop.exec()
    assert len(windows()) == 1


def test_an_opened_world_follows_its_files_and_a_derived_one_is_shown_as_it_is(show):
    world = viewer.open_world("classic", seed=5)
    assert show(world).session.state.source.locations == ("classic",)
    assert show(other := world.reseeded(6)).session.world is other


def test_a_generated_map_ends_as_the_picture_that_a_file_gets(show, wait):
    def generate(cx, cz):
        return {"height": seamless(cx, cz), "biome": np.full((32, 32), f"ring {max(abs(cx), abs(cz)) // 5}")}

    window = show(viewer.from_chunks(generate))
    window.session.update(camera=Camera(Fraction(0), Fraction(0), Fraction(1)))
    wait(lambda: window.canvas.frame.done == 1 and window.canvas.frame.viewport == window.canvas.viewport)
    whole = TileRenderer().final_frame(window.session.view.specs[0], window.canvas.viewport)
    assert (window.canvas.frame.pixels == whole.pixels).all()


def test_far_out_the_map_fills_from_the_centre_until_it_is_cancelled(show, wait, qtbot):
    calls = []

    def slow(cx, cz):
        calls.append((cx, cz))
        time.sleep(0.002)
        return np.full((32, 32), cx)

    window = show(viewer.from_chunks(slow))
    window.session.update(camera=Camera(Fraction(10**9), Fraction(0), Fraction(4096)))
    wait(lambda: sum(cx > 10**6 for cx, _ in calls) > 200)
    far = [(cx * 32 - 10**9, cz * 32) for cx, cz in calls if cx > 10**6]
    assert np.median(np.abs(far)) < 100 * 4096
    with qtbot.waitSignal(window.canvas.filling.worked):
        window.canvas.filling.cancel()

    def has_stopped():
        count = len(calls)
        qtbot.wait(300)
        return len(calls) == count

    wait(has_stopped)


def test_the_functions_exception_is_shown_and_logged(show, wait, caplog):
    def fragile(cx, cz):
        return np.full((32, 32), 1 / (cx - 1))

    window = show(viewer.from_chunks(fragile))
    wait(window.banner.isVisible)
    assert "Raised by your function fragile(1, " in window.banner.details.toPlainText()
    assert "1 / (cx - 1)" in caplog.text


def test_nothing_that_is_kept_leads_back_to_the_function(show):
    window = show(viewer.from_chunks(seamless))
    window.session.update(notes=(Mark(Shape.PIN, 1, 2, 1, 2),))
    recipe = window.canvas.request().recipe()
    window.close()
    assert not load_settings().recent
    assert not list(settings_folder().glob("notes/*"))
    assert render_command((), recipe, "report.html", 1) == ""
    with pytest.raises(viewer.InputError, match="made by a Python program"):
        recipe.located({}).source.open()


def test_another_thread_is_refused(themed):
    errors = []

    def attempt():
        with pytest.raises(viewer.InputError, match="main thread") as raised:
            viewer.show(viewer.from_arrays([[1]]))
        errors.append(raised)

    (thread := threading.Thread(target=attempt)).start()
    thread.join()
    assert errors
