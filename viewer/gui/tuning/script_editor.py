"""A small editor for a pack's files. The map follows the typing, and nothing is written until it is saved."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QShowEvent, QTextCursor
from PySide6.QtWidgets import QComboBox, QWidget

from viewer.analysis.targets_file import FILE_NAME
from viewer.gui.shell import Shell
from viewer.gui.tuning.bench import Bench
from viewer.gui.tuning.highlighter import CODE, code_box
from viewer.gui.widgets import ElidedLabel, column, combo_box, row
from viewer.scene.typing_in import shown_text, typed_text

_PAUSE_MS = 350  # so that a half-typed word is not reported as an error


class ScriptEditor(QWidget):
    def __init__(self, shell: Shell, bench: Bench) -> None:
        super().__init__()
        self._session, self._bench = shell.session, bench
        self._file, self._text = "", ""
        self.files, self.box, self._place = (
            combo_box("The file to edit"),
            code_box(CODE),
            ElidedLabel("faint"),
        )
        self.files.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._place.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._apply)
        self.box.document().contentsChange.connect(self._typed)
        self.box.cursorPositionChanged.connect(self._show_place)
        self.files.textActivated.connect(self.open_at)
        bench.flushing.connect(self._apply)
        heading = row(self.files, self._place)
        heading.setStretch(1, 1)
        self.setLayout(column(heading, self.box, margin=4))
        self._session.watch(lambda: list(bench.texts), self._list_files)
        self._session.watch(lambda: bench.texts.get(self._file), self._load)

    def open_at(self, file: str, line: int | None = None) -> None:
        if file not in self._bench.texts:
            return
        self._apply()
        self._file = file
        self.files.setCurrentText(file)
        self._load()
        self.box.setTextCursor(QTextCursor(self.box.document().findBlockByNumber((line or 1) - 1)))
        self.box.verticalScrollBar().setValue((line or 1) - 1)
        self.box.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        layer = self._session.world.layers.get(self._bench.subject)
        if layer and not event.spontaneous() and self._file not in self._session.edits:
            self.open_at(layer.file, layer.line)

    def _list_files(self) -> None:
        names = sorted(
            self._bench.texts.keys() - {FILE_NAME}, key=lambda name: (not name.endswith(".lua"), name)
        )
        self.files.clear()
        self.files.addItems(names)
        self._file = self._file if self._file in names else next(iter(names), "")
        self.files.setCurrentText(self._file)
        self._load()

    def _load(self) -> None:
        text = self._bench.texts.get(self._file, "")
        if text != self._text:
            self._text, scrolled = text, self.box.verticalScrollBar().value()
            line = min(self.box.textCursor().blockNumber(), text.count("\n"))
            with QSignalBlocker(self.box):
                self.box.setPlainText(shown_text(text))
                self.box.setTextCursor(QTextCursor(self.box.document().findBlockByNumber(line)))
            self._pause.stop()
            self.box.verticalScrollBar().setValue(scrolled)
        self._show_place()

    def _typed(self, position: int, removed: int, added: int) -> None:
        self._pause.start()

    def _apply(self) -> None:
        self._pause.stop()
        # toPlainText would turn no-break spaces into plain ones.
        typed = typed_text(
            self._text, self.box.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")
        )
        if self._file and typed != self._text:
            self._text = typed
            self._bench.change({self._file: typed}, gesture=self._file)

    def _show_place(self) -> None:
        state = "unsaved: Ctrl+S saves" if self._file in self._session.edits else "as saved"
        self._place.setText(f"line {self.box.textCursor().blockNumber() + 1}  ·  {state}")
