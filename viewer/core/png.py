"""The PNG container: written band by band, since no library does that, with one text chunk in front."""

import struct
import zlib
from collections.abc import Iterable
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_GREY_16, _RGB_8 = (16, 0), (8, 2)
_UNFILTERED, _LESS_ROW_ABOVE = 0, 2
_ROWS_AT_ONCE = 64
_HURRY_FROM = 1 << 24  # pixels
_CHUNKS_SEARCHED = 64


def chunk(kind: bytes, content: bytes) -> bytes:
    checksum = zlib.crc32(content, zlib.crc32(kind))
    return b"".join([struct.pack(">I4s", len(content), kind), content, struct.pack(">I", checksum)])


def write_png(
    stream: BinaryIO, width: int, height: int, bands: Iterable[NDArray[Any]], keyword: str, text: str
) -> None:
    """Write a PNG from bands of rows: uint32 for 0xAARRGGBB, or uint16 for grey. `text` is ASCII."""
    packer = zlib.compressobj(2 if width * height > _HURRY_FROM else 6)
    for number, band in enumerate(bands):
        if not number:
            form = _GREY_16 if band.dtype == np.uint16 else _RGB_8
            stream.write(SIGNATURE + chunk(b"IHDR", struct.pack(">IIBBxxx", width, height, *form)))
            if text:
                stream.write(chunk(b"tEXt", f"{keyword}\0{text}".encode("ascii")))
        for top in range(0, len(band), _ROWS_AT_ONCE):
            if packed := packer.compress(_filtered(band[top : top + _ROWS_AT_ONCE])):
                stream.write(chunk(b"IDAT", packed))
    stream.write(chunk(b"IDAT", packer.flush()) + chunk(b"IEND", b""))


def read_text(stream: BinaryIO, keyword: str, at_most: int) -> bytes | None:
    """Up to so many bytes of a text chunk that comes before the pixels, if this is a PNG and has it."""
    prefix = f"{keyword}\0".encode()
    if stream.read(len(SIGNATURE)) != SIGNATURE:
        return None
    for _ in range(_CHUNKS_SEARCHED):
        head = stream.read(8)
        length, kind, start = int.from_bytes(head[:4]), head[4:], stream.tell()
        if kind in (b"IDAT", b""):
            break
        if kind == b"tEXt" and length >= len(prefix) and stream.read(len(prefix)) == prefix:
            return stream.read(min(length - len(prefix), at_most))
        stream.seek(start + length + 4)
    return None


def png_size(content: bytes) -> tuple[int, int] | None:
    is_png = content.startswith(SIGNATURE) and content[12:16] == b"IHDR"
    return (int.from_bytes(content[16:20]), int.from_bytes(content[20:24])) if is_png else None


def _filtered(pixels: NDArray[Any]) -> bytes:
    """Filter rows for packing. Flat colours pack best as they are and slopes as differences: try both."""
    octets = (
        pixels.astype(pixels.dtype.newbyteorder(">"), order="C").view(np.uint8).reshape(*pixels.shape, -1)
    )
    rows = (octets if pixels.dtype == np.uint16 else octets[..., 1:]).reshape(len(pixels), -1)
    plain = np.insert(rows, 0, _UNFILTERED, axis=1)
    differences = plain.copy()
    differences[1:] -= plain[:-1]
    differences[1:, 0] = _LESS_ROW_ABOVE
    return min(plain, differences, key=lambda each: len(zlib.compress(each[-4:].tobytes(), 1))).tobytes()
