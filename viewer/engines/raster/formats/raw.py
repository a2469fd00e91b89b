"""Headerless files, whose size, sample type and byte order come from the options, the length and the data.

The evidence in the data is that a map, read rightly, changes little from one sample to the next.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from viewer.core.problems import InputError
from viewer.engines.options import NeedsOption
from viewer.engines.raster.formats.image import GREY, Image, Pixels, plain_bands, read_exactly
from viewer.engines.raster.limits import MAX_SIDE
from viewer.engines.raster.options import BYTE_ORDERS, RasterOptions

TYPES_BY_SUFFIX = {
    ".raw": ("uint8", "uint16", "float32"),
    ".r8": ("uint8",),
    ".r16": ("uint16",),
    ".r32": ("float32",),
}
_EXCERPTS, _EXCERPT_BYTES = 8, 1 << 19
_SMOOTH = 0.35
"""The roughness below which samples are plainly a map."""
_MAX_ASPECT = 16
_WIDENING_ERROR = 3


@dataclass(frozen=True)
class Layout:
    """The size and sample type of a headerless file."""

    width: int
    height: int
    dtype: np.dtype[Any]
    warning: str

    def image(self, path: Path) -> Image:
        decode = partial(plain_bands, path, 0, self.height, self.width, self.dtype)
        return Image(path, self.width, self.height, self.dtype, GREY, decode, warning=self.warning)


def find_layout(paths: Sequence[Path], options: RasterOptions) -> Layout:
    """The one layout of a set's files, or a `NeedsOption`."""
    length = _common_length(paths)
    evidence = _Evidence(paths[0].name, length, _excerpts(paths, length), options)
    types = (options.raw_type,) if options.raw_type else TYPES_BY_SUFFIX[paths[0].suffix.lower()]
    if options.raw_size:
        name = evidence.type_for_size(types, *options.raw_size)
    else:
        name = evidence.type_for_square(types)
    dtype, warning = evidence.ordered(name)
    width, height = options.raw_size or evidence.square(dtype)
    return Layout(width, height, dtype if options.raw_type else evidence.signed_if_plain(dtype), warning)


def _common_length(paths: Sequence[Path]) -> int:
    lengths = {path: path.stat().st_size for path in paths}
    usual = max(Counter(lengths.values()).items(), key=lambda item: item[::-1])[0]
    for path, length in lengths.items():
        if length != usual:
            cause = (
                f"has {length:,} bytes where other tiles have {usual:,}: it is truncated, or of another size"
            )
            raise InputError(cause, path.name)
    return usual


def _excerpts(paths: Sequence[Path], length: int) -> Pixels:
    """Bytes as [excerpt, byte], from all over the set."""
    size = min(length, _EXCERPT_BYTES)
    places = [(path, start) for path in paths for start in range(0, length - size + 1, size)]
    excerpts = []
    for number in np.linspace(0, len(places) - 1, min(len(places), _EXCERPTS), dtype=int):
        path, start = places[number]
        with path.open("rb") as stream:
            excerpts.append(np.frombuffer(read_exactly(stream, start, size), np.uint8))
    return np.stack(excerpts)


