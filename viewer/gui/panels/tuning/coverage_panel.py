"""Coverage: shares, patches, overlap and a histogram, of the world or of the view."""

import json
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QSplitter, QWidget

from viewer.analysis.coverage import (
    Coverage,
    Scope,
    as_json,
    coverage_caption,
    coverage_tables,
    measure_coverage,
    passing,
    usual_layers,
)
from viewer.analysis.coverage.measuring import BANDS, MASKS
from viewer.analysis.targets import bands_of
from viewer.core.files import write_atomically
from viewer.core.layer import Kind
from viewer.core.progress import Progress
from viewer.core.table import Table, write_csv
from viewer.gui.panels.report.saving import ask_path
from viewer.gui.panels.tuning.controller import TuningController
from viewer.gui.shell import Shell
from viewer.gui.tables import TablesView
from viewer.gui.widgets import column, combo_box, plain_label, report_button, row, small_button

if TYPE_CHECKING:
    from viewer.gui.plots.histogram import HistogramPlot

WORLD, VIEW, NOTHING = "the whole world", "this view only", "nothing"


class CoveragePanel(QWidget):
    """The page that measures shares and patch sizes."""

    def __init__(self, shell: Shell, controller: TuningController, exporting: QAction) -> None:
        super().__init__()
        self._shell, self._session, self._controller = shell, shell.session, controller
        self._measurer = shell.runner()
        self.coverage: Coverage | None = None
        self.plot: HistogramPlot | None = None
        self.where = combo_box("What to measure")
        self.other = combo_box("A second mask, to measure the overlap with")
        self.where.addItems([WORLD, VIEW])
        self.other.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.other.setMinimumContentsLength(16)
        self.tables, self._halves = TablesView(), QSplitter()
        self._halves.addWidget(self.tables)
        self._halves.setStretchFactor(0, 1)
        export = small_button("Export…", exporting.toolTip(), exporting.trigger, "mdi6.export")
        report = report_button(
            "the figures",
            lambda: shell.tables_reported.emit("Coverage", self._noted()),
        )
        heading = row(
            plain_label("Of", "faint"),
            self.where,
            plain_label("  overlap with", "faint"),
            self.other,
            None,
            export,
            report,
        )
        self.setLayout(column(heading, self._halves, margin=4))
        for box in (self.where, self.other):
            box.activated.connect(self._session.announce)
        self._session.watch(self._masks, self._list_masks)
        shell.watch_while_shown(self, self._wanted, self._measure, rest_ms=500)

    def _masks(self) -> list[str]:
        return [
            name
            for name, layer in self._session.world.layers.items()
            if layer.kind is Kind.MASK and not layer.on_demand
        ]

    def _list_masks(self) -> None:
        self.other.clear()
        self.other.addItem(NOTHING)
        for name in self._masks():
            self.other.addItem(self._session.world.layers[name].label, name)

    def _wanted(self) -> tuple[object, ...]:
        return (
            self._session.world,
            self._controller.subject,
            self._controller.targets,
            self.other.currentIndex(),
            self._scope(),
        )

    def _scope(self) -> Scope:
        return Scope(
            self._shell.canvas.viewport.area if self.where.currentText() == VIEW else None,
            y=self._session.state.y,
        )

    def _measure(self) -> None:
        world, subject, scope = self._session.world, self._controller.subject, self._scope()
        bands, pair = bands_of(self._controller.targets), [subject, self.other.currentData()]
        overlaps = []
        if self.other.currentIndex() > 0 and subject in world.layers:
            overlaps.append((passing(world.layer(pair[0]))[0], passing(world.layer(pair[1]))[0]))
        layers = [] if subject in ("", *usual_layers(world)) else [subject, *usual_layers(world)]

        def measure(progress: Progress) -> Coverage:
            # pyqtgraph is slow to load, so not on the GUI thread.
            import_module("viewer.gui.plots.histogram")
            return measure_coverage(world, layers, bands, overlaps, scope, progress)

        self.coverage = None
        self.tables.outdate()
        if self._session.is_open:
            self._measurer.start(measure, self._show)

    def _show(self, coverage: Coverage) -> None:
        from viewer.gui.plots.histogram import HistogramPlot

        self.coverage = coverage
        tuned = self._controller.subject
        shares = sorted(
            coverage.shares, key=lambda share: not (share.condition and tuned in share.condition.layers)
        )
        tables = coverage_tables(replace(coverage, shares=tuple(shares)))
        tables.sort(key=lambda table: (table.title != "Overlap", table.title not in (MASKS, BANDS)))
        self.tables.show_tables(tables, coverage_caption(coverage))
        if self.plot is None:
            self.plot = HistogramPlot()
            self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._halves.addWidget(self.plot)
            self._halves.setSizes([self.width() - 260, 260])
        found = next((each for each in coverage.histograms if each.layer == self._controller.subject), None)
        self.plot.setVisible(found is not None)
        if found:
            self.plot.show_histogram(found, self._session.world.layer(found.layer))

    def _noted(self) -> list[Table]:
        """Return the tables, each with a note of what it was measured on, for use outside the panel."""
        caption = coverage_caption(self.coverage) if self.coverage else ""
        return [replace(table, note=f"{caption} {table.note}".strip()) for table in self.tables.tables]

    def export(self) -> None:
        if not (coverage := self.coverage):
            self._shell.say("Export once the figures are in.")
            return
        if path := ask_path(self._shell, "Export the figures", {".csv": "CSV", ".json": "JSON"}):
            tables = self._noted()

            def write(progress: Progress) -> None:
                if path.suffix.lower() == ".json":
                    write_atomically(path, json.dumps(as_json(coverage), indent=2).encode())
                else:
                    write_csv(path, tables)

            self._shell.run_once(write, lambda _: self._shell.tell_saved(path))
