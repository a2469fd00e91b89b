"""How a row of the layer list is drawn, and where its parts lie."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from viewer.gui.icons import icon
from viewer.gui.panels.layers.rows import LayerRow
from viewer.gui.theme import ink
from viewer.render.qt.fonts import font, metrics
from viewer.render.style import Mode

Index = QModelIndex | QPersistentModelIndex
EYE_WIDTH, _FOLD_WIDTH, _KEY_WIDTH = 28, 22, 22
_HEIGHT, _HEADING_HEIGHT, _INDENT = 34, 24, 12
_THUMBNAIL = QSize(42, 28)
_NO_MASK = QColor("#868a91")  # what shows through a mask's thumbnail


class RowPainter(QStyledItemDelegate):
    """Draws an eye, a thumbnail, the title over the value, the number key and a fold arrow."""

    def __init__(
        self,
        parent: QWidget,
        row_at: Callable[[int], LayerRow],
        image_of: Callable[[LayerRow], QImage | None],
        value_of: Callable[[LayerRow], str],
    ) -> None:
        super().__init__(parent)
        self._row_at, self._image_of, self._value_of = row_at, image_of, value_of

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, _HEIGHT if self._row_at(index.row()).layer else _HEADING_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, box = self._row_at(index.row()), option.rect
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        if not row.layer:
            painter.fillRect(box, ink("window"))
            _draw_text(painter, box.adjusted(8, 0, -_FOLD_WIDTH, 0), row.title, "faint", 11)
        else:
            if option.state & QStyle.StateFlag.State_Selected:
                painter.fillRect(box, ink("chosen"))
            elif option.state & QStyle.StateFlag.State_MouseOver:
                painter.fillRect(box, ink("stripe"))
            self._draw_layer(painter, box, row)
        if row.unfolded is not None:
            arrow = "mdi6.chevron-down" if row.unfolded else "mdi6.chevron-right"
            icon(arrow, "faint").paint(painter, _square(box, fold_left(row, box.right()) + 3))
        painter.restore()

    def _draw_layer(self, painter: QPainter, box: QRect, row: LayerRow) -> None:
        eye = icon("mdi6.eye", "link") if row.is_shown else icon("mdi6.eye-off-outline", "disabled")
        eye.paint(painter, _square(box, box.left() + 6))
        picture = QRect(box.topLeft(), _THUMBNAIL).translated(EYE_WIDTH + _INDENT * row.is_part, 3)
        painter.fillRect(picture, _NO_MASK)
        if image := self._image_of(row):
            painter.drawImage(picture, image)
        else:
            icon("mdi6.image-outline", "paper").paint(painter, _square(picture, picture.center().x() - 7))
        key = _square(box, box.right() - _KEY_WIDTH + 2)
        words = QRect(box)
        words.setLeft(picture.right() + 8)
        words.setRight(fold_left(row, box.right()) - 2)
        _draw_text(
            painter, words.adjusted(0, 2, 0, -16) if row.mode is Mode.COLOR else words, row.title, "text", 12
        )
        _draw_text(painter, words.adjusted(0, 17, 0, -2), self._value_of(row), "faint", 11)
        if row.key:
            painter.setPen(ink("line"))
            painter.drawRoundedRect(key.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)
            painter.setPen(ink("faint"))
            painter.drawText(key, Qt.AlignmentFlag.AlignCenter, str(row.key))


def fold_left(row: LayerRow, right: int) -> int:
    """Return where a row's fold arrow and number key begin. Without either, that is its right end."""
    return right - _KEY_WIDTH * bool(row.key) - _FOLD_WIDTH * (row.unfolded is not None)


def _square(box: QRect, left: int) -> QRect:
    return QRect(left, box.center().y() - 7, 16, 16)


def _draw_text(painter: QPainter, box: QRect, text: str, color: str, size: int) -> None:
    painter.setFont(font(size))
    painter.setPen(ink(color))
    fitted = metrics(size).elidedText(text, Qt.TextElideMode.ElideMiddle, box.width())
    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, fitted)
