"""A4 pages of a PDF, filled from top to bottom with text, tables and lossless pictures."""

from collections.abc import Mapping, Sequence
from types import TracebackType
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QByteArray, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgRenderer

from viewer.core.png import png_size
from viewer.core.table import Table
from viewer.render.qt import histogram_figure
from viewer.render.qt.typesetting import UNLIMITED, TextBlock, column_widths, continued, page_font

_LEFT, _TOP, _WIDTH, _BOTTOM = 52, 52, 690, 1056
_TALLEST_PICTURE = 620
_GUTTER, _CELL, _BADGE = 10, 6, 116
_HALF = (_WIDTH - _GUTTER) / 2
_LEGIBLE = 0.7  # the least scale at which a picture's legend is easily read
_SIDE_COLUMN = 220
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
    """A picture for a PDF page, with its caption and the command that draws it again."""

    png: bytes
    caption: str
    command: str


class _PlacedImage(NamedTuple):
    """A picture and its words, laid out from the corner of their strip."""

    png: bytes
    box: QRectF
    caption: TextBlock
    command: TextBlock
    words: QRectF


Row = Sequence[PageImage]
Strip = list[_PlacedImage]
"""What stands side by side, and is never split over pages."""


class PdfPages:
    """Writes a PDF from top to bottom, turning pages as they fill.

    It is a context manager, after which `content` is the file. Any one thread may use it.
    """

    def __init__(self, title: str, attachments: Mapping[str, bytes]) -> None:
        self.content = b""
        self._title, self._page, self._y = title, 1, float(_TOP)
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

    def turn(self) -> None:
        """End the page. The next one begins only if something is put on it."""
        self._y = _BOTTOM

    def gap(self, height: float) -> None:
        self._y += height if self._y > _TOP else 0

    def title(self, text: str, byline: str) -> None:
        self._flow(TextBlock("SEAMSCOPE REPORT", page_font(10), _TONES["plain"][0]))
        self._flow(TextBlock(text, page_font(27), _INK, _WIDTH))
        self._flow(TextBlock(byline, page_font(13), _FAINT, _WIDTH))
        self.gap(18)

    def heading(self, text: str, rows: Sequence[Row]) -> None:
        """Write a heading, on a new page unless this one has room for all its pictures."""
        self.gap(26)
        self._need(170 + sum(_height(strip) for row in rows for strip in _strips(row)))
        self._flow(TextBlock(text, page_font(19), _INK, _WIDTH))
        self._rule(_RULE, below=3)
        self.gap(12)

    def subheading(self, text: str) -> None:
        self.gap(14)
        self._need(100)
        self._flow(TextBlock(text, page_font(14), _INK, _WIDTH))
        self.gap(4)

    def paragraph(self, text: str, faint: bool = False) -> None:
        if text:
            self._flow(TextBlock(text, page_font(11 if faint else 13), _FAINT if faint else _INK, _WIDTH))
            self.gap(10)

    def panel(self, text: str, tone: str, size: int) -> None:
        self._boxed(TextBlock(text, page_font(size), _TONES[tone][0], _WIDTH - 28), _TONES[tone][1], 14)
        self.gap(12)

    def point(self, badge: str, tone: str, text: str, detail: str) -> None:
        self._need(60)
        label = TextBlock(badge, page_font(10), _TONES[tone][0])
        self._fill(QRectF(_LEFT, self._y, label.width + 14, 18), _TONES[tone][1], 9)
        label.draw_line(self._painter, 0, _LEFT + 7, self._y + 1.5)
        self.item("", text, detail, _BADGE)
        self.gap(5)

    def item(self, label: str, text: str, detail: str = "", indent: int = 24) -> None:
        body = TextBlock(text, page_font(12), _INK, _WIDTH - indent)
        self._side_by_side([TextBlock(label, page_font(12), _FAINT), body], [_LEFT, _LEFT + indent])
        self._flow(TextBlock(detail, page_font(11), _FAINT, _WIDTH - indent), _LEFT + indent)
        self.gap(4)

    def facts(self, facts: Sequence[tuple[str, str]]) -> None:
        """Write names and values in two columns."""
        face, half = page_font(10), _WIDTH / 2
        for start in range(0, len(facts), 2):
            pairs = facts[start : start + 2]
            texts = [
                t
                for name, value in pairs
                for t in (TextBlock(name, face, _FAINT), TextBlock(value, face, _INK, half - 62))
            ]
            self._side_by_side(texts, [_LEFT, _LEFT + 50, _LEFT + half + 5, _LEFT + half + 55])
        self.gap(8 * bool(facts))

    def pictures(self, row: Row) -> None:
        strips = _strips(row)
        self._need(sum(map(_height, strips)))  # a pair is there to be compared
        for strip in strips:
            self._need(_height(strip))
            page, top, bottom = self._page, self._y, self._y + _height(strip)
            for each in strip:
                self._painter.drawImage(each.box.translated(_LEFT, top), QImage.fromData(each.png))
            for each in strip:
                self._y = top + each.words.top()
                self._flow(each.caption, _LEFT + each.words.left())
                if each.command.lines:
                    self._y += 2
                    self._boxed(each.command, _TINT, _CELL, _LEFT + each.words.left(), each.words.width())
            self._y = bottom if page == self._page else self._y

    def plots(self, title: str, plots: Sequence[tuple[str, str]]) -> None:
        """Draw a grid of plots, each a name and an SVG drawing."""
        width, height = histogram_figure.SIZE
        self._need(2 * height)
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
            if self._need(min(sum(together), 400)):
                self._row(headings, lefts, _FAINT)
            self._row(cells, lefts, _RULE)
        self.gap(6)
        self.paragraph(table.note, faint=True)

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

    def _boxed(
        self, text: TextBlock, paper: str, padding: int, left: float = _LEFT, width: float = _WIDTH
    ) -> None:
        height = text.height + 1.5 * padding
        self._need(height)
        self._fill(QRectF(left, self._y, width, min(height, _BOTTOM - self._y)), paper, 5)
        self._y += 0.75 * padding
        self._flow(text, left + padding)
        self._y += 0.75 * padding

    def _fill(self, box: QRectF, color: str, radius: float) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(QColor(color))
        self._painter.drawRoundedRect(box, radius, radius)

    def _rule(self, color: str, below: float = 0) -> None:
        self._painter.fillRect(QRectF(_LEFT, self._y + below, _WIDTH, 0.6), QColor(color))

    def _need(self, height: float) -> bool:
        """Turn the page unless it has so much room left, and return whether it was turned."""
        if self._y + height <= _BOTTOM or self._y == _TOP:
            return False
        self._footer()
        self._writer.newPage()
        self._page, self._y = self._page + 1, _TOP
        return True

    def _footer(self) -> None:
        TextBlock(self._title, page_font(9), _FAINT, _WIDTH - 60).draw_line(
            self._painter, 0, _LEFT, _BOTTOM + 20
        )
        TextBlock(str(self._page), page_font(9), _FAINT, _WIDTH, True).draw_line(
            self._painter, 0, _LEFT, _BOTTOM + 20
        )


