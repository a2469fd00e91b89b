"""Sampling a tile of slow layers batch by batch, so that it can be shown, and given up, part of the way."""

import time
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from viewer.core.chunking import spans
from viewer.core.layer import Layer
from viewer.core.world import World, blank_samples
from viewer.render.tiles.tile import Tile

_TURN = 0.15  # seconds of sampling between two drafts of a tile


class GradualTile:
    """A tile that fills in a few chunks at a time, for slow layers (`Layer.chunking`).

    Any thread may call it.
    """

    def __init__(self, layers: Sequence[Layer], tile: Tile, centre: tuple[int, int]) -> None:
        """The batches nearest to the block `centre` come first."""
        (self._xs, _), (self._zs, _) = tile.axes()
        batch = max(layer.chunking.batch for layer in layers if layer.chunking)
        self._columns, self._rows = spans(self._xs, batch), spans(self._zs, batch)
        across, down = (
            np.array([float(index - middle // batch) for index, _, _ in lanes])
            for lanes, middle in zip((self._columns, self._rows), centre, strict=True)
        )
        held = self._held(layers, batch)
        order = np.argsort(np.hypot.outer(down, across), axis=None)
        self._order = order[held.ravel()[order]]
        self._done, self._lock = 0, Lock()
        heights, widths = (
            [own.stop - own.start for _, own, _ in each] for each in (self._rows, self._columns)
        )
        self.sampled = ~held.repeat(heights, axis=0).repeat(widths, axis=1)
        self.samples = blank_samples(layers, self.sampled.shape, precise=True)

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in (self._order, self.sampled, *self.samples.values()))

    @property
    def share(self) -> float:
        """The share of its batches that are sampled."""
        return self._done / len(self._order) if len(self._order) else 1.0

    def advance(self, world: World, y: int | None) -> None:
        """Sample more batches, for one short turn."""
        with self._lock:
            end = time.monotonic() + _TURN
            while self.share < 1 and time.monotonic() < end:
                row, column = divmod(self._order[self._done], len(self._columns))
                rows, columns = self._rows[row][1], self._columns[column][1]
                xs, zs = self._xs[columns], self._zs[rows]
                batch = world.sample(
                    self.samples, xs.start, zs.start, len(xs), len(zs), xs.step, y, precise=True
                )
                for name, values in batch.items():
                    self.samples[name][rows, columns] = values
                self.sampled[rows, columns] = True
                self._done += 1

    def _held(self, layers: Sequence[Layer], batch: int) -> NDArray[np.bool_]:
        """Return which batches may have values. Far out, most of a tile lies outside the layers' areas."""
        rows, columns = ([index for index, _, _ in lanes] for lanes in (self._rows, self._columns))
        held = np.full((len(rows), len(columns)), not all(layer.areas for layer in layers))
        for area in {area for layer in layers for area in layer.areas}:
            down, across = (
                slice(bisect_left(lanes, start // batch), bisect_right(lanes, (start + length - 1) // batch))
                for lanes, start, length in ((rows, area.z, area.height), (columns, area.x, area.width))
            )
            held[down, across] = True
        return held
