"""The dialog for a world's options, which also asks what its files leave open. The engines give its rows."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from viewer.core.problems import InputError
from viewer.engines.options import NeedsOption, OptionField, word_of
from viewer.engines.registry import option_groups
from viewer.engines.source import Source
from viewer.gui.widgets import column, line_edit, plain_label

_UNSET = "work it out"
_YES_NO = {True: "yes", False: "no"}
_BETWEEN_NUMBERS = re.compile(r"[\sx×;]+|,(?!\d{3}\b)")  # as in "300x170" and "-1,000, 50"


class OptionsDialog(QDialog):
    """A form with one row for each option that has an effect on the world."""

    def __init__(self, parent: QWidget, source: Source, question: NeedsOption | None) -> None:
        super().__init__(parent)
        self.source = source
        self.controls: dict[str, QComboBox | QLineEdit] = {}
        self.setWindowTitle(f"Open {Path(source.locations[-1]).name}")
        self.setMinimumWidth(440)
        self.message = plain_label(
            "Leave alone what you do not know. If it matters, you will be asked.", wrap=True
        )
        values = {name: v for kind in option_groups() for name, v in vars(source.options(kind)).items()}
        shown = source.applicable_options()
        if question:
            shown.add(question.option)
            values[question.option] = next(iter(question.choices), None)
            others = " or ".join(map(_text, question.choices[1:]))
            hint = "The likeliest answer is filled in." + (f" It may also be {others}." if others else "")
            self.message.setText(
                f"{Path(question.problem.file).name}: {question.reason}.\n{hint if question.choices else ''}"
            )
        self._rows = [each for kind in option_groups() for each in kind.described() if each.name in shown]
        form = QFormLayout()
        for each in self._rows:
            self.controls[each.name] = _control(each, values[each.name])
            form.addRow(each.about.label, self.controls[each.name])
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(self.message, form, buttons, margin=12))
        if question:
            self.controls[question.option].setFocus()
            form.labelForField(self.controls[question.option]).setStyleSheet("color: palette(link)")

    def accept(self) -> None:
        try:
            self.source = self.source.with_options(**{each.name: self._read(each) for each in self._rows})
        except InputError as error:
            self.message.setText(str(error))
        else:
            super().accept()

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


def _control(option: OptionField, value: Any) -> QComboBox | QLineEdit:
    if choices := _choices(option):
        box = QComboBox()
        box.addItems([_text(choice) for choice in choices])
        box.setCurrentText(_text(value))
        return box
    edit = line_edit(option.about.placeholder or _text(option.default))
    if value not in (None, option.default):
        edit.setText(", ".join(map(word_of, value)) if option.repeats else _text(value))
    return edit


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return " ".join(map(str, value))
    return _UNSET if value is None else _YES_NO[value] if isinstance(value, bool) else str(value)
