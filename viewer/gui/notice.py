"""A message over the map that stays until it is answered, and blocks nothing."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from viewer.gui.widgets import column, plain_label, row


class Notice(QFrame):
    """A box over the map with a text and a button for each answer."""

    def __init__(self, answers: Mapping[str, Callable[[], object]]) -> None:
        """Make a notice in which each answer is a button, which hides the notice and then acts."""
        super().__init__()
        self.setObjectName("banner")
        self.label = plain_label(wrap=True)
        self.buttons = {text: QPushButton(text) for text in answers}
        for text, button in self.buttons.items():
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(self.hide)
            button.clicked.connect(answers[text])
        self.setLayout(column(self.label, row(None, *self.buttons.values()), margin=8))
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()

    def tell(self, text: str) -> None:
        self.label.setText(text)
        self.show()
