"""From a set's pixels to its layers, and the rule by which each layer reads its values."""

from collections.abc import Mapping
from colorsys import hsv_to_rgb
from dataclasses import dataclass, replace

import numpy as np

from viewer.core.layer import NO_CATEGORY, Kind, Layer, Rgb
from viewer.core.placement import Meaning
from viewer.engines.raster.formats.image import Pixels
from viewer.engines.raster.statistics import GapRule, Range, keys_of, weighted_sum


@dataclass(frozen=True)
class LayerDecoder:
    """One layer of a set. A value is the sum of each channel times its weight, × gain + offset."""

    layer: Layer
    """Its digest only tells it from the set's other layers, until the set is placed."""
    gaps: GapRule
    weights: Mapping[int, float]
    meaning: Meaning = Meaning()
    encoding: str = ""
    keys: Pixels | None = None
    """The colour or number of each category, unless the pixels are indexes already."""

    def read(self, pixels: Pixels) -> Pixels:
        """Turn [..., channel] into values that are exact in whatever type they come, with gaps marked."""
        channel = next(iter(self.weights))
        if self.layer.kind is Kind.CATEGORY:
            return self._indexes(pixels)
        values = pixels[..., channel] if len(self.weights) == 1 else weighted_sum(pixels, self.weights)
        if self.gaps.occur:
            values = np.where(self.gaps.missing(pixels, channel), np.nan, values)
        if (self.meaning.gain, self.meaning.offset) != (1, 0):
            values = values.astype(np.float64) * self.meaning.gain + self.meaning.offset
        return values

    def scaled(self, meaning: Meaning, unit: str = "") -> "LayerDecoder":
        """Return this decoder of plain numbers with a gain and an offset."""
        span = self.layer.value_range and _scaled(self.layer.value_range, meaning)
        digest = repr(meaning) if self.layer.digest == "grey" else f"{self.layer.digest} {meaning}"
        return replace(
            self, layer=replace(self.layer, digest=digest, value_range=span, unit=unit), meaning=meaning
        )

    def _indexes(self, pixels: Pixels) -> Pixels:
        missing = self.gaps.missing(pixels, 0)
        if self.keys is None:
            indexes = pixels[..., 0]
            missing |= ~((indexes >= 0) & (indexes < len(self.layer.categories)))
        else:
            indexes = np.searchsorted(self.keys, keys_of(pixels, self.gaps.is_color))
        return np.where(missing, np.int16(NO_CATEGORY), indexes).astype(np.int16)


def category_layer(name: str, keys: Pixels, color_bytes: int) -> Layer:
    """Make the layer whose categories are these colours, or numbers if a channel has no `color_bytes`."""
    layer = Layer(name, "category", Kind.CATEGORY)
    if not color_bytes:
        ids = tuple(str(key).removesuffix(".0") for key in keys)
        return replace(layer, categories=ids, category_colors=tuple(map(_id_color, keys.tolist())))
    colors = [key.to_bytes(3 * color_bytes) for key in keys.tolist()]
    return replace(
        layer,
        categories=tuple(f"#{color.hex()}" for color in colors),
        category_colors=tuple((color[0], color[color_bytes], color[2 * color_bytes]) for color in colors),
    )


def _scaled(span: Range, meaning: Meaning) -> Range:
    return span[0] * meaning.gain + meaning.offset, span[1] * meaning.gain + meaning.offset


def _id_color(number: float) -> Rgb:
    """Choose a colour that is the same in every export, and far from those of the next numbers."""
    shares = hsv_to_rgb(
        number * 0.618034 % 1, 0.45 + 0.3 * (number * 0.414214 % 1), 0.9 - 0.15 * (number % 3)
    )
    red, green, blue = (round(255 * share) for share in shares)
    return red, green, blue
