"""A set's headers, checked against each other before any pixel is decoded."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from viewer.core.placement import Placement
from viewer.core.problems import InputError
from viewer.engines.raster.formats import suffix_of
from viewer.engines.raster.formats.image import ALPHA, GREY, PICTURE_CHANNELS, RGB, Image, Pixels
from viewer.engines.raster.formats.raw import TYPES_BY_SUFFIX
from viewer.engines.raster.name_patterns import Convention
from viewer.engines.raster.names import FileSet, Index
from viewer.engines.raster.options import TILE_ORDERS, RasterOptions
from viewer.engines.raster.sizes import Size, Sizing, check_sizes


@dataclass(frozen=True)
class Headers:
    """The headers of one set's files, and the type and channels that they have in common."""

    files: FileSet
    images: dict[Index, Image]
    sizing: Sizing
    dtype: np.dtype[Any]
    channels: tuple[str, ...]
    placement: Placement

    @property
    def tile_size(self) -> Size:
        return self.sizing.tile_size

    @property
    def is_headerless(self) -> bool:
        return suffix_of(self.files.first) in TYPES_BY_SUFFIX

    @cached_property
    def pixel_count(self) -> int:
        return sum(image.width * image.height for image in self.images.values())

    @property
    def decoded_bytes(self) -> int:
        """The room that it takes on disk. Tiles of mixed resolution are kept a second time, enlarged."""
        enlarged = self.sizing.is_mixed * len(self.images) * self.tile_size[0] * self.tile_size[1]
        return (self.pixel_count + enlarged) * len(self.channels) * self.dtype.itemsize

    def conform(self, band: Pixels, image: Image) -> Pixels:
        """Give pixels the set's type and channels. Optimisers strip colour and alpha that a tile lacks."""
        if image.channels != self.channels:
            opaque = np.full(band.shape[:2], 1 if self.dtype.kind == "f" else np.iinfo(self.dtype).max)
            planes = dict.fromkeys(RGB, band[..., 0]) | {ALPHA[0]: opaque}
            planes |= {name: band[..., number] for number, name in enumerate(image.channels)}
            band = np.dstack([planes[name].astype(self.dtype) for name in self.channels])
        if band.dtype == self.dtype:
            return np.ascontiguousarray(band)
        with np.errstate(invalid="ignore"):  # signalling NaNs
            return np.ascontiguousarray(band, self.dtype)


def check_headers(
    files: FileSet, images: dict[Index, Image], options: RasterOptions, overlap: int | None = None
) -> Headers:
    """Check that the images can be one set, under the name and convention of `files`."""
    images = {index: images[index] for index in sorted(images, key=lambda index: index[::-1])}
    listed = list(images.values())
    placement = listed[0].placement
    if files.tiled:  # their names place them
        placement = Placement(no_data=placement.no_data, meaning=placement.meaning)
    if odd := next((image for image in listed if image.placement.meaning != placement.meaning), None):
        raise InputError("was exported with another range or other ids than the other tiles", odd.name)
    sizing = check_sizes(
        images, _orders(files, options), overlap if options.overlap is None else options.overlap
    )
    files = replace(files, files={index: image.name for index, image in images.items()})
    return Headers(files, images, sizing, _dtype(listed), _channels(listed), options.placed(placement))


def _orders(files: FileSet, options: RasterOptions) -> tuple[str, ...]:
    """List the tile orders that are open, the one that the names suggest first."""
    if options.tile_order or files.convention in (None, Convention.ON_A_MAP):
        return (options.tile_order or TILE_ORDERS[0],)
    return tuple(dict.fromkeys([files.convention.order, *TILE_ORDERS]))


def _dtype(images: list[Image]) -> np.dtype[Any]:
    """Find the set's type. Floats of any width agree, but integers of two widths are on two scales."""
    if all(image.dtype.kind == "f" for image in images):
        return np.result_type(np.float32, *{image.dtype for image in images})
    names = {dtype: dtype.name for dtype in {image.dtype for image in images}}
    usual = Counter(names[image.dtype] for image in images).most_common(1)[0][0]
    for image in images:
        if names[image.dtype] != usual:
            cause = f"holds {_depth(image.dtype)} where other tiles hold {_depth(np.dtype(usual))}"
            raise InputError(f"{cause}; export it again with their settings", image.name)
    return np.dtype(usual)


def _depth(dtype: np.dtype[Any]) -> str:
    """Name a type as an export dialog does, such as "16-bit values"."""
    kind = {"f": "floats", "i": "signed values"}.get(dtype.kind, "values")
    return f"{8 * dtype.itemsize}-bit {kind}"


def _channels(images: list[Image]) -> tuple[str, ...]:
    kinds = Counter(image.channels for image in images)
    if set(kinds) <= set(PICTURE_CHANNELS.values()):
        used = {name for kind in kinds for name in kind}
        return (RGB if RGB[0] in used else GREY) + (ALPHA if ALPHA[0] in used else ())
    usual = kinds.most_common(1)[0][0]
    for image in images:
        if image.channels != usual:
            cause = f"has the channels {', '.join(image.channels)} where other tiles have {', '.join(usual)}"
            raise InputError(cause, image.name)
    return usual
