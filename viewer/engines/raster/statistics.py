"""What a pass over every pixel of a set finds: which have no value, and the range and colours of the rest."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from viewer.core.progress import Progress
from viewer.engines.raster.formats.image import Pixels
from viewer.engines.raster.tiles import Tiles

Range = tuple[float, float]
_USUAL_FILLS = (-9999, -32767, -32768, -99999, -999999, -(2**31), 1 - 2**31)
LOWEST_USUAL_VALUE = max(_USUAL_FILLS)
_HUGE = 1e30  # the limits of float32 as programs round them, and NetCDF's 9.97e36
_INT16_TOP = 32767
_LOSSY_TINT = 12  # of 255; compression leaves grey with up to so much colour
_MOSTLY_OPAQUE = 0.8
_DOING = "Measuring the values"


@dataclass(frozen=True)
class GapRule:
    """The rule for which pixels have no value. NaN and the infinities never have one."""

    is_color: bool
    fills: tuple[float, ...] = ()
    alpha: int | None = None
    """The channel that hides a pixel where it is 0."""
    occur: bool = True
    """False once it is known that no pixel of the set is missing."""

    def missing(self, pixels: Pixels, channel: int) -> NDArray[np.bool_]:
        """Find the missing values of [..., channel]. A colour is a fill only if all its channels are."""
        planes = [
            pixels[..., number] for number in (range(3) if self.is_color and channel < 3 else [channel])
        ]
        missing = np.zeros(pixels.shape[:-1], bool)
        if pixels.dtype.kind == "f":
            for plane in planes:
                missing |= ~np.isfinite(plane)
        for fill in self.fills:
            missing |= np.logical_and.reduce([plane == fill for plane in planes])
        if self.alpha is not None and channel <= self.alpha:
            missing |= pixels[..., self.alpha] == 0
        return missing


@dataclass(frozen=True)
class PixelStatistics:
    """The figures of one set, without its missing values."""

    gaps: GapRule
    ranges: list[Range | None]
    """For each channel."""
    packed_range: Range | None
    """That of the weighted sum of channels that was asked for."""
    is_grey: bool
    keys: Pixels | None
    """The distinct colours or values in order, if they are few."""

    def range_of(self, *channels: int) -> Range | None:
        return _union(*(self.ranges[channel] for channel in channels or range(len(self.ranges))))


def measure_pixels(
    tiles: Tiles, gaps: GapRule, most_keys: int, weights: Mapping[int, float], progress: Progress
) -> PixelStatistics:
    """Read every pixel of a set once. Distinct colours or values are collected up to `most_keys`."""
    ranges: list[Range | None] = [None] * len(tiles.headers.channels)
    packed, occur, is_grey = None, False, True
    keys = keys_of(tiles.pixels[:0], gaps.is_color) if most_keys else None
    tint = _LOSSY_TINT * any(image.lossy for image in tiles.headers.images.values())
    for pixels in tiles.pieces(progress, _DOING):
        known, spans = pixels, [_range(plane) for plane in pixels.T]
        may_lack = gaps.fills or gaps.alpha is not None or not np.isfinite(np.array(spans)).all()
        for channel in reversed(range(len(ranges)) if may_lack else ()):
            if not (gaps.is_color and channel < 2):  # a colour's channels are missing together
                missing = gaps.missing(pixels, channel)
                known = pixels[~missing] if missing.any() else pixels
            if known is not pixels:
                occur, spans[channel] = True, _range(known[:, channel])
        ranges = list(map(_union, ranges, spans))
        is_grey = is_grey and (not gaps.is_color or _is_grey(known, tint))
        if weights:
            packed = _union(packed, _range(weighted_sum(known, weights)))
        if keys is not None:
            found = keys_of(known, gaps.is_color)
            keys = np.union1d(keys, np.append(found[:1], found[1:][found[1:] != found[:-1]]))
            keys = keys if len(keys) <= most_keys else None
    return PixelStatistics(replace(gaps, occur=occur), ranges, packed, is_grey, keys)


def likely_fill(statistics: PixelStatistics) -> float | None:
    """Return the lowest or highest value, if programs commonly write that where they have no data."""
    low, high = statistics.range_of() or (0, 0)
    return low if low in _USUAL_FILLS or low < -_HUGE else high if high > _HUGE else None


def lies_far_outside(fill: float, rest: Range | None) -> bool:
    """Whether a value is too far from all others to be one of them. Other fills may be among these."""
    if not rest or abs(fill) > _HUGE:
        return rest is None or fill not in rest
    low, high = rest
    return (
        low != fill
        and low < _INT16_TOP
        and (low in _USUAL_FILLS or high > _HUGE or low - fill > (high - low) / 2)
    )


def is_cut_out(tiles: Tiles, alpha: int, progress: Progress) -> bool:
    """Whether alpha only cuts out a shape: it is mostly opaque or 0, with one flat colour beneath 0."""
    beneath, opaque, visible, shows_more = None, 0, 0, False
    top = 1 if tiles.pixels.dtype.kind == "f" else np.iinfo(tiles.pixels.dtype).max
    for pixels in tiles.pieces(progress, _DOING):
        is_hidden = pixels[:, alpha] == 0
        opaque += int(np.count_nonzero(pixels[:, alpha] == top))
        visible += len(pixels) - int(np.count_nonzero(is_hidden))
        if len(hidden := np.nan_to_num(pixels[is_hidden, :alpha])):
            beneath = hidden[0] if beneath is None else beneath
            if (hidden != beneath).any():
                return False
        shows_more = shows_more or bool((pixels[:, :alpha] != tiles.pixels[0, :alpha]).any())
    return beneath is not None and shows_more and opaque > _MOSTLY_OPAQUE * visible


def keys_of(pixels: Pixels, is_color: bool) -> Pixels:
    """Return one number for each pixel's colour or value."""
    if not is_color:
        return pixels[..., 0]
    bits = 8 * pixels.dtype.itemsize
    keys: Pixels = (pixels[..., 0].astype(np.int64) << bits | pixels[..., 1]) << bits | pixels[..., 2]
    return keys


def weighted_sum(pixels: Pixels, weights: Mapping[int, float]) -> Pixels:
    return np.asarray(sum(np.float64(weight) * pixels[..., channel] for channel, weight in weights.items()))


def _is_grey(pixels: Pixels, tint: int) -> bool:
    red, green, blue = pixels[:, :3].T
    if not tint:
        return np.array_equal(red, green) and np.array_equal(blue, green)
    return all((np.abs(other.astype(np.int32) - green) <= tint).all() for other in (red, blue))


def _range(values: Pixels) -> Range | None:
    return (float(values.min()), float(values.max())) if values.size else None


def _union(*ranges: Range | None) -> Range | None:
    ends = [end for each in ranges for end in each or ()]
    return (min(ends), max(ends)) if ends else None
