"""Small widgets that several panels need. Qt takes text for markup unless told otherwise; these tell it."""

from collections.abc import Callable, Iterable
from html import escape
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

Box = TypeVar("Box", bound=QBoxLayout)
Control = TypeVar("Control", bound=QWidget)
Part = QWidget | QLayout | None


def plain_label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setProperty("role", role)
    return label


def set_role(widget: QWidget, role: str) -> None:
    """Pick a look from the style sheet, such as "heading", "faint" or "bad"."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().polish(widget)


def plain_tip(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{escape(text)}</p>" if text else ""


def menu_text(text: str) -> str:
    """For buttons and menus, where a lone & would vanish."""
    return text.replace("&", "&&")


class ElidedLabel(QLabel):
    """Never widens its panel. Text that does not fit loses its middle, and is whole in the tooltip."""

    def __init__(self, role: str = "") -> None:
        super().__init__(" ", textFormat=Qt.TextFormat.PlainText)
        self._text = ""
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        """Not QLabel's, which has the whole window laid out again."""
        self._text = text
        self.setToolTip(plain_tip(text))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


def small_button(text: str, tip: str, action: Callable[[], object] | None = None) -> QToolButton:
    button = _without_focus(QToolButton())
    button.setText(text)
    button.setToolTip(tip)
    if action:
        button.clicked.connect(lambda: action())
    return button


def push_button(text: str, tip: str, action: Callable[[], object], primary: bool = False) -> QPushButton:
    button = _without_focus(QPushButton(text))
    button.setToolTip(tip)
    button.setProperty("role", "primary" if primary else "")
    button.clicked.connect(lambda: action())
    return button


def check_box(text: str = "") -> QCheckBox:
    return _without_focus(QCheckBox(text))


def combo_box(tip: str = "") -> QComboBox:
    box = _without_focus(QComboBox())
    box.setToolTip(tip)
    box.setMaxVisibleItems(20)
    return box


def slider(lowest: int, highest: int, page: int) -> QSlider:
    control = _without_focus(QSlider(Qt.Orientation.Horizontal))
    control.setRange(lowest, highest)
    control.setPageStep(page)
    return control


def line_edit(placeholder: str = "", tip: str = "") -> QLineEdit:
    box = QLineEdit(placeholderText=placeholder)
    box.setToolTip(tip)
    return box


def _without_focus(control: Control) -> Control:
    """Clicking it leaves the keyboard with the map."""
    control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return control


def swatch_icon(color: QColor | str) -> QIcon:
    pixmap = QPixmap(QSize(24, 24))
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(0, 0, 0, 110))
        painter.setBrush(QColor(color))
        painter.drawRoundedRect(3, 3, 18, 18, 4, 4)
    return QIcon(pixmap)


def row(*parts: Part) -> QHBoxLayout:
    """None is a stretch."""
    return _filled(QHBoxLayout(), parts, 0)


def column(*parts: Part, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin)


def _filled(box: Box, parts: Iterable[Part], margin: int) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(5)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QWidget):
            box.addWidget(part)
        else:
            box.addLayout(part)
    return box
