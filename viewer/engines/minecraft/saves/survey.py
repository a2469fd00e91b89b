"""One pass over a save's regions, which gathers all that its findings are made from."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.core.grid import Area, GridLevel
from viewer.core.progress import Progress
from viewer.engines.minecraft.saves.chunks import CHUNK, REGION, Places, areas_of
from viewer.engines.minecraft.saves.decoding import ChunkArrays, is_misplaced
from viewer.engines.minecraft.saves.kernels.layout import Fact, State
from viewer.engines.minecraft.saves.layers import DIFFERS, GROUND, SAVED_BIOME, TO_COME
from viewer.engines.minecraft.saves.region_file import SIDE, RegionFile
from viewer.engines.minecraft.saves.sampling import SaveSampler
from viewer.engines.minecraft.saves.seed_check import NOT_JUDGED, Verdicts
from viewer.engines.minecraft.saves.vocabulary import renamed_biomes
from viewer.engines.minecraft.saves.walls import EDGE, Edges, measure_edges
from viewer.engines.minecraft.saves.walls_to_come import OPEN_EDGE

DIFFERING = np.dtype(
    [("place", np.int64, 2), ("cells", np.int8), ("origin", np.int8), ("unlisted", np.int16)]
)
"""A chunk that differs from its seed: in how many columns, its `Origin`, and an unlisted biome or -1."""


@dataclass(frozen=True)
class RegionDamage:
    """The chunks of one region file that cannot be read, and those that say that they belong elsewhere."""

    file: str
    damaged: Places
    states: list[State]
    misplaced: Places
    claimed: Places


@dataclass
class SaveSurvey:
    """What the chunks of an area hold. Each list has an entry for each region."""

    sampler: SaveSampler
    layers: Collection[str]
    levels: Sequence[GridLevel]
    """The grids whose borders are tested. All of those are chunk borders."""
    edge_counts: dict[GridLevel, int] = field(default_factory=dict)
    drawn: list[Area] = field(default_factory=list)
    judged: int = 0
    not_judged: int = 0
    damage: list[RegionDamage] = field(default_factory=list)
    edges: list[Edges] = field(default_factory=lambda: [np.zeros(0, EDGE)])
    differing: list[NDArray[Any]] = field(default_factory=lambda: [np.zeros(0, DIFFERING)])
    open_edges: list[NDArray[Any]] = field(default_factory=lambda: [np.zeros(0, OPEN_EDGE)])

    def run(self, area: Area, progress: Progress) -> None:
        self.edge_counts = dict.fromkeys(self.levels, 0)
        boxes = {
            r: Area(REGION * r.x, REGION * r.z, REGION, REGION) for r in self.sampler.saved.regions.values()
        }
        regions = [region for region, box in boxes.items() if box.intersection(area)]
        for number, region in enumerate(regions):
            progress(number / len(regions), "Looking for seams")
            box = boxes[region]  # with the chunks to its west and north, whose edges it shares
            inside = area.intersection(Area(box.x - CHUNK, box.z - CHUNK, REGION + CHUNK, REGION + CHUNK))
            assert inside
            self._add(region, inside)

    def _add(self, region: RegionFile, area: Area) -> None:
        cxs = np.arange(area.x // CHUNK, (area.x + area.width - 1) // CHUNK + 1)
        czs = np.arange(area.z // CHUNK, (area.z + area.height - 1) // CHUNK + 1)
        places = np.stack(np.meshgrid(cxs, czs), axis=-1).reshape(-1, 2)
        chunks, verdicts, misplaced = self._read(places)
        is_own, is_drawn = (places // SIDE == (region.x, region.z)).all(axis=1), chunks.states == State.DRAWN
        self.drawn += areas_of(places[is_own & is_drawn])
        damaged, astray = is_own & (chunks.states > State.DRAWN), is_own & misplaced
        if damaged.any() or astray.any():
            file, states = (
                self.sampler.saved.dimension.file_name(region.path),
                chunks.states[damaged].tolist(),
            )
            claimed = chunks.facts[astray][:, [Fact.X, Fact.Z]]
            self.damage.append(
                RegionDamage(file, places[damaged], list(map(State, states)), places[astray], claimed)
            )
        is_sound = is_drawn & ~misplaced  # a misplaced chunk is a finding already
        if GROUND in self.layers or SAVED_BIOME in self.layers:
            rows = np.where(is_sound, np.arange(len(places)), -1).reshape(len(czs), len(cxs))
            self._add_edges(places, chunks, verdicts, rows, is_own)
        own = np.flatnonzero(is_own & is_sound)
        self.not_judged += (unjudged := int((verdicts[own] == NOT_JUDGED).sum()))
        self.judged += len(own) - unjudged
        if DIFFERS in self.layers and len(differing := own[verdicts[own] > 0]):
            self._add_differing(places[differing], chunks.take(differing), verdicts[differing])
        if TO_COME in self.layers and self.sampler.outlook:
            self.open_edges.append(
                self.sampler.outlook.mismatches(places[own], chunks.take(own), verdicts[own])
            )

    def _read(self, places: Places) -> tuple[ChunkArrays, Verdicts, NDArray[np.bool_]]:
        saved, chunks = self.sampler.saved, ChunkArrays.absent(len(places))
        verdicts, misplaced = np.full(len(places), NOT_JUDGED, np.int32), np.zeros(len(places), bool)
        for region, slots, rows, which in saved.by_region(places):
            own = saved.store.read(region, slots)
            chunks.put(rows, own.take(which))
            verdicts[rows] = self.sampler.verdicts(region, slots, own)[which]
            misplaced[rows] = is_misplaced(own.facts, region, slots)[which]
        return chunks, verdicts, misplaced

    def _add_edges(
        self,
        places: Places,
        chunks: ChunkArrays,
        verdicts: Verdicts,
        rows: NDArray[np.intp],
        is_own: NDArray[np.bool_],
    ) -> None:
        """Measure the edges between sound chunks, whose rows are given by [cz, cx]."""
        names = [
            renamed_biomes().get(name, name)
            for name in tuple(self.sampler.saved.store.vocabulary.biomes.names)
        ]
        firsts = {name: index for index, name in enumerate(names)}
        biomes = np.array([*(firsts[name] for name in names), -1], np.int16)
        for axis, lanes in enumerate((rows, rows.T)):
            pairs = np.column_stack([lanes[:, :-1].ravel(), lanes[:, 1:].ravel()])
            pairs = pairs[(pairs >= 0).all(axis=1) & is_own[pairs[:, 1]]]
            borders, is_tested = CHUNK * places[pairs[:, 1], axis], np.zeros(len(pairs), bool)
            for level in self.levels:
                pitch, offset = (level.pitch_z, level.offset_z) if axis else (level.pitch_x, level.offset_x)
                is_tested |= (on_it := (borders - offset) % pitch == 0)
                self.edge_counts[level] += int(on_it.sum())
            self.edges.append(measure_edges(places, chunks, verdicts, pairs[is_tested], axis, biomes))

    def _add_differing(self, places: Places, chunks: ChunkArrays, verdicts: Verdicts) -> None:
        check, names = self.sampler.check, tuple(self.sampler.saved.store.vocabulary.biomes.names)
        assert check
        unlisted = np.array([*(index if check.lacks(name) else -1 for index, name in enumerate(names)), -1])
        found = np.zeros(len(places), DIFFERING)
        found["place"], found["cells"] = places, np.bitwise_count(verdicts)
        found["origin"], found["unlisted"] = (
            chunks.facts[:, Fact.ORIGIN],
            unlisted[chunks.cells].max(axis=(1, 2)),
        )
        self.differing.append(found)
