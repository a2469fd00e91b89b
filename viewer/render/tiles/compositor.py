"""One tile's values, coloured and blended into its finished pixels."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.coverage import Condition
from viewer.core.layer import Kind, Layer
from viewer.core.world import Samples, World, is_missing
from viewer.render.colormaps import category_palette, muted, pack, picture_colors, ramp
from viewer.render.kernels import Floats, Indexes, Pixels, blend_colors, blend_ramp, hill_light
from viewer.render.layer_statistics import typical_change
from viewer.render.spec import (
    BACKGROUND,
    CLAY,
    CURVATURE_COLORMAP,
    FAULT,
    GRADIENT_COLORMAP,
    OUTLINE,
    RenderSpec,
)
from viewer.render.style import Mode, Style, muted_ground
from viewer.render.tiles.gradual import GradualTile
from viewer.render.tiles.tile import TILE, Tile
from viewer.render.tiles.values import ValueTiles

_CONTOUR, _OUTLINE, _OUTLINE_SHADOW = 0xB0201408, 0xFFFFFFFF, 0xB0000000
_STEEPNESS = 0.5  # the slope at which a layer's commonly steep ground is shaded
_FULL_SCALE = 3.0  # gradient and curvature saturate at this many times their common size
# Shadows are cool and deep, highlights warm and slight, so that the colours beneath stay recognisable.
_LIGHT = np.concatenate(
    [
        pack(np.linspace((10, 16, 40, 200), (10, 16, 40, 0), 256)),
        pack(np.linspace((255, 250, 228, 0), (255, 250, 228, 120), 256)),
    ]
)
_ALMOST = 0.999
_THINNING = 4
_TINT = 120  # of 256; enough to tell which side of an outline is meant
_INNER = np.s_[1:-1, 1:-1]


class CategoryCounts:
    """Counts the pixels that each category of a layer has in a tile, for the legend."""

    def __init__(self, indexes: NDArray[Any], layer: Layer) -> None:
        self._whole = np.bincount(indexes.ravel() + 1, minlength=len(layer.categories) + 1)[1:]
        self.thinned = indexes[::_THINNING, ::_THINNING].copy()

    def within(self, rows: range, columns: range) -> Indexes:
        """How many pixels each has there. Of a part of the tile, that is an estimate."""
        if len(rows) == len(columns) == TILE:
            return self._whole
        part = (slice(-(-span.start // _THINNING), -(-span.stop // _THINNING)) for span in (rows, columns))
        return np.bincount(self.thinned[*part].ravel() + 1, minlength=len(self._whole) + 1)[1:] * _THINNING**2


@dataclass(frozen=True)
class TileImage:
    """A tile's finished pixels, with what the legend and the error display need to know of them."""

    pixels: Pixels
    categories: Mapping[str, CategoryCounts]
    fault: tuple[int, int] | None
    """A block at which a layer should have a value but has none."""
    share: float = 1.0
    """How much of it is drawn. The other pixels of a draft are 0."""

    @property
    def nbytes(self) -> int:
        return self.pixels.nbytes + sum(counts.thinned.nbytes for counts in self.categories.values())

    @cached_property
    def address(self) -> int:
        return self.pixels.ctypes.data


def draw_tile(
    spec: RenderSpec, tile: Tile, values: ValueTiles, draft: GradualTile | None = None
) -> TileImage:
    """Sample and colour one tile, or as much of it as a draft holds. It is slow, so call it from a worker."""
    # Another thread may add to the draft, or finish it, while this one draws.
    share, sampled = (min(draft.share, _ALMOST), draft.sampled.copy()) if draft else (1.0, None)
    compositor = _TileCompositor(spec, tile, values, draft.samples if draft else {})
    with np.errstate(all="ignore"):
        if spec.on_clay:
            compositor.lay_clay()
        for style in spec.styles:
            if style != spec.relief:
                compositor.draw(style)
    if spec.outline:
        compositor.outline_condition(spec.outline)
    fault = compositor.mark_faults()
    categories = {
        layer.name: CategoryCounts(compositor.spread(compositor.samples[layer.name])[_INNER], layer)
        for layer in spec.layers
        if layer.kind is Kind.CATEGORY
    }
    if sampled is not None:
        compositor.canvas[~compositor.spread(sampled)] = 0
    return TileImage(compositor.canvas[_INNER].copy(), categories, fault, share)


