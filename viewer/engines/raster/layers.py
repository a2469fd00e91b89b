"""Which layers a set's pixels make: heights, a mask, categories, or a picture with its channels."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from viewer.core.layer import Kind, Layer
from viewer.core.placement import MAX_CATEGORIES, Meaning
from viewer.core.problems import Problem, note, warning
from viewer.core.progress import Progress
from viewer.engines.options import NeedsOption
from viewer.engines.raster import content
from viewer.engines.raster.decoders import LayerDecoder, category_layer
from viewer.engines.raster.formats.image import ALPHA, GREY, RGB, Pixels
from viewer.engines.raster.options import RasterOptions
from viewer.engines.raster.packing import PACKINGS, likely_packings
from viewer.engines.raster.statistics import (
    GapRule,
    PixelStatistics,
    Range,
    is_cut_out,
    keys_of,
    lies_far_outside,
    likely_fill,
    measure_pixels,
)
from viewer.engines.raster.tiles import Tiles

_PALETTE_SIZE = 256
_LUMINANCE = {0: 0.2126, 1: 0.7152, 2: 0.0722}  # Rec. 709
_MOST_FILLS = 3  # each costs a pass over every pixel


class LayerFinder:
    """Decides what one set's pixels mean. What the user should know of that is left in `remarks`."""

    def __init__(self, tiles: Tiles, name: str, options: RasterOptions) -> None:
        headers = tiles.headers
        self.remarks: list[Problem] = []
        self._file = headers.files.first
        self._tiles, self._name, self._options, self._dtype = tiles, name, options, headers.dtype
        self._is_color = headers.channels[:3] == RGB
        self._colors = 3 if self._is_color else int(headers.channels[:1] == GREY)
        has_alpha = self._colors and headers.channels[self._colors :][:1] == ALPHA
        self._alpha = self._colors if has_alpha else None
        self._sample = tiles.sample()
        fills = tuple(fill for fill in [headers.placement.no_data] if fill is not None)
        if self._dtype.kind == "f":
            with np.errstate(over="ignore"):  # as the file rounds it
                fills = tuple(float(self._dtype.type(fill)) for fill in fills)
        self._gaps = GapRule(self._is_color, fills)

    def packings(self) -> list[str]:
        """List the encodings that the set may be in, likeliest first. Only 8-bit colour has any."""
        if not self._is_color or self._dtype != np.uint8 or self._options.categorical:
            return []
        if any(image.lossy for image in self._tiles.headers.images.values()):
            return ["none"]
        known = ~replace(self._gaps, alpha=self._alpha).missing(self._sample, 0)
        return likely_packings(
            self._sample, known if known.any() else ~self._gaps.missing(self._sample, 0), self._name
        )

    def settled_packing(self, packings: list[str]) -> str:
        """Return the one encoding among `packings`, or "none". Raises `NeedsOption` if there are several."""
        if len(packings) > 1:
            reason = "seems to hold heights that are packed in its colours, but does not show in which way"
            raise NeedsOption(reason, self._file, "encoding", packings, assumed="none")
        if packings and packings[0] != "none":
            cause = f"holds heights packed as {packings[0]}; --encoding none shows its colours"
            self.remarks.append(note(cause, self._file))
        return packings[0] if packings else "none"

    def decoders(self, encoding: str, progress: Progress) -> list[LayerDecoder]:
        """Read every pixel, and return the set's layers. The one that is named after the set comes first."""
        statistics = self._measure(encoding, progress)
        found = [self._main(statistics, encoding)] if self._colors else []
        found += self._channels(statistics, found[0].layer if found else None)
        if not any(statistics.ranges):
            self.remarks.append(warning("every pixel is transparent or no-data", self._file))
        # What else decides the values goes into their digests.
        is_alpha_data = (
            self._alpha and not statistics.gaps.alpha and 0 in (statistics.ranges[self._alpha] or ())
        )
        rule = "".join(f" without {fill}" for fill in statistics.gaps.fills[len(self._gaps.fills) :])
        rule += " with alpha as data" * bool(is_alpha_data)
        return [replace(each, layer=replace(each.layer, digest=each.layer.digest + rule)) for each in found]

    def _measure(self, encoding: str, progress: Progress) -> PixelStatistics:
        packing, categorical = PACKINGS.get(encoding), self._options.categorical
        gaps = replace(self._gaps, alpha=self._alpha if self._hides(progress) else None)
        if packing and packing.unit:  # black would be 10 km under the sea, or more
            gaps = replace(gaps, fills=(*gaps.fills, 0))
        has_ids = self._dtype.name in ("uint8", "uint16") if self._is_color else categorical and self._colors
        most_keys = (
            0
            if packing or not has_ids or categorical is False
            else MAX_CATEGORIES
            if categorical
            else _PALETTE_SIZE
        )
        if (
            most_keys
            and len(np.unique(keys_of(self._sample[~gaps.missing(self._sample, 0)], self._is_color)))
            > most_keys
        ):
            most_keys = 0
        weights = packing.weights if packing else {}
        statistics = measure_pixels(self._tiles, gaps, most_keys, weights, progress)
        for _ in range(_MOST_FILLS if self._options.no_data is None else 0):
            if (fill := likely_fill(statistics)) is None:
                break
            gaps = replace(gaps, fills=(*gaps.fills, fill))
            rest = measure_pixels(self._tiles, gaps, most_keys, weights, progress)
            if not lies_far_outside(fill, rest.range_of()):
                break
            statistics = rest
            cause = f"{fill:g} lies far from its other values, so it means no data; --no-data nan keeps it"
            self.remarks.append(note(cause, self._file))
        return statistics

    def _hides(self, progress: Progress) -> bool:
        """Whether an alpha of 0 means that a pixel has no value."""
        if self._alpha is None or self._options.cut_out is not None:
            return bool(self._options.cut_out)
        pixels = self._sample.reshape(-1, self._sample.shape[-1])[:, :4]
        is_weight = self._is_color and content.are_weights(np.nan_to_num(pixels) / self._white(pixels.max()))
        return not is_weight and is_cut_out(self._tiles, self._alpha, progress)

    def _main(self, statistics: PixelStatistics, encoding: str) -> LayerDecoder:
        gaps, categorical, name = statistics.gaps, self._options.categorical, self._name
        meaning = self._tiles.headers.placement.meaning if self._tiles.headers.channels == GREY else Meaning()
        if packing := PACKINGS.get(encoding):
            layer = Layer(name, encoding, Kind.HEIGHT, value_range=statistics.packed_range)
            return LayerDecoder(layer, gaps, packing.weights, encoding=encoding).scaled(
                packing.meaning, packing.unit
            )
        if meaning.categories and categorical is not False:
            layer = Layer(name, repr(meaning.categories), Kind.CATEGORY, categories=meaning.categories)
            return LayerDecoder(replace(layer, category_colors=meaning.colors), gaps, {0: 1})
        if categorical and (categories := self._categories(statistics)):
            return categories
        if not statistics.is_grey:
            return self._picture(statistics)
        channel = int(self._is_color)  # compression keeps green best
        unit = next(iter(self._tiles.headers.images.values())).unit
        layer = Layer(
            name,
            "grey",
            Kind.HEIGHT if unit else Kind.VALUE,
            value_range=statistics.ranges[channel],
            unit=unit,
        )
        grey = LayerDecoder(layer, gaps, {channel: 1})
        return grey if (meaning.gain, meaning.offset) == (1, 0) else grey.scaled(meaning)

    def _picture(self, statistics: PixelStatistics) -> LayerDecoder:
        """Tell a normal map, a splat map, categories, a mask in one channel and plain colours apart."""
        gaps, name = statistics.gaps, self._name
        low, high = statistics.range_of(0, 1, 2) or (0, 0)
        known, white = ~gaps.missing(self._sample, 0), self._white(high)
        sample = np.where(known[..., None], np.nan_to_num(self._sample[..., :4]), 0) / white
        if not known.any():
            return self._categories(statistics) or self._colored(statistics, "color", (0, white))
        colors = _distinct(self._sample[known][:, :3]) / white
        is_signed = low < 0 and self._dtype.kind == "f"
        if content.is_normal_map(colors if is_signed else 2 * colors - 1, name):
            return self._colored(statistics, "normal", (-white * is_signed, white))
        varying = [channel for channel in range(3 + bool(self._alpha)) if _varies(statistics.ranges[channel])]
        count = 4 if 3 in varying and not gaps.alpha else 3
        categories = self._categories(statistics)
        if categories and content.is_gradient(
            sample[..., :3], known, np.array(categories.layer.category_colors) / 255
        ):
            categories = None
        is_splat = content.are_weights(sample[known][:, :count]) and (count == 4 or not categories)
        if low >= 0 and (is_splat or content.is_splat_name(name)):
            return self._colored(statistics, "splat", (0, white), count)
        if categories:
            return categories
        if len(channels := [channel for channel in varying if channel < 3]) == 1:
            layer = Layer(name, f"only {RGB[channels[0]]}", value_range=statistics.ranges[channels[0]])
            return LayerDecoder(layer, gaps, {channels[0]: 1})
        if (
            self._dtype.kind == "f" or self._dtype.itemsize > 2
        ):  # a few bright pixels must not darken the rest
            white = max(white, float(np.quantile(sample[known][:, :3], 0.99)) * white)
        return self._colored(statistics, "color", (min(0, low), white))

    def _colored(
        self, statistics: PixelStatistics, picture: str, span: Range, count: int = 3
    ) -> LayerDecoder:
        channels = tuple(f"{self._name}.{name}" for name in (RGB + ALPHA)[:count])
        span = float(span[0]), float(span[1])
        layer = Layer(self._name, "luminance", value_range=span, channels=channels, picture=picture)
        return LayerDecoder(layer, statistics.gaps, _LUMINANCE)

    def _categories(self, statistics: PixelStatistics) -> LayerDecoder | None:
        if statistics.keys is None or not len(statistics.keys):
            return None
        layer = category_layer(self._name, statistics.keys, self._dtype.itemsize * self._is_color)
        return LayerDecoder(layer, statistics.gaps, {0: 1}, keys=statistics.keys)

    def _channels(self, statistics: PixelStatistics, main: Layer | None) -> Iterator[LayerDecoder]:
        """Yield a layer for each channel that says anything. Those with a parent are scanned through it."""
        for channel, name in enumerate(self._tiles.headers.channels):
            span, is_part = statistics.ranges[channel], channel < self._colors
            if is_part and statistics.is_grey:
                continue
            layer = Layer(f"{self._name}.{name}", name, value_range=span)
            if channel == self._alpha:
                if not _varies(span) and span != (0, 0):
                    continue
                is_part = bool(
                    statistics.gaps.alpha or not _varies(span) or (main and layer.name in main.channels)
                )
            yield LayerDecoder(replace(layer, parent=self._name * is_part), statistics.gaps, {channel: 1})

    def _white(self, highest: float) -> float:
        """Return the value of a channel at full strength. 8-bit colours may be kept in a wider type."""
        if self._dtype.kind == "f":
            return 1.0
        return 255.0 if highest <= 255 else 65535.0


def _varies(span: Range | None) -> bool:
    return bool(span and span[0] < span[1])


def _distinct(colors: Pixels) -> Pixels:
    if colors.dtype.name not in ("uint8", "uint16"):
        return np.unique(colors.astype(np.float64), axis=0)
    return colors[np.unique(keys_of(colors, True), return_index=True)[1]]
