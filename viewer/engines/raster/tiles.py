"""A set's tiles, decoded but not yet placed."""

import hashlib
import os
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from viewer.core.progress import Progress
from viewer.engines.raster.formats import read_bands
from viewer.engines.raster.formats.image import Image, Pixels, bands
from viewer.engines.raster.headers import Headers
from viewer.engines.raster.names import Index
from viewer.engines.raster.store import WINDOW_BYTES, PixelStore

_SAMPLED_RUNS, _RUN_PIXELS = 256, 256
_WORTH_A_THREAD = 64 << 10  # bytes; smaller files would only make the threads wait for each other
_MOST_AT_ONCE = 32


@dataclass(frozen=True, eq=False)
class Tiles:
    """The decoded pixels of one set. They can be read once their store is sealed."""

    headers: Headers
    store: PixelStore
    offset: int
    starts: dict[Index, int]
    """Each tile's first pixel in `pixels`."""

    @cached_property
    def pixels(self) -> Pixels:
        """All of them as [pixel, channel], tile after tile."""
        headers = self.headers
        return self.store.array(self.offset, headers.pixel_count, len(headers.channels), headers.dtype)

    def tile(self, index: Index) -> Pixels:
        """Return a view of [row, column, channel], as in the file."""
        image, start = self.headers.images[index], self.starts[index]
        return self.pixels[start : start + image.width * image.height].reshape(image.height, image.width, -1)

    def pieces(self, progress: Progress, doing: str) -> Iterator[Pixels]:
        """Yield every pixel once, in pieces of [pixel, channel] that fit in memory."""
        for piece in bands(len(self.pixels), self.pixels.strides[0]):
            progress(piece.start / len(self.pixels), doing)
            self.store.touch(len(piece) * self.pixels.strides[0])
            yield self.pixels[piece.start : piece.stop]

    def sample(self) -> Pixels:
        """Return runs of neighbouring pixels from all over the set, as [run, pixel, channel]."""
        if len(self.pixels) <= _SAMPLED_RUNS * _RUN_PIXELS:
            return self.pixels[None]
        starts = np.random.default_rng(0).integers(len(self.pixels) - _RUN_PIXELS, size=(_SAMPLED_RUNS, 1))
        taken = self.store.take(self.pixels, (starts + np.arange(_RUN_PIXELS)).ravel())
        return taken.reshape(_SAMPLED_RUNS, _RUN_PIXELS, -1)

    def regrouped(self, headers: Headers) -> "Tiles":
        """Return one or all of these tiles under other headers, such as with other indexes."""
        by_name = {image.name: self.starts[index] for index, image in self.headers.images.items()}
        first = min(by_name[image.name] for image in headers.images.values())
        starts = {index: by_name[image.name] - first for index, image in headers.images.items()}
        return Tiles(headers, self.store, self.offset + first * self.pixels.strides[0], starts)

    def digest(self, progress: Progress) -> str:
        headers = self.headers
        digest = hashlib.sha256(repr((headers.dtype.name, headers.channels)).encode())
        for done, (index, image) in enumerate(headers.images.items()):
            digest.update(repr((index, image.width, image.height)).encode())
            tile = self.tile(index)
            for rows in bands(image.height, tile.strides[0], WINDOW_BYTES):
                progress((done + rows.start / image.height) / len(headers.images), "Checking the pixels")
                self.store.touch(len(rows) * tile.strides[0])
                digest.update(tile[rows.start : rows.stop].data)
        return digest.hexdigest()


def decode(headers: Headers, store: PixelStore, progress: Progress) -> Tiles:
    """Decode every file of a set into the store."""
    offset, starts, done, total = store.begin_array(), {}, 0, headers.pixel_count
    with closing(_decoded(list(headers.images.values()))) as decoded:
        for (index, image), parts in zip(headers.images.items(), decoded, strict=True):
            starts[index] = done
            for band in parts:
                progress(done / total, f"Reading {image.name}")
                store.append(headers.conform(band, image))
                done += len(band) * image.width
    return Tiles(headers, store, offset, starts)


def _decoded(images: list[Image]) -> Generator[Iterable[Pixels], None, None]:
    """Yield each file's bands. Files of middling size are decoded a few at a time, on several cores."""
    largest = max(image.width * image.height * len(image.channels) * image.dtype.itemsize for image in images)
    if len(images) == 1 or not _WORTH_A_THREAD <= largest <= WINDOW_BYTES:
        yield from map(read_bands, images)
        return
    count = min(_MOST_AT_ONCE, 2 * WINDOW_BYTES // largest)
    with ThreadPoolExecutor(min(count, os.cpu_count() or 1)) as pool:
        for first in range(0, len(images), count):
            yield from pool.map(lambda image: list(read_bands(image)), images[first : first + count])