@dataclass(frozen=True)
class _Evidence:
    file: str
    length: int
    excerpts: Pixels
    options: RasterOptions

    def type_for_size(self, types: Sequence[str], width: int, height: int) -> str:
        needed = {name: width * height * np.dtype(name).itemsize for name in types}
        for name, length in needed.items():
            if length == self.length:
                return name
        needs = " or ".join(f"{length:,} as {name}" for name, length in needed.items())
        reason = (
            f"has {self.length:,} bytes, but {width} × {height} takes {needs}: "
            "it is truncated, or not that size"
        )
        raise NeedsOption(reason, self.file, "raw_size", self._likely_sizes(types), "W H")

    def type_for_square(self, types: Sequence[str]) -> str:
        sides = {name: math.isqrt(self.length // np.dtype(name).itemsize) for name in types}
        fitting = [name for name in types if sides[name] ** 2 * np.dtype(name).itemsize == self.length]
        # 8-bit values that were widened to 16 repeat each byte, and would pass for an 8-bit map.
        # No 8-bit map is twice as wide as 513, or as another side that game engines use.
        is_wide = fitting == ["uint16"] and ((sides["uint16"] - 1).bit_count() == 1 or self._is_widened())
        plain = self._plain_type(fitting if is_wide else types)
        if not fitting or (plain and plain not in fitting):
            reason = (
                f"has no header, and its {self.length:,} bytes do not make a square of "
                f"{plain or ' or '.join(types)} samples: it is oblong, or truncated"
            )
            raise NeedsOption(reason, self.file, "raw_size", self._likely_sizes(types), "W H")
        if plain or len(fitting) == 1:
            return plain or fitting[0]
        readings = " or ".join(f"{sides[name]} × {sides[name]} {name}" for name in fitting)
        raise NeedsOption(f"has no header, and could be {readings}", self.file, "raw_type", fitting)

    def ordered(self, name: str) -> tuple[np.dtype[Any], str]:
        """The type with its byte order, and a warning if that is no more than the usual one."""
        readings = self._orders(name)
        if np.dtype(name).kind == "f" and not (self.options.raw_type and self.options.byte_order):
            readings = [dtype for dtype in readings if self._is_plausible(dtype)] or self._doubt_floats(name)
        if len(readings) == 1:
            return readings[0], ""
        little, big = readings
        if np.array_equal(self._values(little), self._values(big)):
            return little, ""
        if self._roughness(big) < min(2 * _SMOOTH, self._roughness(little) / 1.5):
            return big, ""
        if self._roughness(little) < self._roughness(big) / 1.5 or np.abs(self._values(little)).max() < 256:
            return little, ""
        if name == "uint16" and self._is_widened():  # either order gives nearly the same values
            return little, ""
        if self._roughness(big) < _SMOOTH or np.abs(self._values(big)).max() < 256:
            reason = "has no header, and makes a map in either byte order, with different values"
            raise NeedsOption(reason, self.file, "byte_order", BYTE_ORDERS)
        return little, "looks like noise in either byte order, and is read as little-endian; see --byte-order"

    def square(self, dtype: np.dtype[Any]) -> tuple[int, int]:
        """The square size, unless rows of another length plainly follow each other better."""
        side = math.isqrt(self.length // dtype.itemsize)
        change = partial(_change, self._values(dtype))
        for width, height in self._sizes(dtype)[:1]:
            # Where rows line up there is a dip; a mere ramp changes less at every shorter distance.
            if 0 < change(width) < 0.8 * min(change(side), change(max(1, width * 3 // 4))) and side >= 16:
                reason = f"has no header, and is as long as {side} × {side}, but its rows look {width} wide"
                raise NeedsOption(reason, self.file, "raw_size", [(width, height), (side, side)], "W H")
        return side, side

    def signed_if_plain(self, dtype: np.dtype[Any]) -> np.dtype[Any]:
        """Heights that dip below zero leap across the unsigned range. So do masks, but only to 65535."""
        if dtype.name != "uint16":
            return dtype
        signed = np.dtype(np.int16).newbyteorder(dtype.byteorder)
        leaps = [np.abs(np.diff(self._values(reading))).max(initial=0) > 49152 for reading in (dtype, signed)]
        return signed if leaps == [True, False] and self._values(signed).min() < -1 else dtype

    def _is_widened(self) -> bool:
        """Whether the two bytes of each sample are equal, but for the rounding of an engine's own heights."""
        first, second = self.excerpts[:, ::2].astype(int), self.excerpts[:, 1::2].astype(int)
        within = np.abs(first - second)
        is_rounding = (
            within.max() <= _WIDENING_ERROR
            and within.mean() < np.abs(first[:, 1:] - second[:, :-1]).mean() / 2
        )
        return not within.any() or bool(is_rounding)

    def _doubt_floats(self, name: str) -> list[np.dtype[Any]]:
        if self.options.raw_type:
            raise NeedsOption(f"holds unlikely {name} values", self.file, "byte_order", BYTE_ORDERS)
        reason = f"has no header, and read as {name} it holds unlikely values"
        raise NeedsOption(reason, self.file, "raw_type", ["int32", "uint32", name])

    def _plain_type(self, types: Sequence[str]) -> str | None:
        """The narrowest type that reads as a map: the bytes of a wider one would alternate."""
        for name in types:
            for values in map(self._values, filter(self._is_plausible, self._orders(name))):
                if _change(values, 1) < 0.85 * min(_change(values, 2), _change(values, 4)) < math.inf:
                    return name
        return None

    def _likely_sizes(self, types: Sequence[str]) -> list[tuple[int, int]]:
        plain = self._plain_type(types)
        readings = [min(self._orders(name), key=self._roughness) for name in ([plain] if plain else types)]
        return [size for dtype in readings for size in self._sizes(dtype)[: 3 // len(readings)]]

    def _sizes(self, dtype: np.dtype[Any]) -> list[tuple[int, int]]:
        """Every sensible width and height, first those whose rows follow each other best."""
        count, rest = divmod(self.length, dtype.itemsize)
        widest = 0 if rest else min(math.isqrt(count * _MAX_ASPECT), MAX_SIDE)
        widths = [w for w in range(max(1, math.isqrt(count // _MAX_ASPECT)), widest + 1) if count % w == 0]
        return [(w, count // w) for w in sorted(widths, key=partial(_change, self._values(dtype)))]

    def _orders(self, name: str) -> list[np.dtype[Any]]:
        orders = [self.options.byte_order] if self.options.byte_order else BYTE_ORDERS
        return list(dict.fromkeys(np.dtype(name).newbyteorder(">" if o == "big" else "<") for o in orders))

    def _values(self, dtype: np.dtype[Any]) -> Pixels:
        """With 0 for whatever marks missing data, which would swamp the rest."""
        whole = self.excerpts.shape[1] // dtype.itemsize * dtype.itemsize
        with np.errstate(invalid="ignore"):
            values = self.excerpts[:, :whole].view(dtype).astype(np.float64)
        return np.where((np.abs(values) < 1e38) & (values != self.options.no_data), values, 0)

    def _is_plausible(self, dtype: np.dtype[Any]) -> bool:
        """Other bytes read as floats have exponents that no map has."""
        sizes = np.abs(self._values(dtype))
        return bool(np.count_nonzero((sizes > 1e-20) & (sizes < 1e12)) >= 0.8 * np.count_nonzero(sizes))

    def _roughness(self, dtype: np.dtype[Any]) -> float:
        """The change between neighbours over that between any two samples: near 0 for a map, 1 for noise."""
        values = self._values(dtype)
        if values.shape[1] < 2:
            return 1
        spread = _change(np.random.default_rng(0).permutation(values.ravel()[::3])[None], 1)
        return _change(values, 1) / spread if 0 < spread < math.inf else 1


def _change(values: Pixels, distance: int) -> float:
    """The mean difference between samples that lie this far apart in the file."""
    if distance >= values.shape[1]:
        return math.inf
    return float(np.abs(values[:, distance:] - values[:, :-distance]).mean())
