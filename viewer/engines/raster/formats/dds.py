"""The first picture of a DirectDraw Surface.

Pillow decodes the compressed kinds. Plain pixels are read here, since Pillow has none of more than 8 bits.
"""

import struct
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from viewer.core.problems import InputError
from viewer.engines.raster.formats import pictures
from viewer.engines.raster.formats.image import (
    ALPHA,
    GREY,
    RGB,
    Image,
    Pixels,
    plain_bands,
    read_exactly,
    require_length,
)

_HEADER = struct.Struct("<4s8xII60xI4sI4I4xI12x")
_EXTENSION = struct.Struct("<I4xII4x")
_HAS_ALPHA, _ONLY_ALPHA, _HAS_CODE = 0x1, 0x2, 0x4
_CUBE_OR_VOLUME, _EXTENDED_CUBE = 0x200200, 0x4


class _PixelLayout(NamedTuple):
    """The layout of a plain pixel. `order` has a letter for each sample, and x for one that is not used."""

    dtype: str
    order: str


_BY_DXGI_FORMAT = {
    2: _PixelLayout("<f4", "rgba"),
    6: _PixelLayout("<f4", "rgb"),
    10: _PixelLayout("<f2", "rgba"),
    11: _PixelLayout("<u2", "rgba"),
    16: _PixelLayout("<f4", "rg"),
    **dict.fromkeys((27, 28, 29, 30), _PixelLayout("u1", "rgba")),
    34: _PixelLayout("<f2", "rg"),
    35: _PixelLayout("<u2", "rg"),
    41: _PixelLayout("<f4", "y"),
    49: _PixelLayout("u1", "rg"),
    54: _PixelLayout("<f2", "y"),
    **dict.fromkeys((53, 56, 57), _PixelLayout("<u2", "y")),
    **dict.fromkeys((58, 59), _PixelLayout("<i2", "y")),
    **dict.fromkeys((61, 62, 65), _PixelLayout("u1", "y")),
    **dict.fromkeys((87, 91), _PixelLayout("u1", "bgra")),
    **dict.fromkeys((88, 93), _PixelLayout("u1", "bgrx")),
}
_DXGI_BY_OLD_CODE = {36: 11, 111: 54, 112: 34, 113: 10, 114: 41, 115: 16, 116: 2}


class Surface(NamedTuple):
    """What a DDS header says. Compressed pixels have no `samples`."""

    width: int
    height: int
    offset: int
    samples: _PixelLayout | None
    has_more: bool


def read_header(path: Path) -> Image:
    width, height, offset, samples, has_more = read_surface(path)
    image = _plain(path, offset, width, height, samples) if samples else pictures.read_header(path)
    return replace(image, unread="holds several pictures; only the first is shown" if has_more else "")


def read_surface(path: Path) -> Surface:
    with path.open("rb") as stream:
        magic, height, width, flags, code, bits, *masks, shape = _HEADER.unpack(
            read_exactly(stream, 0, _HEADER.size)
        )
        if magic != b"DDS ":
            raise InputError("is not a DDS file, whatever its name says")
        has_more = shape & _CUBE_OR_VOLUME
        if not flags & _HAS_CODE:
            samples = _by_masks(bits, masks if flags & (_HAS_ALPHA | _ONLY_ALPHA) else masks[:3])
        elif code == b"DX10":
            number, kind, count = _EXTENSION.unpack(read_exactly(stream, _HEADER.size, _EXTENSION.size))
            samples, has_more = _BY_DXGI_FORMAT.get(number), has_more or kind & _EXTENDED_CUBE or count > 1
        else:
            samples = _BY_DXGI_FORMAT.get(_DXGI_BY_OLD_CODE.get(int.from_bytes(code, "little"), 0))
        return Surface(width, height, stream.tell(), samples, bool(has_more))


def _by_masks(bits: int, masks: list[int]) -> _PixelLayout | None:
    """Find the layout of a pixel whose channels are whole bytes or words."""
    if bits == 8 and masks[0] > 0xFF:  # as Pillow writes grey
        return _PixelLayout("u1", "y")
    used = {mask: letter for mask, letter in zip(masks, "rgba", strict=False) if mask}
    if len(set(used.values()) - {"a"}) <= 1 and used:
        used[next(iter(used))] = "y"
    for size in (8, 16):
        order = "".join(used.get((2**size - 1) << shift, "x") for shift in range(0, min(bits, 64), size))
        if used and not bits % size and set(used.values()) <= set(order):
            return _PixelLayout(f"<u{size // 8}", order)
    return None


def _plain(path: Path, offset: int, width: int, height: int, samples: _PixelLayout) -> Image:
    dtype, order = np.dtype(samples.dtype), samples.order
    channels = (GREY if "y" in order else RGB) + ALPHA * ("a" in order)

    def decode() -> Iterator[Pixels]:
        for band in plain_bands(path, offset, height, width * len(order), dtype):
            planes = {letter: band[:, number :: len(order)] for number, letter in enumerate(order)}
            yield np.dstack([planes.get(name, np.zeros((len(band), width), dtype)) for name in channels])

    image = Image(path, width, height, dtype, channels, decode)
    require_length(path, offset + width * height * len(order) * dtype.itemsize)
    return image
