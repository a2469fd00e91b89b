"""The values of a save's layers at given blocks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.core.cache import ByteCache
from viewer.core.chunking import spans
from viewer.core.files import reading
from viewer.core.layer import NO_CATEGORY, Layer
from viewer.core.world import Samples, blank_samples
from viewer.engines.minecraft.saves import layers as names
from viewer.engines.minecraft.saves.chunks import BOUNDS, CHUNK, REGION, SavedChunks, places_of
from viewer.engines.minecraft.saves.decoding import ChunkArrays, Slots, is_misplaced
from viewer.engines.minecraft.saves.kernels.layout import NO_HEIGHT, Fact, Plane, State
from viewer.engines.minecraft.saves.materials import map_categories
from viewer.engines.minecraft.saves.region_file import SIDE, SLOTS, RegionFile
from viewer.engines.minecraft.saves.releases import version_name
from viewer.engines.minecraft.saves.seed_check import NOT_JUDGED, SeedCheck, Verdicts
from viewer.engines.minecraft.saves.walls_to_come import Outlook

Indexes = NDArray[np.intp]

_VERDICT_BUDGET = 48 << 20
_FARTHEST_Y = 1 << 20  # a chunk holds nothing beyond it
_COLUMN_CELLS = np.array([4 * (column >> 6) + (column >> 2 & 3) for column in range(256)])


class SaveSampler:
    """Samples the stored layers of one world. Any thread may call it."""

    def __init__(self, saved: SavedChunks, check: SeedCheck | None, outlook: Outlook | None) -> None:
        self.saved, self.check, self.outlook = saved, check, outlook
        self._verdicts = ByteCache[NDArray[np.int64]](_VERDICT_BUDGET)

    def on_grid(self, layers: Sequence[Layer], xs: range, zs: range, y: int | None, precise: bool) -> Samples:
        samples = blank_samples(layers, (len(zs), len(xs)), precise)
        for (rz, rows, own_zs), (rx, columns, own_xs) in product(spans(zs, REGION), spans(xs, REGION)):
            if region := self.saved.regions.get((rx, rz)):
                (czs, down), (cxs, across) = _in_chunks(own_zs), _in_chunks(own_xs)
                slots = (SIDE * czs[:, None] + cxs).ravel()
                places = (down // CHUNK * 256 * len(cxs) + down % CHUNK * CHUNK)[:, None] + (
                    across // CHUNK * 256 + across % CHUNK
                )
                batch = _ChunkBatch(self, region, slots, y)
                for name, values in samples.items():
                    values[rows, columns] = batch.values(name, places)
        return samples

    def at_points(
        self, layers: Sequence[Layer], xs: Sequence[int], zs: Sequence[int], y: int | None
    ) -> Samples:
        samples, blocks = blank_samples(layers, (len(xs),), precise=True), _clamped(xs, zs)
        for region, slots, rows, which in self.saved.by_region(blocks // CHUNK):
            batch = _ChunkBatch(self, region, slots, y)
            for name, values in samples.items():
                values[rows] = batch.values(name, 256 * which + blocks[rows] % CHUNK @ (1, CHUNK))
        return samples

    def block_section(self, xs: Sequence[int], zs: Sequence[int], ys: Sequence[int]) -> NDArray[np.int16]:
        """Return blocks [y, column] as indexes into the categories of `saved:top_block`. Air has none."""
        found, blocks = np.full((len(ys), len(xs)), NO_CATEGORY, np.int16), _clamped(xs, zs)
        for region, slots, rows, which in self.saved.by_region(blocks // CHUNK):
            found[:, rows] = self.slices(region, slots, ys)[which, 0, :, blocks[rows] % CHUNK @ (1, CHUNK)].T
        return found

    def slices(self, region: RegionFile, slots: Slots, ys: Sequence[int]) -> NDArray[np.int16]:
        """Read [chunk, block or biome, y, column] from the file, since no cache keeps these."""
        with reading(region.path.name):
            held = [min(max(y, -_FARTHEST_Y), _FARTHEST_Y) for y in ys]
            return self.saved.store.decoder.read(region, slots, held)[1]

    def verdicts(self, region: RegionFile, slots: Slots, chunks: ChunkArrays) -> Verdicts:
        """Compare chunks with the seed. A verdict is kept for as long as its chunk's checksum holds."""
        if self.check is None:
            return np.full(len(slots), NOT_JUDGED, np.int32)
        if (known := self._verdicts.get(region)) is None:
            self._verdicts.put(region, known := np.zeros((SLOTS, 2), np.int64))
        checksums, verdicts = known[slots].T
        if len(new := np.flatnonzero((checksums != chunks.checksums) | (checksums == 0))):
            verdicts[new] = self.check.judge(places_of(region, slots[new]), chunks.take(new))
            known[slots[new]] = np.column_stack([chunks.checksums[new], verdicts[new]])
        return np.asarray(verdicts, np.int32)


