"""Tiles with one height to a pixel, which the light and the 3D view are drawn from.

Heights are measured in pixels, and scaled so that a layer of any unit has a readable relief at any zoom.
"""

import math
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from viewer.core.grid import Axis
from viewer.core.layer import Layer
from viewer.render.kernels import Floats
from viewer.render.layer_statistics import typical_change
from viewer.render.relief.interpolation import APRON, enlarge
from viewer.render.relief.kernels import GAP, LIMIT, Heights, lay_heights
from viewer.render.relief.steps import MARGIN, Steps, find_steps, rate_steps
from viewer.render.spec import RenderSpec
from viewer.render.tiles.tile import TILE, Tile
from viewer.render.tiles.values import ValueTiles

_STEEPNESS = 0.5  # the slope that a layer's commonly steep ground is given
_BLOCKY_RISE = 3  # whole heights that change by no more than this are blocks, and not a rounded slope
_BORDER_SPACING = 48  # pixels between borders, below which there are too many to read one by one
_FURTHEST = float(LIMIT) / 100  # so that no sum of a few heights is taken for a gap


@dataclass(frozen=True)
class HeightTile:
    """The ground's heights in one tile, in pixels above a `base` so that float32 keeps them precise."""

    heights: Heights
    base: float
    gain: float
    """Pixels of height for one unit of the layer."""

    @property
    def nbytes(self) -> int:
        return self.heights.nbytes

    @cached_property
    def address(self) -> int:
        return self.heights.ctypes.data


class TileRelief(NamedTuple):
    """All that is needed to light one tile: its heights, its eight neighbours', and its sudden steps.

    What is not known yet is None.
    """

    tile: Tile
    heights: Mapping[Tile, HeightTile | None]
    steps: Steps | None

    @property
    def lacking(self) -> int:
        """How many of its parts are not known yet."""
        return (self.steps is None) + len(self.heights) - len([*filter(None, self.heights.values())])

    def fill(self, window: Heights, top: int, left: int) -> None:
        """Copy the heights into a window, with the tile's corner at `top` and `left`."""
        own, (_, column, row, _) = self.heights[self.tile], self.tile
        assert own
        join_heights(window, self.heights.items(), column * TILE - left, row * TILE - top, own.base)


class HeightTiles:
    """Samples the layer that gives a view its relief, and caches the tiles. Any thread may call it."""

    def __init__(self, values: ValueTiles) -> None:
        self._values = values
        self._cache = values.cache  # one budget for all that is sampled

    def cached(self, spec: RenderSpec, tiles: Iterable[Tile]) -> dict[Tile, HeightTile]:
        source = _source(spec)
        return {tile: found for tile in tiles if (found := self._cache.get((source, tile)))}

    def get(self, spec: RenderSpec, tile: Tile) -> HeightTile:
        """Return a tile of a spec that has a relief. It is slow unless the tile is cached."""
        found: HeightTile | None = self._cache.get((_source(spec), tile))
        if found is None:
            with np.errstate(all="ignore"):
                found = self._sample(spec, tile)
            self._cache.put((_source(spec), tile), found)
        return found

    def cached_relief(self, spec: RenderSpec, tiles: Iterable[Tile]) -> dict[Tile, TileRelief]:
        """Gather what is cached around each of the tiles that has its own heights."""
        around, source = {tile: _surroundings(tile) for tile in tiles}, _source(spec)
        known = self.cached(spec, set(chain(*around.values())))
        return {
            tile: TileRelief(
                tile, {each: known.get(each) for each in tiles}, self._cache.get((source, tile, "steps"))
            )
            for tile, tiles in around.items()
            if tile in known
        }

    def relief(self, spec: RenderSpec, tile: Tile) -> TileRelief:
        """Return all that any light needs to draw a tile, sampling what is not cached."""
        relief = TileRelief(tile, {each: self.get(spec, each) for each in _surroundings(tile)}, None)
        if (steps := self._cache.get(key := (_source(spec), tile, "steps"))) is None:
            relief.fill(window := np.empty((TILE + 2 * MARGIN,) * 2, np.float32), MARGIN, MARGIN)
            with np.errstate(all="ignore"):
                steps = find_steps(window)
                _add_border_steps(steps, spec, tile)
            self._cache.put(key, steps)
        return relief._replace(steps=steps)

    def _sample(self, spec: RenderSpec, tile: Tile) -> HeightTile:
        assert spec.relief
        layer = spec.world.layers[spec.relief.layer]
        # Samples are a whole number of cells apart. Otherwise some would share a cell, and show as stripes.
        step = layer.cell * math.ceil(tile.step / layer.cell)
        change = typical_change(spec.world, layer, step, spec.layers)
        if step == tile.scale:
            values = self._values.get(spec.world, [layer], tile, spec.y)[layer.name][1:-1, 1:-1]
        else:
            blocky = change.is_whole and change.rise <= _BLOCKY_RISE and step == layer.cell
            values = _enlarged(spec, layer, tile, step, blocky)
        gain, known = _STEEPNESS * float(step / tile.scale) / change.rise, np.isfinite(values)
        base = float(np.median(values[known][::97])) if known.any() else 0.0
        heights = np.where(known, ((values - base) * gain).clip(-_FURTHEST, _FURTHEST), GAP)
        return HeightTile(heights.astype(np.float32), base * gain, gain)


