"""A set's tiles in their places: from blocks to pixels."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from viewer.core.grid import Area
from viewer.core.layer import StoredTile
from viewer.core.regions import area_of, disjoint
from viewer.core.shared_edges import EdgeMismatch
from viewer.core.world import is_missing
from viewer.engines.raster.arrangement import Arrangement, Neighbours
from viewer.engines.raster.decoders import LayerDecoder
from viewer.engines.raster.formats.image import Pixels, bands
from viewer.engines.raster.names import Index
from viewer.engines.raster.sizes import coarseness
from viewer.engines.raster.store import WINDOW_BYTES
from viewer.engines.raster.tiles import Tiles

Integers = NDArray[np.int64]
Piece = tuple[tuple[slice, slice], Pixels, NDArray[np.bool_] | None]
"""A part of a result, its pixels, and where there are none, if anywhere."""

_SAMPLES_WORTH_A_SLICE = 1024
_GATHERED_SAMPLES = 1 << 17
_LOSSY_NOISE = 4  # of 255; the mean by which compression alone parts two copies of an edge


class MosaicAxis:
    """One axis of a mosaic. A lane is a column or row that has tiles; the gaps between lanes take no room."""

    def __init__(
        self, lengths: dict[int, int], pitch: int, origin: int, scale: int, overlap: int, flip: bool
    ):
        self.numbers = sorted(lengths)
        self.lengths = np.array([lengths[number] for number in self.numbers])
        self.pitch, self.scale, self._flip = pitch, scale, flip
        first, last = self.numbers[0], self.numbers[-1]
        # A short lane is the first after mirroring, and must still meet the next.
        inset = pitch + overlap - lengths[first] if last > first else 0
        self.start = origin + (first * pitch + inset) * scale
        self._starts = np.array([max(0, (number - first) * pitch - inset) for number in self.numbers])
        self._kept = self.lengths - overlap
        self._kept[-1] += overlap  # the far edge has no second copy
        self.extent = int(self._starts[-1] + self._kept[-1]) * scale
        self.lanes = {number: lane for lane, number in enumerate(self.numbers)}
        self.kept_blocks, self.file_blocks = (
            {number: self._blocks(lane, int(counts[lane])) for number, lane in self.lanes.items()}
            for counts in (self._kept, self.lengths)
        )
        """The blocks that each lane shows, and those that its files cover with their overlap."""

    def _blocks(self, lane: int, pixels: int) -> range:
        start = self.start + int(self._starts[lane]) * self.scale
        return range(start, start + pixels * self.scale)

    def within(self, blocks: range) -> tuple[int, Integers]:
        """How many of the blocks lie before the mosaic, and the distances from its start of those inside."""
        first, stop = (
            max(0, -((blocks.start - end) // blocks.step)) for end in (self.start, self.start + self.extent)
        )
        inside = blocks[first:stop]
        if not inside:
            return 0, np.empty(0, np.int64)
        return first, inside.start - self.start + np.arange(len(inside)) * min(blocks.step, self.extent)

    def distances(self, blocks: Sequence[int]) -> Integers:
        """From the start, with every block outside brought to just past the end."""
        start, extent = self.start, self.extent
        return np.array([b - start if 0 <= b - start < extent else extent for b in blocks], np.int64)

    def locate(self, distances: Integers) -> tuple[Integers, Integers]:
        """The lane, or -1 for none, and the pixel's number in its file."""
        pixels = distances // self.scale
        lanes = np.searchsorted(self._starts, pixels, side="right") - 1
        inner = pixels - self._starts[lanes]
        in_file = self.lengths[lanes] - 1 - inner if self._flip else inner
        return np.where(inner < self._kept[lanes], lanes, -1), in_file


