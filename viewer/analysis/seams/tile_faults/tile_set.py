"""The tiles of one map as plain arrays, and where they meet."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from viewer.analysis.seams.tile_faults.correction import Floats, Side
from viewer.core.grid import Area, Axis
from viewer.core.layer import NO_CATEGORY, Kind, Layer, StoredTile
from viewer.core.world import World


@dataclass(frozen=True)
class Joint:
    """Two tiles side by side, by their numbers in the set. With axis "x", `before` is the western one."""

    axis: Axis
    before: int
    after: int

    @property
    def tiles(self) -> tuple[int, int]:
        return self.before, self.after

    def side_of(self, tile: int) -> Side:
        side = Side.WEST if self.axis == "x" else Side.NORTH
        return side if tile == self.after else side.opposite

    def other(self, tile: int) -> int:
        return self.before if tile == self.after else self.after


@dataclass(frozen=True, eq=False)
class TileSet:
    """The files of one map, such as all of Normal_x*_y*.png."""

    tiles: Sequence[StoredTile]
    channels: Sequence[Layer]
    """The layers that hold the files' values, with none that is derived from others."""
    read: Callable[[StoredTile, int], Floats]
    """Gives one channel of a tile as [z, x], with NaN where it has no value."""
    cell: int = 1
    """Blocks along the side of a pixel."""
    picture: Layer | None = None
    """The layer that the channels are parts of, if any."""

    @property
    def layer(self) -> Layer:
        """The layer that stands for the whole map."""
        return self.picture or self.channels[0]

    @property
    def holds_ids(self) -> bool:
        """Whether values are only names, so that none lies between two others."""
        return self.layer.kind is Kind.CATEGORY

    def shape(self, tile: int) -> tuple[int, int]:
        area = self.tiles[tile].area
        return area.height // self.cell, area.width // self.cell

    @cached_property
    def overlap(self) -> int:
        """How many rows of pixels neighbours have in common."""
        counts = Counter(shared for _, shared in self._meetings())
        return counts.most_common(1)[0][0] if counts else 0

    @cached_property
    def joints(self) -> list[Joint]:
        return [joint for joint, shared in self._meetings() if shared == self.overlap]

    @cached_property
    def joints_of(self) -> list[list[Joint]]:
        """By tile."""
        found: list[list[Joint]] = [[] for _ in self.tiles]
        for joint in self.joints:
            for tile in joint.tiles:
                found[tile].append(joint)
        return found

    def place(self, joint: Joint, along: int) -> tuple[int, int]:
        """The first block past a joint's border, so many pixels along it."""
        area, inward = self.tiles[joint.after].area, self.overlap // 2
        east, south = (inward, along) if joint.axis == "x" else (along, inward)
        return area.x + east * self.cell, area.z + south * self.cell

    @cached_property
    def areas(self) -> dict[Joint, Area]:
        """The pixels on both sides of each joint's border."""
        return {joint: self._area(joint) for joint in self.joints}

    def _area(self, joint: Joint) -> Area:
        (x, z), tile, cell = self.place(joint, 0), self.tiles[joint.after].area, self.cell
        if joint.axis == "x":
            return Area(x - cell, z, 2 * cell, tile.height)
        return Area(x, z - cell, tile.width, 2 * cell)

    def _meetings(self) -> Iterator[tuple[Joint, int]]:
        """Yield the tiles that meet along a whole side, with how many pixels they share."""
        axis: Axis
        for axis in ("x", "z"):
            lanes = defaultdict(list)
            for number, tile in enumerate(self.tiles):
                spans = (tile.area.x, tile.area.width), (tile.area.z, tile.area.height)
                across, along = spans if axis == "x" else spans[::-1]
                lanes[along].append((*across, number))
            for lane in map(sorted, lanes.values()):
                for (start, length, before), (next_start, _, after) in pairwise(lane):
                    if start + length >= next_start:
                        yield Joint(axis, before, after), (start + length - next_start) // self.cell


def tile_sets(world: World) -> Iterator[TileSet]:
    """Yield a world's maps that are made of several files."""
    by_files = defaultdict(list)
    for layer in world.layers.values():
        if len(layer.tiles) > 1:
            by_files[layer.tiles[0].name].append(layer)
    for layers in by_files.values():
        picture = next((layer for layer in layers if layer.channels), None)
        shown = picture.channels if picture else ()
        channels = [each for each in layers if each.name in shown or not (each.parent or each is picture)]
        yield TileSet(layers[0].tiles, channels, partial(_read, world, channels), layers[0].cell, picture)


def _read(world: World, channels: Sequence[Layer], tile: StoredTile, channel: int) -> Floats:
    values = world.read_tile(channels[channel].name, tile)
    if channels[channel].kind is Kind.CATEGORY:
        return np.where(values == NO_CATEGORY, np.nan, values)
    return values
