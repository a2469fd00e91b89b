"""Where a view's grid lines and their labels fall, in pixels."""

import math
from collections.abc import Sequence
from colorsys import hsv_to_rgb
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from viewer.core.formatting import short_block_text
from viewer.core.grid import Axis, GridLevel
from viewer.render.camera import Viewport

# Spacings in logical pixels, between which a grid fades in.
_GONE, _LABELLED, _FULL = 5, 12, 28
_FAINTEST = 0.4  # a grid that is drawn at all can be seen
_LABEL_ROOM: dict[Axis, int] = {"x": 130, "z": 60}

_NAMED_COLORS = {
    "chunk": "#ffffff",
    "group": "#56d4ff",
    "section": "#ffd83d",
    "region": "#ff8a4d",
    "sector": "#ff7ad9",
    "tile": "#7dffb8",
}
_HUE_PER_OCTAVE = 0.382  # the golden angle, which keeps the usual pitches far apart


class GridLabel(NamedTuple):
    """The text that names a grid cell, and the column or row at which the cell begins."""

    axis: Axis
    pixel: int
    text: str


@dataclass(frozen=True)
class GridLines:
    """The columns, rows and labels of one grid level in a view."""

    level: GridLevel
    color: str
    strength: float
    """0 when the lines are too dense to draw, up to 1."""
    columns: tuple[int, ...]
    rows: tuple[int, ...]
    labels: tuple[GridLabel, ...]


def level_colors(levels: Sequence[GridLevel]) -> dict[str, str]:
    """Give each level a colour that depends on it alone, so that adding a grid changes no other."""
    return {level.name: _NAMED_COLORS.get(level.name) or _own_color(level) for level in levels}


def _own_color(level: GridLevel) -> str:
    shift = level.offset_x % level.pitch_x / level.pitch_x + level.offset_z % level.pitch_z / level.pitch_z
    hue = _HUE_PER_OCTAVE * math.log2(level.pitch_x * level.pitch_z) / 2 + 0.2 * bool(shift) + 0.3 * shift
    return "#" + bytes(round(255 * share) for share in hsv_to_rgb((hue + 0.2) % 1, 0.42, 1)).hex()


def _spacing(level: GridLevel, scale: Fraction, ratio: float) -> float:
    return float(min(level.pitch_x, level.pitch_z) / scale) / ratio


def is_too_dense(level: GridLevel, scale: Fraction, ratio: float) -> bool:
    return _spacing(level, scale, ratio) <= _GONE


@lru_cache(maxsize=64)  # panes share their lines, and a light or an orbit leaves them as they are
def grid_lines(level: GridLevel, color: str, viewport: Viewport, ratio: float) -> GridLines:
    """Find a level's lines in a view. `ratio` is device pixels per logical pixel."""
    if is_too_dense(level, viewport.scale, ratio):
        return GridLines(level, color, 0.0, (), (), ())
    spacing = _spacing(level, viewport.scale, ratio)
    strength = min(_FAINTEST + (1 - _FAINTEST) * (spacing - _GONE) / (_FULL - _GONE), 1.0)
    area = viewport.area
    pixels: dict[Axis, tuple[int, ...]] = {}
    labels: list[GridLabel] = []
    spans: dict[Axis, range] = {
        "x": range(area.x, area.x + area.width),
        "z": range(area.z, area.z + area.height),
    }
    for axis, span in spans.items():
        borders = level.borders(axis, span.start, span.stop)
        pixels[axis] = tuple(viewport.pixel_of(axis, border) for border in borders)
        # Every 2nd, 4th, ... index, so that labels keep to their lines while the map moves.
        stride = 1 << int(_LABEL_ROOM[axis] / spacing).bit_length()
        for border, pixel in zip(borders, pixels[axis], strict=True):
            if (index := level.index(axis, border)) % stride == 0 and spacing > _LABELLED:
                labels.append(GridLabel(axis, pixel, f"{level.title} {short_block_text(index)}"))
    return GridLines(level, color, strength, pixels["x"], pixels["z"], tuple(labels))