@dataclass(frozen=True)
class _ChunkBatch:
    """Some chunks of one region. A place among them is 256 × the chunk's row + 16 z + x."""

    sampler: SaveSampler
    region: RegionFile
    slots: Slots
    y: int | None

    @cached_property
    def chunks(self) -> ChunkArrays:
        return self.sampler.saved.store.read(self.region, self.slots)

    def values(self, name: str, places: Indexes) -> NDArray[Any]:
        match name:
            case names.GROUND | names.SURFACE:
                heights = self._plane(Plane.GROUND if name == names.GROUND else Plane.SURFACE, places)
                return np.where(heights == NO_HEIGHT, np.float32(np.nan), heights)
            case names.TOP_BLOCK:
                return self._plane(Plane.TOP_BLOCK, places)
            case names.SAVED_BIOME if self.y is None:
                return self._plane(Plane.BIOME, places)
            case names.SAVED_BIOME if self.y is not None:
                return np.asarray(self.sampler.slices(self.region, self.slots, [self.y])[:, 1].take(places))
            case names.MAP:
                blocks, biomes, surface, ground = (
                    self._plane(plane, places)
                    for plane in (Plane.SEEN_BLOCK, Plane.BIOME, Plane.SURFACE, Plane.GROUND)
                )
                depths = surface.astype(np.int32) - ground
                return map_categories(blocks, biomes, depths, self.sampler.saved.store.vocabulary)
            case names.DIFFERS:
                verdicts = self.sampler.verdicts(self.region, self.slots, self.chunks)[places >> 8]
                return np.where(verdicts == NOT_JUDGED, np.nan, verdicts >> _COLUMN_CELLS[places & 255] & 1)
        return np.asarray(self._by_chunk(name)[places >> 8])

    def _plane(self, plane: Plane, places: Indexes) -> NDArray[np.int16]:
        return np.asarray(self.chunks.planes[:, plane].take(places))

    def _by_chunk(self, name: str) -> NDArray[Any]:
        chunks, store, outlook = self.chunks, self.sampler.saved.store, self.sampler.outlook
        is_readable = np.isin(chunks.states, (State.UNFINISHED, State.DRAWN))
        match name:
            case names.INHABITED:
                return np.where(is_readable, chunks.facts[:, Fact.INHABITED_TICKS], np.nan)
            case names.VERSION:
                numbers, which = np.unique(chunks.facts[is_readable, Fact.DATA_VERSION], return_inverse=True)
                versions = np.full(len(is_readable), NO_CATEGORY)
                versions[is_readable] = store.versions.renumbering(map(version_name, numbers.tolist()))[which]
                return versions
            case names.STATUS:
                statuses = np.where(is_readable, chunks.facts[:, Fact.STATUS], NO_CATEGORY)
                misplaced = is_misplaced(chunks.facts, self.region, self.slots)
                for status, where in (
                    (names.DAMAGED, chunks.states > State.DRAWN),
                    (names.MISPLACED, misplaced),
                ):
                    if where.any():
                        statuses[where] = store.vocabulary.statuses.index(status)
                return statuses
        assert outlook
        verdicts = self.sampler.verdicts(self.region, self.slots, chunks)
        edges = outlook.mismatches(places_of(self.region, self.slots), chunks, verdicts)
        is_marked = np.isin(self.slots, edges["place"] % SIDE @ (1, SIDE))
        return np.where(chunks.states == State.DRAWN, is_marked, np.nan)


def _in_chunks(own: slice) -> tuple[Indexes, Indexes]:
    """Return the chunks that a region's samples touch on one axis, and each sample as if those adjoined."""
    blocks = np.arange(REGION)[own]
    chunks, which = np.unique(blocks // CHUNK, return_inverse=True)
    return chunks, CHUNK * which + blocks % CHUNK


def _clamped(xs: Sequence[int], zs: Sequence[int]) -> NDArray[np.int64]:
    """Return blocks as rows of (x, z). Those outside the world go to a place that no region has."""
    outside = BOUNDS.x - 1, 0
    blocks = [block if BOUNDS.contains(*block) else outside for block in zip(xs, zs, strict=True)]
    return np.array(blocks, np.int64).reshape(-1, 2)
