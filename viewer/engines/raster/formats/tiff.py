"""The first image of a TIFF or BigTIFF, a row of strips or tiles at a time."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, product
from pathlib import Path
from typing import Any

import numpy as np
import tifffile

from viewer.core.placement import read_note
from viewer.core.problems import InputError
from viewer.engines.raster.formats.image import (
    ALPHA,
    GREY,
    RGB,
    Georeference,
    Image,
    Pixels,
    bands,
    numbered_channels,
    plain_bands,
    read_exactly,
    require_length,
    require_small_piece,
)

_GDAL_NO_DATA = 42113
_PIXEL_SCALE, _TIE_POINTS, _TRANSFORMATION, _GEO_KEYS = 33550, 33922, 34264, 34735
_MODEL_KEY, _PROJECTION_KEY, _UNIT_KEY = 1024, 3072, 3076
_PROJECTED, _METRE = 1, 9001
_UTM = range(32601, 32761)
_WEB_MERCATOR = 3857  # its metres are true only at the equator
_LOSSY = (tifffile.COMPRESSION.JPEG, tifffile.COMPRESSION.OJPEG)
_ALPHAS = (tifffile.EXTRASAMPLE.ASSOCALPHA, tifffile.EXTRASAMPLE.UNASSALPHA)


def read_header(path: Path) -> Image:
    with tifffile.TiffFile(path) as tiff:
        if not tiff.pages:
            raise InputError("is truncated or damaged: it holds no image")
        page: Any = tiff.pages.first
        if page.dtype is None or page.imagedepth != 1:
            raise InputError("is not a flat image of integers or floats")
        placement = read_note(page.description)
        if (no_data := page.tags.valueof(_GDAL_NO_DATA)) is not None:
            placement = replace(placement, no_data=float(no_data.replace(",", ".")))
        dtype = np.dtype(np.uint8) if _has_palette(page) or page.dtype == bool else page.dtype
        more = any(_is_another_image(other, page) for other in islice(tiff.pages, 1, None))
        unread = "holds several images; only the first is shown" if more else ""
        decode = partial(_decode, path)
        image = Image(path, page.imagewidth, page.imagelength, dtype, _channels(page), decode, placement)
        image = replace(
            image, unread=unread, georeference=_georeference(page.tags), lossy=page.compression in _LOSSY
        )
        require_length(path, max(map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))))
        if not page.is_final:
            size = _segment_shape(page)[0] * max(page.imagewidth, page.tilewidth) * page.samplesperpixel
            require_small_piece(size * page.dtype.itemsize, "a strip", "save it in smaller strips or tiles")
        return image


def _georeference(tags: Any) -> Georeference | None:
    """Read where a GeoTIFF lies. One that is rotated, or whose tags are damaged, lies nowhere."""
    scale, tie, matrix, directory = (
        np.ravel(tags.valueof(code, ())).tolist()
        for code in (_PIXEL_SCALE, _TIE_POINTS, _TRANSFORMATION, _GEO_KEYS)
    )
    keys = dict(zip(directory[4::4], directory[7::4], strict=False))
    unit = keys.get(_UNIT_KEY, _METRE if keys.get(_PROJECTION_KEY) in _UTM else None)
    in_metres = (
        keys.get(_MODEL_KEY) == _PROJECTED and unit == _METRE and keys.get(_PROJECTION_KEY) != _WEB_MERCATOR
    )
    if len(scale) >= 2 and len(tie) == 6:
        west, north = tie[3] - tie[0] * scale[0], tie[4] + tie[1] * scale[1]
        return Georeference.checked(west, north, scale[0], scale[1], in_metres)
    if len(matrix) == 16 and matrix[1] == matrix[4] == 0:
        return Georeference.checked(matrix[3], matrix[7], matrix[0], -matrix[5], in_metres)
    return None


def _is_another_image(page: Any, first: Any) -> bool:
    """An overview or a thumbnail is flagged as reduced, and a mask belongs to its image."""
    return not (page.is_mask or (page.is_reduced and page.imagewidth < first.imagewidth))


def _has_palette(page: Any) -> bool:
    return bool(page.photometric == tifffile.PHOTOMETRIC.PALETTE and page.samplesperpixel == 1)


def _channels(page: Any) -> tuple[str, ...]:
    if _has_palette(page):
        return RGB
    count = page.samplesperpixel
    is_color = page.photometric in (tifffile.PHOTOMETRIC.RGB, tifffile.PHOTOMETRIC.YCBCR)
    # Photoshop saves a colour picture's alpha channel as a sample of no stated meaning.
    has_alpha = (is_color and count == 4) or (page.extrasamples and page.extrasamples[0] in _ALPHAS)
    alpha = ALPHA if has_alpha else ()
    if not (is_color or alpha):
        return numbered_channels(count)
    named = (RGB if is_color else GREY) + alpha
    return named + numbered_channels(count)[len(named) :]


def _segment_shape(page: Any) -> tuple[int, int]:
    return (page.tilelength, page.tilewidth) if page.is_tiled else (page.rowsperstrip, page.imagewidth)


def _decode(path: Path) -> Iterator[Pixels]:
    with tifffile.TiffFile(path) as tiff:
        page: Any = tiff.pages.first
        decoded = _plain(path, page) if page.is_final else _segmented(path, page)
        if not _has_palette(page):
            yield from decoded
            return
        palette = (page.colormap.T >> (8 if page.colormap.max() > 255 else 0)).astype(np.uint8)
        yield from (palette.take(band, axis=0) for band in decoded)


def _plain(path: Path, page: Any) -> Iterator[Pixels]:
    """Uncompressed pixels, which may be a single strip of any size."""
    planes, _, height, width, samples = page.shaped
    dtype = page.dtype.newbyteorder(page.parent.byteorder)
    offsets = [page.dataoffsets[0] + plane * page.nbytes // planes for plane in range(planes)]
    for parts in zip(*(plain_bands(path, at, height, width * samples, dtype) for at in offsets), strict=True):
        yield np.stack(parts, axis=-1)


def _segmented(path: Path, page: Any) -> Iterator[Pixels]:
    planes, _, height, width, samples = page.shaped
    rows, columns = _segment_shape(page)
    tops, lefts = range(0, height, rows), range(0, width, columns)
    if len(page.dataoffsets) < planes * len(tops) * len(lefts):
        raise InputError("is damaged: it lists fewer strips or tiles than its size needs")
    with path.open("rb") as stream:
        for down, top in enumerate(tops):
            # A segment that is left out holds no data.
            band = np.full((min(rows, height - top), width, planes, samples), page.nodata, page.dtype)
            for plane, (across, left) in product(range(planes), enumerate(lefts)):
                index = (plane * len(tops) + down) * len(lefts) + across
                if content := read_exactly(stream, page.dataoffsets[index], page.databytecounts[index]):
                    segment = page.decode(content, index, jpegtables=page.jpegtables)[0][0]
                    band[:, left : left + columns, plane] = segment[: len(band), : width - left]
            yield from (band[part.start : part.stop] for part in bands(len(band), band[0].nbytes))
