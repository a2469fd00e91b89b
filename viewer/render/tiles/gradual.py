"""Sampling a tile of slow layers batch by batch, so that it can be shown, and given up, part of the way."""

import time
from collections.abc import Sequence
from threading import Lock

import numpy as np

from viewer.core.chunking import spans
from viewer.core.layer import Layer
from viewer.core.world import World, blank_samples
from viewer.render.tiles.tile import Tile

_TURN = 0.15  # seconds of sampling between two drafts of a tile


class GradualTile:
    """A tile's values for layers that have a `chunking`, as far as they are sampled. Any thread may call."""

    def __init__(self, layers: Sequence[Layer], tile: Tile, centre: tuple[int, int]) -> None:
        """The batches nearest to the block `centre` come first."""
        (self._xs, _), (self._zs, _) = tile.axes()
        batch = max(layer.chunking.batch for layer in layers if layer.chunking)
        self._columns, self._rows = spans(self._xs, batch), spans(self._zs, batch)
        across, down = (
            np.array([float(index - middle // batch) for index, _, _ in lanes])
            for lanes, middle in zip((self._columns, self._rows), centre, strict=True)
        )
        self._order = np.argsort(np.hypot.outer(down, across), axis=None)
        self._done, self._lock = 0, Lock()
        self.sampled = np.zeros((len(self._zs), len(self._xs)), bool)
        self.samples = blank_samples(layers, self.sampled.shape, precise=True)

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in (self._order, self.sampled, *self.samples.values()))

    @property
    def share(self) -> float:
        """The share of its batches that are sampled."""
        return self._done / len(self._order)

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
