"""The legend card."""

from collections.abc import Hashable, Sequence
from math import ceil

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from viewer.render.legend import LegendEntry, Swatch
from viewer.render.qt.cards import FAINT_INK, INK, LINE, MARGIN, draw_card, draw_text, fitted, text_width
from viewer.render.qt.image_cache import stamp

_PADDING = 9
_GAP = 5
_RAMP = 10
_SWATCH = 17  # a swatch and the space after it
_NARROWEST, _WIDEST = 150, 330
_ONE_COLUMN_UP_TO = 6
_MINOR_ROWS = 3
_ROOM_FOR_TWO = 290  # from this width on, cutting a few long names is better than listing half as many
_MOST_OF_HEIGHT, _MOST_OF_AREA = 0.42, 0.1  # beyond these shares of the picture, long lists are cut
_MOST_OF_WIDTH = 0.4
_MOST_OF_SMALL = 0.22  # beyond this share of a small picture, the lowest layers are left out


def draw_legend(painter: QPainter, entries: Sequence[LegendEntry], room: QRectF, ratio: float) -> QRectF:
    """Draw the legend in the bottom right corner of `room` to fit, and return its place."""
    widest = min(
        _WIDEST,
        max(room.width() * _MOST_OF_WIDTH, _NARROWEST + _SWATCH),
        room.width() - 2 * (MARGIN + _PADDING),
    )
    width = min(max([_NARROWEST, *map(_natural_width, entries)]), widest)
    rows = max((len(entry.swatches) for entry in entries), default=0)
    available = room.height() - 2 * (MARGIN + _PADDING) - LINE
    tallest = min(available * _MOST_OF_HEIGHT, _MOST_OF_AREA * room.width() * room.bottom() / max(width, 1))
    while rows > 3 and _total_height(entries, width, rows) > tallest:
        rows = min(rows - 1, int(available / LINE))
    while entries and _total_height(entries, width, rows) > available:
        entries = entries[:-1]
    most = _MOST_OF_SMALL * room.width() * room.bottom() / max(width, 1)
    while len(entries) > 1 and _total_height(entries, width, rows) > most:
        entries = entries[:-1]
    if not entries or width < _NARROWEST / 2:
        return QRectF()
    card = QRectF(0, 0, ceil(width) + 2 * _PADDING, _total_height(entries, width, rows) + 2 * _PADDING - 4)
    card.moveBottomRight(room.bottomRight() - QPointF(MARGIN, MARGIN))

    def draw(painter: QPainter, box: QRectF) -> None:
        draw_card(painter, box)
        top = box.top() + _PADDING - 3
        for entry in entries:
            _draw_entry(painter, entry, box.left() + _PADDING, top, width, rows)
            top += _height(entry, width, rows) + _GAP

    stamp(painter, card, ratio, tuple(_content(entry, width, rows) for entry in entries), draw)
    return card


def _content(entry: LegendEntry, width: float, rows: int) -> Hashable:
    """Return all that is shown of an entry, as a cache key."""
    columns = map(tuple, _columns(entry, width, rows))
    ramp = None if entry.ramp is None else entry.ramp.tobytes()
    return entry.title, ramp, entry.ends, entry.cutoffs, entry.note, *columns


def _column_width(entry: LegendEntry) -> float:
    return max(text_width(swatch.text) for swatch in entry.swatches) + _SWATCH + 8


def _natural_width(entry: LegendEntry) -> float:
    columns = 1 if len(entry.swatches) <= _ONE_COLUMN_UP_TO else 2
    return max(text_width(entry.title), columns * _column_width(entry) if entry.swatches else 0)


def _columns(entry: LegendEntry, width: float, rows: int) -> list[Sequence[Swatch]]:
    swatches = entry.swatches
    fits_twice = len(swatches) > _ONE_COLUMN_UP_TO and width >= min(2 * _column_width(entry), _ROOM_FOR_TWO)
    count = 2 if fits_twice else 1
    lines = count * (min(rows, _MINOR_ROWS) if entry.is_minor else rows)
    if len(swatches) > lines:
        swatches = (*swatches[: lines - 1], Swatch("", f"+{len(swatches) - lines + 1} more"))
    length = ceil(len(swatches) / count)
    return [swatches[column * length : (column + 1) * length] for column in range(count)]


def _height(entry: LegendEntry, width: float, rows: int) -> float:
    ramp = 0 if entry.ramp is None else _RAMP + 2 + LINE
    return LINE + ramp + LINE * len(_columns(entry, width, rows)[0])


def _total_height(entries: Sequence[LegendEntry], width: float, rows: int) -> float:
    return sum(_height(entry, width, rows) + _GAP for entry in entries) - _GAP


def _draw_entry(
    painter: QPainter, entry: LegendEntry, left: float, top: float, width: float, rows: int
) -> None:
    draw_text(painter, left, top, fitted(entry.title, width))
    top += LINE
    if entry.ramp is not None:
        bar = QRectF(left, top + 1, width, _RAMP)
        painter.fillRect(bar, QColor("#3c424d"))
        painter.drawImage(bar, QImage(entry.ramp.data, len(entry.ramp), 1, QImage.Format.Format_ARGB32))
        painter.setPen(QPen(INK, 1.5))
        for place in entry.cutoffs:
            painter.drawLine(
                QPointF(left + place * width, top - 1), QPointF(left + place * width, top + _RAMP + 3)
            )
        top += _RAMP + 2
        low, high = entry.ends
        note = fitted(entry.note, width - 2 * max(text_width(low), text_width(high)) - 12)
        for text, share in ((low, 0.0), (note, 0.5), (high, 1.0)):
            draw_text(painter, left + share * (width - text_width(text)), top, text, FAINT_INK)
    columns = _columns(entry, width, rows)
    for number, column in enumerate(columns):
        x = left + number * width / len(columns)
        for row, (color, text) in enumerate(column):
            if color:
                painter.setPen(QPen(QColor(255, 255, 255, 70), 0.6))
                painter.setBrush(QColor(color))
                painter.drawRoundedRect(QRectF(x, top + row * LINE + 3, 11, 11), 2, 2)
            draw_text(
                painter,
                x + _SWATCH,
                top + row * LINE,
                fitted(text, width / len(columns) - _SWATCH - 4),
                FAINT_INK,
            )
