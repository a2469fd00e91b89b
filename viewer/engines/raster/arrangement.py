"""Which tile goes where, and which way round."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from viewer.core.grid import Axis
from viewer.engines.raster.formats.image import Pixels, bands
from viewer.engines.raster.names import Index
from viewer.engines.raster.options import is_row_first
from viewer.engines.raster.store import WINDOW_BYTES
from viewer.engines.raster.tiles import Tiles

_SMALL_TILE_BYTES = 1 << 16


class Neighbours(NamedTuple):
    """Two neighbouring tiles, by their files' indexes. `place` is the column and row of `after`."""

    axis: Axis
    place: Index
    before: Index
    after: Index


@dataclass(frozen=True)
class Arrangement:
    """A set's tiles by column and row, with the mirroring of each."""

    tiles: Tiles
    places: dict[Index, Index]
    """From column and row on the map to the index in the file's name."""
    flip_x: bool
    flip_z: bool

    def joints(self) -> Iterator[Neighbours]:
        for (column, row), index in self.places.items():
            if west := self.places.get((column - 1, row)):
                yield Neighbours("x", (column, row), west, index)
            if north := self.places.get((column, row - 1)):
                yield Neighbours("z", (column, row), north, index)

    def holes(self) -> list[Index]:
        """Find the empty places with a tile on every side, each by the index of the tile west of it."""
        return [
            index
            for (column, row), index in self.places.items()
            if (column + 1, row) not in self.places
            and {(column + 2, row), (column + 1, row - 1), (column + 1, row + 1)} <= self.places.keys()
        ]

    def unequal_joints(self, joints: Sequence[Neighbours], depth: int) -> list[Neighbours]:
        """Leave out the joints whose two copies are the same, if small tiles can be compared in bulk."""
        tiles, (width, height) = self.tiles, self.tiles.headers.tile_size
        tile_bytes = width * height * tiles.pixels.strides[0]
        if len(tiles.pixels) != len(self.places) * width * height or tile_bytes > _SMALL_TILE_BYTES:
            return list(joints)
        stack = tiles.pixels.reshape(len(self.places), height, width, -1)
        stack, unequal = (
            stack[:, :: -1 if self.flip_z else 1, :: -1 if self.flip_x else 1],
            list[Neighbours](),
        )
        for axis, lines in ("x", stack.swapaxes(1, 2)), ("z", stack):
            along = [joint for joint in joints if joint.axis == axis]
            pairs = np.array([(tiles.starts[j.before], tiles.starts[j.after]) for j in along]) // (
                width * height
            )
            for batch in bands(len(along), 2 * tile_bytes, WINDOW_BYTES):
                tiles.store.touch(WINDOW_BYTES)
                before, after = pairs[batch.start : batch.stop].T
                differs = (lines[before, -depth:] != lines[after, :depth]).any(axis=(1, 2, 3))
                unequal += (along[batch.start + number] for number in np.flatnonzero(differs))
        return (
            sorted(unequal, key={joint: n for n, joint in enumerate(joints)}.__getitem__) if unequal else []
        )

    def pixels(self, index: Index) -> Pixels:
        """Return a view of a tile's [row, column, channel], the way round that it lies on the map."""
        return self.tiles.tile(index)[:: -1 if self.flip_z else 1, :: -1 if self.flip_x else 1]

    def copies(self, joint: Neighbours, depth: int) -> tuple[Pixels, Pixels]:
        """Return each tile's copy of the `depth` lines that they share, as [line, along, channel]."""
        return self._rim(joint.before, joint.axis, slice(-depth, None)), self._rim(
            joint.after, joint.axis, slice(depth)
        )

    def _rim(self, index: Index, axis: Axis, lines: slice) -> Pixels:
        tile = self.pixels(index)
        if axis == "z" or tile.nbytes <= WINDOW_BYTES:
            self.tiles.store.touch(min(tile.nbytes, WINDOW_BYTES))
            return (tile if axis == "z" else tile.swapaxes(0, 1))[lines]
        parts = []
        for rows in bands(len(tile), tile[0].nbytes, WINDOW_BYTES):
            self.tiles.store.touch(len(rows) * tile[0].nbytes)
            parts.append(tile[rows.start : rows.stop, lines].copy())
        return np.concatenate(parts).swapaxes(0, 1)


def arrange(
    family: Sequence[Tiles], order: str, flip_x: bool = False, flip_z: bool = False
) -> list[Arrangement]:
    """Place sets alike. They are mirrored within the area that they fill together, and so stay in line."""
    swapped = is_row_first(order)
    turned = {tiles: {index[::-1] if swapped else index: index for index in tiles.starts} for tiles in family}
    columns, rows = zip(*(place for places in turned.values() for place in places), strict=True)
    zoom = family[0].headers.files.zoom
    across = _mirror(columns, ("west" in order) != flip_x, zoom)
    down = _mirror(rows, ("north" in order) != flip_z, zoom)
    return [
        Arrangement(tiles, {(across[i], down[j]): index for (i, j), index in places.items()}, flip_x, flip_z)
        for tiles, places in turned.items()
    ]


def _mirror(numbers: tuple[int, ...], mirrored: bool, zoom: int | None) -> dict[int, int]:
    ends = min(numbers) + max(numbers) if zoom is None else 2**zoom - 1
    return {number: ends - number if mirrored else number for number in numbers}
