"""The dialog for a world's options, which also asks what its files leave open. The engines give its rows."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from viewer.core.problems import InputError
from viewer.engines.options import NeedsOption, OptionField, word_of
from viewer.engines.registry import option_groups
from viewer.engines.source import Source
from viewer.gui.option_previews import MOST_CHOICES, OptionPreviews
from viewer.gui.tasks import delayed_call
from viewer.gui.widgets import column, line_edit, plain_label, row

_PREVIEW_AFTER_MS = 300
_UNSET = "work it out"
_YES_NO = {True: "yes", False: "no"}
_BETWEEN_NUMBERS = re.compile(r"[\sx×;]+|,(?!\d{3}\b)")  # as in "300x170" and "-1,000, 50"


class OptionsDialog(QDialog):
    """A form with one row for each option that has an effect on the world, beside pictures of the result."""

    def __init__(self, parent: QWidget, source: Source, question: NeedsOption | None) -> None:
        super().__init__(parent)
        self.source, self._question = source, question
        self.controls: dict[str, QComboBox | QLineEdit] = {}
        self.setWindowTitle(f"Open {Path(source.locations[-1]).name}")
        self.message = plain_label(
            "Leave alone what you do not know. If it matters, you will be asked.", wrap=True
        )
        self.previews = OptionPreviews()
        self._pause = delayed_call(self, _PREVIEW_AFTER_MS, self._preview)
        values = {name: v for kind in option_groups() for name, v in vars(source.options(kind)).items()}
        shown = source.applicable_options() | ({question.option} if question else set())
        self._rows = {
            each.name: each for kind in option_groups() for each in kind.described() if each.name in shown
        }
        self._form = QFormLayout()
        self._form.setVerticalSpacing(4)
        for name, each in self._rows.items():
            control = self.controls[name] = _control(each)
            _set(each, control, values[name])
            changed = control.currentIndexChanged if isinstance(control, QComboBox) else control.textChanged
            changed.connect(lambda _: self._pause.start())
            self._form.addRow(each.about.label, control)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        (middle := row(self.previews, self._form)).setSpacing(16)
        self.setLayout(column(self.message, middle, buttons, margin=12))
        self.previews.setVisible(bool(source.exports))
        self.previews.asked.connect(self._ask_too)
        self.previews.chosen.connect(self._choose)
        self.previews.confirmed.connect(self.accept)
        if question:
            self._ask(question)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._preview()

    def accept(self) -> None:
        try:
            self.source = self._answered()
        except InputError as error:
            self.message.setText(str(error))
        else:
            super().accept()

    def done(self, result: int) -> None:
        self._pause.stop()
        self.previews.runner.close()
        super().done(result)

    def _ask(self, question: NeedsOption) -> None:
        self._question, option = question, self._rows[question.option]
        hint = "Choose the picture that looks right." if len(question.choices) > 1 else ""
        self.message.setText(f"{Path(question.problem.file).name}: {question.reason}.\n{hint}".strip())
        self.controls[option.name].setFocus()
        self._form.labelForField(self.controls[option.name]).setStyleSheet("color: palette(link)")
        self.previews.offer(
            [f"{option.about.label}: {_text(each)}" for each in question.choices[:MOST_CHOICES]]
        )
        if question.choices:
            self._choose(0)

    def _ask_too(self, question: NeedsOption) -> None:
        """Put the question that the preview ran into, so that it is answered in this same dialog."""
        if question.option in self._rows:
            self._ask(question)
            self._preview()

    def _choose(self, number: int) -> None:
        if question := self._question:
            _set(self._rows[question.option], self.controls[question.option], question.choices[number])
            self._pause.stop()

    def _preview(self) -> None:
        if not (self.isVisible() and self.source.exports):
            return
        with suppress(InputError):  # a value that is half typed
            # An export is shown without the world beneath it, which may be slow to draw.
            source = replace(
                self._answered(), locations=(str(self.source.exports[0]),), knobs=(), restored=False
            )
            if self._question:
                self.previews.show_answers(source, self._question)
            else:
                self.previews.show_world(source)

    def _answered(self) -> Source:
        return self.source.with_options(**{name: self._read(each) for name, each in self._rows.items()})

    def _read(self, option: OptionField) -> Any:
        control = self.controls[option.name]
        if isinstance(control, QComboBox):
            return _choices(option)[control.currentIndex()]
        if not (text := control.text().strip()):
            return option.default
        if option.word_count > 1:
            return option.value_of([word for word in _BETWEEN_NUMBERS.split(text) if word])
        return option.value_of(text.split(",") if option.repeats else [text])


def ask_options(parent: QWidget, source: Source, question: NeedsOption | None = None) -> Source | None:
    """Show the dialog, and return the source with the user's answers, or None if they cancel."""
    dialog = OptionsDialog(parent, source, question)
    answered = dialog.source if dialog.exec() else None
    dialog.deleteLater()
    return answered


def _choices(option: OptionField) -> Sequence[object]:
    choices = (True, False) if option.type is bool else option.about.choices
    return list(dict.fromkeys([option.default, *choices])) if choices else []


def _control(option: OptionField) -> QComboBox | QLineEdit:
    unset = option.about.placeholder or _text(option.default)
    if not (choices := _choices(option)):
        return line_edit(unset, option.about.help)
    box = QComboBox()
    box.setToolTip(option.about.help)
    box.addItems([unset if choice is None else _text(choice) for choice in choices])
    return box


def _set(option: OptionField, control: QComboBox | QLineEdit, value: Any) -> None:
    if isinstance(control, QComboBox):
        control.setCurrentText(_text(value))
    elif value not in (None, option.default):
        control.setText(", ".join(map(word_of, value)) if option.repeats else _text(value))


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return " ".join(map(str, value))
    return _UNSET if value is None else _YES_NO[value] if isinstance(value, bool) else str(value)
