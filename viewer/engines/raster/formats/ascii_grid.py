"""Esri's ASCII grid: a few lines of keys and values, and then the rows from the north."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from functools import partial
from pathlib import Path

import numpy as np

from viewer.core.placement import Placement
from viewer.core.problems import InputError
from viewer.engines.raster.formats.image import GREY, Georeference, Image, require_length
from viewer.engines.raster.formats.text_numbers import text_bands

_HEADER_BYTES = 4096
_ENTRY = re.compile(
    rb"\s*(ncols|nrows|[xy]llcorner|[xy]llcent(?:er|re)|cellsize|d[xy]|nodata(?:_value)?)\s+(\S+)",
    re.IGNORECASE,
)


def read_entries(path: Path) -> tuple[dict[str, float], int]:
    """Return the header's values by their keys, and where the header ends."""
    with path.open("rb") as stream:
        start = stream.read(_HEADER_BYTES)
    if start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise InputError("is UTF-16 text; save it as UTF-8")
    entries, offset = {}, len(BOM_UTF8) * start.startswith(BOM_UTF8)
    while found := _ENTRY.match(start, offset):
        key, offset = found[1].decode().lower(), found.end()
        try:
            entries[key] = (int if key in ("ncols", "nrows") else float)(found[2].replace(b",", b"."))
        except ValueError:
            raise InputError(f"{key} is not a number", line=start.count(b"\n", 0, offset) + 1) from None
    return entries, offset


def read_header(path: Path) -> Image:
    entries, offset = read_entries(path)
    if not {"ncols", "nrows"} <= entries.keys():
        raise InputError("is not an Esri ASCII grid, which begins with ncols and nrows")
    width, height = int(entries["ncols"]), int(entries["nrows"])
    placement = Placement(no_data=entries.get("nodata_value", entries.get("nodata")))
    decode, place = partial(text_bands, path, offset, height, width), _georeference(entries)
    image = Image(path, width, height, np.dtype(np.float64), GREY, decode, placement, georeference=place)
    require_length(path, offset + 2 * width * height)
    return image


def _georeference(entries: dict[str, float]) -> Georeference | None:
    sides, corner = [], []
    for axis in "xy":
        sides.append(side := entries.get(f"d{axis}", entries.get("cellsize", np.nan)))
        centre = entries.get(f"{axis}llcenter", entries.get(f"{axis}llcentre", np.nan))
        corner.append(entries.get(f"{axis}llcorner", centre - side / 2))
    return Georeference.checked(corner[0], corner[1] + entries["nrows"] * sides[1], sides[0], sides[1])
