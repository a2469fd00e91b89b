"""Which tile goes where, and which way round."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from viewer.core.grid import Axis
from viewer.engines.raster.formats.image import Pixels, bands
from viewer.engines.raster.names import Index
from viewer.engines.raster.options import is_row_first
from viewer.engines.raster.store import WINDOW_BYTES
from viewer.engines.raster.tiles import Tiles


@dataclass(frozen=True)
class Joint:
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

    def joints(self) -> Iterator[Joint]:
        for (column, row), index in self.places.items():
            if west := self.places.get((column - 1, row)):
                yield Joint("x", (column, row), west, index)
            if north := self.places.get((column, row - 1)):
                yield Joint("z", (column, row), north, index)

    def lines(self, joint: Joint, depth: int) -> Pixels:
        """The `depth` lines on each side of a joint, in order across it, as [line, along, channel]."""
        before = self._rim(joint.before, joint.axis, slice(-depth, None))
        return np.concatenate([before, self._rim(joint.after, joint.axis, slice(depth))])

    def _rim(self, index: Index, axis: Axis, lines: slice) -> Pixels:
        tile = self.tiles.tile(index)[:: -1 if self.flip_z else 1, :: -1 if self.flip_x else 1]
        if axis == "z":
            self.tiles.store.touch(min(tile.nbytes, WINDOW_BYTES))
            return tile[lines]
        parts = []
        for rows in bands(len(tile), tile[0].nbytes, WINDOW_BYTES):
            self.tiles.store.touch(len(rows) * tile[0].nbytes)
            parts.append(tile[rows.start : rows.stop, lines].copy())
        return np.concatenate(parts).swapaxes(0, 1)


def arrange(
    family: Iterable[Tiles], order: str, flip_x: bool = False, flip_z: bool = False
) -> list[Arrangement]:
    """Mirrors within the columns and rows that the sets fill together, so that they stay over each other."""
    swapped = is_row_first(order)
    turned = {tiles: {index[::-1] if swapped else index: index for index in tiles.starts} for tiles in family}
    columns, rows = zip(*(place for places in turned.values() for place in places), strict=True)
    across = _mirror(columns, ("west" in order) != flip_x)
    down = _mirror(rows, ("north" in order) != flip_z)
    return [
        Arrangement(tiles, {(across[i], down[j]): index for (i, j), index in places.items()}, flip_x, flip_z)
        for tiles, places in turned.items()
    ]


def _mirror(numbers: tuple[int, ...], mirrored: bool) -> dict[int, int]:
    ends = min(numbers) + max(numbers)
    return {number: ends - number if mirrored else number for number in numbers}
