"""The tray's list, with the title and the note of the chosen entry."""

from dataclasses import replace

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from viewer.gui.panels.report.entry_list import THUMBNAIL, EntryListModel
from viewer.gui.tasks import delayed_call
from viewer.gui.widgets import column, line_edit, plain_label, plain_tip, row, small_button
from viewer.report.entry_store import StoredEntry
from viewer.report.model import Entry

_KEEP_AFTER_MS = 400
_RETAKE_TIP = "Replace its picture by the view as it is now"
_EMPTY = "Nothing is collected yet. Add views, seams and figures here, then write them as one report."
_ID = Qt.ItemDataRole.UserRole


class TrayList(QWidget):
    """The list of the tray's entries, with the controls for the chosen one."""

    show_wanted = Signal()
    retake_wanted = Signal()
    typing_ended = Signal()

    def __init__(self, model: EntryListModel) -> None:
        super().__init__()
        self._model = model
        self._edited = ""  # the id of the entry whose words are in the two boxes
        self._typed: dict[str, tuple[str, str]] = {}  # titles and notes on their way to the store
        self.list = QListWidget()
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setIconSize(THUMBNAIL)
        self.list.setMinimumHeight(THUMBNAIL.height() + 12)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.currentRowChanged.connect(self._show_chosen)
        self.list.itemDoubleClicked.connect(self.show_wanted)
        self.title = line_edit("Title", "Tab goes on to the note. Enter or Esc returns to the map.")
        self.title.returnPressed.connect(self._end_typing)
        self.note = QPlainTextEdit(placeholderText="What is wrong here?", tabChangesFocus=True)
        self.note.setFixedHeight(54)
        self._pause = delayed_call(self, _KEEP_AFTER_MS, self._keep_words)
        self.title.textEdited.connect(lambda: self._pause.start())
        self.note.textChanged.connect(self._pause.start)
        self.buttons = {
            "↑": small_button("", "Move it up", lambda: self._move(later=False), "mdi6.arrow-up"),
            "↓": small_button("", "Move it down", lambda: self._move(later=True), "mdi6.arrow-down"),
            "Show": small_button(
                "Show", "Go back to its view", self.show_wanted.emit, "mdi6.map-search-outline"
            ),
            "Retake": small_button(
                "Retake", _RETAKE_TIP, self.retake_wanted.emit, "mdi6.camera-retake-outline"
            ),
            "Remove": small_button("", "Take it out of the tray", self._remove, "mdi6.delete-outline"),
        }
        up, down, *others = self.buttons.values()
        self._filled = QWidget()
        self._filled.setLayout(column(self.list, row(up, down, None, *others), self.title, self.note))
        self._hint = plain_label(_EMPTY, "faint", wrap=True)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.undo = small_button("Put back", "", model.undo_removal, "mdi6.undo")
        self.setLayout(column(self._hint, self._filled))
        model.changed.connect(self._list_entries)
        self._list_entries()

    @property
    def chosen(self) -> tuple[str, StoredEntry] | None:
        id = item.data(_ID) if (item := self.list.currentItem()) else ""
        return (id, self._model.contents[id]) if id in self._model.contents else None

    def ask_title(self) -> None:
        """Let the user type the title of the last entry, which need not be drawn yet."""
        self.list.setCurrentRow(self.list.count() - 1)
        self.title.setFocus()
        self.title.selectAll()

    def flush(self) -> None:
        """Keep what was typed a moment ago."""
        if self._pause.isActive():
            self._pause.stop()
            self._keep_words()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._end_typing()
        else:
            super().keyPressEvent(event)

    def _end_typing(self) -> None:
        self.flush()
        self.typing_ended.emit()

    def _keep_words(self) -> None:
        id, title, note = self._edited, self.title.text(), self.note.toPlainText()
        self._typed[id] = title, note

        def kept() -> None:
            if self._typed.get(id) == (title, note):
                del self._typed[id]

        self._model.run(lambda _: self._model.store.change(id, title=title, note=note), kept)

    def _entries(self) -> dict[str, Entry]:
        """Return the entries, with those still being drawn and the words that are not stored yet."""
        entries = {id: kept.entry for id, kept in self._model.contents.items()}
        entries |= {id: Entry(title) for id, title in self._model.coming.items()}
        for id in entries.keys() & self._typed:
            entries[id] = replace(entries[id], title=self._typed[id][0], note=self._typed[id][1])
        return entries

    def _move(self, later: bool) -> None:
        if chosen := self.chosen:
            self._model.run(lambda _: self._model.store.move(chosen[0], later))

    def _remove(self) -> None:
        if chosen := self.chosen:
            self.flush()
            self._model.remove(chosen[0])

    def _list_entries(self) -> None:
        contents, index = self._entries(), self.list.currentRow()
        self.list.blockSignals(True)
        self.list.clear()
        for id, entry in contents.items():
            about = " ".join(entry.note.split()) or (
                str(entry.recipes[0].world) if entry.recipes else "tables" if entry.tables else "being drawn…"
            )
            item = QListWidgetItem(self._model.icon(entry), f"{entry.title}\n{about}", self.list)
            item.setData(_ID, id)
            item.setSizeHint(QSize(0, THUMBNAIL.height() + 6))
            item.setToolTip(plain_tip(f"{entry.title}\n{entry.note}".strip()))
        ids = list(contents)
        self.list.setCurrentRow(
            ids.index(self._edited) if self._edited in ids else min(max(index, 0), len(ids) - 1)
        )
        self.list.blockSignals(False)
        self._filled.setVisible(bool(contents))
        self._hint.setVisible(not contents)
        latest = self._model.removed[-1:]
        self.undo.setVisible(bool(latest))
        self.undo.setToolTip(plain_tip(f"Put back “{latest[0][1].entry.title}”") if latest else "")
        self._show_chosen()

    def _show_chosen(self) -> None:
        id = item.data(_ID) if (item := self.list.currentItem()) else ""
        if not (entry := self._entries().get(id)):
            return
        for text in ("Show", "Retake"):
            self.buttons[text].setEnabled(bool(entry.recipes))
        if id == self._edited and (self._pause.isActive() or self.title.hasFocus() or self.note.hasFocus()):
            return  # the boxes are ahead of the store
        self.flush()
        self._edited = id
        self.title.setText(entry.title)
        self.title.setCursorPosition(0)
        self.note.setPlainText(entry.note)
        self._pause.stop()
