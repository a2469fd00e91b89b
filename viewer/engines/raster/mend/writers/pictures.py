"""New pixels in a TGA, BMP, JPEG or WebP, through Pillow."""

import io
from typing import Any

import numpy as np
import PIL.Image

from viewer.core.problems import InputError
from viewer.engines.raster.formats.image import Image, Pixels
from viewer.engines.raster.formats.pictures import open_picture
from viewer.engines.raster.mend.writers.common import Rewritten, lossy, nearest_colors

_METADATA = ("dpi", "exif", "icc_profile", "xmp", "comment")
_WEBP_QUALITY = 98


def rewrite(image: Image, pixels: Pixels) -> Rewritten:
    if image.unread:
        raise InputError("is animated, and only a still picture can be written")
    with open_picture(image.path) as picture:
        stored = picture.tile[0] if len(picture.tile) == 1 else None
        picture.load()
        loss = _put(picture, pixels)
        if stored and stored.codec_name == "raw":  # plain rows are replaced where they lie
            stream = io.BytesIO(image.path.read_bytes())
            stream.seek(stored.offset)
            stream.write(picture.tobytes("raw", stored.args))
            return Rewritten(stream.getvalue(), loss)
        settings: dict[str, Any] = {key: picture.info[key] for key in _METADATA if key in picture.info}
        if picture.format == "JPEG":
            settings |= {"quality": "keep", "progressive": "progressive" in picture.info}
        elif picture.format == "WEBP":
            settings |= {"lossless": not image.lossy, "quality": _WEBP_QUALITY, "exact": True}
        picture.save(stream := io.BytesIO(), picture.format, **settings)
        remark = "it is no longer run-length compressed" * (picture.format == "BMP")
        return Rewritten(stream.getvalue(), lossy(str(picture.format)) if image.lossy else loss, remark)


def _put(picture: PIL.Image.Image, pixels: Pixels) -> str:
    """Replace a picture's pixels, in its own mode. Returns what is lost by that, if anything."""
    loss = ""
    if picture.mode == "P":
        palette = np.array(picture.getpalette("RGBA"), np.uint8).reshape(-1, 4)
        pixels, loss = nearest_colors(pixels, palette[:, : pixels.shape[2]])
    samples = np.ascontiguousarray(pixels).view(np.uint8)  # a TGA of 16-bit grey is held as grey and alpha
    new = PIL.Image.fromarray(samples[..., 0] if samples.shape[2] == 1 else samples)
    picture.paste(new.convert(picture.mode, dither=PIL.Image.Dither.NONE))
    return loss
