"""What a caller asks a scan for, checked and with the defaults filled in."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from typing import Any

from viewer.core.grid import Area, GridLevel
from viewer.core.layer import EXPORT_PREFIX, Layer
from viewer.core.parsing import parse_grid
from viewer.core.problems import InputError
from viewer.core.world import World

Grid = int | str | GridLevel
Grids = Grid | Sequence[Grid] | None
Names = str | Sequence[str] | None
Box = Area | Sequence[int] | None


def require_world(world: object) -> None:
    if not isinstance(world, World):
        given = repr(world) if isinstance(world, str) else f"a {type(world).__name__}"
        raise InputError(f"a scan needs a world, such as open_world or from_arrays returns, not {given}")


def given_levels(world: World, grid: Grids) -> list[GridLevel]:
    levels = [
        entry if isinstance(entry, GridLevel) else parse_grid(str(entry), world.grids)
        for entry in _as_list(grid)
    ]
    for level in levels:
        if min(level.pitch_x, level.pitch_z) < 1:
            raise InputError(f"the grid {level.name!r} needs a pitch above 0")
    return list(dict.fromkeys(levels))


def given_names(layers: Names) -> list[str]:
    return [each.name if isinstance(each, Layer) else str(each) for each in _as_list(layers)]


def chosen_layers(world: World, names: Sequence[str]) -> list[Layer]:
    """The named layers, or else the usual ones. A colour picture is scanned by its channels."""
    whole = [layer for layer in world.layers.values() if not layer.parent]
    exported = [layer for layer in whole if layer.name.startswith(EXPORT_PREFIX)]
    # A finer twin only jitters its cells, whose own borders would pass for a grid's now and then.
    usual = [layer for layer in whole if not (layer.on_demand or layer.lod_layer)]
    layers = [world.layer(name) for name in names] or exported or usual
    parts = (name for layer in layers for name in layer.channels or [layer.name])
    return [world.layer(name) for name in dict.fromkeys(parts)]


def wanted_area(world: World, area: Box) -> Area:
    """The part of the area that lies in the world."""
    if area is None:
        return world.extent or world.bounds
    try:
        x, z, width, height = map(operator.index, astuple(area) if isinstance(area, Area) else area)
    except (TypeError, ValueError):
        raise InputError(f"the area must be four integers (x, z, width, height), not {area!r}") from None
    if inside := Area(x, z, width, height).intersection(world.bounds):
        return inside
    raise InputError(f"the area to scan is empty, or lies outside {world.name}")


def _as_list(value: object) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]
