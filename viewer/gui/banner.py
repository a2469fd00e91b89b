"""Problems, shown over the top of the map until they are mended or dismissed."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QTextEdit

from viewer.core.problems import Problem, Severity
from viewer.gui.widgets import column, plain_label, row, set_role, small_button

_MAX_HEIGHT = 110


class Banner(QFrame):
    """A box over the map that lists problems under a heading."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.heading = plain_label(wrap=True)
        self.details = QTextEdit(readOnly=True)
        self.details.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.details.document().setDocumentMargin(0)
        self.details.document().documentLayout().documentSizeChanged.connect(self._fit)
        top = row(self.heading, small_button("×", "Dismiss (Esc)", self.hide), grow=self.heading)
        self.setLayout(column(top, self.details, margin=8))
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()

    def tell(self, heading: str, problems: Sequence[Problem]) -> None:
        """Show these problems, or hide the banner if there are none."""
        self.heading.setText(heading)
        self.details.setPlainText("\n".join(dict.fromkeys(map(str, problems))))
        if problems:
            set_role(self, "grave" if any(problem.severity is Severity.ERROR for problem in problems) else "")
        self.setVisible(bool(problems))

    def _fit(self) -> None:
        self.details.setFixedHeight(min(int(self.details.document().size().height()) + 2, _MAX_HEIGHT))
