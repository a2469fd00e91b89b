"""A part of a panel that folds away under its title."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from viewer.gui.icons import icon
from viewer.gui.widgets import ElidedLabel, column, flat_button, row


class FoldingSection(QWidget):
    """A title with an arrow and any further buttons, over a body. A click on the title folds the body."""

    unfolded = Signal()

    def __init__(self, title: str, body: QWidget, *buttons: QWidget) -> None:
        super().__init__()
        self.title, self.body = ElidedLabel(), body
        self.title.setText(title)
        self.title.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self._arrow = flat_button("mdi6.chevron-down", "Fold or unfold", self._toggle)
        heading = row(self._arrow, self.title, *buttons, grow=self.title)
        heading.setSpacing(2)
        self.setLayout(column(heading, body))

    def set_folded(self, folded: bool) -> None:
        self.body.setHidden(folded)
        self._arrow.setIcon(icon("mdi6.chevron-right" if folded else "mdi6.chevron-down"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.title.geometry().contains(event.position().toPoint()):
            self._toggle()

    def _toggle(self) -> None:
        self.set_folded(not self.body.isHidden())
        if not self.body.isHidden():
            self.unfolded.emit()
