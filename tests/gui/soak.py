"""A seeded soak of the real window: random pans, zooms, toggles, lights, panes, orbits, edits and worlds.

    python -m tests.gui.soak [STEPS [SEED]]

Scans and exports are cancelled midway. Every so often the map must equal one drawn from nothing, so that no
tile is stale. Exits with 1 on any fault.
"""

import os
import random
import shutil
import sys
import tempfile
import threading
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from tests.images import pixels_of
from viewer.app.settings import Settings
from viewer.engines.registry import bundled_worlds
from viewer.engines.source import Source
from viewer.gui.garbage_collection import GarbageCollector
from viewer.gui.tasks import Runner
from viewer.gui.theme import apply_theme
from viewer.gui.window import MainWindow
from viewer.render.frames import TileRenderer
from viewer.render.qt.views import view_image
from viewer.render.state import CompareMode
from viewer.render.tiles.values import ValueTiles
from viewer.render.view_kinds import Light, Orbit, ViewKind

CHECK_EVERY = 100
CHECK_BUDGET = 24 << 20  # so that the memory is the window's, and not that of the check
MOST_MEGABYTES = 1000
KEYS = [
    *"12345678CGSRETKBNMWVXDU[]+-",
    "Del",
    "Home",
    "F2",
    "F3",
    "F4",
    "F5",
    "F7",
    "F10",
    "Ctrl+E",
    "Ctrl+R",
]
KEYS += ["Ctrl+1", "Ctrl+2", "Ctrl+3", "Ctrl+5", "Ctrl+Z", "Ctrl+Y", "Ctrl+C", "Ctrl+T"]
KEYS += ["J", "O", "Y", "Shift+J", "Shift+Y"] * 2
KEYS += [f"Shift+{key}" for key in ("S", "C", "L", "N", "W", "X", "Left", "Right", "Up", "Down")]


