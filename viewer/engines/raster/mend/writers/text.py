"""New pixels in files that have a header of text: Esri's ASCII grid, PGM and PPM."""

import io
import re

import numpy as np

from viewer.engines.raster.formats import ascii_grid, netpbm
from viewer.engines.raster.formats.image import Image, Pixels
from viewer.engines.raster.mend.writers.common import Rewritten

_SAMPLED_BYTES = 1 << 20  # of the numbers, to see how they are written
_EXPONENT = re.compile(rb"\d[eE]")
_FRACTION = re.compile(rb"[.,](\d+)")


def rewrite_ascii_grid(image: Image, pixels: Pixels) -> Rewritten:
    """The numbers keep as many decimals as they had, and their decimal mark."""
    content = image.path.read_bytes()
    _, offset = ascii_grid.read_entries(image.path)
    sample, newline = content[offset : offset + _SAMPLED_BYTES], _newline(content)
    decimals = max(map(len, _FRACTION.findall(sample)), default=0)
    rows = _rows(pixels, "%.17g" if _EXPONENT.search(sample) else f"%.{decimals}f", newline)
    rows = rows.replace(b".", b",") if b"," in sample and b"." not in sample else rows
    return Rewritten(content[:offset] + newline + rows, rounding=10.0**-decimals)


def rewrite_netpbm(image: Image, pixels: Pixels) -> Rewritten:
    content = image.path.read_bytes()
    header = netpbm.match_header(image.path)
    kind, _, _, highest = map(int, header.groups())
    held = np.minimum(pixels, highest).astype(image.dtype)
    loss = f"values were cut off at its highest, {highest:,}" * bool((pixels > highest).any())
    return Rewritten(header[0] + (_rows(held, "%d", _newline(content)) if kind < 5 else held.tobytes()), loss)


def _newline(content: bytes) -> bytes:
    return b"\r\n" if b"\r\n" in content[:_SAMPLED_BYTES] else b"\n"


def _rows(pixels: Pixels, number_format: str, newline: bytes) -> bytes:
    np.savetxt(
        stream := io.BytesIO(), pixels.reshape(len(pixels), -1), number_format, newline=newline.decode()
    )
    return stream.getvalue()
