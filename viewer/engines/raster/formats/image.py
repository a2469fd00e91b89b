"""What the readers of all formats have in common."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from viewer.core.placement import Placement
from viewer.core.problems import InputError
from viewer.engines.raster.limits import MAX_CHANNELS, MAX_PIECE_BYTES, MAX_SIDE

Pixels = NDArray[Any]
GREY, RGB, ALPHA = ("y",), ("r", "g", "b"), ("a",)
PICTURE_CHANNELS = {1: GREY, 2: GREY + ALPHA, 3: RGB, 4: RGB + ALPHA}
BAND_BYTES = 8 << 20


@dataclass(frozen=True)
class Georeference:
    """Where a file says that its north-west corner lies on a map, and a pixel's size in the map's units."""

    west: float
    north: float
    pixel_width: float
    pixel_height: float
    in_metres: bool = False

    @staticmethod
    def checked(
        west: float, north: float, width: float, height: float, in_metres: bool = False
    ) -> "Georeference | None":
        """Return None unless the numbers describe a picture with north at the top."""
        is_sound = math.isfinite(west + north + width + height) and min(width, height) > 0
        return Georeference(west, north, width, height, in_metres) if is_sound else None


@dataclass(eq=False, slots=True)
class Image:
    """One file's checked header, and the way to decode its pixels."""

    path: Path
    width: int
    height: int
    dtype: np.dtype[Any]
    channels: tuple[str, ...]
    """`GREY` or `RGB` first if it is a picture, then `ALPHA`, then channels under names of their own."""
    decode: Callable[[], Iterator[Pixels]]
    """Opens the file again and yields bands of whole rows, from the top."""
    placement: Placement = Placement()
    warning: str = ""
    unread: str = ""
    """Says what else the file holds, if it holds more than this image."""
    georeference: Georeference | None = None
    unit: str = ""
    lossy: bool = False
    """Whether its compression changed the values."""
    name: str = ""
    """Its path within the folder that was opened, which `read_headers` fills in."""

    def __post_init__(self) -> None:
        if self.dtype.kind not in "uif" or self.dtype.itemsize > 8:
            raise InputError(f"holds {self.dtype.name} values; a map needs integers or floats")
        if not (1 <= self.width <= MAX_SIDE and 1 <= self.height <= MAX_SIDE):
            raise InputError(
                f"is {self.width:,} × {self.height:,} pixels; the limit is 1 to {MAX_SIDE:,} a side"
            )
        if not 1 <= len(self.channels) <= MAX_CHANNELS:
            raise InputError(f"has {len(self.channels):,} channels; the limit is 1 to {MAX_CHANNELS}")


def numbered_channels(count: int) -> tuple[str, ...]:
    return GREY if count == 1 else tuple(map(str, range(count)))


def bands(height: int, row_bytes: int, band_bytes: int = 0) -> Iterator[range]:
    """The rows of each band."""
    rows = max(1, (band_bytes or BAND_BYTES) // row_bytes)
    return (range(top, min(top + rows, height)) for top in range(0, height, rows))


def read_exactly(stream: BinaryIO, offset: int, size: int) -> bytes:
    stream.seek(offset)
    if len(content := stream.read(size)) < size:
        raise InputError("is truncated: it ends before its last pixel")
    return content


def plain_bands(
    path: Path, offset: int, height: int, row_values: int, dtype: np.dtype[Any]
) -> Iterator[Pixels]:
    """Rows that are stored as they are, one after another."""
    row_bytes = row_values * dtype.itemsize
    with path.open("rb") as stream:
        for rows in bands(height, row_bytes):
            content = read_exactly(stream, offset + rows.start * row_bytes, len(rows) * row_bytes)
            yield np.frombuffer(content, dtype).reshape(len(rows), row_values)


def require_length(path: Path, needed: int) -> None:
    if (size := path.stat().st_size) < needed:
        raise InputError(f"is truncated: it has {size:,} bytes and needs at least {needed:,}")


def require_small_piece(size: int, what: str, remedy: str) -> None:
    if size > MAX_PIECE_BYTES:
        limit = f"the limit is {MAX_PIECE_BYTES >> 20:,} MB"
        raise InputError(f"{what} of {size >> 20:,} MB must be decoded at once, and {limit}; {remedy}")