class Soak:
    def __init__(self, folder: Path, seed: int) -> None:
        self.random, self.folder, self.faults = random.Random(seed), folder, []
        self.pack = shutil.copytree(bundled_worlds()["classic"], folder / "pack")
        self.script = (self.pack / "scripts/desert_mask.lua").read_text("utf-8")
        np.save(folder / "land.npy", np.random.default_rng(seed).normal(size=(700, 500)).cumsum(0).cumsum(1))
        sys.excepthook = lambda *error: (self.faults.append(repr(error[1])), sys.__excepthook__(*error))
        self.window = MainWindow(Settings())
        self.window.before_leaving.clear()
        self.window.resize(1100, 640)
        self.window.show()
        self.session = self.window.session
        self.session.open(Source((str(self.pack),)))
        self.settle()

    def step(self) -> None:
        moves = {self.pan: 30, self.zoom: 12, self.press: 30, self.turn: 12, self.point: 6, self.save: 4}
        moves |= {self.change_world: 2, self.scan: 1, self.export: 1, self.leap: 1, self.resize: 1}
        moves |= {self.move_light: 6, self.orbit: 5, self.show_seeds: 1}
        self.random.choices(list(moves), list(moves.values()))[0]()
        self.wait(self.random.choice((0, 0, 0.005, 0.03)))
        if "itself failed" in (text := self.window.banner.details.toPlainText()):
            self.faults.append(text)
            self.window.banner.details.clear()

    def pan(self) -> None:
        self.session.update(
            camera=self.session.state.camera.panned(*(self.random.randint(-400, 400) for _ in "xz"))
        )

    def zoom(self) -> None:
        self.window.pointer.zoom(2 ** self.random.uniform(-2, 2), QPointF(100, 100))

    def move_light(self) -> None:
        if self.session.state.is_lit:
            angles, switches = (
                (self.random.uniform(1, top) for top in (360, 90)),
                self.random.choices((0, 1), k=2),
            )
            self.session.update(light=Light(*angles, 4 ** self.random.uniform(-1, 1), *map(bool, switches)))

    def orbit(self) -> None:
        angles = (self.random.uniform(5, top) for top in (360, 90))
        self.session.update(orbit=Orbit(*angles, 4 ** self.random.uniform(-1, 1)))
        self.window.canvas.block_at(QPointF(200, 200))

    def show_seeds(self) -> None:
        if self.session.world.seed is not None:
            seeds = self.random.sample(range(10, 40), self.random.randint(1, 8))
            self.window.view_switch.panes.show_seeds(" ".join(map(str, seeds)))

    def leap(self) -> None:
        self.session.update(
            camera=self.session.state.camera.at(*(self.random.randint(-9, 9) * 10**40 for _ in "xz"))
        )

    def resize(self) -> None:
        self.window.resize(self.random.randint(950, 1400), self.random.randint(560, 800))

    def press(self) -> None:
        key = self.random.choice(KEYS)
        for menu in self.window.menus.values():
            for action in menu.actions():
                is_unbound = key.isdigit() and len(self.session.world.roles) < 8  # it would open a dialog
                if action.shortcut().toString() == key and not is_unbound:
                    action.trigger()
                    return

    def point(self) -> None:
        start, end = (self.window.canvas.viewport.block_at(*self.random.sample(range(300), 2)) for _ in "ab")
        self.session.pin(start)
        self.window.profile.show_line(start, end)

    def turn(self) -> None:
        controller = self.window.tuning.controller
        if controller.knob_set and controller.knob_set.knobs:
            knob = self.random.choice(list(controller.knob_set.knobs.values()))
            value = self.random.uniform(knob.low, knob.high)
            self.window.tuning.tab.panel.knobs.turned.emit(knob.id, round(value) if knob.whole else value)
        elif controller.editable:
            self.window.show_tab(self.window.tuning.tab)

    def save(self) -> None:
        number = self.random.choice(("0.4", "0.5", "0.6", "oops oops"))
        (self.pack / "scripts/desert_mask.lua").write_text(self.script.replace("0.56", number))

    def change_world(self) -> None:
        worlds = (self.pack, self.pack, "broad", "minecraft", self.folder / "land.npy", self.folder)
        self.window.opening.open(Source((str(self.random.choice(worlds)),)))

    def scan(self) -> None:
        self.window.seams.find_action.trigger()
        self.wait(self.random.uniform(0, 0.2))
        self.cancel()

    def export(self) -> None:
        request = replace(self.window.canvas.request(), width=16384, height=2048)
        if request.view.state.kind is ViewKind.MAP:
            request = replace(request, height=16384)
        self.window.screenshots.save(request, self.folder / "never.png")
        self.wait(self.random.uniform(0, 0.2))
        self.cancel()

    def cancel(self) -> None:
        for runner in self.window.findChildren(Runner):
            if runner not in (self.session.workers.loader, self.window.canvas.compiler):
                runner.cancel()

    def wait(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while True:
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if time.monotonic() >= end:
                return
            time.sleep(0.002)

    def settle(self) -> None:
        self.wait(0.3)  # for the watcher to notice the last save
        while True:
            self.window.canvas.repaint()
            if not self.session.workers.loader.busy and self.window.canvas.frame.done == 1:
                return
            self.wait(0.02)

    def check(self) -> None:
        if (comparison := self.session.state.comparison) and comparison.mode is not CompareMode.DIFFERENCE:
            self.session.compare(None, None)
        self.cancel()
        self.settle()
        request = self.window.canvas.request()
        view, size = request.view, (request.width, request.height)
        scenes = view.scenes(
            view.final_frames(request.viewport, TileRenderer(ValueTiles(CHECK_BUDGET))), size, request.ratio
        )
        fresh, shown = pixels_of(view_image(scenes, size)), QImage(*size, QImage.Format.Format_RGB32)
        self.window.canvas.render(shown, renderFlags=QWidget.RenderFlag.DrawWindowBackground)  # no banners
        # A last bit may differ between tiles that were computed with other layers beside them.
        if (stale := (pixels_of(shown) != fresh).mean()) > 1e-4:
            self.faults.append(f"{stale:.2%} of the map is stale in {self.session.state}")
        if litter := [path.name for path in self.folder.iterdir() if path.suffix == ".png"]:
            self.faults.append(f"a cancelled export left {litter}")


def resident_megabytes() -> int:
    if sys.platform != "linux":
        return 0
    return int(Path("/proc/self/statm").read_bytes().split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20


def main(steps: int = 3000, seed: int = 1) -> int:
    if not os.environ.get("DISPLAY") and sys.platform == "linux":
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    apply_theme(app := QApplication([]))
    GarbageCollector(app)
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as settings:
        os.environ["SEAMSCOPE_SETTINGS"] = settings
        soak, memory = Soak(Path(folder), seed), []
        for step in range(1, steps + 1):
            soak.step()
            if step % CHECK_EVERY == 0:
                soak.check()
                memory.append(resident_megabytes())
        if max(memory, default=0) > MOST_MEGABYTES:
            soak.faults.append(f"it took {max(memory)} MB")
        while not soak.window.close():
            soak.wait(0.05)
        if running := [thread.name for thread in threading.enumerate()][1:]:
            soak.faults.append(f"threads outlived the window: {running}")
    print(f"{steps} steps, {len(soak.faults)} faults", *soak.faults, sep="\n")
    print(f"resident MB every {CHECK_EVERY} steps: {' '.join(map(str, memory))}")
    return int(bool(soak.faults))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
