"""JPEG, TGA, BMP, WebP and compressed DDS, through Pillow, which decodes a whole picture at once."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL.BmpImagePlugin import BmpImageFile
from PIL.DdsImagePlugin import DdsImageFile
from PIL.ImageFile import ImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.TgaImagePlugin import TgaImageFile
from PIL.WebPImagePlugin import WebPImageFile

from viewer.core.problems import InputError
from viewer.engines.raster.formats.image import (
    GREY,
    PICTURE_CHANNELS,
    Image,
    Pixels,
    bands,
    require_small_piece,
)

# `PIL.Image.open` would try every format that Pillow knows, and has a process-wide size limit of its own.
_CLASSES: dict[str, type[ImageFile]] = {
    ".jpg": JpegImageFile,
    ".jpeg": JpegImageFile,
    ".tga": TgaImageFile,
    ".bmp": BmpImageFile,
    ".webp": WebPImageFile,
    ".dds": DdsImageFile,
}
_WEBP_COPIES = 4  # its decoder keeps two canvases, and hands over a copy that Pillow copies again
_TGA_ALPHA_BITS = 17  # the header byte whose low half counts them


def read_header(path: Path) -> Image:
    with open_picture(path) as picture, path.open("rb") as stream:
        start, (width, height) = stream.read(4096), picture.size
        is_grey = picture.mode in ("1", "L", "LA")
        mode = ("L" if is_grey else "RGB") + "A" * picture.has_transparency_data
        pixel_bytes = (
            1 if picture.mode in ("1", "L", "P") else 4 * (_WEBP_COPIES if picture.format == "WEBP" else 1)
        )
        lossy = picture.format in ("JPEG", "DDS") or (picture.format == "WEBP" and b"VP8L" not in start)
        unread = (
            "is animated; only its first picture is shown" if getattr(picture, "is_animated", False) else ""
        )
        is_wide_grey = picture.format == "TGA" and mode == "LA" and not start[_TGA_ALPHA_BITS] & 0xF
    dtype, channels = (
        (np.dtype("<u2"), GREY) if is_wide_grey else (np.dtype(np.uint8), PICTURE_CHANNELS[len(mode)])
    )
    image = Image(
        path, width, height, dtype, channels, partial(_decode, path, mode, dtype), unread=unread, lossy=lossy
    )
    require_small_piece(width * height * pixel_bytes, "an image", "save it as PNG or TIFF, or in tiles")
    return image


def open_picture(path: Path) -> ImageFile:
    kind = _CLASSES[path.suffix.lower()]
    try:
        return kind(path)
    except (SyntaxError, NotImplementedError) as error:
        cause = f"is damaged, or is a kind of {kind.format} file that cannot be read"
        raise InputError(cause, detail=str(error)) from error


def _decode(path: Path, mode: str, dtype: np.dtype[np.generic]) -> Iterator[Pixels]:
    with open_picture(path) as picture:
        for rows in bands(picture.height, picture.width * len(mode)):
            band = picture.crop((0, rows.start, picture.width, rows.stop)).convert(mode)
            yield np.frombuffer(band.tobytes(), dtype).reshape(len(rows), -1)
