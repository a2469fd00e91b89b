"""Keeps the notes on the map and the note store alike."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject

from viewer.app.note_store import NoteChange, SyncResult, in_known_order, sync_notes
from viewer.gui.shell import Shell
from viewer.render.marks import Mark


class NoteSync(QObject):
    """Stores each change of the notes, and takes up those of other windows."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell, self._session = shell, shell.session
        self._locations: tuple[str, ...] = ()
        self._notes: tuple[Mark, ...] = ()
        self._unwritten: list[NoteChange] = []
        self._runner = shell.runner(watched=False)
        self._session.watch(
            lambda: (self._session.is_open, self._session.state.source.locations, self._session.state.notes),
            self._record,
        )
        self._session.document.about_to_leave.connect(self._leave)
        self._session.opened.connect(self._record)
        shell.closing.connect(self._finish)
        shell.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate and self._locations:
            self._sync()  # another window may have changed the notes
        return False

    def _leave(self) -> None:
        self._locations = ()

    def _record(self) -> None:
        """Store what has changed. The notes that a world opens with only add to its stored ones."""
        state = self._session.state
        if state.source.is_transient:
            return
        before = self._notes if state.source.locations == self._locations else ()
        if self._session.is_open and (state.source.locations, state.notes) != (self._locations, before):
            self._locations, self._notes = state.source.locations, state.notes
            self._unwritten.append(NoteChange(self._locations, before, state.notes))
            self._sync()

    def _sync(self) -> None:
        if not self._runner.busy:  # or else the result that is on its way starts the next
            self._start()

    def _start(self) -> None:
        changes, locations = tuple(self._unwritten), self._locations
        done = partial(self._show, len(changes))
        self._runner.start(lambda _: sync_notes(changes, locations), done, interrupt=False)

    def _show(self, count: int, result: SyncResult) -> None:
        is_latest = count == len(self._unwritten)
        if result.error:
            self._shell.warn(f"Your notes cannot be kept, and will be lost when you quit. {result.error}")
        else:
            del self._unwritten[:count]
        self._shell.warn(*result.warnings)
        if not is_latest:
            self._start()
        elif (notes := in_known_order(result.notes, self._notes)) != self._notes:
            self._notes = notes
            self._session.adopt(replace(self._session.state, notes=notes))

    def _finish(self) -> None:
        self._runner.close()
        if self._unwritten:
            sync_notes(self._unwritten)
