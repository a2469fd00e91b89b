"""Frame times of each kind of view in the real window at 1080p, and the memory after all of them.

    python -m benchmarks.views [SECONDS]

Each row runs for so many seconds. The processor time is that of the window's thread, which other programs
hardly disturb. `benchmarks.window` runs this too.
"""

import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from viewer.app.settings import Settings
from viewer.engines.source import Source
from viewer.gui.garbage_collection import GarbageCollector
from viewer.gui.theme import apply_theme
from viewer.gui.window import MainWindow
from viewer.render.camera import Camera
from viewer.render.state import ViewState
from viewer.render.view_kinds import Light, ViewKind

Move = Callable[[ViewState, int], ViewState]
"""Gives the state of a frame from that of the frame before, and the frame's number."""
FRAME_MS = 17


def pan(state: ViewState, number: int) -> ViewState:
    if number % 120:
        return replace(state, camera=state.camera.panned(24, 9))
    jump = number // 120  # to fresh ground at another zoom, so that no cache can keep up
    return replace(
        state, camera=Camera(state.camera.x + 10**7, Fraction(0), Fraction((1, 4, 16, 64)[jump % 4]))
    )


def move_light(state: ViewState, number: int) -> ViewState:
    return replace(state, light=Light(number * 2.3 % 360, 10.0 + number % 25))


def orbit(state: ViewState, number: int) -> ViewState:
    return replace(state, orbit=replace(state.orbit, turn=number * 2.3 % 360, tilt=25.0 + number % 30))


def open_window() -> MainWindow:
    window = MainWindow(Settings())
    window.canvas.setFixedSize(1920, 1080)
    window.show()
    window.opening.open(Source())
    while not window.session.is_open:
        wait()
    return window


def wait() -> None:
    QApplication.processEvents()
    time.sleep(0.02)


def measure(window: MainWindow, title: str, move: Move, target: int, seconds: float) -> None:
    """Print a row for a movement that starts from a finished picture."""
    session, canvas = window.session, window.canvas
    canvas.repaint()
    while canvas.frame.done < 1:
        wait()
    frames, starts = [], []

    def step() -> None:
        starts.append(time.perf_counter())
        began = time.thread_time()
        session.set_state(move(session.state, len(starts)))
        canvas.repaint()
        frames.append((time.perf_counter() - starts[-1], time.thread_time() - began))
        if starts[-1] - starts[0] > seconds:
            QApplication.exit()

    timer = QTimer(interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(step)
    timer.start()
    QApplication.exec()
    timer.stop()
    (_, usual), (clock, processor) = np.percentile(frames, (50, 95), axis=0) * 1000
    figures = f"{usual:8.1f} {processor:8.1f} {clock:8.1f} {target:8} {np.diff(starts).max() * 1000:8.0f}"
    print(f"{title:30}{figures} {len(frames):8}", flush=True)


def run(seconds: float) -> None:
    app = QApplication([])
    GarbageCollector(app)
    apply_theme(app)
    window = open_window()
    session = window.session
    session.show_layer("temperature")
    session.show_layer("desert_mask")
    session.update(grids=("chunk", "group", "section"))
    start = session.state
    print(f"{'ms':30}  processor time    clock")
    print(f"{'':30}  median     95th     95th   target  longest   frames")
    measure(window, "map of 4 layers, panning", pan, 12, seconds)
    session.set_state(start)
    window.view_switch.panes.show_overview()
    measure(window, "six panes, panning", pan, 16, seconds)
    session.set_state(replace(start, light=Light()))
    measure(window, "moving the light", move_light, 33, seconds)
    measure(window, "lit map, panning", pan, 33, seconds)
    session.set_state(replace(start, kind=ViewKind.TERRAIN))
    measure(window, "3D, orbiting", orbit, 33, seconds)
    measure(window, "3D, moving the light", move_light, 33, seconds)
    measure(window, "3D, panning", pan, 33, seconds)
    window.close()
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB (target 1,000)")


if __name__ == "__main__":
    if not os.environ.get("DISPLAY") and sys.platform == "linux":
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as settings:
        os.environ["SEAMSCOPE_SETTINGS"] = settings
        run(float(sys.argv[1]) if len(sys.argv) > 1 else 10)
