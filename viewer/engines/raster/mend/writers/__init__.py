"""One writer to a file format. Each puts new pixels into a copy of a file, and keeps all else in it."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from viewer.core.problems import InputError
from viewer.engines.raster.formats import read_bands, read_headers, reader_name
from viewer.engines.raster.formats.image import Image, Pixels
from viewer.engines.raster.mend.writers import exr, pictures, plain, png, text, tiff
from viewer.engines.raster.mend.writers.common import Rewritten
from viewer.engines.raster.options import RasterOptions

_HALF_PRECISION = 2**-10
_BY_READER: dict[str, Callable[[Image, Pixels], Rewritten]] = {
    "png": png.rewrite,
    "tiff": tiff.rewrite,
    "exr": exr.rewrite,
    "pictures": pictures.rewrite,
    "npy": plain.rewrite_npy,
    "dds": plain.rewrite_dds,
    "netpbm": text.rewrite_netpbm,
    "ascii_grid": text.rewrite_ascii_grid,
    "hgt": plain.rewrite_raw,
    "raw": plain.rewrite_raw,
}


def write_like(image: Image, pixels: Pixels, target: Path) -> Rewritten:
    """Write a file like that of `image`, with these [row, column, channel], and check it by reading it.

    Raises `InputError`, and leaves no file, if the format does not allow it.
    """
    reader = reader_name(image.path.name)
    try:
        written = _BY_READER[reader](image, pixels)
    except InputError:
        raise
    except Exception as error:  # the encoders raise every kind there is
        raise InputError("is stored in a way that cannot be written", detail=str(error)) from error
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(written.content)
    if not (reader == "raw" or _holds(target, pixels, written)):
        target.unlink()
        raise InputError("is stored in a way that cannot hold the mended values")
    return written


def _holds(path: Path, pixels: Pixels, written: Rewritten) -> bool:
    try:
        (image,) = read_headers(path.parent, [path.name], RasterOptions())
        held = np.concatenate(list(read_bands(image)))
    except InputError:
        return False
    share = _HALF_PRECISION * (pixels.dtype.kind == "f")
    return held.shape == pixels.shape and (
        bool(written.loss) or np.allclose(held, pixels, share, written.rounding, equal_nan=True)
    )
