"""Small widgets that several panels need. Qt takes text for markup unless told otherwise; these tell it."""

from collections.abc import Callable, Iterable
from html import escape
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QColor, QIcon, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QStyledItemDelegate,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from viewer.gui.icons import icon
from viewer.gui.keys import hint

ICON_SIZE = QSize(16, 16)
STATUS_BUTTON_HEIGHT = 20  # with a taller one the status bar would grow, and the map would shrink
Box = TypeVar("Box", bound=QBoxLayout)
Control = TypeVar("Control", bound=QWidget)
Part = QWidget | QLayout | None


def plain_label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setProperty("role", role)
    return label


def set_role(widget: QWidget, role: str) -> None:
    """Pick a style from the style sheet, such as "heading", "faint" or "bad"."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().polish(widget)


def plain_tip(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{escape(text)}</p>" if text else ""


def menu_text(text: str) -> str:
    """Escape a text for buttons and menus, where a lone & would vanish."""
    return text.replace("&", "&&")


class ElidedLabel(QLabel):
    """A label that never widens its panel. Long text loses its middle, and is whole in the tooltip."""

    def __init__(self, role: str = "") -> None:
        super().__init__(" ", textFormat=Qt.TextFormat.PlainText)
        self._text = ""
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        """Change the text without laying the whole window out again, as QLabel would."""
        self._text = text
        self.setToolTip(plain_tip(text))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


def small_button(
    text: str, tip: str, action: Callable[[], object] | None = None, picture: str = ""
) -> QToolButton:
    """Return a button with a text, the icon of the name `picture`, or both."""
    button = _without_focus(QToolButton())
    button.setText(text)
    button.setIcon(icon(picture))
    button.setIconSize(ICON_SIZE)
    button.setToolTip(hint(tip))
    button.setAccessibleName(text or tip)
    if text and picture:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    if action:
        button.clicked.connect(lambda: action())
    return button


def flat_button(picture: str, tip: str, action: Callable[[], object] | None = None) -> QToolButton:
    """Return an icon without a frame, for the corner of a panel."""
    button = small_button("", tip, action, picture)
    set_role(button, "flat")
    return button


def action_button(action: QAction, picture: str = "", text: str = "") -> QToolButton:
    """Return a button that follows an action. With an icon, it shows only the `text` that it is given."""
    if picture:
        set_icon(action, picture, text)
    button = small_button(text, "", None, picture)
    button.setDefaultAction(action)
    return button


def report_button(what: str, action: Callable[[], object]) -> QToolButton:
    return small_button("To report", f"Add {what} to the report", action, "mdi6.file-plus-outline")


def set_icon(action: QAction, picture: str, text: str = "") -> None:
    """Give an action an icon, and a short text for its buttons."""
    action.setIcon(icon(picture))
    action.setIconVisibleInMenu(not action.isCheckable())  # where it would hide the tick
    action.setIconText(text)


def menu_button(text: str, tip: str, picture: str = "") -> QToolButton:
    """Return a button that drops down its own menu, which starts empty."""
    button = small_button(text, tip, None, picture)
    button.setMenu(QMenu(button))
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return button


def dialog_buttons(dialog: QDialog, *answers: str) -> QDialogButtonBox:
    """Return Cancel and these answers, which accept the dialog. The first is the default."""
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    for answer in answers:
        box.addButton(answer, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(answer == answers[0])
    box.accepted.connect(dialog.accept)
    box.rejected.connect(dialog.reject)
    return box


def push_button(
    text: str, tip: str, action: Callable[[], object], primary: bool = False, picture: str = ""
) -> QPushButton:
    button = _without_focus(QPushButton(icon(picture, "on_accent" if primary else "icon"), text))
    button.setToolTip(hint(tip))
    button.setProperty("role", "primary" if primary else "")
    button.clicked.connect(lambda: action())
    return button


def check_box(text: str = "") -> QCheckBox:
    return _without_focus(QCheckBox(text))


def combo_box(tip: str = "") -> QComboBox:
    box = _without_focus(QComboBox())
    box.setItemDelegate(QStyledItemDelegate(box))  # the default one ignores the style sheet
    box.setToolTip(hint(tip))
    box.setMaxVisibleItems(20)
    return box


def slider(lowest: int, highest: int, page: int) -> QSlider:
    control = _without_focus(QSlider(Qt.Orientation.Horizontal))
    control.setRange(lowest, highest)
    control.setPageStep(page)
    return control


def line_edit(placeholder: str = "", tip: str = "", picture: str = "") -> QLineEdit:
    box = QLineEdit(placeholderText=placeholder)
    if picture:
        box.addAction(icon(picture, "faint"), QLineEdit.ActionPosition.LeadingPosition)
    box.setToolTip(hint(tip))
    return box


def _without_focus(control: Control) -> Control:
    """Make a control leave the keyboard with the map when it is clicked."""
    control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return control


def swatch_icon(color: QColor | str) -> QIcon:
    pixmap = QPixmap(QSize(48, 48))
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(0, 0, 0, 110), 3))
        painter.setBrush(QColor(color))
        painter.drawRoundedRect(9, 9, 30, 30, 7, 7)
    swatch = QIcon(pixmap)
    swatch.addPixmap(pixmap, QIcon.Mode.Selected)  # which Qt would tint
    return swatch


def scrolled(page: QWidget) -> QScrollArea:
    """Return a page in a frameless area, which scrolls when the window is too low for it."""
    area = _without_focus(QScrollArea(widgetResizable=True))
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(page)
    return area


def holder(layout: QLayout) -> QWidget:
    """Return a plain widget around a layout."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def row(*parts: Part, grow: Part = None) -> QHBoxLayout:
    """Lay parts side by side. Spare room goes to each None, and to the part `grow`."""
    return _filled(QHBoxLayout(), parts, 0, grow)


def tile_row(*buttons: QToolButton) -> QHBoxLayout:
    """Fill a row with buttons that have their text under their icon, so that many fit into a panel."""
    for button in buttons:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        set_role(button, "tile")
    layout = row(*buttons)
    layout.setSpacing(2)
    return layout


def column(*parts: Part, margin: int = 0, grow: Part = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, grow)


def _filled(box: Box, parts: Iterable[Part], margin: int, grow: Part) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(5)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QWidget):
            box.addWidget(part, part is grow)
        else:
            box.addLayout(part, part is grow)
    return box
