"""SRTM's .hgt: heights in metres as big-endian 16-bit integers, with no header."""

import math
from functools import partial
from pathlib import Path

import numpy as np

from viewer.core.placement import Placement
from viewer.core.problems import InputError
from viewer.engines.raster.formats.image import GREY, Image, plain_bands

_TYPE = np.dtype(">i2")
_VOID = -32768
_FAR_NORTH = (1801, 3601)  # beyond 50°, where every second column is left out


def read_header(path: Path) -> Image:
    length = path.stat().st_size
    side = math.isqrt(length // _TYPE.itemsize)
    for width, height in (side, side), _FAR_NORTH:
        if width * height * _TYPE.itemsize == length:
            decode = partial(plain_bands, path, 0, height, width, _TYPE)
            return Image(path, width, height, _TYPE, GREY, decode, Placement(no_data=_VOID), unit="m")
    raise InputError(
        f"is truncated: its {length:,} bytes do not make a square of 16-bit heights, such as 1201 × 1201"
    )
