"""Keeps a recovery copy of the unsaved edits, and offers back the copies that were left behind."""

import os
import time
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QLockFile, QObject

from viewer.app.history import Draft
from viewer.app.recovery import RecoveryCopy, RecoveryStore
from viewer.app.world_identity import world_places
from viewer.core.formatting import counted
from viewer.core.problems import InputError
from viewer.gui.keys import hint
from viewer.gui.notice import Notice
from viewer.gui.panels.tuning import saving
from viewer.gui.panels.tuning.controller import TuningController
from viewer.gui.shell import Shell

RESTORE, DISCARD, LATER = "Restore", "Discard…", "Not now"
_NAMED_FILES = 3


class Recovery(QObject):
    """Writes the recovery copy, and offers back those that earlier windows left."""

    def __init__(self, shell: Shell, controller: TuningController) -> None:
        super().__init__(shell)
        self._shell, self._session, self._controller = shell, shell.session, controller
        self._store = RecoveryStore(QLockFile)
        self._id = _new_id()
        self._unwritten: dict[str, RecoveryCopy | None] = {}  # by id; None removes the copy
        self._offers: dict[str, RecoveryCopy] = {}
        self._awaited: tuple[str, RecoveryCopy] | None = None  # to be restored when its world has opened
        self._started = False
        self._writer, self._finder = shell.runner(watched=False), shell.runner(watched=False)
        answers = {RESTORE: self._restore, DISCARD: self._discard, LATER: self._skip}
        self.offer = Notice({text: shell.guarded(act) for text, act in answers.items()})
        shell.add_notice(self.offer)
        tip = "Offer the unsaved changes that an earlier window left behind"
        shell.add_action("Edit", "Recover unsaved changes", "", tip, partial(self._find, asked=True))
        controller.draft_changed.connect(self._keep)
        self._session.document.about_to_leave.connect(self._leave)
        self._session.opened.connect(self._enter)
        self._session.document.open_failed.connect(lambda *_: self._find_at_start())
        shell.closing.connect(self._finish)

    def _keep(self, draft: Draft) -> None:
        copy = RecoveryCopy(
            source=self._session.state.source,
            name=self._session.world.name,
            time=time.time(),
            edits=dict(draft.edits),
            originals=dict(draft.originals),
        )
        self._unwritten[self._id] = copy if draft.edits and not copy.source.is_transient else None
        self._writer.start(lambda _: self._write(), self._report, interrupt=False)

    def _write(self) -> InputError | None:
        """Write what is waiting. What fails goes on waiting, unless something newer has come."""
        failure = None
        for id in list(self._unwritten):
            copy = self._unwritten.pop(id)
            try:
                if copy:
                    self._store.write(id, copy)
                else:
                    self._store.remove(id)
            except InputError as error:
                self._unwritten.setdefault(id, copy)
                failure = error
        self._store.release_all(but=self._id)
        return failure

    def _report(self, error: InputError | None) -> None:
        if error:
            self._shell.warn(f"Unsaved changes cannot be kept safe from a crash, so save often. {error}")

    def _leave(self) -> None:
        """Leave behind any edits that were made while the next world was opening."""
        self._controller.flushing.emit()
        self._id = _new_id()
        self._writer.start(lambda _: self._write(), self._report, interrupt=False)

    def _finish(self) -> None:
        self._controller.flushing.emit()
        self._writer.close()
        self._write()
        self._store.release_all()

    def _enter(self) -> None:
        awaited, self._awaited = self._awaited, None
        self.offer.hide()
        if awaited and awaited[1].source.locations == self._session.state.source.locations:
            self._shell.guarded(partial(self._apply, awaited[0]))()
        else:
            self._find()

    def _find_at_start(self) -> None:
        self._awaited = None
        if not self._started:
            self._find()

    def _find(self, asked: bool = False) -> None:
        """Look for the open world's copies, and at the start or on request for those of every world."""
        everywhere, self._started = asked or not self._started, True
        locations, warnings = self._session.state.source.locations, list[str]()

        def find() -> dict[str, RecoveryCopy]:
            copies, here = RecoveryStore(QLockFile).left_behind(warnings), set(world_places(locations))
            own = {id: c for id, c in copies.items() if here >= set(world_places(c.source.locations))}
            return own | copies if everywhere else own

        def show(offers: dict[str, RecoveryCopy]) -> None:
            self._offers = offers
            self._shell.warn(*warnings)
            self._show_offer()
            if asked and not offers:
                self._shell.say("No unsaved changes were left behind.")

        self._finder.start(lambda _: find(), show)

    def _show_offer(self) -> None:
        if copy := next(iter(self._offers.values()), None):
            files = (
                ", ".join(copy.edits) if len(copy.edits) <= _NAMED_FILES else counted(len(copy.edits), "file")
            )
            when = time.strftime("%d %B at %H:%M", time.localtime(copy.time)).lstrip("0")
            self.offer.tell(
                f"“{copy.name}” has changes from {when} that were never saved: {files}.\n"
                "Restore puts them back on the map. Your files stay as they are until you save."
            )

    def _skip(self) -> None:
        del self._offers[next(iter(self._offers))]
        self._shell.say("The changes are kept. Edit > Recover unsaved changes offers them again.")
        self._show_offer()

    def _discard(self) -> None:
        id, copy = next(iter(self._offers.items()))
        text, box = "These changes will be gone for good.", saving.changes_box(copy.originals, copy.edits)
        if saving.ask(self._shell, "Discard changes", text, [saving.DISCARD], box):
            del self._offers[id]
            store = RecoveryStore(QLockFile)
            store.claim(id)
            store.remove(id)
        self._show_offer()

    def _restore(self) -> None:
        id, copy = next(iter(self._offers.items()))
        now = self._session.state
        same = self._session.is_open and world_places(now.source.locations) == world_places(
            copy.source.locations
        )
        if not self._shell.may_leave():
            self._show_offer()
        elif same and replace(copy.source, locations=now.source.locations) == now.source:
            self._apply(id)
        else:
            self._awaited = id, copy
            self._session.open(
                copy.source, now if same else self._shell.settings.view_of(copy.source.locations)
            )

    def _apply(self, id: str) -> None:
        """Make a copy this window's own, so that it is there until its edits are saved or discarded."""
        earlier, self._id = self._id, id
        try:
            copy = self._store.claim(id)
        except InputError:
            self._id = earlier
            raise
        self._controller.restore(Draft(copy.edits, copy.originals))
        self._shell.say(hint("The changes are back. Ctrl+S saves them."))


def _new_id() -> str:
    return os.urandom(6).hex()