class Mosaic:
    """A tile set in its place on the map, which finds the pixel under any block."""

    def __init__(
        self,
        name: str,
        arrangement: Arrangement,
        originals: Tiles,
        decoders: list[LayerDecoder],
        digest: str,
        overlap: int,
        scale: int,
    ) -> None:
        self.name, self.decoders, self.overlap = name, decoders, overlap
        self.arrangement, self.tiles, self.originals = arrangement, arrangement.tiles, originals
        headers, places = self.tiles.headers, arrangement.places
        images = {place: headers.images[index] for place, index in places.items()}
        widths = {column: image.width for (column, _), image in images.items()}
        heights = {row: image.height for (_, row), image in images.items()}
        width, height = headers.tile_size
        at = replace(headers.placement, blocks_per_pixel=headers.placement.blocks_per_pixel * scale)
        self.x = MosaicAxis(widths, width - overlap, at.x, at.blocks_per_pixel, overlap, arrangement.flip_x)
        self.z = MosaicAxis(heights, height - overlap, at.z, at.blocks_per_pixel, overlap, arrangement.flip_z)
        self.bounds = Area(self.x.start, self.z.start, self.x.extent, self.z.extent)
        # Saved views hold digests that were made when tiles either shared an edge or did not.
        shared = bool(overlap) if overlap < 2 else overlap
        placing = (digest, at, shared, arrangement.flip_x, arrangement.flip_z, places)
        self.digest = hashlib.sha256(repr(placing).encode()).hexdigest()
        starts = {
            self.z.lanes[row] * len(widths) + self.x.lanes[column]: self.tiles.starts[index]
            for (column, row), index in places.items()
        }
        self._keys, self._starts = np.array(sorted(starts.items())).T.copy()
        self._is_lossy = any(image.lossy for image in images.values())
        self.files = dict(map(self._stored_tile, places)) if headers.files.tiled else {}
        """The index of each tile. A lone image has none."""
        self.stored_tiles = tuple(self.files)
        shown = (area_of(self.x.kept_blocks[column], self.z.kept_blocks[row]) for column, row in places)
        self.areas = disjoint([area for area in shown if area.width and area.height])

    def file_at(self, x: int, z: int) -> str:
        """Return the name of the file whose pixel a block shows, or nothing."""
        column, row = (
            int(axis.locate(axis.distances([at]))[0][0]) for axis, at in ((self.x, x), (self.z, z))
        )
        index = self.arrangement.places.get((self.x.numbers[column], self.z.numbers[row]))
        return self.tiles.headers.images[index].name if index and min(column, row) >= 0 else ""

    def placed_pixels(self, tile: StoredTile, area: Area) -> Pixels:
        """Return a view of a tile's own pixels within an area of it, as they lie on the map."""
        rows, columns = (
            slice((start - corner) // self.x.scale, -((corner - start - length) // self.x.scale))
            for start, length, corner in (
                (area.z, area.height, tile.area.z),
                (area.x, area.width, tile.area.x),
            )
        )
        pixels = self.arrangement.pixels(self.files[tile])[rows]
        self.tiles.store.touch(pixels.nbytes)
        return pixels[:, columns]

    def covers(self, xs: range, zs: range) -> bool:
        """Whether every block of the grid is sure to have a pixel."""
        return any(a.contains(xs[0], zs[0]) and a.contains(xs[-1], zs[-1]) for a in self.areas[:1])

    def grid(self, xs: range, zs: range) -> Iterator[Piece]:
        """Pieces of the result that do not overlap. Use each before asking for the next."""
        (left, across), (top, down) = self.x.within(xs), self.z.within(zs)
        if not (len(across) and len(down)):
            return
        (lanes_x, columns), (lanes_z, rows) = self.x.locate(across), self.z.locate(down)
        runs_x, runs_z = _runs(lanes_x), _runs(lanes_z)
        if len(across) * len(down) < _SAMPLES_WORTH_A_SLICE * len(runs_x) * len(runs_z):
            for band in bands(len(down), len(across), _GATHERED_SAMPLES):
                part = slice(band.start, band.stop), None
                pixels, absent = self._gather(lanes_x, columns, lanes_z[part], rows[part])
                yield (_shifted(band, top), _shifted(range(len(across)), left)), pixels, absent
            return
        picks_x = [(run, _as_slice(columns[run.start : run.stop])) for run in runs_x]
        for run_z, (run_x, pick_x) in product(runs_z, picks_x):
            place = self.x.numbers[lanes_x[run_x.start]], self.z.numbers[lanes_z[run_z.start]]
            if index := self.arrangement.places.get(place):
                tile = self.tiles.tile(index)
                stride = tile.strides[0] * min(len(tile), -(-zs.step // self.z.scale))
                for band in bands(len(run_z), stride, WINDOW_BYTES):
                    part_z = run_z[band.start : band.stop]
                    self.tiles.store.touch(len(band) * stride)
                    pixels = tile[_as_slice(rows[part_z.start : part_z.stop])][:, pick_x]
                    yield (_shifted(part_z, top), _shifted(run_x, left)), pixels, None

    def points(self, xs: Sequence[int], zs: Sequence[int]) -> tuple[Pixels, NDArray[np.bool_]]:
        """The pixel at each block, and where there is none."""
        return self._gather(*self.x.locate(self.x.distances(xs)), *self.z.locate(self.z.distances(zs)))

    def mismatches(self, joint: Neighbours) -> Iterator[EdgeMismatch]:
        """Yield where the two copies of a joint's overlap both have a value, but not the same."""
        first, second = self.arrangement.copies(joint, self.overlap)
        if first.tobytes() == second.tobytes():
            return
        if self._is_lossy and np.abs(first.astype(np.float64) - second).mean() < _LOSSY_NOISE:
            return
        x, z = self.x.kept_blocks[joint.place[0]].start, self.z.kept_blocks[joint.place[1]].start
        border, start = (x, z) if joint.axis == "x" else (z, x)
        for decoder in self.decoders:
            copies = decoder.read(np.stack([first, second]))
            differs = (copies[0] != copies[1]) & ~is_missing(copies).any(axis=0)
            if len(along := np.flatnonzero(differs.any(axis=0))):
                differences = np.diff(copies[:, differs].astype(np.float64), axis=0)
                size = 1.0 if decoder.layer.categories else float(np.abs(differences).max())
                begin, end = (start + int(pixel) * self.x.scale for pixel in (along[0], along[-1] + 1))
                yield EdgeMismatch(decoder.layer.name, joint.axis, border, begin, end, size)

    def _stored_tile(self, place: Index) -> tuple[StoredTile, Index]:
        index, headers = self.arrangement.places[place], self.originals.headers
        image, area = (
            headers.images[index],
            area_of(self.x.file_blocks[place[0]], self.z.file_blocks[place[1]]),
        )
        scale = (
            coarseness((image.width, image.height), headers.tile_size, self.overlap)
            if headers.sizing.is_mixed
            else 1
        )
        return StoredTile(image.name, area, scale), index

    def _gather(
        self, lanes_x: Integers, columns: Integers, lanes_z: Integers, rows: Integers
    ) -> tuple[Pixels, NDArray[np.bool_]]:
        keys = lanes_z * len(self.x.numbers) + lanes_x
        found = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        absent = (self._keys[found] != keys) | (lanes_x < 0) | (lanes_z < 0)
        indexes = np.where(absent, 0, self._starts[found] + rows * self.x.lengths[lanes_x] + columns)
        pixels = self.tiles.store.take(self.tiles.pixels, indexes.ravel())
        return pixels.reshape(*indexes.shape, pixels.shape[-1]), absent


def _runs(lanes: Integers) -> list[range]:
    """The stretches of samples that fall in one lane."""
    ends = [0, *(np.flatnonzero(np.diff(lanes)) + 1).tolist(), len(lanes)]
    return [range(start, stop) for start, stop in pairwise(ends) if lanes[start] >= 0]


def _as_slice(numbers: Integers) -> slice | Integers:
    """A slice if the numbers are evenly spaced, since that needs no copy."""
    step = int(numbers[1] - numbers[0]) if len(numbers) > 1 else 1
    if not step or (np.diff(numbers) != step).any():
        return numbers
    stop = int(numbers[-1]) + step
    return slice(int(numbers[0]), stop if stop >= 0 else None, step)


def _shifted(run: range, by: int) -> slice:
    return slice(run.start + by, run.stop + by)
