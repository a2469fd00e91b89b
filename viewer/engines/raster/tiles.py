"""A set's tiles, decoded but not yet placed."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from viewer.core.progress import Progress
from viewer.engines.raster.formats import read_bands
from viewer.engines.raster.formats.image import Pixels
from viewer.engines.raster.headers import Headers
from viewer.engines.raster.names import Index
from viewer.engines.raster.readings import LayerDecoder, PixelStatistics
from viewer.engines.raster.store import PixelStore


@dataclass(frozen=True, eq=False)
class Tiles:
    """The decoded pixels of one set, and the layers that they make."""

    headers: Headers
    store: PixelStore
    offset: int
    starts: dict[Index, int]
    """Each tile's first pixel in `pixels`."""
    readings: list[LayerDecoder]
    digest: str

    @cached_property
    def pixels(self) -> Pixels:
        """All of them as [pixel, channel], tile after tile. The store must be sealed."""
        headers = self.headers
        return self.store.array(self.offset, headers.pixel_count, len(headers.channels), headers.dtype)

    def tile(self, index: Index) -> Pixels:
        """A view of [row, column, channel], as in the file."""
        image, start = self.headers.images[index], self.starts[index]
        return self.pixels[start : start + image.width * image.height].reshape(image.height, image.width, -1)


def decode(headers: Headers, store: PixelStore, categorical: bool | None, progress: Progress) -> Tiles:
    survey = PixelStatistics(headers, categorical)
    digest = hashlib.sha256(repr((headers.dtype.name, headers.channels)).encode())
    offset, starts, done, total = store.begin_array(), {}, 0, headers.pixel_count
    for index, image in headers.images.items():
        starts[index] = done
        digest.update(repr((index, image.width, image.height)).encode())
        for band in read_bands(image):
            progress(done / total, f"Reading {image.path.name}")
            pixels = headers.conform(band, image)
            survey.add(pixels)
            digest.update(pixels.data)
            store.append(pixels)
            done += len(pixels) * image.width
    return Tiles(headers, store, offset, starts, survey.readings(), digest.hexdigest())
