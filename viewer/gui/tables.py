"""Tables of figures in the window."""

from collections.abc import Iterable, Iterator
from html import escape

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QTextBrowser

from viewer.core.table import Table
from viewer.gui.theme import ink

VERDICT_INKS = {"met": "good", "missed": "bad", "met, narrowly": "caution", "missed, narrowly": "bad"}


class TablesView(QTextBrowser):
    """Shows tables as real text, so that they can be selected and pasted."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.tables: list[Table] = []
        self._caption = ""

    def show_tables(self, tables: Iterable[Table], caption: str = "") -> None:
        self.tables, self._caption = list(tables), caption
        self._write()
        self.setEnabled(True)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self.tables:  # the theme's inks are in the text
            self._write()

    def _write(self) -> None:
        scrolled = self.verticalScrollBar().value()
        self.setHtml(
            "".join([_faint(self._caption), *(part for table in self.tables for part in _table(table))])
        )
        self.verticalScrollBar().setValue(scrolled)

    def outdate(self) -> None:
        """Turn grey until the next figures arrive."""
        self.setEnabled(False)
        if not self.tables:
            self.setPlainText("Measuring…")


def _table(table: Table) -> Iterator[str]:
    yield f"<p style='margin: 8px 0 2px; color: {ink('link')}'>{escape(table.title)}</p>"
    yield "<table cellspacing='0' cellpadding='2'>"
    for number, cells in enumerate((table.headings, *table.rows)):
        yield f"<tr bgcolor='{ink('stripe')}'>" if number % 2 else "<tr>"
        for cell in cells:
            name = VERDICT_INKS.get(cell) if number else "faint"
            color = f"color: {ink(name)};" if name else ""
            yield f"<td style='{color} padding-right: 14px; white-space: pre'>{escape(cell)}</td>"
        yield "</tr>"
    yield f"</table>{_faint(table.note)}"


def _faint(text: str) -> str:
    return f"<p style='margin: 2px 0; color: {ink('faint')}'>{escape(text)}</p>" if text else ""
