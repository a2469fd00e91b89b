"""Grid lines, ticks and their labels."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from viewer.render.grid_lines import GridLines
from viewer.render.kernels import Pixels, copy_with_lines
from viewer.render.qt.cards import draw_tag, tag_box
from viewer.render.qt.image_cache import stamp

_DASH = 9  # device pixels of each level's colour, on a line that several share
_UNDER_COARSER = 0.65  # so that the coarsest level stands out
_TICK = 12
_CROSS = 3
_CROSSES_AT_MOST = 600


def copy_under_lines(pixels: Pixels, source: Pixels, grids: Sequence[GridLines], top: int) -> None:
    """Copy a band of the map, from the row `top`, with grid lines on each cell's first pixel."""
    height, width = pixels.shape
    in_view = [grid for grid in grids if grid.columns or grid.rows]
    lines = [
        (grid, ink.rgba(), shift)
        for grid in in_view
        for ink, shift in _inks(grid, 1.0 if grid is in_view[-1] else _UNDER_COARSER)
    ]
    inks, rows = np.empty((len(lines), 3), np.intp), np.zeros((len(lines), height), np.intp)
    columns: list[int] = []
    for number, (grid, color, shift) in enumerate(lines):
        first = len(columns)
        columns += [x + shift for x in grid.columns if 0 <= x + shift < width]
        inks[number] = color, first, len(columns)
        rows[number, [y + shift - top for y in grid.rows if 0 <= y + shift - top < height]] = 1
    copy_with_lines(pixels, source, inks, np.array(columns, np.intp), rows)
    _dash_shared(pixels, [(grid.color, grid.columns) for grid in in_view], 0, top)
    _dash_shared(pixels.T, [(grid.color, grid.rows) for grid in in_view], top, 0)


def _dash_shared(pixels: Pixels, levels: Sequence[tuple[str, Sequence[int]]], left: int, top: int) -> None:
    """Repaint each column that several levels share with dashes of all their colours."""
    colors_at, columns_of = defaultdict(list), defaultdict(list)
    for color, columns in levels if len(levels) > 1 else ():
        for column in columns:
            colors_at[column - left].append(color)
    for column, colors in colors_at.items():
        if len(colors) > 1 and 0 <= column < pixels.shape[1]:
            columns_of[tuple(colors)].append(column)
    for shared, columns in columns_of.items():
        palette = np.array([QColor(color).rgb() for color in shared], np.uint32)
        pixels[:, columns] = palette[(np.arange(len(pixels)) + top) // _DASH % len(shared), None]


def draw_ticks(painter: QPainter, grids: Sequence[GridLines], size: QRect, ratio: float) -> None:
    """Draw the grids as ticks, in whole device pixels so that all are equally sharp."""
    painter.setPen(Qt.PenStyle.NoPen)
    for number, grid in reversed(list(enumerate(grids))):
        bars = _ticks(grid, size, ratio * (1 + number / 2))  # longer, so that a finer level hides none
        for ink, shift in _inks(grid, 1.0):
            painter.setBrush(ink)
            painter.drawRects([bar.translated(shift, shift) for bar in bars])


def _inks(grid: GridLines, strength: float) -> list[tuple[QColor, int]]:
    """List a line's colours with their shifts: first a dark edge, which keeps it visible on snow."""
    color, shadow = QColor(grid.color), QColor(0, 0, 0)
    color.setAlphaF(grid.strength * strength * 0.95)
    shadow.setAlphaF(grid.strength * strength * 0.7)
    return [(shadow, 1), (color, 0)]


def _ticks(grid: GridLines, size: QRect, ratio: float) -> list[QRect]:
    length, arm = round(_TICK * ratio), round(_CROSS * ratio)
    bars = [QRect(x, y, 1, length) for x in grid.columns for y in (0, size.height() - length)]
    bars += [QRect(x, y, length, 1) for y in grid.rows for x in (0, size.width() - length)]
    if len(grid.columns) * len(grid.rows) <= _CROSSES_AT_MOST:
        for x in grid.columns:
            for y in grid.rows:
                bars += [QRect(x - arm, y, 2 * arm + 1, 1), QRect(x, y - arm, 1, 2 * arm + 1)]
    return bars


def draw_labels(
    painter: QPainter, grids: Sequence[GridLines], view: QRectF, ratio: float, taken: list[QRectF]
) -> None:
    """Draw labels along the top and left edges, each in the cell that it names, coarse levels first."""
    for grid in reversed(grids):
        for axis, pixel, text in grid.labels:
            along = pixel / ratio + 3
            box = tag_box(along, 3, text) if axis == "x" else tag_box(3, along, text)
            if view.contains(box) and not any(map(box.intersects, taken)):
                taken.append(box.adjusted(-4, -2, 4, 2))
                draw = partial(draw_tag, text=text, color=QColor(grid.color))
                stamp(painter, box, ratio, (text, grid.color), draw)
