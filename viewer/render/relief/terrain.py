"""The area in view as a slab of terrain, and the camera that orbits it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

import numpy as np

from viewer.core.grid import Area
from viewer.render.camera import Viewport
from viewer.render.kernels import Floats, Pixels
from viewer.render.relief.heights import HeightTile, join_heights
from viewer.render.relief.kernels import LIMIT, Heights, enlarge_heights, halve, march_columns
from viewer.render.relief.lighting import sun_direction
from viewer.render.tiles.tile import TILE, Tile
from viewer.render.view_kinds import Light, Orbit

_FLATTENING = 0.6  # slopes that read well in shading would tower as shapes
_TALLEST = 0.42  # of the slab's radius: the most that its heights span before any exaggeration
_THICKNESS = 0.025  # of the radius: how far the slab reaches below its lowest point
_PERSPECTIVE = 0.22  # how much nearer than its centre the slab's nearest corner is
_FILL_ACROSS, _FILL_DOWN, _HEADROOM = 0.49, 0.52, 0.14  # shares of the picture, and of the radius
_WIDEST = 1.1  # of a view's height: the radius beyond which its ends are cut off, or it would be tiny
_MOST_ZOOM = 1.5  # a small world is enlarged no more than this, or it would blur
_WALL_SLOPE = 0.7  # a sheer rise of this many pixels begins to take the colour of a wall
_DRAFT_STRIDE, _FINE_STRIDE = 2.2, 0.4  # in pixels of the picture
_STRIP = 128  # columns that are refined at once
_SURVEY = 8  # the terrain's extremes are sought at every so many pixels
_SKY_TOP, _SKY_BOTTOM = (44, 52, 66), (19, 22, 28)


@dataclass(frozen=True)
class HeightField:
    """The heights of a whole viewport, one to a pixel of the map that is draped on them."""

    viewport: Viewport
    heights: Heights
    gain: float = 0.0
    """Pixels of height for one unit of the layer. It is 0 for a world without heights."""
    is_covered: bool = True
    """Whether every part has heights, if only those of a preview."""
    is_final: bool = True

    @cached_property
    def levels(self) -> tuple[float, float, float]:
        """Its lowest, mean and highest height."""
        survey = self.heights[::_SURVEY, ::_SURVEY]
        known = survey[survey > -LIMIT]
        return (float(known.min()), float(known.mean()), float(known.max())) if known.size else (0, 0, 0)


def join_terrain(
    viewport: Viewport, tiles: Mapping[Tile, HeightTile], previews: Mapping[Tile, HeightTile]
) -> HeightField:
    """Join the tiles of a viewport. Missing ones are enlarged from `previews` of a coarser scale."""
    heights, wanted = np.empty((viewport.height, viewport.width), np.float32), viewport.tiles(viewport.scale)
    base = gain = 0.0
    for tile, first in islice(chain(tiles.items(), previews.items()), 1):
        base, gain = (each * float(tile.scale / viewport.scale) for each in (first.base, first.gain))
    join_heights(heights, ((tile, tiles.get(tile)) for tile in wanted), viewport.left, viewport.top, base)
    missing = {tile for tile in wanted if tile not in tiles}
    for coarse, preview in previews.items():
        factor = int(coarse.scale / viewport.scale)
        parts = {tile for tile in missing if (tile.column // factor, tile.row // factor) == coarse[1:3]}
        corner = coarse.row * factor * TILE - viewport.top, coarse.column * factor * TILE - viewport.left
        holes = np.array([(*viewport.box_of(tile), *corner) for tile in parts], np.intp).reshape(-1, 6)
        ratio = gain / preview.gain
        enlarge_heights(heights, preview.heights, holes, factor, ratio, preview.base * ratio - base)
        missing -= parts
    return HeightField(viewport, heights, gain, not missing, len(tiles) == len(wanted))


class Projection:
    """The 3D view's camera, which draws a terrain and converts between map pixels and picture pixels.

    The camera orbits the viewport's centre. `extent` is where a finite world has its data.
    """

    def __init__(
        self,
        terrain: HeightField,
        orbit: Orbit,
        light: Light,
        size: tuple[int, int],
        extent: Area | None = None,
    ) -> None:
        self.terrain, self.orbit, self.size, self._light = terrain, orbit, size, light
        viewport, turn, tilt = terrain.viewport, math.radians(orbit.turn), math.radians(orbit.tilt)
        self._centre = viewport.width // 2, viewport.height // 2
        self._ahead = math.sin(turn), -math.cos(turn)
        self._reach = math.hypot(viewport.width, viewport.height) / 2 + 2
        radius, (width, height) = _radius(viewport, extent), size
        low, self._middle, high = terrain.levels
        depth = min(radius, _WIDEST * viewport.height)
        self.stretch = orbit.exaggeration * min(_FLATTENING, _TALLEST * depth / max(high - low, 1))
        """The factor by which the terrain's heights are drawn."""
        self._floor = low - _THICKNESS * radius / self.stretch
        self._depth_rise, self._height_rise = math.sin(tilt), math.cos(tilt) * self.stretch
        self._foreshortening = _PERSPECTIVE * math.cos(tilt) / self._reach
        headroom = max(_HEADROOM * depth, max(high - self._middle, self._middle - self._floor) * self.stretch)
        down = _FILL_DOWN * height / (depth * math.sin(tilt) + headroom * math.cos(tilt))
        self.zoom = min(_FILL_ACROSS * width / radius, down, _MOST_ZOOM * width / viewport.width)
        """Pixels of the picture for one of the terrain, at its centre."""
        self._origin = width / 2, height * (0.5 - 0.06 * math.cos(tilt))

    def to_picture(self, x: float, z: float) -> tuple[float, float] | None:
        """Return where a point of the terrain's surface is drawn, or None if it is off the terrain."""
        rows, columns = self.terrain.heights.shape
        if (
            not (0 <= x < columns and 0 <= z < rows)
            or (height := self.terrain.heights[int(z), int(x)]) < -LIMIT
        ):
            return None
        (ahead_x, ahead_z), east, south = self._ahead, x - self._centre[0], z - self._centre[1]
        depth = east * ahead_x + south * ahead_z
        size = self.zoom / (1 + depth * self._foreshortening)
        rise = depth * self._depth_rise + (float(height) - self._middle) * self._height_rise
        return self._origin[0] + (south * ahead_x - east * ahead_z) * size, self._origin[1] - rise * size

    def to_terrain(self, column: float, row: float) -> tuple[int, int] | None:
        """Return the terrain's pixel that a pixel of the picture shows, or None if it shows none."""
        depths, (ahead_x, ahead_z) = np.arange(-self._reach, self._reach, 0.5), self._ahead
        sizes = self.zoom / (1 + depths * self._foreshortening)
        aside, (rows, columns) = (column - self._origin[0]) / sizes, self.terrain.heights.shape
        xs = np.floor(self._centre[0] + depths * ahead_x - aside * ahead_z).astype(np.intp)
        zs = np.floor(self._centre[1] + depths * ahead_z + aside * ahead_x).astype(np.intp)
        heights = self.terrain.heights[zs.clip(0, rows - 1), xs.clip(0, columns - 1)].astype(float)
        there = (xs >= 0) & (xs < columns) & (zs >= 0) & (zs < rows) & (heights > -LIMIT)
        # The height of the line of sight, times the rise of one pixel of height.
        sight = (self._origin[1] - row) / sizes - depths * self._depth_rise + self._middle * self._height_rise
        hits = np.flatnonzero(there & (sight <= heights * self._height_rise))
        if not hits.size or sight[hits[0]] < self._floor * self._height_rise - 1:
            return None
        return int(xs[hits[0]]), int(zs[hits[0]])

    def ground_shift(self, right: float, down: float) -> tuple[float, float]:
        """Return the move east and south, in the terrain's pixels, that a move across the picture means."""
        (ahead_x, ahead_z), aside = self._ahead, right / self.zoom
        depth = -down / (self.zoom * max(self._depth_rise, 0.3))
        return depth * ahead_x - aside * ahead_z, depth * ahead_z + aside * ahead_x

    def draw(self, picture: Pixels, colors: Pixels, draft: bool) -> None:
        """Draw the terrain with the colours draped on it. Unless it is a `draft`, edges are smoothed."""
        width, height = self.size
        if draft:
            self._march(picture, colors, 1, 0)
            return
        for left in range(0, width, _STRIP):
            strip = np.empty((2 * height, 2 * min(_STRIP, width - left)), np.uint32)
            self._march(strip, colors, 2, left)
            halve(picture, strip, left)

    def lens(self, density: int, left: int) -> Floats:
        """List what `march_columns` needs, for columns from `left` on and `density` samples to a pixel."""
        stride = (_DRAFT_STRIDE if density == 1 else _FINE_STRIDE) / self.zoom
        centre = (self._centre[0] - 0.5, self._centre[1] - 0.5)  # the kernel counts from a pixel's middle
        origin = (
            (self._origin[0] - left) * (2 if density == 2 else 0.5) - 0.5,
            self._origin[1] * density + 0.5,
        )
        rises = (self.zoom * density, self._foreshortening, self._depth_rise, self._height_rise)
        rest = (self._middle, self._floor, self._reach, stride, _WALL_SLOPE, *sun_direction(self._light))
        return np.array([*centre, *self._ahead, *origin, *rises, *rest])

    def _march(self, picture: Pixels, colors: Pixels, density: int, left: int) -> None:
        red, green, blue = np.rint(np.linspace(_SKY_TOP, _SKY_BOTTOM, len(picture))).astype(np.uint32).T
        sky, columns = red << 16 | green << 8 | blue | 0xFF000000, np.empty((2, picture.shape[1]), np.intp)
        march_columns(
            picture, sky, columns, self.terrain.heights, colors, self.lens(density, left), density - 1
        )


def _radius(viewport: Viewport, extent: Area | None) -> float:
    """Return the distance from the centre to the furthest corner that may hold data, in pixels."""
    area = (extent and extent.intersection(viewport.area)) or viewport.area
    columns = (viewport.pixel_of("x", x) - viewport.width // 2 for x in (area.x, area.x + area.width))
    rows = (viewport.pixel_of("z", z) - viewport.height // 2 for z in (area.z, area.z + area.height))
    east, south = (
        min(max(map(abs, columns)), viewport.width / 2),
        min(max(map(abs, rows)), viewport.height / 2),
    )
    return max(math.hypot(east, south), 1)
