"""From a set's pixels to its layers: what the pixels hold, and how each layer reads them."""

from collections.abc import Callable
from colorsys import hsv_to_rgb
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from viewer.core.layer import NO_CATEGORY, Kind, Layer, Rgb
from viewer.core.placement import MAX_CATEGORIES, Meaning
from viewer.engines.raster.formats.image import ALPHA, GREY, RGB, Pixels
from viewer.engines.raster.headers import Headers

_FEW_COLORS = 256
_LUMINANCE = (0.2126, 0.7152, 0.0722)  # Rec. 709


@dataclass(frozen=True)
class LayerDecoder:
    """One layer of a set, and the function that reads its values from pixels."""

    layer: Layer
    """Its digest only tells it from the set's other layers, until the set is placed."""
    read: Callable[[Pixels], Pixels]
    """From [..., channel] to values that are exact in whatever type they come, with gaps marked."""


class PixelStatistics:
    """Statistics of every pixel of a set, which decide what layers it makes."""

    def __init__(self, headers: Headers, categorical: bool | None) -> None:
        self._name, self._channels, self._dtype = headers.files.name, headers.channels, headers.dtype
        self._is_color = self._channels[:3] == RGB
        self._picture_channels = 3 if self._is_color else int(self._channels[:1] == GREY)
        after = self._picture_channels
        self._alpha = after if after and self._channels[after : after + 1] == ALPHA else None
        self._no_data = headers.placement.no_data
        if self._no_data is not None and self._dtype.kind == "f":
            with np.errstate(over="ignore"):  # as the file rounds it
                self._no_data = float(self._dtype.type(self._no_data))
        self._ranges = np.tile([np.inf, -np.inf], (len(self._channels), 1))
        self._has_gaps = False
        self._is_grey = True
        self._forced = bool(categorical)
        self._meaning = headers.placement.meaning if self._channels == GREY else Meaning()
        self._has_ids = bool(self._meaning.categories) and categorical is not False
        has_whole_colors = self._is_color and self._dtype.name in ("uint8", "uint16")
        wanted = categorical is not False if has_whole_colors else self._forced and after == 1
        self._keys: Pixels | None = (
            np.empty(0, np.int64 if self._is_color else self._dtype) if wanted else None
        )
        """The distinct colours or values, for as long as they are few."""

    def add(self, pixels: Pixels) -> None:
        for channel, extremes in enumerate(self._ranges):
            values, missing = pixels[..., channel], self._missing(pixels, channel)
            if missing.any():
                self._has_gaps, values = True, values[~missing]
            if values.size:
                extremes[:] = min(extremes[0], values.min()), max(extremes[1], values.max())
        if self._is_color and self._is_grey:
            differs = (pixels[..., 0] != pixels[..., 1]) | (pixels[..., 0] != pixels[..., 2])
            self._is_grey = not (differs & ~self._missing(pixels, 0)).any()
        if self._keys is not None:
            keys = self._keys_of(pixels)[~self._missing(pixels, 0)]
            self._keys = np.union1d(self._keys, np.append(keys[:1], keys[1:][keys[1:] != keys[:-1]]))
            if len(self._keys) > (MAX_CATEGORIES if self._forced else _FEW_COLORS):
                self._keys = None

    def readings(self) -> list[LayerDecoder]:
        """The layer that is named after the set comes first."""
        found = [self._picture()] if self._picture_channels else []
        for channel, name in enumerate(self._channels):
            is_picture = channel < self._picture_channels
            is_plain_alpha = channel == self._alpha and self._ranges[channel, 0] >= self._ranges[channel, 1]
            if not (is_plain_alpha or (is_picture and self._is_grey)):
                parent = self._name if is_picture or channel == self._alpha else ""
                layer = Layer(f"{self._name}.{name}", name, parent=parent, value_range=self._range(channel))
                found.append(LayerDecoder(layer, partial(self._channel, channel)))
        return found

    def _picture(self) -> LayerDecoder:
        meaning = self._meaning
        if self._has_ids:
            layer = Layer(self._name, repr(meaning.categories), Kind.CATEGORY, categories=meaning.categories)
            return LayerDecoder(replace(layer, category_colors=meaning.colors), self._index)
        if (meaning.gain, meaning.offset) != (1, 0) and not self._forced:
            low, high = self._ranges[0] * meaning.gain + meaning.offset
            span = (float(low), float(high)) if low <= high else None
            return LayerDecoder(Layer(self._name, repr(meaning), value_range=span), self._scaled)
        if self._keys is not None and len(self._keys) and (self._forced or not self._is_grey):
            return LayerDecoder(self._category_layer(self._keys), partial(self._category, self._keys))
        if self._is_grey:
            return LayerDecoder(
                Layer(self._name, "grey", value_range=self._range(0)), partial(self._channel, 0)
            )
        channels = tuple(f"{self._name}.{name}" for name in RGB)
        layer = Layer(self._name, "luminance", value_range=self._range(0, 1, 2), channels=channels)
        return LayerDecoder(layer, self._luminance)

    def _category_layer(self, keys: Pixels) -> Layer:
        layer = Layer(self._name, "category", Kind.CATEGORY)
        if not self._is_color:
            ids = tuple(str(key).removesuffix(".0") for key in keys)
            return replace(layer, categories=ids, category_colors=tuple(map(_id_color, keys.tolist())))
        size = self._dtype.itemsize
        colors = [key.to_bytes(3 * size) for key in keys.tolist()]
        return replace(
            layer,
            categories=tuple(f"#{color.hex()}" for color in colors),
            category_colors=tuple((color[0], color[size], color[2 * size]) for color in colors),
        )

    def _range(self, *channels: int) -> tuple[float, float] | None:
        low, high = self._ranges[channels, 0].min(), self._ranges[channels, 1].max()
        return (float(low), float(high)) if low <= high else None

    def _missing(self, pixels: Pixels, channel: int) -> NDArray[np.bool_]:
        """A colour is the no-data value only if all of its three channels are."""
        is_color = self._is_color and channel < 3
        planes = [pixels[..., number] for number in (range(3) if is_color else [channel])]
        missing = np.zeros(pixels.shape[:-1], bool)
        if self._dtype.kind == "f":
            for plane in planes:
                missing |= ~np.isfinite(plane)
        if self._no_data is not None:
            missing |= np.logical_and.reduce([plane == self._no_data for plane in planes])
        if self._alpha is not None and channel <= self._alpha:
            missing |= pixels[..., self._alpha] == 0
        return missing

    def _keys_of(self, pixels: Pixels) -> Pixels:
        if not self._is_color:
            return pixels[..., 0]
        bits = 8 * self._dtype.itemsize
        keys: Pixels = (pixels[..., 0].astype(np.int64) << bits | pixels[..., 1]) << bits | pixels[..., 2]
        return keys

    def _channel(self, channel: int, pixels: Pixels) -> Pixels:
        values = pixels[..., channel]
        return np.where(self._missing(pixels, channel), np.nan, values) if self._has_gaps else values

    def _scaled(self, pixels: Pixels) -> Pixels:
        return self._channel(0, pixels).astype(np.float64) * self._meaning.gain + self._meaning.offset

    def _index(self, pixels: Pixels) -> Pixels:
        indexes = pixels[..., 0]
        known = (indexes >= 0) & (indexes < len(self._meaning.categories)) & ~self._missing(pixels, 0)
        return np.where(known, indexes, np.int16(NO_CATEGORY)).astype(np.int16)

    def _luminance(self, pixels: Pixels) -> Pixels:
        return np.asarray(
            sum(np.float64(share) * self._channel(n, pixels) for n, share in enumerate(_LUMINANCE))
        )

    def _category(self, keys: Pixels, pixels: Pixels) -> Pixels:
        indexes = np.searchsorted(keys, self._keys_of(pixels))
        return np.where(self._missing(pixels, 0), NO_CATEGORY, indexes).astype(np.int16)


def _id_color(number: float) -> Rgb:
    """The same in every export, and far from those of the next numbers."""
    shares = hsv_to_rgb(
        number * 0.618034 % 1, 0.45 + 0.3 * (number * 0.414214 % 1), 0.9 - 0.15 * (number % 3)
    )
    red, green, blue = (round(255 * share) for share in shares)
    return red, green, blue
