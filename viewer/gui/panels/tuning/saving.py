"""Saving edits: the changes are shown first, and nothing unsaved is dropped without asking."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import unified_diff
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget

from viewer.app.history import Draft
from viewer.app.line_endings import shown_text
from viewer.core.diffs import compact_changes
from viewer.core.editing import EditableWorld, differs_only_by_knobs, knob_changes
from viewer.core.formatting import counted
from viewer.core.problems import InputError
from viewer.core.saving import own_folder, save_edits, save_elsewhere
from viewer.gui.panels.tuning.controller import TuningController
from viewer.gui.panels.tuning.highlighter import DIFF, code_box
from viewer.gui.shell import Shell
from viewer.gui.widgets import column, dialog_buttons, plain_label

SAVE, COPY, DISCARD, CARRY = "Save", "Save as a copy…", "Discard", "Turn the same knobs in the new file"
_LONGEST_LINE = 300


def _change_lines(before: Mapping[str, str], after: Mapping[str, str]) -> Iterator[str]:
    """Yield a diff of whole lines, or just the changed stretches of a file that is one long line."""
    for file, text in after.items():
        if max(map(len, text.splitlines()), default=0) <= _LONGEST_LINE:
            old, new = (shown_text(each).splitlines() for each in (before.get(file, ""), text))
            for line in list(unified_diff(old, new, n=0, lineterm=""))[2:]:
                hunk = re.match(r"@@ \S+ \+(\d+)", line)
                yield f"@@ {file}:{hunk[1]}" if hunk else line
            continue
        for change in compact_changes(before, {file: text}):
            yield f"@@ {file}:{change.line}  {change.lead}▸{change.trail}"
            yield from (f"-{change.old}", f"+{change.new}")


def changes_box(before: Mapping[str, str], after: Mapping[str, str]) -> QWidget:
    box = code_box(DIFF)
    box.setReadOnly(True)
    box.setPlainText("\n".join(_change_lines(before, after)))
    return box


def ask(parent: QWidget, title: str, text: str, answers: list[str], *parts: QWidget) -> str:
    """Ask a question, and return the chosen answer, or "" for Cancel. The first is the default."""
    dialog, chosen = QDialog(parent), list[str]()
    dialog.setWindowTitle(title)
    buttons = dialog_buttons(dialog, *answers)
    buttons.clicked.connect(lambda button: chosen.append(button.text()))
    dialog.setLayout(column(plain_label(text, wrap=True), *parts, buttons, margin=12))
    dialog.resize(QSize(900, 200 + 190 * len(parts)).boundedTo(parent.window().size() * 0.95))
    buttons.setFocus()
    accepted = dialog.exec()
    dialog.deleteLater()
    return chosen[-1] if accepted and chosen else ""


class Saving:
    """Saves the edits. It writes at once, since the window must know the outcome before it closes."""

    def __init__(self, shell: Shell, controller: TuningController) -> None:
        self._shell, self._session, self._controller = shell, shell.session, controller
        self._carrier = shell.runner()

    def save(self) -> None:
        self._controller.flushing.emit()
        if not self._session.document.edits:
            self._shell.say("There is nothing to save.")
        elif copy := self._offer("These are the changes.", [])[1]:
            source = self._session.state.source
            world = self._session.world
            below = source.locations if isinstance(world, EditableWorld) and world.saves_overlay else ()
            self._session.open(
                replace(source, locations=(*below, str(copy))), self._session.state, is_copy=True
            )

    def settle(self) -> bool:
        """Ask about the edits before a world is left, and return whether they were saved or given up."""
        if not self._shell.may_ask:
            return True
        try:
            return self._offer("These changes have not been saved.", [DISCARD])[0]
        except InputError as error:
            self._shell.show_error(error)
            return False

    def _offer(self, opening: str, more: list[str]) -> tuple[bool, Path | None]:
        """Offer to save. Return whether the edits were dealt with, and the copy if they went to one."""
        world, draft = self._session.document.loaded.saved, self._controller.history.now
        edits, originals = draft.edits, draft.originals
        assert isinstance(world, EditableWorld)
        folder = own_folder(world, edits)
        elsewhere = "a new pack, to lie over the others" if world.saves_overlay else "a copy"
        notes = [
            opening,
            "" if folder else f"{world.name} stays as it is, and they are saved in {elsewhere}.",
        ]
        notes.append(
            "They have an error, so the engine will not run them." * bool(self._session.document.refusal)
        )
        answers = [*([SAVE] if folder else []), COPY, *more]
        if conflicts := self._controller.conflicts:
            notes = [
                f"{', '.join(conflicts)} has changed on disk since you began, and will not be overwritten."
            ]
            answers = [CARRY, COPY, DISCARD]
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
            if answer == CARRY:
                self._carrier.start(lambda _: _carried(world, draft), self._controller.redraft)
            return False, None
        self._controller.forget(saved=answer != DISCARD)
        return True, copy

    def _ask_folder(self, name: str) -> Path | None:
        suggested = Path.home() / re.sub(r"\W+", "-", f"my {name}")
        chosen, _ = QFileDialog.getSaveFileName(self._shell, "Name the new folder", str(suggested))
        return Path(chosen) if chosen else None


def _carried(saved: EditableWorld, draft: Draft) -> Draft:
    """Make the draft's turns of knobs again, in the files as they are now."""
    in_conflict = draft.conflicts(saved.texts)
    before = saved.edited({file: text for file, text in draft.originals.items() if file in saved.texts})
    after = before.edited({file: text for file, text in draft.edits.items() if file in saved.texts})
    if not differs_only_by_knobs(before, after):
        raise InputError(
            "you changed more than knobs, so save a copy and merge the two by hand", in_conflict[0]
        )
    others = {file: text for file, text in draft.edits.items() if file not in saved.texts}
    kept = Draft(others, {file: text for file, text in draft.originals.items() if file in others})
    return kept.changed(saved.turned(knob_changes(before, after)), saved.texts)
