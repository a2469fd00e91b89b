"""The colour maps on offer. All stay readable with the common kinds of colour blindness."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from cmap import Colormap
from numpy.typing import NDArray

from viewer.core.layer import Layer

SPLAT_COLORS = ((222, 78, 66), (76, 175, 96), (66, 126, 226), (244, 216, 104))
"""The materials in a splat map's red, green, blue and alpha."""
RAMP_SIZE = 1024
_FOG, _FOGGED = 205, 0.84  # what is not highlighted pales, since many biomes are nearly black
# Of 256: what muted ground keeps of its colour and of its brightness, and how much lighter it is made.
_MUTED_COLOR, _MUTED_GREY, _MUTED_LIFT = 56, 130, 52
_OPAQUE_FROM = 0.3  # the share of the range over which a mask fades in

COLORMAPS: dict[str, str | tuple[str, ...]] = {
    "viridis": "bids:viridis",
    "cividis": "cividis",
    "magma": "bids:magma",
    "land": "crameri:batlowW",
    "cold to hot": "colorbrewer:RdYlBu_r",
    "dry to wet": "colorbrewer:BrBG",
    "below and above": "crameri:vik",
    "grey": ("#000000", "#ffffff"),
    "amber": ("#ffe14d", "#f59300", "#c43c00"),
    "rose": ("#ffb3e0", "#d6409f", "#7a0c52"),
    "indigo": ("#c9c6ff", "#6e5ae6", "#2a1487"),
    "sky": ("#bdf0ff", "#27aee6", "#00558f"),
    "jade": ("#c4ffe3", "#17b886", "#005c44"),
}
MASK_COLORMAPS = ("sky", "jade", "rose", "amber", "indigo")


@cache
def ramp(name: str, fade_in: bool = False) -> NDArray[np.uint32]:
    """Return a colour map as 0xAARRGGBB, low end first. With `fade_in` the low end is transparent."""
    colors = COLORMAPS[name]
    places = np.linspace(0, 1, RAMP_SIZE)
    rgba = np.array(Colormap(colors if isinstance(colors, str) else list(colors)).lut(RAMP_SIZE))
    if fade_in:
        rgba[:, 3] = 1 - (1 - np.minimum(places / _OPAQUE_FROM, 1)) ** 2
    return pack(np.rint(rgba * 255))


def pack(rgba: NDArray[np.generic]) -> NDArray[np.uint32]:
    """Pack a last axis of red, green, blue and alpha, each 0 to 255, into 0xAARRGGBB."""
    red, green, blue, alpha = np.moveaxis(rgba.astype(np.uint32), -1, 0)
    return np.asarray(alpha << 24 | red << 16 | green << 8 | blue, np.uint32)


def muted(colors: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Turn 0xAARRGGBB colours into pale near-greys, on which any mask stands out."""
    channels = [(colors >> shift) & 255 for shift in (16, 8, 0)]
    grey = (channels[0] * 77 + channels[1] * 150 + channels[2] * 29) >> 8
    base = grey * _MUTED_GREY + (_MUTED_LIFT << 8)
    red, green, blue = ((channel * _MUTED_COLOR + base) >> 8 for channel in channels)
    return np.asarray(colors & 0xFF000000 | red << 16 | green << 8 | blue, np.uint32)


def category_palette(layer: Layer, highlighted: Sequence[str]) -> NDArray[np.uint8]:
    """Return a layer's colours as [category, RGBA]. One more entry, for NO_CATEGORY, is transparent."""
    colors = np.array(layer.category_colors, float).reshape(-1, 3)
    if (others := np.array([name not in highlighted for name in layer.categories])).sum() < len(others):
        colors[others] += (_FOG - colors[others]) * _FOGGED
    return np.vstack([np.column_stack([colors, np.full(len(colors), 255)]), (0, 0, 0, 0)]).astype(np.uint8)


def picture_colors(layer: Layer, shares: NDArray[np.floating]) -> NDArray[np.uint32]:
    """Turn a picture's [..., channel], from 0 to 1, into colours. A splat map's materials are mixed."""
    shares = np.nan_to_num(shares).clip(0, 1)
    rgb = shares @ np.array(SPLAT_COLORS[: shares.shape[-1]]) if layer.picture == "splat" else 255 * shares
    return pack(np.dstack([np.rint(rgb).clip(0, 255), np.full(rgb.shape[:-1], 255)]))
