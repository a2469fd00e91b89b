"""The border sheet: close-ups of places where each grid level's borders cross."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from viewer.core.grid import Area, Axis, GridLevel
from viewer.core.world import World
from viewer.render.camera import Camera, nearest_zoom
from viewer.render.panes import SHEET_COLUMNS, Pane
from viewer.render.state import ViewState
from viewer.render.view_kinds import ViewKind

_FAR = 1001  # cells; odd, so that the crossing belongs to no coarser level
_MOST_LEVELS = 6
_PIXELS_A_CELL = 3


def block_scale(world: World, state: ViewState, pixels: float = _PIXELS_A_CELL) -> Fraction:
    """The zoom at which each of the shown layers' smallest cells is about this many pixels wide."""
    shown = (world.layers.get(style.layer) for style in state.styles if style.visible)
    return nearest_zoom(min((layer.cell for layer in shown if layer), default=1) / pixels)


def plan_sheet(world: World, state: ViewState) -> list[Pane]:
    """List the close-ups, level by level. Each has a camera of its own, and ticks for its level alone.

    Its title names the cell whose north-west corner it shows.
    They show the levels that are switched on, or else all. A world without any border has none.
    """
    levels = state.levels(world)
    levels = [level for level in levels if level.name in state.grids] or levels
    plain, scale = replace(state, kind=ViewKind.MAP, ticks_only=True, legend=False), block_scale(world, state)
    return [
        Pane(
            f"{level.title} {level.index('x', x)}, {level.index('z', z)}",
            replace(plain, camera=Camera(Fraction(x), Fraction(z), scale), grids=(level.name,)),
        )
        for level in levels[:_MOST_LEVELS]
        for x, z in dict.fromkeys(
            _stored_crossings(world, level) if world.extent else _crossings(world, level)
        )
    ]


def _crossings(world: World, level: GridLevel) -> Iterator[tuple[int, int]]:
    """Far and near below zero, on the zero line, and near and far above it."""
    end = world.bounds.x + world.bounds.width - 1
    far = min(_FAR, level.index("x", end), level.index("z", end))
    for column, row in ((-far, -far), (-1, -1), (0, 1), (1, -1), (far, far)):
        if world.bounds.contains(x := level.border("x", column), z := level.border("z", row)):
            yield x, z


def _stored_crossings(world: World, level: GridLevel) -> Iterator[tuple[int, int]]:
    """Crossings that are spread over the data. Where it has borders on one axis only, their middles."""
    found = []
    for area in world.stored_areas():
        xs, zs = (_inner_borders(level, axis, area) for axis in ("x", "z"))
        if xs or zs:
            found.append((xs or [area.x + area.width // 2], zs or [area.z + area.height // 2]))
    total = sum(len(xs) * len(zs) for xs, zs in found)
    for number in range(SHEET_COLUMNS if total else 0):
        index = number * (total - 1) // (SHEET_COLUMNS - 1)
        for columns, rows in found:
            if 0 <= index < len(columns) * len(rows):
                row, column = divmod(index, len(columns))
                yield columns[(column + row * len(columns) // len(rows)) % len(columns)], rows[row]
            index -= len(columns) * len(rows)


def _inner_borders(level: GridLevel, axis: Axis, area: Area) -> range:
    start, size = (area.x, area.width) if axis == "x" else (area.z, area.height)
    # The last tile's shared edge reaches past a border, beyond which there is nothing to see.
    return level.borders(axis, start + 1, start + size - level.pitch(axis) // 8)