def _cell(text: str, color: str, width: float = UNLIMITED, to_right: bool = False) -> TextBlock:
    return TextBlock(text, page_font(10), color, width, to_right)


def _strips(row: Row) -> list[Strip]:
    """Lay out a row of pictures. A pair shares a strip only if its legends stay legible."""
    widths = [(png_size(picture.png) or (1, 1))[0] for picture in row]
    if len(row) <= 2 and max(widths) * _LEGIBLE <= _HALF:
        return [[_placed(picture, index * (_HALF + _GUTTER), _HALF) for index, picture in enumerate(row)]]
    if len(row) == 2 and max(widths) * _LEGIBLE <= (room := _WIDTH - _SIDE_COLUMN - _GUTTER):
        return [[_placed(picture, 0, room, words_beside=True)] for picture in row]
    return [[_placed(picture, 0, _WIDTH)] for picture in row]


def _placed(picture: PageImage, left: float, room: float, words_beside: bool = False) -> _PlacedImage:
    width, height = png_size(picture.png) or (1, 1)
    fit = min(room / width, _TALLEST_PICTURE / height, 1)
    box = QRectF(left, 0, width * fit, height * fit)
    words = (
        QRectF(room + _GUTTER, 0, _SIDE_COLUMN, 0)
        if words_beside
        else QRectF(left, box.bottom() + 3, room, 0)
    )
    caption = TextBlock(picture.caption, page_font(10), _FAINT, words.width())
    face, line = page_font(9, fixed=True), words.width() - 2 * _CELL
    command = TextBlock(continued(picture.command, face, line), face, _INK, line)
    words.setHeight(caption.height + (command.height + 2 * _CELL if command.lines else 0))
    return _PlacedImage(picture.png, box, caption, command, words)


def _height(strip: Strip) -> float:
    return max(max(each.box.bottom(), each.words.bottom()) for each in strip) + 9