class _TileCompositor:
    """Blends the styles of one tile onto a canvas. That includes the apron, which is cut off at the end."""

    def __init__(self, spec: RenderSpec, tile: Tile, values: ValueTiles, given: Samples) -> None:
        self._spec, self._tile, self._values = spec, tile, values
        self._world: World = spec.world
        self._columns, self._rows = tile.axes()
        others = [layer for layer in spec.layers if layer.name not in given]
        self.samples: Samples = given | values.get(spec.world, others, tile, spec.y)
        self.canvas: Pixels = np.full((TILE + 2, TILE + 2), BACKGROUND, np.uint32)

    def lay_clay(self) -> None:
        """Cover the canvas wherever a layer has a value."""
        gaps = np.logical_and.reduce([is_missing(values) for values in self.samples.values()])
        np.copyto(self.canvas, np.uint32(CLAY), where=self.spread(~gaps))

    def draw(self, style: Style) -> None:
        layer, strength = self._world.layers[style.layer], round(style.opacity * 256)
        values = self.samples[layer.name]
        if style.mode is Mode.COLOR:
            self._color(layer, style, strength)
        elif style.mode is Mode.CONTOURS:
            bands = values if layer.kind is Kind.CATEGORY else np.floor(values / style.interval)
            blend_colors(self.canvas, _edges(self.spread(bands)) * np.uint32(_CONTOUR), strength)
        elif layer.kind is Kind.CATEGORY:
            self._ramp(_edges(values) * 0.9, 0.0, 1.0, ramp(GRADIENT_COLORMAP), strength)
        else:
            self._derivative(layer, style.mode, strength)

    def outline_condition(self, condition: Condition) -> None:
        """Tint and outline the places where a condition holds."""
        layers = [self._world.layers[name] for name in condition.layers]
        samples = self._values.get(self._world, layers, self._tile, self._spec.y)
        holds = self.spread(condition.holds(self._world, samples))
        fails = self.spread(condition.known(samples)) & ~holds
        blend_colors(self.canvas, holds * np.uint32(OUTLINE), _TINT)
        inner, outer = holds & _beside(fails), fails & _beside(holds)
        blend_colors(self.canvas, inner * np.uint32(OUTLINE) | outer * np.uint32(_OUTLINE_SHADOW), 256)

    def mark_faults(self) -> tuple[int, int] | None:
        """Chequer the pixels at which a layer has failed, and name one such block."""
        failed = [is_missing(self.samples[layer.name]) for layer in self._spec.layers if not layer.has_gaps]
        if not any(missing.any() for missing in failed):
            return None
        where = np.logical_or.reduce(failed) & self._inside
        rows, columns = np.indices(self.canvas.shape) - 1
        chequer = np.where((rows ^ columns) & 8, np.uint32(FAULT), np.uint32(0xFF000000))
        np.copyto(self.canvas, chequer, where=self.spread(where))
        row, column = np.unravel_index(where.argmax(), where.shape)
        return (self._columns.blocks[column], self._rows.blocks[row]) if where.any() else None

    def _color(self, layer: Layer, style: Style, strength: int) -> None:
        values, spec = self.samples[layer.name], self._spec
        toned = (
            muted if style is muted_ground(spec.styles, spec.world.layers, spec.highlighted) else np.asarray
        )
        if layer.kind is Kind.CATEGORY:
            palette = toned(pack(category_palette(layer, spec.highlighted)))
            blend_colors(self.canvas, self.spread(palette.take(values)), strength)
        elif layer.channels:
            shares = (np.dstack([self.samples[name] for name in layer.channels]) - style.low) / (
                style.high - style.low
            )
            colors = picture_colors(layer, shares) * ~np.isnan(values)
            blend_colors(self.canvas, self.spread(toned(colors)), strength)
        else:
            self._ramp(values, style.low, style.high, toned(ramp(style.colormap, style.fade_in)), strength)
        if style.cutoffs:
            self._outline(layer)

    def _outline(self, layer: Layer) -> None:
        """Outline each cut-off, light where its pass acts and dark beyond, to show on any colour."""
        values = self.spread(self.samples[layer.name])
        for cutoff in layer.cutoffs:
            acts = cutoff.admits(values)
            rests = ~acts & ~np.isnan(values)
            outline = (acts & _beside(rests)) * np.uint32(_OUTLINE)
            blend_colors(self.canvas, outline | (rests & _beside(acts)) * np.uint32(_OUTLINE_SHADOW), 256)

    def _derivative(self, layer: Layer, mode: Mode, strength: int) -> None:
        # Neighbours are a whole number of cells away. Otherwise some would share a cell, and show as stripes.
        distance = layer.cell * math.ceil(self._tile.step / layer.cell)
        common = typical_change(self._world, layer, distance, self._spec.layers)
        centre = self.samples[layer.name]
        west, east, north, south = self._neighbours(layer, distance)
        if mode is Mode.SHADE:
            light = np.empty(centre.shape)
            hill_light(
                light, _rise(west, centre, east), _rise(north, centre, south), _STEEPNESS / common.rise
            )
            self._ramp(light, -1.0, 1.0, _LIGHT, strength)
        elif mode is Mode.GRADIENT:
            # One-sided, so that a repeated row shows as a dark line in place of being averaged away.
            gradient = np.hypot(centre - west, centre - north) / common.rise
            self._ramp(gradient, 0.0, _FULL_SCALE, ramp(GRADIENT_COLORMAP), strength)
        else:
            curvature = (4 * centre - west - east - north - south) / (2 * common.bend)
            self._ramp(curvature, -_FULL_SCALE, _FULL_SCALE, ramp(CURVATURE_COLORMAP), strength)

    def _neighbours(self, layer: Layer, distance: int) -> list[Floats]:
        """The values to the west, east, north and south. Those of the apron itself are meaningless."""
        directions = ((-1, 0), (1, 0), (0, -1), (0, 1))
        if distance == self._tile.step:
            return [np.roll(self.samples[layer.name], -x - z, axis=1 if x else 0) for x, z in directions]
        shifts = [(x * distance, z * distance) for x, z in directions]
        return [
            self._values.get(self._world, [layer], self._tile, self._spec.y, shift)[layer.name]
            for shift in shifts
        ]

    def _ramp(self, values: NDArray[Any], low: float, high: float, colors: Pixels, strength: int) -> None:
        spread = self.spread(np.asarray(values, np.float64))
        blend_ramp(self.canvas, spread, float(low), float(high), colors, strength)

    def spread(self, samples: NDArray[Any]) -> NDArray[Any]:
        """Expand one value a sample to one value a pixel."""
        if self._rows.picks is None or self._columns.picks is None:
            return samples
        return samples.take(self._columns.picks, axis=1).take(self._rows.picks, axis=0)

    @cached_property
    def _inside(self) -> NDArray[np.bool_]:
        bounds = self._world.bounds
        return np.outer(
            [bounds.contains(bounds.x, z) for z in self._rows.blocks],
            [bounds.contains(x, bounds.z) for x in self._columns.blocks],
        )


def _rise(before: Floats, centre: Floats, after: Floats) -> Floats:
    """The mean change per neighbour. Beside a gap it is one-sided, so that a raster's rim is shaded too."""
    rise = (after - before) * 0.5
    if (gaps := np.isnan(rise)).any():
        rise[gaps] = np.fmax(after - centre, centre - before)[gaps]
    return rise


def _edges(bands: NDArray[Any]) -> NDArray[np.bool_]:
    """Where a value differs from the one to its west or north, both being there."""
    there, edges = ~is_missing(bands), np.zeros(bands.shape, bool)
    edges[:, 1:] = (bands[:, 1:] != bands[:, :-1]) & there[:, :-1]
    edges[1:] |= (bands[1:] != bands[:-1]) & there[:-1]
    return edges & there


def _beside(region: NDArray[np.bool_]) -> NDArray[np.bool_]:
    beside = np.zeros_like(region)
    beside[_INNER] = region[:-2, 1:-1] | region[2:, 1:-1] | region[1:-1, :-2] | region[1:-1, 2:]
    return beside
