"""New pixels in a PNG, with its depth, colour type and every other chunk as they were."""

import struct
from collections.abc import Iterator

import imagecodecs
import numpy as np

from viewer.core.png import SIGNATURE, chunk
from viewer.engines.raster.formats.image import Image, Pixels
from viewer.engines.raster.mend.writers.common import Rewritten, nearest_colors

_PALETTE = 3
_SAMPLES = {0: 1, 2: 3, _PALETTE: 1, 4: 2, 6: 4}


def rewrite(image: Image, pixels: Pixels) -> Rewritten:
    chunks = list(_chunks(image.path.read_bytes()))
    by_kind = dict(chunks)
    depth, color_type = by_kind[b"IHDR"][8:10]
    loss = ""
    if color_type == _PALETTE:
        palette = np.frombuffer(by_kind[b"PLTE"], np.uint8).reshape(-1, 3)
        alpha = np.frombuffer(
            by_kind.get(b"tRNS", b"").ljust(len(palette), b"\xff")[: len(palette)], np.uint8
        )
        pixels, loss = nearest_colors(
            pixels, np.column_stack([palette, alpha])[: 2**depth, : pixels.shape[2]]
        )
    samples = pixels[..., : _SAMPLES[color_type]]  # without the alpha that stands for a transparent colour
    if depth < 8:
        # Whole bytes are filtered, so packed rows are stored just as a narrower 8-bit picture's are.
        bits = np.unpackbits(samples.clip(max=2**depth - 1), axis=2)[..., -depth:]
        samples = np.packbits(bits.reshape(len(bits), -1), axis=1)
    encoded = _chunks(bytes(imagecodecs.png_encode(np.ascontiguousarray(samples))))
    waiting = [chunk(kind, content) for kind, content in encoded if kind == b"IDAT"]
    parts = [SIGNATURE]
    for kind, content in chunks:
        if kind == b"IDAT":
            parts, waiting = parts + waiting, []
        else:
            parts.append(chunk(kind, content[:-1] + b"\0" if kind == b"IHDR" else content))  # not interlaced
    return Rewritten(b"".join(parts), loss)


def _chunks(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    offset, kind = len(SIGNATURE), b""
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", content, offset)
        yield kind, content[offset + 8 : offset + 8 + length]
        offset += length + 12
