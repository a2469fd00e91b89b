"""PNG of every depth and colour type.

The decoder takes only whole files, and rescales some of them. So it is handed bare PNGs made here: without
the palette and ancillary chunks, and for a large image one to each band of rows.
"""

import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import imagecodecs
import numpy as np

from viewer.core.placement import MAX_NOTE_BYTES, PNG_KEYWORD, read_note
from viewer.core.png import SIGNATURE, chunk
from viewer.core.problems import InputError
from viewer.engines.raster.formats.image import (
    BAND_BYTES,
    PICTURE_CHANNELS,
    Image,
    Pixels,
    bands,
    read_exactly,
    require_small_piece,
)

_IHDR = struct.Struct(">IIBBxx?")
_GREY, _PALETTE = 0, 3
_BYTE, _WORD = np.dtype(np.uint8), np.dtype(np.uint16)
_SAMPLES = {_GREY: 1, 2: 3, _PALETTE: 1, 4: 2, 6: 4}
_BEST_DEFLATE_RATIO = 1032
_SMALL_BYTES = 4 << 20  # up to here it is quicker to decode an image whole
_NOTE_PREFIX = PNG_KEYWORD.encode() + b"\0"


def read_header(path: Path) -> Image:
    chunks, spans = _read_chunks(path)
    width, height, depth, color_type, interlaced = _IHDR.unpack(chunks[b"IHDR"])
    if color_type not in _SAMPLES or depth not in (1, 2, 4, 8, 16):
        raise InputError(f"is damaged: there is no PNG of colour type {color_type} and {depth} bits")
    if color_type == _PALETTE and b"PLTE" not in chunks:
        raise InputError("is damaged: its palette is missing")
    png = _Png(path, width, height, depth, color_type, interlaced, chunks, spans)
    count = (3 if color_type == _PALETTE else png.samples) + png.has_transparency
    placement = read_note(chunks.get(b"tEXt", b"").removeprefix(_NOTE_PREFIX).decode("latin-1"))
    image = Image(path, width, height, png.dtype, PICTURE_CHANNELS[count], png.decode, placement)
    if not png.is_streamed:
        require_small_piece(height * png.row_bytes, "an image", "save it with 8 or 16 bits, not interlaced")
    if sum(map(len, spans)) < height * width * png.samples * depth // 8 // _BEST_DEFLATE_RATIO:
        raise InputError("is truncated: it is too short for its size")
    return image


def _read_chunks(path: Path) -> tuple[dict[bytes, bytes], list[range]]:
    """The small chunks that matter, and where in the file the compressed pixels are."""
    chunks, spans = {}, []
    with path.open("rb") as stream:
        if stream.read(8) != SIGNATURE:
            raise InputError("is not a PNG file, whatever its name says")
        offset = 8
        while True:
            length, kind = struct.unpack(">I4s", read_exactly(stream, offset, 8))
            if kind == b"IEND":
                break
            if not kind.isalpha():
                raise InputError(f"is damaged at byte {offset:,}")
            if kind == b"IDAT":
                spans.append(range(offset + 8, offset + 8 + length))
            elif kind in (b"IHDR", b"PLTE", b"tRNS", b"tEXt") and length <= MAX_NOTE_BYTES:
                stored = read_exactly(stream, offset, length + 12)
                content = stored[8:-4]
                if kind != b"tEXt" or content.startswith(_NOTE_PREFIX):
                    if chunk(kind, content) != stored:
                        raise InputError(f"is damaged: its {kind.decode()} chunk fails its checksum")
                    chunks[kind] = content
            offset += length + 12
    if b"IHDR" not in chunks:
        raise InputError("is damaged: its header is missing")
    return chunks, spans


