"""Where a view's grid lines and their labels fall, in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from viewer.core.grid import Axis, GridLevel
from viewer.core.wording import short_block_text
from viewer.scene.camera import Viewport

# Spacings in logical pixels, between which a grid fades in.
_GONE, _FULL = 5, 28
_LABEL_ROOM: dict[Axis, int] = {"x": 130, "z": 60}

_NAMED_COLORS = {
    "chunk": "#ffffff",
    "group": "#56d4ff",
    "section": "#ffd83d",
    "region": "#ff8a4d",
    "sector": "#ff7ad9",
}
_OTHER_COLORS = ("#7dffb8", "#c3a6ff", "#ffb0a8", "#d4f06b")


class Label(NamedTuple):
    axis: Axis
    pixel: int
    text: str


@dataclass(frozen=True)
class GridLines:
    level: GridLevel
    color: str
    strength: float
    """0 when the lines are too dense to draw, up to 1."""
    columns: tuple[int, ...]
    rows: tuple[int, ...]
    labels: tuple[Label, ...]


def level_colors(levels: Sequence[GridLevel]) -> dict[str, str]:
    others = [level.name for level in levels if level.name not in _NAMED_COLORS]
    return _NAMED_COLORS | {
        name: _OTHER_COLORS[index % len(_OTHER_COLORS)] for index, name in enumerate(others)
    }


def grid_lines(level: GridLevel, color: str, viewport: Viewport, ratio: float) -> GridLines:
    """`ratio` is device pixels per logical pixel."""
    spacing = float(min(level.pitch_x, level.pitch_z) / viewport.scale) / ratio
    strength = min(max((spacing - _GONE) / (_FULL - _GONE), 0.0), 1.0)
    if not strength:
        return GridLines(level, color, 0.0, (), (), ())
    area = viewport.area
    pixels: dict[Axis, tuple[int, ...]] = {}
    labels: list[Label] = []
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
            if (index := level.index(axis, border)) % stride == 0 and strength > 0.3:
                labels.append(Label(axis, pixel, f"{level.title} {short_block_text(index)}"))
    return GridLines(level, color, strength, pixels["x"], pixels["z"], tuple(labels))
