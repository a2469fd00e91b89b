"""New pixels in files that hold them as they are: headerless files, NumPy's, and uncompressed DDS."""

import io

import numpy as np
from numpy.lib import format as npy

from viewer.core.problems import InputError
from viewer.engines.raster.formats import dds
from viewer.engines.raster.formats.image import Image, Pixels
from viewer.engines.raster.mend.writers.common import Rewritten

_DDS_MIPMAP_COUNT = slice(28, 32)


def rewrite_raw(image: Image, pixels: Pixels) -> Rewritten:
    return Rewritten(pixels.astype(image.dtype).tobytes())


def rewrite_npy(image: Image, pixels: Pixels) -> Rewritten:
    """The header stays, and so does the note that may follow the array."""
    content = image.path.read_bytes()
    stream = io.BytesIO(content)
    read = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    _, by_columns, dtype = read(stream)
    stream.write(np.asarray(pixels, dtype).tobytes("F" if by_columns else "C"))
    return Rewritten(stream.getvalue())


def rewrite_dds(image: Image, pixels: Pixels) -> Rewritten:
    """Each mipmap is made anew, from the mean of 2 × 2 pixels of the one before."""
    offset, samples, has_more = dds.read_surface(image.path)[2:]
    if not samples or has_more:
        raise InputError("is a compressed or layered DDS, and only a plain one can be written")
    content, dtype = bytearray(image.path.read_bytes()), np.dtype(samples.dtype)
    level = pixels.astype(np.float64)
    for _ in range(max(1, int.from_bytes(content[_DDS_MIPMAP_COUNT], "little"))):
        height, width, count = *level.shape[:2], len(samples.order)
        if offset + (size := height * width * count * dtype.itemsize) > len(content):
            break
        stored = np.frombuffer(content, dtype, height * width * count, offset).reshape(height, width, count)
        for number, letter in enumerate(samples.order):
            if letter in image.channels:
                values = level[..., image.channels.index(letter)]
                stored[..., number] = values if dtype.kind == "f" else np.rint(values)
        offset, level = offset + size, _halved(_halved(level).swapaxes(0, 1)).swapaxes(0, 1)
    return Rewritten(bytes(content))


def _halved(values: Pixels) -> Pixels:
    return (values[:-1:2] + values[1::2]) / 2 if len(values) > 1 else values
