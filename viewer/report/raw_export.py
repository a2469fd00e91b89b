"""A layer's raw values as a file that opens again, as a raster, in the same place. Streamed in bands."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from viewer.core.files import atomic_stream
from viewer.core.formatting import value_text
from viewer.core.layer import NO_CATEGORY, Kind
from viewer.core.placement import MAX_BLOCKS_PER_PIXEL, PNG_KEYWORD, Meaning, Placement
from viewer.core.png import write_png
from viewer.core.problems import InputError
from viewer.core.progress import Progress, part, silent
from viewer.core.world import World
from viewer.render.camera import Viewport

_SUFFIXES = (".png", ".tif", ".tiff", ".npy")
_PIECE_SAMPLES = 1 << 15  # few enough that the slowest layers can be cancelled within a second
_GAP = 65_535  # in a PNG, where the values run from 0 to one below it

Bands = Iterable[NDArray[Any]]


@dataclass(frozen=True)
class RawExport:
    """The values of one layer over a viewport, each that of the block at its pixel's north-west corner."""

    world: World
    layer: str
    viewport: Viewport
    y: int | None = None

    def __post_init__(self) -> None:
        if self.viewport.scale.denominator != 1 or self.viewport.scale > MAX_BLOCKS_PER_PIXEL:
            raise InputError(
                f"raw values need a whole number of blocks a pixel, from 1 to {MAX_BLOCKS_PER_PIXEL:,}, "
                f"not {self.viewport.scale}"
            )

    def bands(self, progress: Progress, precise: bool = False) -> Iterator[NDArray[Any]]:
        view = self.viewport
        rows = max(16, _PIECE_SAMPLES // view.width // 16 * 16)
        columns = _PIECE_SAMPLES // rows

        def piece(left: int, top: int) -> NDArray[Any]:
            progress(top / view.height, f"Sampling {self.layer}")
            size = min(columns, view.width - left), min(rows, view.height - top)
            place = (*view.block_at(left, top), *size, int(view.scale), self.y)
            return self.world.sample([self.layer], *place, precise=precise)[self.layer]

        for top in range(0, view.height, rows):
            yield np.hstack([piece(left, top) for left in range(0, view.width, columns)])


def value_format(path: Path) -> str:
    """Returns the name's suffix, or raises `InputError` if values cannot be written in that format."""
    if (suffix := path.suffix.lower()) not in _SUFFIXES:
        raise InputError("the name must end in .png (16 bits), .tif or .npy", str(path))
    return suffix


def export_values(
    values: RawExport, path: Path, span: tuple[float, float] | None = None, progress: Progress = silent
) -> str:
    """Write the values, and return a sentence on what is stored. It is slow.

    `span` is the range that a PNG's 16 bits cover.
    """
    layer, view, suffix = values.world.layer(values.layer), values.viewport, value_format(path)
    is_ids = layer.kind is Kind.CATEGORY
    if span and (suffix != ".png" or is_ids or span[0] >= span[1]):
        raise InputError(
            "a range must run from a lower value to a higher one, and applies only to numbers in a PNG"
        )
    meaning = Meaning(categories=layer.categories, colors=layer.category_colors) if is_ids else Meaning()
    placement = Placement(*view.block_at(0, 0), int(view.scale), NO_CATEGORY if is_ids else None, meaning)
    with atomic_stream(path) as stream:
        if suffix == ".png":
            if not is_ids:
                meaning = _spanning(*span) if span else _fitted(values.bands(part(progress, 0, 0.4), True))
                progress = part(progress, 0 if span else 0.4, 1)
            bands = (_levels(band, meaning) for band in values.bands(progress, precise=True))
            note = replace(placement, no_data=_GAP, meaning=meaning).to_note()
            write_png(stream, view.width, view.height, bands, PNG_KEYWORD, note)
        else:
            write = _write_npy if suffix == ".npy" else _write_tiff
            dtype = np.dtype("<i2" if is_ids else "<f4")
            write(stream, view, dtype, values.bands(progress), placement.to_note())
    return _description(meaning, suffix == ".png")


def _fitted(bands: Bands) -> Meaning:
    """Choose how 16 bits stand for the values. Whole numbers are kept exactly, if they fit."""
    low, high, whole = np.inf, -np.inf, True
    for band in bands:
        if (finite := band[np.isfinite(band)]).size:
            low, high = min(low, float(finite.min())), max(high, float(finite.max()))
            whole = whole and bool((finite == np.rint(finite)).all())
    if low > high or (whole and low >= 0 and high < _GAP):
        return Meaning()
    return Meaning(offset=low) if low == high or (whole and high - low < _GAP) else _spanning(low, high)


def _spanning(low: float, high: float) -> Meaning:
    return Meaning(gain=high / (_GAP - 1) - low / (_GAP - 1), offset=low)


def _levels(band: NDArray[Any], meaning: Meaning) -> NDArray[np.uint16]:
    if meaning.categories:
        return np.where(band == NO_CATEGORY, np.uint16(_GAP), band.astype(np.uint16))
    known = np.isfinite(band)
    levels = np.rint((band.astype(np.float64) - meaning.offset) / meaning.gain)
    if (outside := known & ((levels < 0) | (levels >= _GAP))).any():
        raise InputError(f"the value {value_text(float(band[outside][0]))} lies outside the range; widen it")
    return np.where(known, levels, _GAP).astype(np.uint16)


def _write_npy(stream: BinaryIO, view: Viewport, dtype: np.dtype[Any], bands: Bands, note: str) -> None:
    header = {"descr": dtype.str, "fortran_order": False, "shape": (view.height, view.width)}
    npy.write_array_header_1_0(stream, header)
    stream.writelines(band.astype(dtype).tobytes() for band in bands)
    stream.write(note.encode())


def _write_tiff(stream: BinaryIO, view: Viewport, dtype: np.dtype[Any], bands: Bands, note: str) -> None:
    import tifffile

    rows = (row.tobytes() for band in bands for row in band.astype(dtype))
    is_big = view.width * view.height * dtype.itemsize > 2**32 - 2**25
    with tifffile.TiffWriter(stream, bigtiff=is_big, byteorder="<") as tiff:
        shape = (view.height, view.width)
        tiff.write(rows, shape=shape, dtype=dtype, rowsperstrip=1, description=note, metadata=None)


def _description(meaning: Meaning, is_png: bool) -> str:
    if meaning.categories:
        gap = _GAP if is_png else NO_CATEGORY
        return f"Each pixel is an index into the ids that the file lists; {gap} means none."
    if not is_png:
        return "Each pixel is the value as a 32-bit float; NaN means none."
    formula = f" × {meaning.gain!r}" * (meaning.gain != 1) + f" + {meaning.offset!r}" * (meaning.offset != 0)
    return f"The value is the 16-bit pixel{formula}; {_GAP} means none."
