"""Times every feature through the commands, Python and the window, on a small and a large input.

    python -m benchmarks.features [commands] [python] [window]

Each figure is one run's processor time in seconds, with the kernels compiled. The slowest rows are marked.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

import viewer
from benchmarks.timing import best_times, children_time, print_table
from tests.engines.minecraft.saves.writing import chunk, columns, hills, square, write_regions
from tests.reference import REFERENCE
from viewer.app.warm_up import all_kernels, warm_up
from viewer.core.progress import silent

MARKED = 3
COMMANDS = {
    "probe a pack": "probe {pack} --at 1000 -2000",
    "render a pack": "render {pack} --out {out}.png",
    "render in 3D": "render {pack} --3d 30 35 --out {out}.png",
    "render the border sheet": "render {pack} --borders --out {out}.png",
    "coverage": "coverage {pack}",
    "seeds, 1,000": "seeds {pack} --where height>40",
    "scan a pack": "seams {pack}",
    "check a pack": "check {pack}",
    "report a pack": "report {pack} --out {out}.html",
    "scan tiles": "seams {tiles}",
    "mend tiles": "mend {tiles} --out {out}",
    "report tiles as PDF": "report {tiles} --out {out}.pdf",
    "scan a save": "seams {save}",
    "render Minecraft": "render {game} --out {out}.png",
    "conflicts": "conflicts {game}",
}
KEYS = {"six panes": "Shift+J", "raking light": "Y", "3D": "O", "border sheet": "Shift+B", "find seams": "F6"}


def write_tiles(folder, across):
    """Tiles of 256 pixels that share their edges. One was levelled on its own."""
    folder.mkdir()
    waves = np.random.default_rng(across).normal(size=(12, 3)) * [0.02, 0.02, 3]
    for column, row in np.ndindex(across, across):
        z, x = np.ogrid[row * 256 : row * 256 + 257, column * 256 : column * 256 + 257]
        heights = 30_000 + 900 * sum(np.sin(a * x + b * z + c) for a, b, c in waves)
        heights *= 1.02 if (column, row) == (1, 1) else 1
        Image.fromarray(heights.astype(np.uint16)).save(folder / f"h_x{column}_y{row}.png", compress_level=1)
    return folder


def write_save(folder, across):
    write_regions(
        folder / "region", {place: chunk(*place, columns(hills(*place))) for place in square(across)}
    )
    return folder


def inputs(folder):
    """The small inputs, and the large."""
    packs = "classic", REFERENCE / "inputs" / "carved"
    for name, pack, game, tiles, chunks in zip(
        ("small", "large"), packs, ("minecraft", "desert-mods"), (3, 16), (8, 32), strict=True
    ):
        yield {
            "pack": pack,
            "game": game,
            "tiles": write_tiles(folder / f"{name}-tiles", tiles),
            "save": write_save(folder / f"{name}-save", chunks),
        }


def timed(job):
    return best_times([job], rounds=1, clock=lambda: time.process_time() + children_time())[0]


def commands(given):
    def run(words):
        done = subprocess.run([sys.executable, "-m", "viewer", *words], capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stderr

    for name, line in COMMANDS.items():
        with tempfile.TemporaryDirectory() as folder:
            words = [word.format(out=Path(folder) / "out", **given) for word in line.split()]
            yield name, timed(lambda words=words: run(words))


def python(given):
    for kind in ("pack", "game", "tiles", "save"):
        yield f"open: {kind}", timed(lambda kind=kind: viewer.open_world(given[kind]))
    world, places = viewer.open_world(given["pack"]), np.random.default_rng(0).integers(0, 10**6, (2, 10**6))
    yield "a million heights on a grid", timed(lambda: world.sample(["height"], 0, 0, 1000, 1000, 16))
    yield "a million scattered heights", timed(lambda: world.sample_points(["height"], *places))
    tiles = viewer.open_world(given["tiles"])
    yield "find_seams: tiles", timed(lambda: viewer.find_seams(tiles))


class _Waiter:
    """What the tests' driver needs of pytest-qt."""

    def waitActive(self, window):
        return contextlib.nullcontext()

    def wait(self, milliseconds):
        from PySide6.QtWidgets import QApplication

        QApplication.processEvents()
        time.sleep(milliseconds / 1000)

    def waitUntil(self, condition, timeout):
        end = time.monotonic() + timeout / 1000
        while not condition():
            if time.monotonic() > end:
                raise TimeoutError("The window did not finish its work")
            self.wait(20)


def window(given):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtWidgets import QApplication

    from tests.gui.driver import Driver

    application = QApplication.instance() or QApplication([])
    for kind in ("game", "tiles", "save", "pack"):
        opened = []
        yield (
            f"open and fill in: {kind}",
            timed(lambda k=kind, o=opened: o.append(Driver(_Waiter(), given[k]))),
        )
        app, state = opened[0], opened[0].state
        for name, key in KEYS.items() if kind == "pack" else ():
            yield name, timed(lambda app=app, key=key: (app.press(key), app.settle()))
            app.session.set_state(state)
        app.window.shut_down()
        app.window.hide()
        application.processEvents()


def main():
    warm_up(silent, *all_kernels())
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SEAMSCOPE_SETTINGS"] = f"{folder}/settings"
        small, large = inputs(Path(folder))
        for way in (commands, python, window):
            if way.__name__ in sys.argv[1:] or not sys.argv[1:]:
                first, second = dict(way(small)), dict(way(large))
                slowest = sorted(second, key=second.get)[-MARKED:]
                rows = [(n, f"{first[n]:.2f}", f"{second[n]:.2f}", "slowest" * (n in slowest)) for n in first]
                print_table(way.__name__.capitalize(), ("Work", "Small", "Large", ""), rows)


if __name__ == "__main__":
    main()
