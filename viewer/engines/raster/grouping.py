"""Which files belong together, once their headers say more than their names did."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from viewer.engines.options import NeedsOption
from viewer.engines.raster.formats import suffix_of
from viewer.engines.raster.formats.image import Image
from viewer.engines.raster.georeferenced import MapGrid, adjoin, map_grid
from viewer.engines.raster.headers import Headers, check_headers
from viewer.engines.raster.name_patterns import Convention
from viewer.engines.raster.names import FileSet, Index, has_neighbours, lone
from viewer.engines.raster.options import RasterOptions

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+|[^\W\d_]+")
_PLACE = re.compile(
    r"[0-9]+|[a-z]|[ns][ew]|[tb][lr]|(north|south)?(east|west)?|(top|bottom|upper|lower)?(left|right)?|middle|cent(er|re)"
    r"|front|back|up|down|ft|bk|lf|rt|dn|(p|n|pos|neg|positive|negative|plus|minus)[xyz]?|[xyz](p|n|pos|neg)"
)
"""A word that may say where a file lies, on a grid or a cube."""
_NUMBER = re.compile("([0-9]+)")


def named_set(
    files: FileSet, images: dict[Index, Image], strays: list[Image], options: RasterOptions
) -> Headers:
    """Check a set that names have made. It takes from `strays` the one tile whose name has no place."""
    if files.convention is Convention.NORTHWARD:
        images = images | _unnumbered_tile(images, strays)
    if options.tile_order is None and len(images) > 1 and (grid := map_grid(list(images.values()))):
        corner = min(i for i, _ in images), min(j for _, j in images)
        return _on_map(files, grid, options, corner)
    return check_headers(files, images, options)


def other_sets(images: Sequence[Image], folder_name: str, options: RasterOptions) -> Iterator[Headers]:
    """Group the files whose names have no place.

    Those that say where they lie make tile sets. Those of one size make sets that are not `tiled`, which
    `loose.resolve` joins or parts once their edges are known.
    """
    left = []
    for alike in _alike(images, by_size=False):
        grid = map_grid(alike) if len(alike) > 1 else None
        if grid and has_neighbours(grid.images):
            yield _on_map(FileSet(_common_name(alike) or folder_name, {}), grid, options)
        elif adjoin(alike):
            raise unplaced(alike, "their map coordinates put them on no even grid")
        else:
            left += alike
    for alike in _alike(left, by_size=True):
        files = lone(alike[0].name) if len(alike) == 1 else FileSet(_common_name(alike) or folder_name, {})
        yield check_headers(files, {(number, 0): image for number, image in enumerate(alike)}, options)


def unplaced(images: Sequence[Image], why: str) -> NeedsOption:
    """Make the question for files that look like tiles, but cannot be joined."""
    reason = (
        f"this and {len(images) - 1:,} more look like tiles, but {why}, so their edges were not compared; "
        "name them like map_x0_y0, or open each as a layer"
    )
    return NeedsOption(reason, images[0].name, "assemble", [False], assumed=False)


def words_of(image: Image) -> list[str]:
    return _WORD.findall(lone(image.name).name)


def subject_of(image: Image) -> tuple[str, ...]:
    """Return the words of a file's name that do not say where it lies."""
    return tuple(word for word in map(str.casefold, words_of(image)) if not _PLACE.fullmatch(word))


def _alike(images: Sequence[Image], by_size: bool) -> Iterator[list[Image]]:
    """Group files of one format by their subject, and then those that are alone with theirs."""
    groups, singles = defaultdict(list), defaultdict[object, list[Image]](list)
    for image in images:
        size = (image.width, image.height, image.placement) if by_size else bool(image.georeference)
        groups[(suffix_of(image.name), image.dtype, image.channels, size), subject_of(image)].append(image)
    for (kind, _), alike in groups.items():
        if len(alike) > 1:
            yield sorted(alike, key=_natural)
        else:
            singles[kind] += alike
    yield from singles.values()


def _natural(image: Image) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part.casefold() for part in _NUMBER.split(image.name)]


def _common_name(images: Sequence[Image]) -> str:
    common = set(words_of(images[0])).intersection(*map(words_of, images))
    return "_".join(word for word in words_of(images[0]) if word in common)


def _on_map(files: FileSet, grid: MapGrid, options: RasterOptions, corner: Index = (0, 0)) -> Headers:
    images = {(i + corner[0], j + corner[1]): image for (i, j), image in grid.images.items()}
    return check_headers(replace(files, convention=Convention.ON_A_MAP), images, options, grid.overlap)


def _unnumbered_tile(images: dict[Index, Image], strays: list[Image]) -> dict[Index, Image]:
    """Find Unity's first terrain. Only its neighbours have positions in their names."""
    usual = next(iter(images.values()))
    head, bracket, tail = (
        usual.name.partition("(")[0].rstrip("_ "),
        "(" in usual.name,
        usual.name.rpartition(")")[2],
    )
    form, has_tail = (usual.width, usual.height, usual.dtype), tail != Path(usual.name).suffix
    namesakes = [
        i for i in strays if bracket and i.name.endswith(tail) and (has_tail or i.name.startswith(head))
    ]
    if len(found := [image for image in namesakes if (image.width, image.height, image.dtype) == form]) != 1:
        return {}
    lanes = [sorted({index[axis] for index in images}) for axis in (0, 1)]
    box = [range(numbers[0], numbers[-1] + 1) for numbers in lanes]
    has_one_hole = len(box[0]) * len(box[1]) == len(images) + 1
    place = next(each for each in product(box[0], box[1]) if each not in images) if has_one_hole else (0, 0)
    if place in images or not any(has_neighbours({place, index}) for index in images):
        return {}
    strays.remove(found[0])
    return {place: found[0]}
