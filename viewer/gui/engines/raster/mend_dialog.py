"""The Mend dialog: the files that would change, each before and after, and then the written copy."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QMargins, QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QListWidget, QListWidgetItem, QProgressBar, QSpinBox

from viewer.app.warm_up import SEAMS, warm_up
from viewer.core.formatting import counted
from viewer.core.listing import is_empty
from viewer.core.problems import InputError
from viewer.core.progress import Progress
from viewer.core.saving import is_bundled
from viewer.core.world import World
from viewer.engines.raster.mend.copying import MendResult, write_copy
from viewer.engines.raster.mend.plan import MAX_BAND, FileChange, MendPlan, TileChange, plan_mend
from viewer.engines.raster.mend.preview import mended_world
from viewer.engines.raster.options import RasterOptions
from viewer.gui.engines.raster.mend_preview import MendPreview, draw_preview
from viewer.gui.opening import Opening
from viewer.gui.shell import Shell
from viewer.gui.tasks import Runner
from viewer.gui.widgets import (
    column,
    combo_box,
    line_edit,
    plain_label,
    push_button,
    row,
    set_role,
    small_button,
    swatch_icon,
)
from viewer.render.seam_view import CREASE

_CLOSE_UP, _WHOLE = "Worst spot", "Whole tile"
_EXACT, _NEEDS_EXPORT = "#5fd39a", CREASE
_LIST_WIDTH, _TEXT_WIDTH = 300, 235
_AUTOMATIC = -1  # the band's lowest value
_MOST_REMAINING = 2  # seams of the copy that are spelt out


class MendDialog(QDialog):
    """Plans the mending of the open tiles, previews it, and writes the copy when asked."""

    def __init__(self, shell: Shell, opening: Opening) -> None:
        super().__init__(shell)
        self.setWindowTitle("Mend tiles")
        self._shell, self._opening = shell, opening
        self._source = shell.session.state.source
        self.plan: MendPlan | None = None
        self.written: MendResult | None = None
        self._changes: dict[str, TileChange] = {}
        self._mended: World | None = None
        self.worker, self.painter = Runner(self), Runner(self)
        self.worker.progressed.connect(self._show_progress)
        self.worker.idle.connect(self._refresh)
        for runner in (self.worker, self.painter):
            runner.failed.connect(self._show_error)
        self._build()

    def _build(self) -> None:
        self.status = plain_label(wrap=True)
        self.status.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.files = QListWidget()
        self.files.setWordWrap(True)
        self.files.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.files.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.files.setSpacing(2)
        self.files.setMinimumWidth(_LIST_WIDTH)
        self.files.currentRowChanged.connect(lambda: self._draw())
        self.preview = MendPreview()
        self.zoom = combo_box("What the pictures show")
        self.zoom.addItems([_WHOLE, _CLOSE_UP])
        self.zoom.currentIndexChanged.connect(lambda: self._draw())
        self.band = QSpinBox(minimum=_AUTOMATIC, maximum=MAX_BAND, value=_AUTOMATIC, suffix=" pixels")
        self.band.setSpecialValueText("an eighth of the tile")
        self.band.setKeyboardTracking(False)
        self.band.setToolTip("How far into a tile to blend a fault that cannot be undone exactly")
        self.band.valueChanged.connect(lambda: self._replan())
        self.folder = line_edit(tip="A new or empty folder. The originals are never changed.")
        self._browse = small_button("Choose…", "Choose where the copy goes", self._ask_folder)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedHeight(10)
        self._doing = plain_label(role="faint")
        self.stop = push_button("Stop", "Stop this work. Nothing is left behind.", self._stop)
        self.write = push_button("Write the copy", "Write it, and scan it", self._write, primary=True)
        self.open_copy = push_button("Open the copy", "Show it in the window", self._open_copy, primary=True)
        close = push_button("Close", "", self.reject)
        for button in (self.stop, self.write, self.open_copy, close):
            button.setAutoDefault(False)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        settings = row(plain_label("Show"), self.zoom, None, plain_label("Blend over"), self.band)
        middle = row(self.files, column(self.preview, settings, None), grow=self.files)
        target = row(plain_label("Copy to"), self.folder, self._browse, grow=self.folder)
        buttons = row(self.bar, self.stop, self._doing, None, close, self.write, self.open_copy)
        layout = column(self.status, middle, target, buttons, margin=12, grow=middle)
        layout.setSpacing(10)
        self.setLayout(layout)

    def begin(self) -> None:
        """Open the dialog, and look for what to mend in the window's world."""
        world, self._source = self._shell.session.world, self._shell.session.state.source
        self.plan = self.written = None
        self._list([])
        self._say(f"Looking for faulty tiles in {world.name}…")

        def plan(progress: Progress) -> tuple[MendPlan, Path]:
            warm_up(progress, SEAMS)
            found = plan_mend(world, progress=progress)
            return found, _unused_folder(found.folder)

        self.worker.start(plan, lambda found: self._show_plan(*found))
        self._refresh()
        self.open()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # as it is when the window is minimised
            self.worker.cancel()
            self.painter.cancel()
            self.plan, self._mended, self._changes = None, None, {}

    def _show_plan(self, plan: MendPlan, folder: Path) -> None:
        self.plan = plan
        self.folder.setText(str(folder))
        self._replan()

    def _replan(self) -> None:
        if not self.plan:
            return
        self.plan = plan = replace(
            self.plan, band=None if self.band.value() == _AUTOMATIC else self.band.value()
        )
        changes = plan.changes()
        self._changes, self._mended = {each.name: each for each in changes}, mended_world(plan.world, changes)
        self.written = None
        self._list(sorted(changes, key=lambda change: change.name))
        if changes:
            self._say(f"{counted(len(changes), 'file')} would be mended, and the rest copied byte for byte.")
        elif plan.findings:
            self._say("No tile can be mended. These seams need a new export: see the Seams panel.")
        else:
            self._say("The scan finds no seam, so there is nothing to mend.")
        self._refresh()

    def _list(self, changes: Sequence[FileChange]) -> None:
        chosen = self.files.currentRow()
        with QSignalBlocker(self.files):
            self.files.clear()
            for change in changes:
                dot = swatch_icon(_NEEDS_EXPORT if change.needs_export else _EXACT)
                item = QListWidgetItem(dot, "\n".join(change.sentences), self.files)
                # The list's own estimate ignores the style sheet's padding, and cuts off the last line.
                room = self.fontMetrics().boundingRect(
                    0, 0, _TEXT_WIDTH, 0, Qt.TextFlag.TextWordWrap, item.text()
                )
                item.setSizeHint(room.size().grownBy(QMargins(0, 4, 0, 4)))
                item.setData(Qt.ItemDataRole.UserRole, change.name)
            self.files.setCurrentRow(min(max(chosen, 0), len(changes) - 1))
        self._draw()

    def _draw(self) -> None:
        item = self.files.currentItem()
        change = self._changes.get(item.data(Qt.ItemDataRole.UserRole)) if item else None
        if not (self.plan and self._mended and change):
            self.painter.cancel()
            self.preview.show_pictures(None)
            return
        worlds, close_up = (self.plan.world, self._mended), self.zoom.currentText() == _CLOSE_UP
        self.painter.start(
            partial(draw_preview, worlds, change, close_up, self.devicePixelRatio()),
            self.preview.show_pictures,
        )

    def _ask_folder(self) -> None:
        now = Path(self.folder.text())
        if chosen := QFileDialog.getExistingDirectory(self, "Where the copy goes", str(now.parent)):
            self.folder.setText(chosen if is_empty(Path(chosen)) else str(Path(chosen, now.name)))

    def _write(self) -> None:
        if not (self.plan and (text := self.folder.text().strip())):
            self._say("Say where the copy goes.", "bad")
            return
        # A bare name means a folder beside the tiles, since a window has no working folder.
        out = _place_for_copy(self.plan.folder) / os.path.expanduser(text)  # noqa: PTH111 - it never raises
        self._say("Writing the copy…")
        self.worker.start(
            partial(write_copy, self.plan, out, self._source.options(RasterOptions)), self._show_result
        )
        self._refresh()

    def _show_result(self, result: MendResult) -> None:
        self.written = result
        self._list(result.changes)
        self._say(
            "\n".join([result.verdict, *result.remaining[:_MOST_REMAINING]]),
            "" if result.is_clean else "caution",
        )

    def _open_copy(self) -> None:
        if self.written:
            self.accept()
            self._shell.guarded(
                partial(self._opening.open, replace(self._source, locations=(str(self.written.folder),)))
            )()

    def _stop(self) -> None:
        self.worker.cancel()
        self._say("Stopped. Nothing was written.")
        if not self.plan:
            self.reject()

    def _show_progress(self, done: float, doing: str) -> None:
        self.bar.setValue(round(100 * done))
        self._doing.setText(self.fontMetrics().elidedText(doing, Qt.TextElideMode.ElideRight, 360))

    def _show_error(self, error: InputError) -> None:
        self._say(str(error), "bad")

    def _say(self, text: str, role: str = "") -> None:
        self.status.setText(text)
        set_role(self.status, role)

    def _refresh(self) -> None:
        busy, can_mend = self.worker.busy, bool(self.plan and self._changes)
        for control in (self.bar, self.stop, self._doing):
            control.setVisible(busy)
        for target in (self.write, self.folder, self._browse):
            target.setEnabled(can_mend and not busy and not self.written)
        self.band.setEnabled(not busy and any(each.needs_export for each in self._changes.values()))
        self.zoom.setEnabled(can_mend)
        self.write.setVisible(not self.written)
        self.open_copy.setVisible(bool(self.written))
        if not busy:
            self._show_progress(0, "")


def _unused_folder(tiles: Path) -> Path:
    names = (f"{tiles.name}-mended{f'-{number}' * (number > 1)}" for number in count(1))
    return next(folder for folder in map(_place_for_copy(tiles).joinpath, names) if not folder.exists())


def _place_for_copy(tiles: Path) -> Path:
    return Path.home() if is_bundled(tiles) else tiles.parent
