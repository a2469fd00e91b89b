"""Why the tuned layer has its value at the clicked block, beside where that block lies in the climate."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QHeaderView, QSplitter, QTreeWidget, QTreeWidgetItem, QWidget

from viewer.analysis.coverage import QUICK, passing, scatter
from viewer.core.editing import EditableWorld
from viewer.core.explanation import Explanation, Term
from viewer.core.formatting import short_block_text, value_text
from viewer.core.layer import Kind, Role
from viewer.core.progress import Progress
from viewer.core.world import Samples
from viewer.gui.panels.tuning.controller import TuningController
from viewer.gui.shell import Shell
from viewer.gui.theme import ink
from viewer.gui.widgets import ElidedLabel, column, combo_box, plain_label, plain_tip, row

if TYPE_CHECKING:
    from viewer.gui.plots.scatter import ScatterPlot


class Terms(QWidget):
    """The tree of the terms that make up a value."""

    def __init__(
        self, shell: Shell, controller: TuningController, open_script: Callable[[str, int | None], None]
    ) -> None:
        super().__init__()
        self._session, self._controller = shell.session, controller
        self._explainer = shell.runner(watched=False)
        self.sentence, self.tree = plain_label(wrap=True), QTreeWidget()
        self.tree.setHeaderLabels(["Term", "Value", "Line", "Source (double click to edit)"])
        self.tree.setIndentation(12)
        self.tree.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tree.setExpandsOnDoubleClick(False)
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.tree.itemDoubleClicked.connect(lambda item: open_script(*item.data(0, Qt.ItemDataRole.UserRole)))
        self.setLayout(column(self.sentence, self.tree))
        session = self._session
        shell.watch_while_shown(
            self, lambda: (session.world, controller.subject, session.pinned, session.state.y), self._explain
        )

    def _explain(self) -> None:
        world, subject = self._session.world, self._controller.subject
        block, y = self._session.pinned, self._session.state.y
        if block and isinstance(world, EditableWorld) and subject in world.layers:
            self._explainer.start(
                lambda _: world.explain(subject, *block, y),
                lambda found: self._show(block, found),
                interrupt=False,
            )
        else:
            self._explainer.cancel()
            self.sentence.setText(
                f"Click the map to see why {subject} has its value there."
                if self._controller.editable
                else ""
            )
            self.tree.clear()

    def _show(self, block: tuple[int, int], found: Explanation) -> None:
        formula = f"\n= {found.term.formula}" if found.term.formula else ""
        self.sentence.setText(
            f"At {short_block_text(block[0])} {short_block_text(block[1])}: {found.sentence}{formula}"
        )
        self.tree.clear()
        for term in found.term.terms or (found.term,):
            self._add(self.tree.invisibleRootItem(), term, found.culprit)

    def _add(self, parent: QTreeWidgetItem, term: Term, culprit: Term | None) -> None:
        place = f"{term.file.rpartition('/')[2]}:{term.line}" if term.line else ""
        item = QTreeWidgetItem(
            parent, [term.name, value_text(term.value, 3), place, term.source or term.formula]
        )
        item.setData(0, Qt.ItemDataRole.UserRole, [term.file, term.line])
        for number in range(item.columnCount()):
            item.setToolTip(number, plain_tip(term.formula))
            if term == culprit or number > 1:
                item.setForeground(number, QColor(ink("caution" if term == culprit else "faint")))
        for inner in term.terms:
            self._add(item, inner, culprit)
        item.setExpanded(term == culprit or culprit in term.terms)


class ClimatePlot(QWidget):
    """A plot of two layers against each other, coloured where the tuned mask passes."""

    def __init__(self, shell: Shell, controller: TuningController) -> None:
        super().__init__()
        self._session, self._controller = shell.session, controller
        self._sampler, self._prober = shell.runner(watched=False), shell.runner(watched=False)
        self.plot: ScatterPlot | None = None
        self.across, self.up, self._key = combo_box("Across"), combo_box("Up"), ElidedLabel("faint")
        for box in (self.across, self.up):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.activated.connect(self._session.announce)
        self._layout = column(row(self.across, self.up), self._key)
        self.setLayout(self._layout)
        session = self._session
        session.watch(lambda: (session.world.layers.keys(), session.state.bindings), self._list_layers)
        shell.watch_while_shown(
            self, lambda: (session.world, controller.subject, self._axes, session.state.y), self._sample
        )
        shell.watch_while_shown(
            self, lambda: (session.world, self._axes, session.pinned, session.state.y), self._locate
        )

    @property
    def _axes(self) -> tuple[str, str]:
        return self.across.currentData() or "", self.up.currentData() or ""

    def _list_layers(self) -> None:
        world, roles = self._session.world, self._session.state.roles(self._session.world)
        names = [
            name
            for name, layer in world.layers.items()
            if layer.kind is not Kind.CATEGORY and not layer.on_demand
        ]
        for number, (box, role) in enumerate(((self.across, Role.TEMPERATURE), (self.up, Role.RAINFALL))):
            wanted = (box.currentData(), roles.get(role), *names[number:], *names)
            box.clear()
            for name in names:
                box.addItem(world.layers[name].label, name)
            box.setCurrentIndex(next((names.index(name) for name in wanted if name and name in names), -1))

    def _sample(self) -> None:
        world, axes, ranges = self._session.world, self._axes, self._session.document.loaded.ranges
        if not {*axes, self._controller.subject} <= world.layers.keys():
            return
        condition = passing(world.layer(self._controller.subject))[0]
        scope = replace(QUICK, y=self._session.state.y)
        spans = ranges[axes[0]], ranges[axes[1]]

        def sample(progress: Progress) -> NDArray[Any]:
            from viewer.gui.plots.scatter import density_image  # with pyqtgraph, which is slow to load

            return density_image(scatter(world, *axes, condition, scope), *spans)

        def show(image: NDArray[Any]) -> None:
            from viewer.gui.plots.scatter import ScatterPlot

            if self.plot is None:
                self.plot = ScatterPlot()
                self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                self._layout.insertWidget(1, self.plot, 1)
            self.plot.show_density(image, *spans)
            self.plot.name_axes(*(world.layers[name].label for name in axes))
            self._key.setText(f"Amber: {condition}. Dot: the clicked block.")
            self._locate()

        self._sampler.start(sample, show, interrupt=False)

    def _locate(self) -> None:
        world, axes, y = self._session.world, self._axes, self._session.state.y
        if not (plot := self.plot):
            return
        # The pin alone, since that is the block whose terms stand beside the plot.
        if (block := self._session.pinned) and set(axes) <= world.layers.keys():

            def show(values: Samples) -> None:
                point = [float(values[name][0]) for name in axes]
                plot.here.setData(pos=[point] if all(map(math.isfinite, point)) else [])

            self._prober.start(
                lambda _: world.sample_points(axes, block[:1], block[1:], y), show, interrupt=False
            )
        else:
            self._prober.cancel()
            plot.here.setData(pos=[])


class ExplainPanel(QSplitter):
    """The page that holds the terms and the climate plot."""

    def __init__(
        self, shell: Shell, controller: TuningController, open_script: Callable[[str, int | None], None]
    ) -> None:
        super().__init__()
        self.terms, self.climate = Terms(shell, controller, open_script), ClimatePlot(shell, controller)
        self.setContentsMargins(4, 4, 4, 4)
        self.addWidget(self.terms)
        self.addWidget(self.climate)
        self.setSizes([620, 380])
        shell.session.watch(lambda: controller.editable, lambda: self.terms.setVisible(controller.editable))
