"""From a tile's mended values back to the pixels of its file."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from viewer.analysis.seams.tile_faults.correction import Floats, Turn
from viewer.analysis.seams.tile_faults.tile_set import TileSet
from viewer.core.problems import InputError
from viewer.engines.raster.decoders import LayerDecoder
from viewer.engines.raster.formats.image import GREY, RGB, Image, Pixels
from viewer.engines.raster.mend.repair import Limits, MapRepair
from viewer.engines.raster.world import RasterWorld

MAX_TILE_PIXELS = 8200**2  # a tile is held in memory several times over
_ROUNDING = 1.5  # of a corrected value, which is not worth a word when it is cut off


def value_limits(world: RasterWorld, tile_set: TileSet) -> list[Limits]:
    """By channel, the lowest and highest value that the files can hold. Floats keep to 0 to 1 if they did."""
    limits = []
    for layer in tile_set.channels:
        decoder, dtype = world.sources[layer.name][1], world.image(layer.name, tile_set.tiles[0]).dtype
        numbers = np.array(_number_limits(dtype, decoder.weights) if dtype.kind != "f" else (0, 1))
        low, high = (numbers * decoder.meaning.gain + decoder.meaning.offset).tolist()
        least, most = layer.value_range or (low, high)
        limits.append((low, high) if low <= least and most <= high else (-math.inf, math.inf))
    return limits


def mended_pixels(world: RasterWorld, repair: MapRepair, tile: int) -> tuple[Pixels | None, int]:
    """Return a file's new [row, column, channel], or None if unchanged, and how many values were cut off."""
    tile_set = repair.tile_set
    name, stored = tile_set.channels[0].name, tile_set.tiles[tile]
    if stored.scale > 1:
        raise InputError("has a lower resolution than the other tiles")
    if math.prod(tile_set.shape(tile)) > MAX_TILE_PIXELS:
        raise InputError(f"is larger than the limit of {math.isqrt(MAX_TILE_PIXELS):,} pixels a side")
    placing, original = Turn(False, *world.flips(name)), world.file_pixels(name, stored)
    pixels, cut_off = repair.correction(tile).turn.apply(placing.apply(original)).copy(), 0
    for channel, layer in enumerate(tile_set.channels):
        values, decoder = repair.values(tile, channel), world.sources[layer.name][1]
        changed = (values != repair.turned(tile, channel)) & ~np.isnan(values)
        weights = _weights(decoder, pixels.dtype)
        planes, count = _encoded(values[changed], decoder, weights, pixels.dtype)
        if decoder.gaps.is_color and not (
            channel or len(weights) > 1 or f"{tile_set.layer.name}.r" in world.layers
        ):
            planes = dict.fromkeys(range(len(RGB)), *planes.values())  # grey, stored as colour
        for number, plane in planes.items():
            pixels[..., number][changed] = plane
        cut_off += count
    pixels = placing.apply(pixels)
    if np.array_equal(pixels, original, equal_nan=pixels.dtype.kind == "f"):
        return None, 0
    channels = world.sources[name][0].tiles.headers.channels
    return _own_channels(pixels, channels, world.image(name, stored)), cut_off


def _weights(decoder: LayerDecoder, dtype: np.dtype[np.generic]) -> Mapping[int, float]:
    """What each channel counts in a layer's stored number. That of a category is its whole colour."""
    if decoder.keys is not None and decoder.gaps.is_color:
        return {channel: 1 << 8 * dtype.itemsize * (2 - channel) for channel in range(len(RGB))}
    return decoder.weights


def _number_limits(dtype: np.dtype[Any], weights: Mapping[int, float]) -> tuple[float, float]:
    info = np.finfo(dtype) if dtype.kind == "f" else np.iinfo(dtype)
    return float(info.min) * sum(weights.values()), float(info.max) * sum(weights.values())


def _encoded(
    values: Floats, decoder: LayerDecoder, weights: Mapping[int, float], dtype: np.dtype[Any]
) -> tuple[dict[int, Floats], int]:
    """Split values into the channels that hold them, and count those that lie well outside their range."""
    if decoder.keys is None:
        numbers = (values - decoder.meaning.offset) / decoder.meaning.gain
    else:
        numbers = decoder.keys[values.astype(np.intp)].astype(np.float64)
    held = (numbers if dtype.kind == "f" else np.rint(numbers)).clip(*_number_limits(dtype, weights))
    cut_off = np.count_nonzero(np.abs(held - numbers) > _ROUNDING)
    *higher, lowest = sorted(weights, key=lambda channel: -weights[channel])
    planes = {}
    for channel in higher:
        planes[channel], held = np.divmod(held, weights[channel])
    return planes | {lowest: held}, int(cut_off)


def _own_channels(pixels: Pixels, channels: tuple[str, ...], image: Image) -> Pixels:
    """Keep the channels of one file, which may lack the colour or alpha that others of its set have."""
    if image.channels == channels:
        return pixels
    as_grey = image.channels[:1] == GREY != channels[:1]
    if as_grey and np.ptp(pixels[..., : len(RGB)], axis=2).any():
        raise InputError("is grey, and cannot hold its neighbours' colours")
    return pixels[..., [0 if name in GREY else channels.index(name) for name in image.channels]]
