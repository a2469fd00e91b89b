"""Frame times and memory while panning the real window at 1080p, and the time from start to first picture.

    python -m benchmarks.window [SECONDS]

Without a display it runs offscreen, which leaves out only the copy to the screen.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from fractions import Fraction

import numpy as np

from viewer.app.settings import Settings, save_settings

EMPTY_WINDOW = """
import os, numpy, numba
from PySide6.QtWidgets import QApplication, QMainWindow
app = QApplication([]); window = QMainWindow(); window.show(); app.processEvents(); os._exit(0)
"""
FIRST_PICTURE = """
import gc, os, viewer.cli, viewer.engines.source
gc.disable()  # as the command does before it imports the window
from viewer.gui.views.map_canvas import MapCanvas
from viewer.render.spec import BACKGROUND
paint = MapCanvas.paintEvent
def watched(canvas, event):
    paint(canvas, event)
    if canvas.frame and (canvas.frame.pixels[::50, ::50] != BACKGROUND).mean() > 0.9:
        os._exit(0)
MapCanvas.paintEvent = watched
from viewer.cli import main
main(["broad"])
"""
FRAME = 1 / 60


def start_times(*scripts: str) -> list[float]:
    """Return each script's processor time, over all its threads: the best of some rounds, taken in turns."""

    def once(script: str) -> float:
        began = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - began

    return list(np.min([[once(script) for script in scripts] for _ in range(7)], axis=0))


def pan(seconds: float) -> None:
    from PySide6.QtCore import Qt, QTimer
    from PySide6.QtWidgets import QApplication

    from viewer.engines.source import Source
    from viewer.gui.garbage_collection import GarbageCollector
    from viewer.gui.theme import apply_theme
    from viewer.gui.window import MainWindow
    from viewer.render.camera import Camera

    app = QApplication([])
    GarbageCollector(app)
    apply_theme(app)
    window = MainWindow(Settings())
    session, canvas = window.session, window.canvas
    canvas.setFixedSize(1920, 1080)
    window.show()
    window.opening.open(Source())
    session.opened.connect(app.exit)
    app.exec()
    session.show_layer("temperature")
    session.show_layer("desert_mask")
    session.update(grids=("chunk", "group", "section"))
    frames, starts, unfinished, peaks = [], [], [], []

    def step() -> None:
        starts.append(time.perf_counter())
        camera = session.state.camera.panned(24, 9)
        if len(starts) % 120 == 0:  # to fresh ground at another zoom, so that no cache can keep up
            jump = len(starts) // 120
            camera = Camera(Fraction(jump * 10**7), Fraction(0), Fraction((1, 4, 16, 64)[jump % 4]))
        session.update(camera=camera)
        canvas.repaint()
        frames.append(time.perf_counter() - starts[-1])
        unfinished.append(canvas.frame.done < 1)
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
        if starts[-1] - starts[0] > seconds:
            app.exit()

    timer = QTimer(interval=round(FRAME * 1000), timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(step)
    timer.start()
    app.exec()
    timer.stop()
    window.close()
    median, high, worst = np.percentile(frames, (50, 95, 100)) * 1000
    print(f"{len(frames)} frames of 4 layers and 3 grids; tiles were due in {np.mean(unfinished):.0%}")
    print(f"frame: median {median:.1f} ms, 95th percentile {high:.1f} ms (target 16), worst {worst:.0f} ms")
    print(f"longest wait between frames: {np.diff(starts).max() * 1000:.0f} ms (target 100)")
    print(f"peak memory: {peaks[len(peaks) // 2]:.0f} MB halfway, {peaks[-1]:.0f} MB at the end")


def main() -> None:
    if not os.environ.get("DISPLAY") and sys.platform == "linux":
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as settings:
        os.environ["SEAMSCOPE_SETTINGS"] = settings
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or no start would be a warm one
        save_settings(Settings())
        ours, empty = start_times(FIRST_PICTURE, EMPTY_WINDOW)
        print(f"first picture {ours:.2f} s, an empty window {empty:.2f} s: {ours / empty:.2f}× (target 2.6)")
        pan(float(sys.argv[1]) if len(sys.argv) > 1 else 30)


if __name__ == "__main__":
    main()
