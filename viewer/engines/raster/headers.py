"""A set's headers, checked against each other before any pixel is decoded."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from viewer.core.placement import Placement
from viewer.core.problems import InputError
from viewer.core.progress import Progress
from viewer.engines.raster.formats import read_headers
from viewer.engines.raster.formats.image import ALPHA, GREY, PICTURE_CHANNELS, RGB, Image, Pixels
from viewer.engines.raster.limits import MAX_SPAN
from viewer.engines.raster.names import FileSet, Index
from viewer.engines.raster.options import RasterOptions, is_row_first

Size = tuple[int, int]


@dataclass(frozen=True)
class Headers:
    """The headers of one set's files, and the type and channels that they have in common."""

    files: FileSet
    images: dict[Index, Image]
    tile_size: Size
    """Width and height of a whole tile."""
    dtype: np.dtype[Any]
    channels: tuple[str, ...]
    placement: Placement

    @property
    def pixel_count(self) -> int:
        return sum(image.width * image.height for image in self.images.values())

    @property
    def decoded_bytes(self) -> int:
        return self.pixel_count * len(self.channels) * self.dtype.itemsize

    def conform(self, band: Pixels, image: Image) -> Pixels:
        """With the set's type and channels. Optimisers strip colour and alpha from tiles that use none."""
        if image.channels != self.channels:
            opaque = np.full(band.shape[:2], 1 if self.dtype.kind == "f" else np.iinfo(self.dtype).max)
            planes = dict.fromkeys(RGB, band[..., 0]) | {ALPHA[0]: opaque}
            planes |= {name: band[..., number] for number, name in enumerate(image.channels)}
            band = np.dstack([planes[name].astype(self.dtype) for name in self.channels])
        with np.errstate(invalid="ignore"):  # signalling NaNs
            return np.ascontiguousarray(band, self.dtype)


def read_set(files: FileSet, options: RasterOptions, progress: Progress) -> Headers:
    indexes = sorted(files.files, key=lambda index: index[::-1])
    images: dict[Index, Image] = {}
    for index, image in zip(indexes, read_headers([files.files[i] for i in indexes], options), strict=True):
        progress(len(images) / len(indexes), f"Checking {image.path.name}")
        images[index] = image
    size = _tile_size(
        {i[::-1]: image for i, image in images.items()} if is_row_first(options.tile_order) else images
    )
    _check_span(images, size)
    placement = images[indexes[0]].placement
    if files.tiled:  # their names place them
        placement = Placement(no_data=placement.no_data, meaning=placement.meaning)
    listed = list(images.values())
    if odd := next((image for image in listed if image.placement.meaning != placement.meaning), None):
        raise InputError("was exported with another range or other ids than the other tiles", odd.path.name)
    return Headers(files, images, size, _dtype(listed), _channels(listed), options.placed(placement))


def _tile_size(images: dict[Index, Image]) -> Size:
    """`images` are by column and row."""
    sizes = {index: (image.width, image.height) for index, image in images.items()}
    widths, heights = (_expected_lengths(sizes, axis) for axis in (0, 1))
    for (i, j), image in images.items():
        if sizes[i, j] != (widths[i], heights[j]):
            cause = (
                f"is {image.width} × {image.height} pixels where the other tiles call for "
                f"{widths[i]} × {heights[j]}; the tiles of a set must be of equal size"
            )
            raise InputError(cause, image.path.name)
    return max(widths.values()), max(heights.values())


def _expected_lengths(sizes: dict[Index, Size], axis: int) -> dict[int, int]:
    """By column or row. The last may be shorter, if it has several tiles and all of them say so."""
    last = max(index[axis] for index in sizes)
    at_end = [size[axis] for index, size in sizes.items() if index[axis] == last]
    before = [size[axis] for index, size in sizes.items() if index[axis] != last]
    is_cut = len(at_end) > 1 and len(set(at_end)) == 1 and at_end[0] < min(before, default=0)
    usual = Counter(before if is_cut else before + at_end).most_common(1)[0][0]
    return {index[axis]: usual for index in sizes} | ({last: at_end[0]} if is_cut else {})


def _check_span(images: dict[Index, Image], size: Size) -> None:
    for axis in (0, 1):
        ordered = sorted(images, key=lambda index: index[axis])
        if (ordered[-1][axis] - ordered[0][axis]) * size[axis] > MAX_SPAN:
            cause = f"lies too far from {images[ordered[0]].path.name}; the limit is {MAX_SPAN:,} pixels"
            raise InputError(cause, images[ordered[-1]].path.name)


def _dtype(images: list[Image]) -> np.dtype[Any]:
    """Floats of any width agree; integers of two widths are on two scales."""
    if all(image.dtype.kind == "f" for image in images):
        return np.result_type(np.float32, *{image.dtype for image in images})
    usual = Counter(image.dtype.name for image in images).most_common(1)[0][0]
    for image in images:
        if image.dtype.name != usual:
            raise InputError(
                f"holds {image.dtype.name} values where other tiles hold {usual}", image.path.name
            )
    return np.dtype(usual)


def _channels(images: list[Image]) -> tuple[str, ...]:
    kinds = Counter(image.channels for image in images)
    if set(kinds) <= set(PICTURE_CHANNELS.values()):
        used = {name for kind in kinds for name in kind}
        return (RGB if RGB[0] in used else GREY) + (ALPHA if ALPHA[0] in used else ())
    usual = kinds.most_common(1)[0][0]
    for image in images:
        if image.channels != usual:
            cause = f"has the channels {', '.join(image.channels)} where other tiles have {', '.join(usual)}"
            raise InputError(cause, image.path.name)
    return usual
