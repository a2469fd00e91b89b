"""Comparing the world with another, with another seed, or with its own earlier state."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QInputDialog, QWidget

from viewer.analysis.coverage import QUICK, Coverage, Scope, comparison_table, measure_coverage
from viewer.analysis.targets import bands_of
from viewer.app.warm_up import open_ready
from viewer.core.editing import EditableWorld, knob_changes
from viewer.core.progress import Progress, part
from viewer.core.table import Table
from viewer.core.world import World
from viewer.engines.source import Source
from viewer.gui.panels.tuning.controller import TuningController
from viewer.gui.shell import Shell
from viewer.gui.tables import TablesView
from viewer.gui.widgets import ElidedLabel, column, combo_box, menu_button, report_button, row, small_button
from viewer.render.state import AS_SAVED, CompareMode, Comparison

_BLINK_MS = 600
_GRIP = 12


class ComparePanel(QWidget):
    """The page that starts a comparison and shows its figures."""

    def __init__(
        self, shell: Shell, controller: TuningController, page: QWidget, baselines: Sequence[QAction]
    ) -> None:
        """`page` is the drawer that holds it, and `baselines` are the actions that choose a “before”."""
        super().__init__()
        self._shell, self._session, self._controller, self._page = shell, shell.session, controller, page
        self._opener, self._measurer = shell.runner(), shell.runner()
        self._before: dict[Scope, tuple[object, Coverage]] = {}
        self._blinker = QTimer(self, interval=_BLINK_MS)
        self._blinker.timeout.connect(self._blink)
        self.mode = combo_box("How the two are shown (Shift+X)")
        self.tables, self._title = TablesView(), ElidedLabel("faint")
        self.mode.addItems(list(CompareMode))
        self.mode.textActivated.connect(lambda mode: self._set_mode(CompareMode(mode)))
        shell.enable_when(lambda: self._comparison is not None, self.mode)
        pick = menu_button("Compare with…", "Choose what counts as “before”", "mdi6.compare")
        pick.menu().addActions(baselines)
        report = report_button(
            "the comparison",
            lambda: shell.comparison_reported.emit(self.tables.tables),
        )
        stop = small_button("Stop", "Stop comparing (X)", self._stop, "mdi6.close")
        heading = row(pick, self.mode, self._title, report, stop, grow=self._title)
        self.setLayout(column(heading, self.tables, margin=4))
        shell.pointer.grips.append(self._grip)
        controller.settled.connect(self._end_with_edits)
        session = self._session
        session.watch(
            lambda: self._comparison and (self._comparison.mode, self._comparison.title), self._refresh
        )
        session.watch(lambda: session.document.loaded.saved, self._follow_files)
        shell.watch_while_shown(self, lambda: (session.world, session.baseline), self._measure, rest_ms=500)

    @property
    def _comparison(self) -> Comparison | None:
        return self._session.state.comparison

    def _begin(self, title: str, source: Source, world: World) -> None:
        mode = self._comparison.mode if self._comparison else CompareMode.SWIPE
        self._session.compare(Comparison(source, title, mode, _first_split(mode)), world)
        self._shell.show_drawer(self._page)

    def _stop(self) -> None:
        self._opener.cancel()
        self._session.compare(None, None)
        self._shell.hide_drawer(self._page)

    def toggle(self) -> None:
        if self._comparison:
            self._stop()
        elif self._session.is_open:
            self._begin(AS_SAVED, self._session.state.source, self._session.document.loaded.saved)

    def _end_with_edits(self) -> None:
        """Stop comparing with the saved files once the edits are saved, as both sides are then alike."""
        if self._comparison and self._comparison.title == AS_SAVED:
            self._stop()

    def _follow_files(self) -> None:
        if self._comparison and self._comparison.title == AS_SAVED:
            loaded = self._session.document.loaded
            self._session.compare(replace(self._comparison, source=loaded.source), loaded.saved)

    def keep(self) -> None:
        loaded = self._session.document.loaded

        def as_source(progress: Progress) -> Source:
            if isinstance(loaded.saved, EditableWorld) and isinstance(loaded.world, EditableWorld):
                return replace(loaded.source, knobs=tuple(knob_changes(loaded.saved, loaded.world).items()))
            return loaded.source

        self._opener.start(as_source, lambda source: self._begin("as kept", source, loaded.world))

    def _open(self, title: str, source: Source) -> None:
        self._opener.start(partial(open_ready, source), partial(self._begin, title, source))

    def ask_seed(self) -> None:
        seed, accepted = QInputDialog.getText(self, "Compare", "With the seed:")
        if accepted:
            self._open(f"seed {seed.strip()}", replace(self._session.state.source, seed=seed))

    def ask_world(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Compare with"):
            self.with_world(folder)

    def with_world(self, location: str) -> None:
        """Compare with another world on the same seed, or else everything would differ."""
        seed = self._session.world.seed
        self._open(Path(location).name, Source((location,), None if seed is None else str(seed)).absolute())

    def cycle(self) -> None:
        self._set_mode(list(CompareMode)[(self.mode.currentIndex() + 1) % len(CompareMode)])

    def _set_mode(self, mode: CompareMode) -> None:
        self._change(mode=mode, split=_first_split(mode))

    def _change(self, **changes: Any) -> None:
        if self._comparison:
            self._session.update(comparison=replace(self._comparison, **changes))

    def _blink(self) -> None:
        if self._comparison:
            self._change(split=float(not self._comparison.split))

    def _grip(self, x: float) -> Callable[[float], None] | None:
        """Return what drags the divider of a swipe, if the mouse is on it."""
        comparison, width = self._comparison, self._shell.canvas.width()
        if comparison and comparison.mode is CompareMode.SWIPE and abs(x - comparison.split * width) <= _GRIP:
            return lambda to: self._change(split=min(max(to / width, 0.01), 0.99))
        return None

    def _refresh(self) -> None:
        comparison = self._comparison
        self._title.setText(f"Before: {comparison.title}" if comparison else "")
        self._blinker.stop()
        if comparison:
            self.mode.setCurrentText(comparison.mode)
            if comparison.mode is CompareMode.BLINK:
                self._blinker.start()

    def _measure(self) -> None:
        """Measure roughly at first, since close figures take seconds."""
        self.tables.outdate()
        self._measure_in(QUICK, Scope())

    def _measure_in(self, scope: Scope, *closer: Scope) -> None:
        world, baseline, y = self._session.world, self._session.baseline, self._session.state.y
        if not baseline:
            self._measurer.cancel()
            self.tables.show_tables([], "Press X to compare with the saved files.")
            return
        known = baseline.layers.keys()
        bands = {
            name: band
            for name, band in bands_of(self._controller.targets).items()
            if known >= set(band.layers)
        }
        cover = partial(measure_coverage, bands=bands, scope=replace(scope, y=y))

        def measure(progress: Progress) -> Table:
            subject, before = self._before.get(scope, (None, None))
            if not before or subject != (baseline, y, bands):
                before = cover(baseline, progress=part(progress, 0, 0.5))
                self._before[scope] = (baseline, y, bands), before
            after = before if world is baseline else cover(world, progress=part(progress, 0.5, 1))
            return comparison_table(before, after, only_changes=True)

        def show(table: Table) -> None:
            self.tables.show_tables([table])
            if closer:
                self._measure_in(*closer)

        self._measurer.start(measure, show)


def _first_split(mode: CompareMode) -> float:
    return 0.5 if mode is CompareMode.SWIPE else 0.0
