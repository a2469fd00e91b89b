"""NumPy's .npy, as [z, x] or [z, x, channel]. Only the header is parsed, so nothing is ever unpickled."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy

from viewer.core.placement import MAX_NOTE_BYTES, read_note
from viewer.core.problems import InputError
from viewer.engines.raster.formats.image import (
    BAND_BYTES,
    PICTURE_CHANNELS,
    Image,
    Pixels,
    bands,
    numbered_channels,
    plain_bands,
    read_exactly,
    require_length,
)
from viewer.engines.raster.limits import MAX_CHANNELS


def read_header(path: Path) -> Image:
    with path.open("rb") as stream:
        read = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
        shape, by_columns, stored = read(stream)
        offset = stream.tell()
        if stored.kind not in "buif":
            raise InputError(f"holds {stored.name} values; a map needs integers or floats")
        height, width, count = _as_image(shape)
        end = offset + height * width * count * stored.itemsize
        require_length(path, end)
        stream.seek(end)
        placement = read_note(stream.read(MAX_NOTE_BYTES).decode("latin-1"))
    dtype = np.dtype(np.uint8) if stored.kind == "b" else stored
    if by_columns:
        decode = partial(_transposed_bands, path, offset, (height, width, count), dtype)
    else:
        decode = partial(plain_bands, path, offset, height, width * count, dtype)
    channels = PICTURE_CHANNELS[count] if count in (3, 4) else numbered_channels(count)
    return Image(path, width, height, dtype, channels, decode, placement)


def _as_image(shape: tuple[int, ...]) -> tuple[int, int, int]:
    sides = shape[1:] if len(shape) > 2 and shape[0] == 1 and shape[-1] > 4 else shape  # a batch of one
    if len(sides) == 2:
        return sides[0], sides[1], 1
    if len(sides) == 3 and sides[2] <= min(MAX_CHANNELS, max(4, sides[0])):
        return sides[0], sides[1], sides[2]
    raise InputError(
        f"has the shape {shape}; a map is (height, width) or (height, width, up to {MAX_CHANNELS} channels)"
    )


def _transposed_bands(
    path: Path, offset: int, shape: tuple[int, int, int], dtype: np.dtype[Any]
) -> Iterator[Pixels]:
    height, width, count = shape
    with path.open("rb") as stream:
        # A band takes one read for each column, so these are taller than others.
        for rows in bands(height, width * count * dtype.itemsize, 4 * BAND_BYTES):
            band = np.empty((count, width, len(rows)), dtype)
            for number, column in enumerate(product(range(count), range(width))):
                start = offset + (number * height + rows.start) * dtype.itemsize
                band[column] = np.frombuffer(read_exactly(stream, start, len(rows) * dtype.itemsize), dtype)
            yield band.T
