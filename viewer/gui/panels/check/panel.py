"""The Check panel: the verdict of `seamscope check` on the world as shown, with its findings."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from viewer.analysis.review import Review, review
from viewer.analysis.seams.intended import marks_file
from viewer.analysis.targets import unsaved_targets
from viewer.analysis.targets.reading import FILE_NAME
from viewer.app.warm_up import SEAMS, warm_up
from viewer.core.formatting import counted
from viewer.core.problems import InputError
from viewer.core.progress import Progress
from viewer.gui.keys import hint
from viewer.gui.shell import Shell
from viewer.gui.widgets import column, plain_label, row, set_role, small_button

_UNCHECKED = hint("The world has not been checked. F8 checks it.")
_CHECKING = "Checking…"
_OUTDATED = hint("The world has changed since this check. F8 checks it again.")
_REFUSED = "the last change does not work, so the last good map was checked"


class CheckPanel(QWidget):
    """Runs a review in the background, and withdraws its verdict when the world changes."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._session, self._runner = shell.session, shell.runner()
        self.verdict = plain_label(_UNCHECKED, wrap=True)
        self.findings = QPlainTextEdit(readOnly=True)
        self.findings.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        button = small_button(
            "Check", "Check the world as it is shown (F8)", self.start, "mdi6.clipboard-check-outline"
        )
        heading = row(self.verdict, button, grow=self.verdict)
        self.setLayout(column(heading, self.findings, margin=6))
        self._runner.failed.connect(self._fail)
        self._runner.idle.connect(self._note_cancel)
        self._session.watch(self._subject, self._outdate)
        self._session.opened.connect(self._clear)
        shell.enable_when(lambda: self._session.is_open, button)

    def start(self) -> None:
        session = self._session
        world, edits = session.world, session.document.edits
        refused = (_REFUSED,) if session.document.refusal and not session.document.opening else ()

        def check(progress: Progress) -> Review:
            warm_up(progress, SEAMS)
            found = review(world, progress, unsaved_targets(world, edits))
            return replace(found, omissions=(*refused, *found.omissions))

        self._say(_CHECKING)
        self.findings.setEnabled(False)
        self._runner.start(check, partial(self._show, bool(edits)))

    def _subject(self) -> object:
        """Return all that the verdict depends on."""
        session, marks_time = self._session, None
        if session.world.path:
            with suppress(OSError):
                marks_time = marks_file(session.world.path).stat().st_mtime_ns
        targets = session.document.edits.get(FILE_NAME), session.document.loaded.side_texts
        return session.world, targets, session.document.refusal, marks_time

    def _show(self, is_edited: bool, found: Review) -> None:
        sections = {f"{noun.capitalize()}s": lines for noun, lines in found.faults.items()}
        sections["Not examined"] = [*map(str, found.unread), *found.other_omissions]
        sections["Notes"] = list(map(str, found.notes))
        outcomes = found.targets.outcomes if found.targets else ()
        sections["What was checked"] = [
            *["The world as shown, with its unsaved changes."] * is_edited,
            f"{counted(len(outcomes), 'target')}: {found.targets.domain}."
            if found.targets
            else found.targets_remark,
            found.scan.verdict,
        ]
        blocks = ("\n    ".join([title, *lines]) for title, lines in sections.items() if lines)
        self.findings.setPlainText("\n".join(blocks))
        self.findings.setEnabled(True)
        self._say(found.verdict, "" if found.passed else "bad")

    def _outdate(self) -> None:
        if self.verdict.text() == _CHECKING:
            self.start()
        elif self.verdict.text() != _UNCHECKED:
            self._say(_OUTDATED, "caution")
            self.findings.setEnabled(False)

    def _clear(self) -> None:
        self._runner.cancel()
        self._say(_UNCHECKED)
        self.findings.clear()

    def _note_cancel(self) -> None:
        if self.verdict.text() == _CHECKING:
            self._clear()

    def _fail(self, error: InputError) -> None:
        self._say(f"The world could not be checked: {error}", "bad")
        self.findings.clear()

    def _say(self, text: str, role: str = "") -> None:
        self.verdict.setText(text)
        set_role(self.verdict, role)
