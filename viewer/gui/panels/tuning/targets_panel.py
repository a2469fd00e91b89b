"""The targets: their text, edited in place, and how the world measures up."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSplitter, QWidget

from viewer.analysis.coverage import Scope
from viewer.analysis.targets import Evaluation, evaluate_targets, starter_text
from viewer.analysis.targets.reading import FILE_NAME
from viewer.core.progress import Progress
from viewer.gui.panels.tuning.controller import TuningController
from viewer.gui.panels.tuning.file_box import FileBox
from viewer.gui.shell import Shell
from viewer.gui.tables import TablesView
from viewer.gui.widgets import ElidedLabel, column, row, set_role, small_button


class TargetsPanel(QWidget):
    """The page for editing the targets and seeing their results."""

    def __init__(self, shell: Shell, controller: TuningController, suggest: QAction) -> None:
        super().__init__()
        self._shell, self._session, self._controller = shell, shell.session, controller
        self._reader, self._measurer = shell.runner(watched=False), shell.runner()
        self._typing = FileBox(self, self._session, controller, FILE_NAME)
        self.box, self.results, self.status = self._typing.box, TablesView(), ElidedLabel("faint")
        starter = small_button("Suggest", suggest.toolTip(), suggest.trigger)
        report = small_button("To report", "Add the results to the report", self._report)
        heading, halves = row(self.status, starter, report, grow=self.status), QSplitter()
        halves.addWidget(self.box)
        halves.addWidget(self.results)
        halves.setSizes([300, 760])
        self.setLayout(column(heading, halves, margin=4))
        session = self._session
        session.watch(lambda: session.document.loaded.source.locations, self._skip_introduction)
        session.watch(lambda: (bool(controller.targets_text), controller.targets_fault), self._show_status)
        shell.watch_while_shown(self, lambda: (session.world, controller.targets), self._measure, rest_ms=600)

    def _skip_introduction(self) -> None:
        self._typing.go_to(self._controller.targets_text.partition("[[")[0].count("\n") + 1)

    def _show_status(self) -> None:
        fault, exists = self._controller.targets_fault, bool(self._controller.targets_text)
        usual = f"{FILE_NAME}, saved with Ctrl+S" if exists else "There are no targets yet: try Suggest."
        self.status.setText(fault or usual)
        set_role(self.status, "bad" if fault else "faint")

    def suggest(self) -> None:
        world, subject = self._session.world, self._controller.subject or None

        def adopt(text: str) -> None:
            self._controller.change({FILE_NAME: text})
            self._skip_introduction()

        self._reader.start(lambda _: starter_text(world, subject), adopt)

    def _measure(self) -> None:
        world, targets, y = self._session.world, self._controller.targets, self._session.state.y

        def measure(progress: Progress) -> Evaluation | None:
            return evaluate_targets(world, targets, Scope(y=y), progress) if targets else None

        self.results.outdate()
        self._measurer.start(
            measure, lambda found: self.results.show_tables([found.table()] if found else [])
        )

    def _report(self) -> None:
        self._shell.tables_reported.emit("Targets", self.results.tables)
