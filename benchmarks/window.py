"""The time from start to first picture, and then the frame times and memory of `benchmarks.views`.

    python -m benchmarks.window [SECONDS]

Without a display it runs offscreen, which leaves out only the copy to the screen.
"""

import os
import subprocess
import sys
import tempfile
from functools import partial

from benchmarks import views
from benchmarks.timing import best_times, children_time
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


def start_times(*scripts: str) -> list[float]:
    """Return each script's processor time, over all its threads: the best of some rounds, taken in turns."""
    run = partial(subprocess.run, check=True, capture_output=True)
    return best_times([partial(run, [sys.executable, "-c", each]) for each in scripts], clock=children_time)


def main() -> None:
    if not os.environ.get("DISPLAY") and sys.platform == "linux":
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as settings:
        os.environ["SEAMSCOPE_SETTINGS"] = settings
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or no start would be a warm one
        save_settings(Settings())
        ours, empty = start_times(FIRST_PICTURE, EMPTY_WINDOW)
        print(f"first picture {ours:.2f} s, an empty window {empty:.2f} s: {ours / empty:.2f}× (target 2.6)")
        views.run(float(sys.argv[1]) if len(sys.argv) > 1 else 10)


if __name__ == "__main__":
    main()
