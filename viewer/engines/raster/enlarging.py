"""Tiles of mixed resolution, brought to the finest among them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from viewer.core.layer import Kind
from viewer.core.progress import Progress
from viewer.engines.raster.decoders import LayerDecoder
from viewer.engines.raster.formats.image import BAND_BYTES, Pixels, bands
from viewer.engines.raster.sizes import Size, coarseness
from viewer.engines.raster.store import PixelStore
from viewer.engines.raster.tiles import Tiles


def enlarge(tiles: Tiles, decoder: LayerDecoder, store: PixelStore, progress: Progress) -> Tiles:
    """Write every tile to another store at the size of the finest.

    Numbers are interpolated, as an engine draws its triangles. Repeating them would make steps.
    """
    headers = tiles.headers
    (width, height), overlap = headers.tile_size, headers.sizing.overlap or 0
    offset, starts = store.begin_array(), {}
    for number, (index, image) in enumerate(headers.images.items()):
        starts[index] = number * width * height
        tile = tiles.tile(index)
        for band in _enlarged(tile, headers.tile_size, overlap, decoder):
            progress(number / len(headers.images), f"Enlarging {image.name}")
            tiles.store.touch(band.nbytes)
            store.append(np.ascontiguousarray(band))
    images = {index: replace(image, width=width, height=height) for index, image in headers.images.items()}
    return Tiles(replace(headers, images=images), store, offset, starts)


def _enlarged(tile: Pixels, size: Size, overlap: int, decoder: LayerDecoder) -> Iterator[Pixels]:
    factor = coarseness((tile.shape[1], tile.shape[0]), size, overlap)
    # The middle of the overlap is the tile's border, at every resolution.
    border = (overlap - 1) / 2
    across, down = ((np.arange(count) - border) / factor + border for count in size)
    for rows in bands(size[1], size[0] * tile.shape[2] * 8, BAND_BYTES // 2):
        places = down[rows.start : rows.stop]
        nearest = tile[_nearest(places, tile.shape[0])][:, _nearest(across, tile.shape[1])]
        if factor == 1 or decoder.layer.kind is Kind.CATEGORY or min(tile.shape[:2]) < 2:
            yield nearest
            continue
        top = min(max(0, int(places[0])), len(tile) - 2)
        source = tile[top : max(int(places[-1]), top) + 2]
        with np.errstate(all="ignore"):
            smooth = _between(
                _between(_numbers(source, decoder), places - top).swapaxes(0, 1), across
            ).swapaxes(0, 1)
            pixels = _stored(smooth, nearest, decoder)
        yield np.where(np.isfinite(smooth).all(axis=-1, keepdims=True), pixels, nearest)


def _nearest(places: Pixels, count: int) -> Pixels:
    return np.floor(places + 0.5).astype(np.intp).clip(0, count - 1)


def _between(values: Pixels, places: Pixels) -> Pixels:
    """Interpolate along the first axis. Beyond the outer rows the slope runs on."""
    before = np.floor(places).astype(np.intp).clip(0, len(values) - 2)
    share = (places - before)[:, None, None]
    return np.asarray(values[before] * (1 - share) + values[before + 1] * share)


def _numbers(pixels: Pixels, decoder: LayerDecoder) -> Pixels:
    """Return [row, column, channel] with NaN for no value. A packed height is one channel."""
    if decoder.encoding:
        return ((decoder.read(pixels) - decoder.meaning.offset) / decoder.meaning.gain)[..., None]
    missing = np.dstack([decoder.gaps.missing(pixels, channel) for channel in range(pixels.shape[2])])
    return np.where(missing, np.nan, pixels.astype(np.float64))


def _stored(values: Pixels, like: Pixels, decoder: LayerDecoder) -> Pixels:
    if like.dtype.kind == "f":
        return values.astype(like.dtype)
    if not decoder.encoding:
        return np.rint(values).clip(np.iinfo(like.dtype).min, np.iinfo(like.dtype).max).astype(like.dtype)
    pixels, whole = like.copy(), np.rint(values[..., 0]).clip(0, 255 * sum(decoder.weights.values()))
    for channel, weight in decoder.weights.items():
        pixels[..., channel] = whole // weight % 256
    return pixels
