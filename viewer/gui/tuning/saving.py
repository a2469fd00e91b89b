"""Saving edits: the changes are shown first, and nothing unsaved is dropped without asking."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QWidget

from viewer.core.climate import ClimateWorld
from viewer.core.diffs import compact_changes
from viewer.core.editing import EditableWorld
from viewer.core.problems import InputError
from viewer.core.wording import counted
from viewer.gui.shell import Shell
from viewer.gui.tuning.bench import Bench
from viewer.gui.tuning.highlighter import DIFF, code_box
from viewer.gui.widgets import column, plain_label
from viewer.sources.saving import own_folder, save_edits, save_elsewhere

SAVE, COPY, DISCARD = "Save", "Save as a copy…", "Discard"


def changes_box(before: Mapping[str, str], after: Mapping[str, str]) -> QWidget:
    lines = []
    for change in compact_changes(before, after):
        lines.append(f"@@ {change.file}:{change.line}")
        for sign, middle in (("-", change.old), ("+", change.new)):
            lines += [f"{sign} {line}" for line in f"{change.lead}{middle}{change.trail}".splitlines()]
    box = code_box(DIFF)
    box.setReadOnly(True)
    box.setPlainText("\n".join(lines))
    return box


def ask(parent: QWidget, title: str, text: str, answers: list[str], *parts: QWidget) -> str:
    """The answer that was chosen, the first being the default; empty for Cancel."""
    dialog, chosen = QDialog(parent), list[str]()
    dialog.setWindowTitle(title)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    for answer in answers:
        button = buttons.addButton(answer, QDialogButtonBox.ButtonRole.AcceptRole)
        button.setDefault(answer == answers[0])
        button.clicked.connect(partial(chosen.append, answer))
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(column(plain_label(text, wrap=True), *parts, buttons, margin=12))
    dialog.resize(900, 200 + 190 * len(parts))
    buttons.setFocus()
    accepted = dialog.exec()
    dialog.deleteLater()
    return chosen[-1] if accepted and chosen else ""


class Saving(QObject):
    """It writes at once: the files are small, and the window must know the outcome before it closes."""

    def __init__(self, shell: Shell, bench: Bench) -> None:
        super().__init__(shell)
        self._shell, self._session, self._bench = shell, shell.session, bench
        self.action = shell.add_action(
            "Edit", "Save changes…", "Ctrl+S", "Show the changes, then save them", self._save
        )
        shell.enable_when(lambda: bench.editable, self.action)
        shell.before_leaving.append(self._settle)
        self._session.watch(
            lambda: bool(self._session.edits), lambda: shell.setWindowModified(bool(self._session.edits))
        )

    def _save(self) -> None:
        self._bench.flushing.emit()
        if not self._session.edits:
            self._shell.say("There is nothing to save.")
        elif copy := self._offer("These are the changes.", [])[1]:
            source = self._session.state.source
            below = source.locations if isinstance(self._session.world, ClimateWorld) else ()
            self._session.open(replace(source, locations=(*below, str(copy))), self._session.state)

    def _settle(self) -> bool:
        self._bench.flushing.emit()
        try:
            return not self._session.edits or self._offer("These changes have not been saved.", [DISCARD])[0]
        except InputError as error:
            self._shell.complain(error)
            return False

    def _offer(self, opening: str, more: list[str]) -> tuple[bool, Path | None]:
        """Whether the edits were dealt with, and the copy if they went to one."""
        world, edits, originals = self._session.loaded.saved, self._session.edits, self._bench.originals
        assert isinstance(world, EditableWorld)
        folder = own_folder(world, edits)
        elsewhere = "a new data pack, to lie over the others" if isinstance(world, ClimateWorld) else "a copy"
        notes = [
            opening,
            "" if folder else f"{world.name} stays as it is, and they are saved in {elsewhere}.",
        ]
        notes.append("They have an error, so the engine will not run them." * bool(self._session.refusal))
        answers = [*([SAVE] if folder else []), COPY, *more]
        answer = ask(
            self._shell, "Save changes", " ".join(filter(None, notes)), answers, changes_box(originals, edits)
        )
        copy = self._ask_folder(world.name) if answer == COPY else None
        if copy:
            save_elsewhere(world, edits, copy)
            self._shell.say(f"Saved a copy as {copy}")
        elif folder and answer == SAVE:
            self._shell.say(f"Saved {counted(len(save_edits(folder, originals, edits)), 'file')}.")
        elif answer != DISCARD:
            return False, None
        self._bench.forget()
        return True, copy

    def _ask_folder(self, name: str) -> Path | None:
        suggested = Path.home() / re.sub(r"\W+", "-", f"my {name}")
        chosen, _ = QFileDialog.getSaveFileName(self._shell, "Name the new folder", str(suggested))
        return Path(chosen) if chosen else None
