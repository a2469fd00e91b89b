"""Files of one size whose names give no place, such as tile_0 to tile_15 or a cube's faces.

If their edges meet, they are tiles, which are laid in rows of the length that fits, or else are a question.
Otherwise each is a layer.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from viewer.engines.raster.edges import CLOSE, FITS, OPPOSITE, EdgeFit, EdgeReader, Lines, measure
from viewer.engines.raster.formats.image import Pixels
from viewer.engines.raster.grouping import subject_of, unplaced, words_of
from viewer.engines.raster.headers import check_headers
from viewer.engines.raster.name_patterns import Convention
from viewer.engines.raster.names import lone
from viewer.engines.raster.options import TILE_ORDERS, RasterOptions
from viewer.engines.raster.ordering import gather
from viewer.engines.raster.statistics import LOWEST_USUAL_VALUE
from viewer.engines.raster.tiles import Tiles

_COMPARED = 6  # files, since every side of each is compared with every side of the others
_SMOOTH = 0.3  # a rougher edge fits nearly any other
_SHORTEST_SIDE = 16
_TILE_WORD = re.compile(r"\b(tile|chunk|cube ?(map)?|face|sky ?box)\b")
_CUBE_FACE = re.compile(
    r"\b(p|n|pos|neg|positive|negative) ?[xyz]\b|\b[xyz] ?(p|n|pos|neg)\b|\b(front|back|ft|bk)\b"
)


def resolve(tiles: Tiles, options: RasterOptions) -> list[Tiles]:
    """Return the files as one tile set, or each on its own. Raises `NeedsOption` if they cannot be placed."""
    images = list(tiles.headers.images.values())
    reader, is_named_alike = EdgeReader(tiles, _numbers), len(set(map(subject_of, images))) == 1
    meet = min(tiles.headers.tile_size) >= _SHORTEST_SIDE and _edges_meet(reader, is_named_alike)
    names = [" ".join(words_of(image)).casefold() for image in images]
    says_so = is_named_alike and (
        all(map(_TILE_WORD.search, names))
        or (len(names) > 3 and sum(map(bool, map(_CUBE_FACE.search, names))) > 1)
    )
    if (meet or says_so) and (joined := _in_rows(tiles, options)):
        return [joined]
    if meet or says_so:
        raise unplaced(images, "neither their names nor their edges place them on a grid")
    return [tiles.regrouped(check_headers(lone(image.name), {(0, 0): image}, options)) for image in images]


def _numbers(pixels: Pixels) -> Pixels:
    """Read one number from each pixel, which serves for grey, for colours and for packed heights."""
    first = pixels[..., 0].astype(np.float64)
    values = first * 256 + pixels[..., 1] if pixels.shape[-1] > 2 else first
    return np.where(np.isfinite(values) & (first > LOWEST_USUAL_VALUE), values, np.nan)


def _edges_meet(reader: EdgeReader, is_named_alike: bool) -> bool:
    """Whether most of the first files have an edge that continues in another, turned in any way."""

    def meets(one: Lines, other: Lines) -> bool:
        fit = measure(one, other)
        return bool(fit and _is_telling(fit) and (is_named_alike or fit.level < FITS))

    indexes = list(reader.tiles.starts)[:_COMPARED]
    rims = {index: {side: reader.rim(index, side, 2) for side in OPPOSITE} for index in indexes}
    met = set()
    for first, second in combinations(indexes, 2):
        sides = {(a, b) for a, b in product(OPPOSITE, repeat=2) if meets(rims[first][a], rims[second][b])}
        # Two maps of one place are alike on the same side, or on two sides if they repeat or are flipped.
        if not any(a == b or (OPPOSITE[a], OPPOSITE[b]) in sides for a, b in sides):
            turned = (meets(a, b[:, ::-1]) for a, b in product(rims[first].values(), rims[second].values()))
            if any(b == OPPOSITE[a] for a, b in sides) or (
                is_named_alike and len(indexes) > 2 and (sides or any(turned))
            ):
                met |= {first, second}
    return len(met) > len(indexes) / 2


def _is_telling(fit: EdgeFit) -> bool:
    return not fit.is_one_sided and (fit.level == 0 or (fit.roughness < _SMOOTH and fit.shape < CLOSE))


def _in_rows(tiles: Tiles, options: RasterOptions) -> Tiles | None:
    """Lay the files, in the order of their names, in rows of the length with which nearly all edges fit."""
    headers, found = tiles.headers, []
    files = replace(headers.files, convention=Convention.UNLABELLED)
    numbers = _serial_numbers(tiles)
    for length in _row_lengths(numbers[-1] + 1):
        places = ((number % length, number // length) for number in numbers)
        laid = tiles.regrouped(
            check_headers(files, dict(zip(places, headers.images.values(), strict=True)), options)
        )
        evidence = gather([EdgeReader(laid, _numbers)])
        sides = evidence.of(max(TILE_ORDERS, key=evidence.score))
        # A single row also fits for most of its length where it should have been several.
        is_sound = all(
            s.fits_in_shape if len(sides) > 1 else s.fits and all(f.is_good for f in s.fits) for s in sides
        )
        if (
            sides
            and is_sound
            and all(any(map(_is_telling, side.fits)) or side.fits[0].overlap for side in sides)
        ):
            found.append((len(sides), min(side.score / len(side.fits) for side in sides), laid))
    return max(found, key=lambda each: each[:2])[2] if found else None


def _serial_numbers(tiles: Tiles) -> list[int]:
    """Count the files from 0. If their names are numbered, a missing number leaves a gap."""
    words = [words_of(image) for image in tiles.headers.images.values()]
    varying = [column for column in zip(*words, strict=False) if len(set(column)) > 1]
    if len(varying) == 1 and all(map(str.isdecimal, varying[0])):
        numbers = list(map(int, varying[0]))
        if len(set(numbers)) == len(numbers) and numbers[-1] - numbers[0] < 2 * len(numbers):
            return [number - numbers[0] for number in numbers]
    return list(range(len(words)))


def _row_lengths(count: int) -> Iterator[int]:
    side = math.isqrt(count - 1) + 1
    return (length for length in range(2, count + 1) if count % length == 0 or length == side)
