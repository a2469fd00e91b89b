"""Comparing the biomes that chunks hold with those that their seed gives.

Biomes are compared at several heights, and cells where two biomes tie are left out. A chunk passes if it
matches the biome list of the save's version or of any earlier one, since an older game may have made it.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from viewer.core.progress import checkpoint
from viewer.engines.minecraft.climate.model import BIOME
from viewer.engines.minecraft.packs.versions import VERSIONS
from viewer.engines.minecraft.saves.chunks import CHUNK, Places
from viewer.engines.minecraft.saves.decoding import ChunkArrays
from viewer.engines.minecraft.saves.kernels.layout import COMPARED_YS, Fact, State
from viewer.engines.minecraft.saves.releases import LAST_KNOWN, MULTI_NOISE_FROM
from viewer.engines.minecraft.saves.vocabulary import NameList, renamed_biomes
from viewer.engines.minecraft.world import MinecraftWorld

Verdicts = NDArray[np.int32]
"""For each chunk, a bit for each of its 16 columns of cells that differs, or else `NOT_JUDGED`."""
OpenVersion = Callable[[str], MinecraftWorld | None]
"""Opens the save's own world as another version of the game would generate it, if that can be mapped."""

NOT_JUDGED = -1
NEW_LISTS = ("1.18", "1.19", "1.20", "1.21.4", "1.21.5", "26.2", "26.3")
"""The versions that changed the overworld's biome list."""
CELL = 4
CELL_OFFSETS = CELL * np.array([(cell % 4, cell // 4) for cell in range(16)])
"""The first block (x, z) of each of a chunk's columns of cells."""


class SeedCheck:
    """Judges a chunk by each world that could have generated it, and keeps the best result."""

    def __init__(self, worlds: Sequence[MinecraftWorld], own_in: OpenVersion, biomes: NameList) -> None:
        """`worlds` are the save's own, and any that the user has laid over it."""
        self._worlds, self._own_in, self._biomes = worlds, own_in, biomes

    def judge(self, places: Places, chunks: ChunkArrays) -> Verdicts:
        versions = chunks.facts[:, Fact.DATA_VERSION]
        can_tell = (chunks.states == State.DRAWN) & (versions >= MULTI_NOISE_FROM) & (versions <= LAST_KNOWN)
        can_tell &= (chunks.cells >= 0).any(axis=(1, 2))
        verdicts, fewest = np.full(len(places), NOT_JUDGED, np.int32), np.where(can_tell, np.inf, 0)
        candidates = self._candidates()
        while len(rows := np.flatnonzero(fewest)) and (world := next(candidates, None)):
            checkpoint()
            differs = differing_in_chunks(world, places[rows], chunks.cells[rows], self._biomes)
            counts = differs.sum(axis=(0, 2))
            better = counts < fewest[rows]
            fewest[rows[better]] = counts[better]
            verdicts[rows[better]] = differs[:, better].any(axis=0) @ (1 << np.arange(16))
        return verdicts

    def lacks(self, biome: str) -> bool:
        """Whether a biome is in none of the worlds' lists."""
        return not any(biome in world.layers[BIOME].categories for world in self._worlds)

    def _candidates(self) -> Iterator[MinecraftWorld]:
        """Yield the worlds, and then the save's own as each earlier list had it, opened on demand."""
        yield from self._worlds
        own, tried = self._worlds[0], {world.layers[BIOME].digest for world in self._worlds}
        had = [name for name in NEW_LISTS if name in VERSIONS[: VERSIONS.index(own.version) + 1]]
        for world in map(self._own_in, reversed(had[:-1])):
            if world and world.layers[BIOME].digest not in tried:
                tried.add(world.layers[BIOME].digest)
                yield world


def differing_in_chunks(
    world: MinecraftWorld, places: Places, cells: NDArray[np.int16], biomes: NameList
) -> NDArray[np.bool_]:
    """Return where the chunks' stored cells are not the world's, as [COMPARED_YS, chunk, column]."""
    blocks = (CHUNK * places[:, None] + CELL_OFFSETS).reshape(-1, 2)
    stored = cells.transpose(1, 0, 2).reshape(len(COMPARED_YS), -1)
    return differing_cells(world, blocks, stored, biomes).reshape(-1, len(places), 16)


def differing_cells(
    world: MinecraftWorld, blocks: NDArray[np.int64], stored: NDArray[np.int16], biomes: NameList
) -> NDArray[np.bool_]:
    """Return where stored biomes [COMPARED_YS, column] are not the world's, at the columns `blocks` (x, z).

    Where two biomes tie, the game's choice depends on the cell before, so those never count.
    """
    found = world.section([BIOME, "tied"], blocks[:, 0].tolist(), blocks[:, 1].tolist(), COMPARED_YS)
    indexes = {name: index for index, name in enumerate(world.layers[BIOME].categories)}
    names = (name if name in indexes else renamed_biomes().get(name, name) for name in tuple(biomes.names))
    expected = np.array([*(indexes.get(name, -1) for name in names), -1])[stored]
    return np.asarray((stored >= 0) & (expected != found[BIOME]) & (found["tied"] == 0))