def join_heights(
    window: Heights, tiles: Iterable[tuple[Tile, HeightTile | None]], left: int, top: int, base: float
) -> None:
    """Copy tiles into a window whose corner is so many pixels from the world's origin. None is a gap."""
    squares, offsets = [], []
    for tile, found in tiles:
        squares.append((found.address if found else 0, tile.row * TILE - top, tile.column * TILE - left))
        offsets.append(min(max(found.base - base, -_FURTHEST), _FURTHEST) if found else 0.0)
    lay_heights(window, np.array(squares, np.intp), np.array(offsets), TILE)


@lru_cache(maxsize=1024)
def _surroundings(tile: Tile) -> list[Tile]:
    ratio, column, row, thinning = tile
    return [Tile(ratio, column + x, row + z, thinning) for z in (-1, 0, 1) for x in (-1, 0, 1)]


def _source(spec: RenderSpec) -> Hashable:
    assert spec.relief
    layer, world = spec.world.layers[spec.relief.layer], spec.world
    return layer.digest, spec.y if layer.uses_y else None, world.bounds, layer.stored and world.grids


def _add_border_steps(steps: Steps, spec: RenderSpec, tile: Tile) -> None:
    """Read a stored layer cell by cell across its grids' borders, since from afar a step is missed."""
    assert spec.relief
    world, scale, layer = spec.world, int(tile.scale), spec.world.layers[spec.relief.layer]
    if not layer.stored or scale != tile.scale or scale <= layer.cell:
        return
    gain = _STEEPNESS / typical_change(world, layer, layer.cell).rise
    starts: dict[Axis, int] = {"x": tile.column * TILE, "z": tile.row * TILE}
    for (axis, start), beside, lines in zip(
        starts.items(), reversed(starts.values()), (steps[0].T, steps[1]), strict=True
    ):
        along = range((beside - MARGIN) * scale, (beside + TILE + MARGIN) * scale, scale)
        levels = (level for level in world.grids if level.pitch(axis) >= _BORDER_SPACING * scale)
        span = (start - 1) * scale + 1, (start + TILE - 1) * scale + 1
        for border in {border for level in levels for border in level.borders(axis, *span)}:
            across = [border + cells * layer.cell for cells in range(-3, 3) for _ in along]
            xs, zs = (across, [*along] * 6) if axis == "x" else ([*along] * 6, across)
            values = world.sample_points([layer.name], xs, zs, spec.y)[layer.name].reshape(6, -1)
            lines[-(-border // scale) - start] = rate_steps(
                np.where(np.isfinite(values), values, np.nan) * gain
            )[0]


def _enlarged(spec: RenderSpec, layer: Layer, tile: Tile, step: int, blocky: bool) -> Floats:
    """Sample every `step` blocks around a tile, and interpolate to its pixels."""
    bounds = spec.world.bounds
    x, columns = _places(tile.column, tile.scale, step, bounds.x % layer.cell)
    z, rows = _places(tile.row, tile.scale, step, bounds.z % layer.cell)
    width, height = (int(places[-1]) + APRON + 2 for places in (columns, rows))
    values = spec.world.sample([layer.name], x, z, width, height, step, spec.y, precise=True)[layer.name]
    values = np.where(np.isfinite(values), values, np.nan)
    return enlarge(values, rows, columns, blocky)


def _places(index: int, scale: Fraction, step: int, origin: int) -> tuple[int, Floats]:
    """Return the first block to sample along an axis, and where each pixel lies among the samples."""
    half = Fraction(1, 2)
    first = ((index * TILE + half) * scale - origin) / step - half
    start = math.floor(first) - APRON
    return origin + start * step, float(first - start) + np.arange(TILE) * float(scale / step)