@dataclass(slots=True)
class _Png:
    path: Path
    width: int
    height: int
    depth: int
    color_type: int
    interlaced: bool
    chunks: dict[bytes, bytes]
    spans: list[range]

    @property
    def samples(self) -> int:
        return _SAMPLES[self.color_type]

    @property
    def dtype(self) -> np.dtype[np.uint8 | np.uint16]:
        return _WORD if self.depth == 16 else _BYTE

    @property
    def row_bytes(self) -> int:
        return self.width * self.samples * self.dtype.itemsize

    @property
    def has_transparency(self) -> bool:
        return b"tRNS" in self.chunks and self.samples in (1, 3)

    @property
    def is_streamed(self) -> bool:
        return not self.interlaced and self.depth >= 8 and self.height * self.row_bytes > _SMALL_BYTES

    def decode(self) -> Iterator[Pixels]:
        for band in self._streamed() if self.is_streamed else self._whole():
            yield self._colored(band.reshape(len(band), self.width, self.samples))

    def _whole(self) -> Iterator[Pixels]:
        pixels = self._decode_bare(self.height, b"".join(self._compressed()))
        if self.depth < 8:
            pixels //= 255 // (2**self.depth - 1)  # the decoder stretched them to 8 bits
        return (pixels[rows.start : rows.stop] for rows in bands(self.height, self.row_bytes))

    def _streamed(self) -> Iterator[Pixels]:
        inflater, pieces = zlib.decompressobj(), self._compressed()
        above = bytes(self.row_bytes)
        for rows in bands(self.height, self.row_bytes):
            # Each row is a filter byte and its differences from the row above, so that row leads, unfiltered.
            filtered = bytearray(b"\0" + above)
            size = (len(rows) + 1) * (self.row_bytes + 1)
            while len(filtered) < size:
                piece = inflater.unconsumed_tail or next(pieces, b"")
                inflated = inflater.decompress(piece, size - len(filtered))
                if not inflated and (inflater.eof or not piece):
                    raise InputError("is truncated: its pixels end before the last row")
                filtered += inflated
            band = self._decode_bare(len(rows) + 1, zlib.compress(filtered, 0))[1:]
            above = band[-1].astype(self.dtype.newbyteorder(">")).tobytes()
            yield band
        inflater.decompress(inflater.unconsumed_tail + next(pieces, b""), 1)  # reaches the stream's checksum

    def _compressed(self) -> Iterator[bytes]:
        with self.path.open("rb") as stream:
            for span in self.spans:
                checksum = zlib.crc32(b"IDAT")
                for start in span[::BAND_BYTES]:
                    piece = read_exactly(stream, start, min(BAND_BYTES, span.stop - start))
                    checksum = zlib.crc32(piece, checksum)
                    if start + len(piece) == span.stop and stream.read(4) != struct.pack(">I", checksum):
                        raise InputError("is damaged: its pixels fail their checksum")
                    yield piece

    def _decode_bare(self, height: int, compressed: bytes) -> Pixels:
        color_type = _GREY if self.color_type == _PALETTE else self.color_type
        header = _IHDR.pack(self.width, height, self.depth, color_type, self.interlaced)
        parts = [SIGNATURE, chunk(b"IHDR", header), chunk(b"IDAT", compressed), chunk(b"IEND", b"")]
        return np.asarray(imagecodecs.png_decode(b"".join(parts)))

    def _colored(self, band: Pixels) -> Pixels:
        """With the palette looked up, and the transparent colour turned into alpha."""
        if self.color_type == _PALETTE:
            palette = np.frombuffer(self.chunks[b"PLTE"], np.uint8).reshape(-1, 3)
            if self.has_transparency:
                alpha = self.chunks[b"tRNS"].ljust(len(palette), b"\xff")[: len(palette)]
                palette = np.column_stack([palette, np.frombuffer(alpha, np.uint8)])
            return palette.take(band[..., 0], axis=0)
        if self.has_transparency:
            visible = (band != np.frombuffer(self.chunks[b"tRNS"], ">u2")).any(axis=-1)
            return np.dstack([band, visible.astype(self.dtype) * np.iinfo(self.dtype).max])
        return band
