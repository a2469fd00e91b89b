"""The targets: how the world measures up to each, beside a form or the file's text."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QColor, QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView, QSplitter, QStackedWidget, QTreeWidget, QTreeWidgetItem, QWidget

from viewer.analysis.coverage import Scope, passing, percent
from viewer.analysis.targets import Evaluation, Target, evaluate_targets, parse_targets, starter_text
from viewer.analysis.targets.editing import keys_of, with_keys, with_target, without_target
from viewer.analysis.targets.reading import FILE_NAME
from viewer.app.line_endings import shown_text, typed_text
from viewer.core.problems import InputError
from viewer.core.progress import Progress
from viewer.gui.panels.tuning.controller import TuningController
from viewer.gui.panels.tuning.file_box import FileBox
from viewer.gui.panels.tuning.target_form import TargetForm
from viewer.gui.shell import Shell
from viewer.gui.tables import VERDICT_INKS
from viewer.gui.theme import ink
from viewer.gui.widgets import (
    ElidedLabel,
    column,
    plain_tip,
    report_button,
    row,
    scrolled,
    set_role,
    small_button,
)

_FORM_WIDTH, _WIDE = 360, 800  # pixels


class TargetsPanel(QWidget):
    """The page for editing the targets and seeing their results. The map outlines the selected one."""

    def __init__(self, shell: Shell, controller: TuningController, suggest: QAction) -> None:
        super().__init__()
        self._shell, self._session, self._controller = shell, shell.session, controller
        self._reader, self._measurer = shell.runner(watched=False), shell.runner()
        self.evaluation: Evaluation | None = None
        self._typing = FileBox(self, self._session, controller, FILE_NAME)
        self.box, self.form, self.status = self._typing.box, TargetForm(), ElidedLabel("faint")
        self.list = QTreeWidget()
        self.list.setHeaderLabels(["Target", "Measured", "Wanted", "Result"])
        self.list.setRootIsDecorated(False)
        self.list.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # so that the form hands in its typing first
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.currentItemChanged.connect(self._show_selected)
        self.form.edited.connect(self._take_form)
        self._editors = QStackedWidget()
        self._editors.addWidget(scrolled(self.form))
        self._editors.addWidget(self.box)
        self._editors.setMinimumWidth(_FORM_WIDTH)
        self._lay_out(suggest)
        session = self._session
        session.watch(lambda: session.document.loaded.source.locations, self._skip_introduction)
        session.watch(
            lambda: (controller.targets_text, controller.targets_fault, shell.settings.theme), self._list
        )
        session.watch(lambda: (controller.targets_text, controller.targets_fault), self._show_selected)
        shell.watch_while_shown(self, lambda: (session.world, controller.targets), self._measure, rest_ms=600)

    @property
    def selected(self) -> Target | None:
        targets, index = self._controller.targets, self.list.currentIndex().row()
        return targets[index] if 0 <= index < len(targets) else None

    def suggest(self) -> None:
        world, subject = self._session.world, self._controller.subject or None

        def adopt(text: str) -> None:
            self._controller.change({FILE_NAME: text})
            self._skip_introduction()

        self._reader.start(lambda _: starter_text(world, subject), adopt)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.list.setColumnHidden(2, self.width() < _WIDE)  # the form has the bounds too

    def showEvent(self, event: QShowEvent) -> None:
        self._show_selected()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._controller.outline(None)

    def _lay_out(self, suggest: QAction) -> None:
        self.add = small_button("Add", "Add a target for the layer being tuned", self._add, "mdi6.plus")
        self.remove = small_button("", "Remove the selected target", self._remove, "mdi6.delete-outline")
        starter = small_button("Suggest", suggest.toolTip(), suggest.trigger, "mdi6.lightbulb-outline")
        self.as_text = small_button(
            "Text", f"Edit {FILE_NAME} as text", self._show_selected, "mdi6.code-tags"
        )
        self.as_text.setCheckable(True)
        self.status.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        report = report_button("the results", self._report)
        heading = row(self.add, self.remove, starter, self.status, self.as_text, report, grow=self.status)
        halves = QSplitter()
        halves.addWidget(self.list)
        halves.addWidget(self._editors)
        halves.setSizes([560, 480])
        self.setLayout(column(heading, halves, margin=4, grow=halves))

    def _skip_introduction(self) -> None:
        self._typing.go_to(self._controller.targets_text.partition("[[")[0].count("\n") + 1)

    def _list(self) -> None:
        targets, index = self._controller.targets, max(self.list.currentIndex().row(), 0)
        results = {
            replace(each.target, line=0): each
            for each in (self.evaluation.outcomes if self.evaluation else ())
        }
        with QSignalBlocker(self.list):
            while self.list.topLevelItemCount() > len(targets):
                self.list.takeTopLevelItem(len(targets))
            for number, target in enumerate(targets):
                item = self.list.topLevelItem(number) or QTreeWidgetItem(self.list)
                result = results.get(replace(target, line=0))
                measured, verdict = (percent(result.estimate.value), result.verdict) if result else ("…", "")
                for place, text in enumerate((target.name, measured, target.goal_text, verdict)):
                    item.setText(place, text)
                item.setForeground(3, QColor(ink(VERDICT_INKS.get(verdict, "faint"))))
                item.setToolTip(0, plain_tip(f"{target.name}\n{target.measure_text}"))
                item.setToolTip(1, plain_tip(result.measured_text if result else ""))
                if number == min(index, len(targets) - 1):
                    self.list.setCurrentItem(item)

    def _show_selected(self) -> None:
        controller, target = self._controller, self.selected
        fault = controller.targets_fault
        if fault:
            self.as_text.setChecked(True)  # a form cannot show what cannot be read
        self._editors.setCurrentIndex(self.as_text.isChecked())
        self.add.setEnabled(not fault)
        self.remove.setEnabled(bool(target and not fault))
        self.form.setVisible(bool(target))
        if target and not fault:
            keys = keys_of(shown_text(controller.targets_text), self.list.currentIndex().row())
            self.form.show_target(target, keys, self._session.world.layers)
        usual = "The map outlines the selected target." if target else "There are no targets yet."
        self._tell(fault or usual, bool(fault))
        if self.isVisible():
            controller.outline(target.condition if target else None)

    def _tell(self, text: str, is_fault: bool) -> None:
        self.status.setText(text)
        set_role(self.status, "bad" if is_fault else "faint")

    def _rewrite(self, change: Callable[[str], str]) -> None:
        """Change the file's text, unless the result would not be valid."""
        self._controller.flushing.emit()
        old = self._controller.targets_text
        if self._controller.targets_fault:
            return
        try:
            parse_targets(new := change(shown_text(old)), self._session.world)
        except InputError as error:
            self._tell(f"Not changed: {error.problem.cause}", True)
        else:
            self._controller.change({FILE_NAME: typed_text(old, new)})
            self._show_selected()

    def _take_form(self) -> None:
        if self.selected:
            self._rewrite(
                lambda text: with_keys(text, self.list.currentIndex().row(), self.form.entered_keys())
            )

    def _add(self) -> None:
        if layer := self._session.world.layers.get(self._controller.subject):
            taken = {target.name for target in self._controller.targets}
            names = (f"{layer.label} {number}" for number in range(1, len(taken) + 2))
            name = next(name for name in names if name not in taken)
            self._rewrite(lambda text: with_target(text, {"name": name, "share": str(passing(layer)[0])}))
            self.list.setCurrentIndex(self.list.model().index(len(self._controller.targets) - 1, 0))

    def _remove(self) -> None:
        self._rewrite(lambda text: without_target(text, self.list.currentIndex().row()))

    def _measure(self) -> None:
        world, targets, y = self._session.world, self._controller.targets, self._session.state.y

        def measure(progress: Progress) -> Evaluation | None:
            return evaluate_targets(world, targets, Scope(y=y), progress) if targets else None

        self.evaluation = None
        for item in filter(None, map(self.list.topLevelItem, range(self.list.topLevelItemCount()))):
            item.setText(1, "…")
            item.setText(3, "")
        self._measurer.start(measure, self._show_results)

    def _show_results(self, evaluation: Evaluation | None) -> None:
        self.evaluation = evaluation
        self._list()

    def _report(self) -> None:
        if self.evaluation:
            self._shell.tables_reported.emit("Targets", [self.evaluation.table()])
        else:
            self._shell.say("There are no results yet.")
