"""A plane through climate space, and a vertical plane through the world, as pictures of their biomes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from viewer.core.grid import Area
from viewer.core.layer import Layer, Role
from viewer.engines.minecraft.climate.box_tree import nearest
from viewer.engines.minecraft.climate.model import AXES, BIOME, SCALE, Integers, ParameterList
from viewer.engines.minecraft.world import MinecraftWorld
from viewer.render.colormaps import category_palette
from viewer.render.profile import Block

REACH = 1.25  # the plane runs this far from 0 on both axes
_SIDE = 200
_MOST_OUTLINED = 400
_COLUMNS = 600
_SEARCH_SIDE = 256


@dataclass(frozen=True, eq=False)
class BiomePlane:
    """The biomes on a rectangle of some plane."""

    biomes: Integers
    """[across, up]: indexes into the categories of `layer`."""
    layer: Layer
    box: tuple[float, float, float, float]
    """The left, bottom, width and height, in the units of the axes."""

    def colors(self, highlighted: Sequence[str] = ()) -> NDArray[np.uint8]:
        return category_palette(self.layer, highlighted)[self.biomes]

    def largest_boxes(self) -> dict[int, tuple[float, float, float, float]]:
        """Find a large box within each biome: its centre, width and height, as shares of the plane's."""
        wide, across = _runs(self.biomes)
        tall, up = (each.T for each in _runs(self.biomes.T))
        # A box around a sample reaches only as far as the nearer end of each run.
        columns, rows = np.indices(self.biomes.shape)
        wide, tall = wide - 2 * abs(columns + 0.5 - across), tall - 2 * abs(rows + 0.5 - up)
        scale, boxes = np.tile(self.biomes.shape, 2), {}
        for biome in np.unique(self.biomes[self.biomes >= 0]).tolist():
            at = np.unravel_index(np.where(self.biomes == biome, wide * tall, 0).argmax(), wide.shape)
            boxes[biome] = tuple(np.array([at[0] + 0.5, at[1] + 0.5, wide[at], tall[at]]) / scale)
        return boxes

    def biome_at(self, across: float, up: float) -> int | None:
        left, bottom, width, height = self.box
        shares = (across - left) / width, (up - bottom) / height
        if not all(0 <= share < 1 for share in shares):
            return None
        found = int(self.biomes[int(shares[0] * self.biomes.shape[0]), int(shares[1] * self.biomes.shape[1])])
        return found if found >= 0 else None


def climate_slice(
    world: MinecraftWorld, parameters: ParameterList, point: Sequence[int], axes: tuple[int, int]
) -> tuple[BiomePlane, NDArray[np.float64]]:
    """The winners on the plane through `point`, and the boxes [n, axis, end] that win or lie on it."""
    values = np.rint(((np.arange(_SIDE) + 0.5) / _SIDE * 2 - 1) * REACH * SCALE)
    points = np.tile(np.array(point, np.int64), (_SIDE, _SIDE, 1))
    points[..., axes[0]], points[..., axes[1]] = values[:, np.newaxis], values
    entries = nearest(parameters, points.reshape(-1, len(AXES))).entries
    others = [axis for axis in range(len(AXES)) if axis not in axes]
    fixed, spans = np.array(point)[others], parameters.boxes[:, others]
    cut = np.flatnonzero(((spans[..., 0] <= fixed) & (fixed <= spans[..., 1])).all(axis=1))
    outlined = np.union1d(cut, entries)[:_MOST_OUTLINED]
    biomes = _as_categories(world, parameters, entries).reshape(_SIDE, _SIDE)
    plane = BiomePlane(biomes, world.layers[BIOME], (-REACH, -REACH, 2 * REACH, 2 * REACH))
    return plane, parameters.boxes[outlined][:, list(axes)] / SCALE


def most_similar_place(
    world: MinecraftWorld, area: Area, biome: str, point: Sequence[float], y: int | None
) -> Block | None:
    """The block of this biome in an area whose climate is nearest to a point, in the layers' units."""
    step = max(4, max(area.width, area.height) // _SEARCH_SIDE)
    width, height = -(-area.width // step), -(-area.height // step)
    climate = world.sample([*AXES, BIOME], area.x, area.z, width, height, step, y)
    distances = np.nansum(
        [(climate[axis] - value) ** 2 for axis, value in zip(AXES, point, strict=True)], axis=0
    )
    is_biome = climate[BIOME] == world.layers[BIOME].categories.index(biome)
    row, column = divmod(int(np.where(is_biome, distances, np.inf).argmin()), width)
    return (area.x + column * step, area.z + row * step) if is_biome.any() else None


def vertical_section(
    world: MinecraftWorld, start: Block, end: Block
) -> tuple[BiomePlane, NDArray[np.float64] | None]:
    """The biomes by distance and y, with the estimated ground if the dimension has one."""
    xs, zs = (
        np.linspace(a, b, _COLUMNS).round().astype(int).tolist() for a, b in zip(start, end, strict=True)
    )
    layer, length = world.layers[BIOME], max(float(np.hypot(end[0] - start[0], end[1] - start[1])), 1)
    ys = world.y_range[:: layer.cell]
    biomes = world.section([layer.name], xs, zs, ys)[layer.name].T.astype(np.int64)
    height = world.roles.get(Role.HEIGHT)
    ground = world.sample_points([height], xs, zs)[height] if height else None
    return BiomePlane(biomes, layer, (0, ys.start, length, len(world.y_range))), ground


def _runs(values: Integers) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the length and the middle of the run of equal values that each lies in, along the first axis."""
    places, edges = np.indices(values.shape)[0], np.ones((len(values) + 1, values.shape[1]), bool)
    edges[1:-1] = values[1:] != values[:-1]
    starts = np.maximum.accumulate(np.where(edges[:-1], places, 0))
    stops = np.minimum.accumulate(np.where(edges[1:], places + 1, len(values))[::-1])[::-1]
    return (stops - starts).astype(float), (starts + stops) / 2


def _as_categories(world: MinecraftWorld, parameters: ParameterList, entries: Integers) -> Integers:
    known = world.layers[BIOME].categories
    indexes = np.array([known.index(name) if name in known else -1 for name in parameters.biome_ids])
    return np.asarray(indexes[parameters.biomes[entries]])
