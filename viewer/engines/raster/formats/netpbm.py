"""PGM and PPM, binary or as text. They are read here, since libraries stretch the values to 8 or 16 bits."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from viewer.core.problems import InputError
from viewer.engines.raster.formats.image import GREY, RGB, Image, Pixels, plain_bands, require_length
from viewer.engines.raster.formats.text_numbers import text_bands

_HEADER_BYTES = 1 << 16
_HEADER = re.compile(rb"P([2356])" + rb"(?:\s|#[^\r\n]*+)++(\d{1,9})" * 3 + rb"\s")


def match_header(path: Path) -> re.Match[bytes]:
    """Find the header. Its groups are the kind, the width, the height and the highest value."""
    with path.open("rb") as stream:
        if not (header := _HEADER.match(stream.read(_HEADER_BYTES))):
            raise InputError("is truncated, or is not a PGM or PPM file")
    return header


def read_header(path: Path) -> Image:
    header = match_header(path)
    kind, width, height, highest = map(int, header.groups())
    if not 0 < highest < 2**16:
        raise InputError(f"is damaged: its highest value must be from 1 to 65,535, not {highest:,}")
    channels, is_text = GREY if kind in (2, 5) else RGB, kind < 5
    dtype, row_values = np.dtype(np.uint8 if highest < 256 else ">u2"), width * len(channels)

    def decode_text() -> Iterator[Pixels]:
        for band in text_bands(path, header.end(), height, row_values):
            if not (band == band.round().clip(0, highest)).all():
                raise InputError(f"is damaged: its values must be whole numbers from 0 to {highest:,}")
            yield band.astype(dtype)

    decode = decode_text if is_text else partial(plain_bands, path, header.end(), height, row_values, dtype)
    image = Image(path, width, height, dtype, channels, decode)
    require_length(path, header.end() + height * row_values * (1 if is_text else dtype.itemsize))
    return image
