"""The map's camera and viewport, in exact numbers. The camera is subtracted before any float is made."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache

from viewer.core.grid import Area, Axis
from viewer.core.regions import enclosing, islands
from viewer.core.stored import ExactNumber, Scale
from viewer.core.world import World
from viewer.render.tiles.tile import TILE, Tile

# Whole pixels a block, or whole blocks a pixel: any other scale draws some blocks wider than others,
# and that looks like a grid of seams.
ZOOMS = (
    *(Fraction(1, pixels) for pixels in (32, 28, 24, 20, 16, 14, 12, 10, 8, 7, 6, 5, 4, 3, 2)),
    *(Fraction(blocks) for blocks in (1, 2, 3)),
    *(Fraction(blocks << octave) for octave in range(18) for blocks in (4, 5, 6, 7)),
)
_MOST_SHRINKING = 32  # how many times wider than the largest piece of data the first view may be


def next_zoom(scale: Fraction, closer: bool) -> Fraction:
    index = bisect_left(ZOOMS, scale) - 1 if closer else bisect_right(ZOOMS, scale)
    return ZOOMS[min(max(index, 0), len(ZOOMS) - 1)]


def nearest_zoom(scale: float) -> Fraction:
    return min(ZOOMS, key=lambda zoom: abs(math.log(zoom / scale)))


@dataclass(frozen=True)
class Camera:
    """The block at the centre of a view, and the zoom."""

    x: ExactNumber = Fraction(0)
    z: ExactNumber = Fraction(0)
    scale: Scale = Fraction(6)
    """Blocks per device pixel."""

    @staticmethod
    def showing(area: Area, width: int, height: int) -> "Camera":
        """The closest camera that has all of an area in a view of so many pixels."""
        needed = max(Fraction(area.width, width), Fraction(area.height, height))
        scale = next((zoom for zoom in ZOOMS if zoom >= needed), Fraction(math.ceil(needed)))
        return Camera(area.x + Fraction(area.width, 2), area.z + Fraction(area.height, 2), scale)

    @staticmethod
    def over(world: World, width: int, height: int) -> "Camera":
        """Where a world is first seen from: its stored data, or else the origin.

        Pieces so far away that the largest would shrink to a speck are left out of view.
        """
        if not (pieces := [enclosing(island) for island in islands(world.stored_areas())]):
            return Camera.showing(world.extent, width, height) if world.extent else Camera()
        shown, widest = pieces[0], _MOST_SHRINKING * max(pieces[0].width, pieces[0].height)
        for piece in pieces[1:]:
            both = enclosing([shown, piece])
            shown = both if max(both.width, both.height) <= widest else shown
        return Camera.showing(shown, width, height)

    @property
    def block(self) -> tuple[int, int]:
        return math.floor(self.x), math.floor(self.z)

    def at(self, x: int, z: int) -> "Camera":
        return replace(self, x=Fraction(x), z=Fraction(z))

    def panned(self, right: int, down: int) -> "Camera":
        return replace(self, x=self.x + right * self.scale, z=self.z + down * self.scale)

    def zoomed(self, scale: Fraction, right: int = 0, down: int = 0) -> "Camera":
        """Change the scale, keeping the place that is so many pixels from the centre where it is."""
        return replace(self.panned(right, down), scale=scale).panned(-right, -down)

    def within(self, bounds: Area) -> "Camera":
        x = min(max(self.x, Fraction(bounds.x)), Fraction(bounds.x + bounds.width))
        z = min(max(self.z, Fraction(bounds.z)), Fraction(bounds.z + bounds.height))
        return replace(self, x=x, z=z)


@dataclass(frozen=True)
class Viewport:
    """A camera with a size in device pixels, which converts between blocks and view pixels.

    View pixels count from the top left corner.
    """

    camera: Camera
    width: int
    height: int

    @property
    def scale(self) -> Fraction:
        return self.camera.scale

    @cached_property
    def left(self) -> int:
        """The first column, counted in pixels from the world's origin."""
        return self.camera.x // self.scale - self.width // 2

    @cached_property
    def top(self) -> int:
        return self.camera.z // self.scale - self.height // 2

    def block_at(self, column: int, row: int) -> tuple[int, int]:
        return math.floor((self.left + column) * self.scale), math.floor((self.top + row) * self.scale)

    def pixel_of(self, axis: Axis, block: int) -> int:
        """The first view pixel that shows this block or a later one."""
        numerator, denominator = self.scale.as_integer_ratio()
        return -(-block * denominator // numerator) - (self.left if axis == "x" else self.top)

    @cached_property
    def area(self) -> Area:
        x, z = self.block_at(0, 0)
        last_x, last_z = self.block_at(self.width - 1, self.height - 1)
        return Area(x, z, last_x - x + 1, last_z - z + 1)

    def box_of(self, tile: Tile) -> tuple[int, int, int, int]:
        """Return the top, bottom, left and right of what the view shows of one of its tiles."""
        top, left = tile.row * TILE - self.top, tile.column * TILE - self.left
        return max(top, 0), min(top + TILE, self.height), max(left, 0), min(left + TILE, self.width)

    def tiles(self, scale: Fraction, margin: int = 0) -> tuple[Tile, ...]:
        """The tiles of some scale that cover the view and a margin of view pixels, central ones first."""
        numerator, denominator = (self.scale / (scale * TILE)).as_integer_ratio()
        columns, rows = (
            range(
                (start - margin) * numerator // denominator,
                (start + size - 1 + margin) * numerator // denominator + 1,
            )
            for start, size in ((self.left, self.width), (self.top, self.height))
        )
        return _from_the_middle(scale.as_integer_ratio(), columns, rows)


@lru_cache(maxsize=32)
def _from_the_middle(scale: tuple[int, int], columns: range, rows: range) -> tuple[Tile, ...]:
    middle_x, middle_z = columns[0] + columns[-1], rows[0] + rows[-1]
    return tuple(
        sorted(
            (Tile(scale, column, row) for row in rows for column in columns),
            key=lambda tile: (2 * tile.column - middle_x) ** 2 + (2 * tile.row - middle_z) ** 2,
        )
    )
