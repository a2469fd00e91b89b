"""A small editor for a pack's files. The map follows the typing, and nothing is written until it is saved."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from viewer.analysis.targets.reading import FILE_NAME
from viewer.gui.keys import hint
from viewer.gui.panels.tuning.controller import TuningController
from viewer.gui.panels.tuning.file_box import FileBox
from viewer.gui.shell import Shell
from viewer.gui.widgets import ElidedLabel, column, combo_box, row


class ScriptEditor(QWidget):
    """The page for editing a pack's files."""

    def __init__(self, shell: Shell, controller: TuningController) -> None:
        super().__init__()
        self._session, self._controller = shell.session, controller
        self._typing = FileBox(self, self._session, controller)
        self.files, self.box = combo_box("The file to edit"), self._typing.box
        self.files.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._place = ElidedLabel("faint")
        self._place.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.box.cursorPositionChanged.connect(self._show_place)
        self.files.textActivated.connect(self.open_at)
        heading = row(self.files, self._place, grow=self._place)
        self.setLayout(column(heading, self.box, margin=4))
        self._session.watch(lambda: list(controller.texts), self._list_files)
        self._session.watch(lambda: self._is_unsaved, self._show_place)

    @property
    def _is_unsaved(self) -> bool:
        return self._typing.file in self._session.document.edits

    def open_at(self, file: str, line: int | None = None) -> None:
        if file in self._controller.texts:
            self._open(file)
            self._typing.go_to(line or 1)
            self.box.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        """Open at the tuned layer, unless a file is being worked on."""
        layer = self._session.world.layers.get(self._controller.subject)
        if layer and not (event.spontaneous() or self._is_unsaved):
            self.open_at(layer.file, layer.line)

    def _list_files(self) -> None:
        names = sorted(
            self._controller.texts.keys() - {FILE_NAME}, key=lambda name: (not name.endswith(".lua"), name)
        )
        self.files.clear()
        self.files.addItems(names)
        self._open(self._typing.file if self._typing.file in names else next(iter(names), ""))

    def _open(self, file: str) -> None:
        self._typing.open(file)
        self.files.setCurrentText(file)
        self._show_place()

    def _show_place(self) -> None:
        state = hint("unsaved: Ctrl+S saves") if self._is_unsaved else "as saved"
        self._place.setText(f"line {self.box.textCursor().blockNumber() + 1}  ·  {state}")
