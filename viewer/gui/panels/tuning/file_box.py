"""One of a pack's files in a text box. Typing becomes an edit, and other edits show in the box."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QTextCursor

from viewer.app.history import Draft
from viewer.app.line_endings import shown_text, typed_text
from viewer.gui.panels.tuning.controller import TuningController
from viewer.gui.panels.tuning.highlighter import CODE, code_box
from viewer.gui.session import Session
from viewer.gui.tasks import delayed_call

_PAUSE_MS = 400  # so that a half-typed word is not reported as an error
_KEEP_MS = 250  # typing without a pause reaches the recovery copy this often


class FileBox(QObject):
    """Keeps a text box and one file's edit alike."""

    def __init__(
        self, parent: QObject, session: Session, controller: TuningController, file: str = ""
    ) -> None:
        super().__init__(parent)
        self._controller, self._text = controller, ""
        self.file, self.box = file, code_box(CODE)
        self._pause = delayed_call(self, _PAUSE_MS, self._hand_in)
        self._keeping = delayed_call(self, _KEEP_MS, self._keep)
        self.box.textChanged.connect(self._note_typing)
        controller.flushing.connect(self._hand_in)
        session.watch(lambda: controller.texts.get(self.file), self._follow)

    def open(self, file: str) -> None:
        if self.file in self._controller.texts:
            self._hand_in()
        self.file = file
        self._load()

    def go_to(self, line: int) -> None:
        """Put the cursor on a line, and scroll that line to the top."""
        self._place(line - 1, line - 1)

    def _place(self, cursor: int, top: int) -> None:
        document = self.box.document()
        self.box.setTextCursor(
            QTextCursor(document.findBlockByNumber(min(cursor, document.blockCount() - 1)))
        )
        self.box.verticalScrollBar().setValue(top)

    def _load(self) -> None:
        if (text := self._controller.texts.get(self.file, "")) != self._text:
            place = self.box.textCursor().blockNumber(), self.box.verticalScrollBar().value()
            self._text = text
            self.box.setPlainText(shown_text(text))
            self._pause.stop()
            self._keeping.stop()
            self._place(*place)

    def _follow(self) -> None:
        """Show the file's new text. Typing that it would wipe out becomes an edit, and so a conflict."""
        if self._pause.isActive():
            self._hand_in()
        self._load()

    def _note_typing(self) -> None:
        self._pause.start()
        if not self._keeping.isActive():
            self._keeping.start()

    def _typed(self) -> str:
        # toPlainText would turn no-break spaces into plain ones.
        shown = self.box.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")
        return typed_text(self._text, shown)

    def _draft(self, typed: str) -> Draft:
        """Return the unsaved work with this typing, made from the text that the box was given."""
        now, exists = self._controller.history.now, self.file in self._controller.saved_texts
        if typed == self._text:
            return now
        is_first = exists and self.file not in now.edits
        return now.changed({self.file: typed}, {self.file: self._text} if is_first else {})

    def _keep(self) -> None:
        if self.file:
            self._controller.draft_changed.emit(self._draft(self._typed()))

    def _hand_in(self) -> None:
        self._pause.stop()
        if self.file and (typed := self._typed()) != self._text:
            draft, self._text = self._draft(typed), typed
            self._controller.redraft(draft, gesture=self.file)
