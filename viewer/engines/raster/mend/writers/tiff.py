"""New pixels in a TIFF, with its layout, compression and tags, georeferencing among them."""

import io
from typing import Any

import numpy as np
import tifffile

from viewer.core.problems import InputError
from viewer.engines.raster.formats.image import Image, Pixels
from viewer.engines.raster.mend.writers.common import Rewritten, lossy, nearest_colors

# Tags that the library writes itself, from arguments or from the pixels.
_WRITTEN = {*tifffile.TIFF.TAG_FILTERED, 254, 282, 283, 296, 320, 347, 529, 530, 531, 532}
_LOSSY = ("JPEG", "WEBP")


def rewrite(image: Image, pixels: Pixels) -> Rewritten:
    with tifffile.TiffFile(image.path) as tiff:
        page: Any = tiff.pages.first
        others: list[Any] = list(tiff.pages)[1:]
        if not all(other.is_reduced for other in others):
            raise InputError("holds several images, and only a TIFF with one can be written")
        loss = next((lossy(name) for name in _LOSSY if name in page.compression.name), "")
        if page.photometric == tifffile.PHOTOMETRIC.PALETTE:
            pixels, loss = nearest_colors(pixels, page.colormap.T >> (8 if page.colormap.max() > 255 else 0))
        has_overviews = bool(others or page.subifds)
        is_planar = page.planarconfig == tifffile.PLANARCONFIG.SEPARATE
        samples = (
            pixels[..., 0] if pixels.shape[2] == 1 else np.moveaxis(pixels, 2, 0) if is_planar else pixels
        )
        tifffile.imwrite(
            stream := io.BytesIO(),
            samples.astype(page.dtype),
            bigtiff=tiff.is_bigtiff,
            byteorder=tiff.byteorder,
            photometric="rgb" if page.photometric == tifffile.PHOTOMETRIC.YCBCR else page.photometric,
            planarconfig=page.planarconfig if pixels.shape[2] > 1 else None,
            extrasamples=page.extrasamples or None,
            bitspersample=page.bitspersample,
            colormap=page.colormap,
            tile=(page.tilelength, page.tilewidth) if page.is_tiled else None,
            rowsperstrip=page.rowsperstrip or None,
            compression=page.compression,
            predictor=page.predictor,
            resolution=page.resolution if "XResolution" in page.tags else None,
            resolutionunit=page.resolutionunit if "XResolution" in page.tags else None,
            software=False,
            metadata=None,
            extratags=[tag.astuple() for tag in page.tags.values() if tag.code not in _WRITTEN],
        )
    return Rewritten(stream.getvalue(), loss, "its overviews were left out; build them again" * has_overviews)
