"""A4 pages of a PDF, filled from top to bottom with text, tables and lossless pictures."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import TracebackType
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QByteArray, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgRenderer

from viewer.core.png import png_size
from viewer.core.table import Table
from viewer.render.qt import histogram_figure
from viewer.render.qt.typesetting import UNLIMITED, TextBlock, column_widths, page_font

_LEFT, _TOP, _WIDTH, _BOTTOM = 52, 52, 690, 1056
_MOST_BLANK = 330  # a page is never turned with more room left than this, which is under a third of it
_TALLEST_PICTURE = 620
_LEAST_PICTURE = 170  # the height down to which a picture shrinks, to stay with its heading
_GUTTER, _CELL, _NUMBER, _BADGE = 10, 6, 28, 112
_WIDEST_PAIRED = 800  # pixels; at half a page's width, the lettering of a wider picture cannot be read
_SIDE_PICTURE = 200
_COMMAND_SIZES = range(9, 4, -1)
_PLOTS_ACROSS = 3
_LAST_ROWS = 3  # of a table, which stay on one page
_INK, _FAINT, _RULE, _TINT = "#1b2230", "#5c6778", "#d9dee6", "#f3f5f8"
_TONES = {  # ink and paper
    "bad": ("#a8202f", "#fdebed"),
    "warn": ("#7d5400", "#fdf3d8"),
    "good": ("#17693c", "#e3f6ea"),
    "plain": ("#1f5697", "#e9f1fb"),
}


class PageImage(NamedTuple):
    """A picture for a PDF page, with its caption."""

    png: bytes
    caption: str

    def size_within(self, width: float, height: float) -> QSizeF:
        own = QSizeF(*(png_size(self.png) or (1, 1)))
        return own * min(width / own.width(), height / own.height(), 1)


class PdfPages:
    """Writes a PDF from top to bottom, turning pages as they fill.

    It is a context manager, after which `content` is the file. Any one thread may use it.
    """

    def __init__(self, title: str, attachments: Mapping[str, bytes]) -> None:
        self.content = b""
        self._title, self._page, self._y = title, 1, float(_TOP)
        self._width = float(_WIDTH)
        """Of the text, which is narrower beside a picture."""
        self._awaits_picture = False
        """Whether the last heading has had no picture yet."""
        self._section = ""
        """The last heading, which each further page repeats until the next."""
        self._buffer = QBuffer()
        self._buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        self._writer = QPdfWriter(self._buffer)
        self._writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        self._writer.setPageMargins(QMarginsF())
        self._writer.setResolution(96)
        self._writer.setTitle(title)
        self._writer.setCreator("Seamscope")
        for name, content in attachments.items():
            self._writer.addFileAttachment(name, QByteArray(content))
        self._painter = QPainter(self._writer)
        self._painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)

    def __enter__(self) -> "PdfPages":
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        self._footer()
        self._painter.end()
        self.content = bytes(self._buffer.data().data())

    def gap(self, height: float) -> None:
        self._y += height if self._y > _TOP else 0

    def title(self, text: str, byline: str) -> None:
        self._flow(TextBlock("SEAMSCOPE REPORT", page_font(10), _TONES["plain"][0]))
        self._flow(TextBlock(text, page_font(27), _INK, _WIDTH))
        self._flow(TextBlock(byline, page_font(13), _FAINT, _WIDTH))
        self.gap(18)

    def heading(self, number: str, text: str, has_pictures: bool = False) -> None:
        self._section = ""
        self._need(_MOST_BLANK if has_pictures else 190)
        self._section = f"{number} {text}".strip()
        self.gap(22)
        self._awaits_picture, indent = has_pictures, _NUMBER + 6 if number else 0
        title = TextBlock(text, page_font(19), _INK, _WIDTH - indent)
        self._side_by_side([TextBlock(number, page_font(19), _FAINT), title], [_LEFT, _LEFT + indent])
        self._rule(_RULE, below=3)
        self.gap(14)

    def subheading(self, text: str) -> None:
        self.gap(14)
        self._need(100)
        self._flow(TextBlock(text, page_font(14), _INK, _WIDTH))
        self.gap(4)

    def paragraph(self, text: str, faint: bool = False) -> None:
        if text:
            self._flow(
                TextBlock(text, page_font(11 if faint else 13), _FAINT if faint else _INK, self._width)
            )
            self.gap(10)

    def panel(self, text: str, tone: str, size: int) -> None:
        self._boxed(TextBlock(text, page_font(size), _TONES[tone][0], _WIDTH - 28), _TONES[tone][1], 14)
        self.gap(12)

    def point(self, number: str, badge: str, tone: str, text: str, detail: str) -> None:
        """Write a line of the summary, with the number that it has on the overview."""
        self._need(60)
        if number:
            self._fill(QRectF(_LEFT, self._y - 1, 20, 20), _TONES[tone][0], 10)
            label = TextBlock(number, page_font(11), "#ffffff")
            label.draw_line(self._painter, 0, _LEFT + 10 - label.width / 2, self._y + 1)
        self._badge(badge, tone, _LEFT + _NUMBER)
        self.item("", text, detail, _NUMBER + _BADGE)
        self.gap(5)

    def lead(self, badge: str, tone: str, text: str, detail: str) -> None:
        """Write the sentence with which a finding's section begins."""
        self._badge(badge, tone, _LEFT)
        self._y += 24
        self._flow(TextBlock(text, page_font(15), _INK, self._width))
        self.gap(5)
        self.paragraph(detail, faint=True)

    def item(self, label: str, text: str, detail: str = "", indent: int = _NUMBER) -> None:
        body = TextBlock(text, page_font(12), _INK, _WIDTH - indent)
        self._side_by_side([TextBlock(label, page_font(12), _FAINT), body], [_LEFT, _LEFT + indent])
        self._flow(TextBlock(detail, page_font(11), _FAINT, _WIDTH - indent), _LEFT + indent)
        self.gap(4)

    def facts(self, facts: Sequence[tuple[str, str]], columns: int) -> None:
        width = self._width / columns
        lefts = [_LEFT + column * width + indent for column in range(columns) for indent in (0, 54)]
        for texts in _fact_lines(facts, columns, width):
            self._side_by_side(texts, lefts)
        self.gap(8 * bool(facts))

    def command(self, title: str, command: str) -> None:
        """Write a command on one line if it can be, since each shell continues a line in its own way."""
        room = _WIDTH - 2 * _CELL
        for size in _COMMAND_SIZES:
            if (text := TextBlock(command, page_font(size, fixed=True), _INK, room)).lines == 1:
                break
        self._need(45)
        self._flow(TextBlock(title, page_font(10), _FAINT, _WIDTH))
        self._boxed(text, _TINT, _CELL)
        self.gap(5)

    @contextmanager
    def beside(self, picture: PageImage | None) -> Iterator[None]:
        """Put a small picture at the right margin, with the text that is written meanwhile to its left."""
        if not picture:
            yield
            return
        self._need(_SIDE_PICTURE + 30)
        page, top, self._awaits_picture = self._page, self._y, False
        self._picture(picture, _LEFT + _WIDTH - _SIDE_PICTURE, _SIDE_PICTURE, _SIDE_PICTURE)
        bottom, self._y, self._width = self._y, top, _WIDTH - _SIDE_PICTURE - 2 * _GUTTER
        yield
        self._y, self._width = max(self._y, bottom + _GUTTER) if page == self._page else self._y, _WIDTH

    def pictures(
        self, row: Sequence[PageImage], columns: int = 1, facts: Sequence[tuple[str, str]] = ()
    ) -> None:
        """Draw pictures side by side, or wide ones each on its own, with the facts below on the same page.

        They shrink rather than leave a gap.
        """
        if (columns := max(columns, len(row))) > 1 and any(
            (png_size(each.png) or (1, 1))[0] > _WIDEST_PAIRED for each in row
        ):
            for each in row[:-1]:
                self.pictures([each])
            self.pictures(row[-1:], facts=facts)
            return
        width = (_WIDTH + _GUTTER) / columns - _GUTTER
        words = max(_caption(each, width).height for each in row) + 4
        for texts in _fact_lines(facts, 2, _WIDTH / 2):
            words += max(text.height for text in texts)
        words += _GUTTER * bool(facts)
        height = max(each.size_within(width, _TALLEST_PICTURE).height() for each in row)
        if not (self._awaits_picture and _BOTTOM - self._y >= _LEAST_PICTURE + words):
            self._need(height + words)
        height, self._awaits_picture = min(height, max(_BOTTOM - self._y - words, _LEAST_PICTURE)), False
        page, top, bottom = self._page, self._y, self._y
        for index, each in enumerate(row):
            self._y = top if page == self._page else self._y
            self._picture(each, _LEFT + index * (width + _GUTTER), width, height)
            bottom = max(bottom, self._y) if page == self._page else self._y
        self._y = bottom + _GUTTER
        self.facts(facts, 2)

    def plots(self, title: str, plots: Sequence[tuple[str, str]]) -> None:
        """Draw a grid of plots, each a name and an SVG drawing."""
        width, height = histogram_figure.SIZE
        self._need(height + 60)
        self.subheading(title)
        lefts = [_LEFT + index * (_WIDTH - width) / (_PLOTS_ACROSS - 1) for index in range(_PLOTS_ACROSS)]
        for start in range(0, len(plots), _PLOTS_ACROSS):
            row = plots[start : start + _PLOTS_ACROSS]
            self._need(height + 20)
            for (_, svg), left in zip(row, lefts, strict=False):
                QSvgRenderer(QByteArray(svg.encode())).render(
                    self._painter, QRectF(left, self._y, width, height)
                )
            self._y += height + 2
            self._side_by_side([TextBlock(name, page_font(10), _FAINT, width) for name, _ in row], lefts)
            self.gap(8)

    def table(self, table: Table, to_right: Sequence[bool]) -> None:
        if table.title:
            self.subheading(table.title)
        count = len(table.headings)
        rows = [(*row, *[""] * count)[:count] for row in (table.headings, *table.rows)]
        natural = [
            max(_cell(text, _INK).width for text in column) + 2 * _CELL + 1
            for column in zip(*rows, strict=True)
        ]
        widths = column_widths(natural, _WIDTH)
        spare = (_WIDTH - sum(widths)) / max(count, 1)
        lefts = [_LEFT + _CELL + sum(widths[:index]) + index * spare for index in range(count)]
        headings, *body = (
            [
                _cell(text, _INK if number else _FAINT, width - 2 * _CELL, right)
                for text, width, right in zip(row, widths, to_right, strict=True)
            ]
            for number, row in enumerate(rows)
        )
        self._need(70)
        self._row(headings, lefts, _FAINT)
        heights = [max((cell.height for cell in cells), default=0) + 6 for cells in body]
        for number, cells in enumerate(body):
            together = heights[number:] if len(body) - number == _LAST_ROWS else [heights[number]]
            if self._need(sum(together)):
                self._row(headings, lefts, _FAINT)
            self._row(cells, lefts, _RULE)
        self.gap(6)
        self.paragraph(table.note, faint=True)

    def _picture(self, picture: PageImage, left: float, width: float, height: float) -> None:
        size = picture.size_within(width, height)
        self._painter.drawImage(
            QRectF(left, self._y, size.width(), size.height()), QImage.fromData(picture.png)
        )
        self._y += size.height() + 3
        self._flow(_caption(picture, width), left)

    def _badge(self, text: str, tone: str, left: float) -> None:
        label = TextBlock(text, page_font(10), _TONES[tone][0])
        self._fill(QRectF(left, self._y, label.width + 14, 18), _TONES[tone][1], 9)
        label.draw_line(self._painter, 0, left + 7, self._y + 1.5)

    def _row(self, cells: Sequence[TextBlock], lefts: Sequence[float], rule: str) -> None:
        self._y += 3
        self._side_by_side(cells, lefts)
        self._y += 3
        self._rule(rule)

    def _flow(self, text: TextBlock, left: float = _LEFT) -> None:
        self._side_by_side([text], [left])

    def _side_by_side(self, texts: Sequence[TextBlock], lefts: Sequence[float]) -> None:
        """Write texts in columns, line by line, so that any length runs on to the next page."""
        leading = max((text.leading for text in texts), default=0)
        for index in range(max((text.lines for text in texts), default=0)):
            self._need(leading)
            for text, left in zip(texts, lefts, strict=False):
                text.draw_line(self._painter, index, left, self._y + 0.75 * (leading - text.leading))
            self._y += leading

    def _boxed(self, text: TextBlock, paper: str, padding: int) -> None:
        height = text.height + 1.5 * padding
        self._need(height)
        self._fill(QRectF(_LEFT, self._y, _WIDTH, min(height, _BOTTOM - self._y)), paper, 5)
        self._y += 0.75 * padding
        self._flow(text, _LEFT + padding)
        self._y += 0.75 * padding

    def _fill(self, box: QRectF, color: str, radius: float) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(QColor(color))
        self._painter.drawRoundedRect(box, radius, radius)

    def _rule(self, color: str, below: float = 0) -> None:
        self._painter.fillRect(QRectF(_LEFT, self._y + below, _WIDTH, 0.6), QColor(color))

    def _need(self, height: float) -> bool:
        """Turn the page if it lacks this room and is mostly full, and return whether it was turned."""
        if self._y + min(height, _MOST_BLANK) <= _BOTTOM or self._y == _TOP:
            return False
        self._footer()
        self._writer.newPage()
        self._page, self._y = self._page + 1, _TOP
        if self._section:  # or its pictures would seem to belong to the heading below them
            header = TextBlock(f"Continued: {self._section}", page_font(12), _INK, _WIDTH)
            header.draw_line(self._painter, 0, _LEFT, _TOP - 24)
        return True

    def _footer(self) -> None:
        TextBlock(self._title, page_font(9), _FAINT, _WIDTH - 60).draw_line(
            self._painter, 0, _LEFT, _BOTTOM + 20
        )
        TextBlock(str(self._page), page_font(9), _FAINT, _WIDTH, True).draw_line(
            self._painter, 0, _LEFT, _BOTTOM + 20
        )


def _fact_lines(facts: Sequence[tuple[str, str]], columns: int, width: float) -> Iterator[list[TextBlock]]:
    for start in range(0, len(facts), columns):
        yield [
            text
            for name, value in facts[start : start + columns]
            for text in (_cell(name, _FAINT), _cell(value, _INK, width - 64))
        ]


def _cell(text: str, color: str, width: float = UNLIMITED, to_right: bool = False) -> TextBlock:
    return TextBlock(text, page_font(10), color, width, to_right)


def _caption(picture: PageImage, width: float) -> TextBlock:
    return TextBlock(picture.caption, page_font(10), _FAINT, width)
