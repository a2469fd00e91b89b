"""Where chunks that the game has yet to generate would not match the explored ones beside them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.engines.minecraft.layers import HEIGHT
from viewer.engines.minecraft.saves.chunks import CHUNK, Places, SavedChunks
from viewer.engines.minecraft.saves.decoding import ChunkArrays
from viewer.engines.minecraft.saves.kernels.layout import COMPARED_YS, NO_HEIGHT, Plane, State
from viewer.engines.minecraft.saves.seed_check import (
    CELL_OFFSETS,
    Verdicts,
    differing_cells,
    differing_in_chunks,
)
from viewer.engines.minecraft.world import MinecraftWorld

SIDES = np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])
"""The steps to the chunks in the west, east, north and south."""
OPEN_EDGE = np.dtype([("place", np.int64, 2), ("side", np.int8), ("biome", np.float32), ("jump", np.float32)])
"""An explored chunk's edge: the share of it whose biome would change, and the step in the ground, or 0."""
_SIDE_CELLS = np.array([(0, 4, 8, 12), (3, 7, 11, 15), (0, 1, 2, 3), (12, 13, 14, 15)])
# The least difference of ground, in blocks, that counts. Between two estimates their errors cancel.
_BETWEEN_ESTIMATES, _FROM_STORED = 3, 12


@dataclass(frozen=True)
class Outlook:
    """A save, and the world that is to generate its next chunks."""

    saved: SavedChunks
    coming: MinecraftWorld
    own: MinecraftWorld | None
    """The world that the save itself records, if that can be mapped."""

    def mismatches(self, places: Places, chunks: ChunkArrays, verdicts: Verdicts) -> NDArray[Any]:
        """Return the open edges of these chunks that would not match."""
        drawn = np.flatnonzero(chunks.states == State.DRAWN)
        beside = self.saved.are_drawn((places[drawn, None] + SIDES).reshape(-1, 2))
        rows, sides = np.nonzero(~beside.reshape(-1, len(SIDES)))
        rows, cells = drawn[rows, None], _SIDE_CELLS[sides]
        offsets = CELL_OFFSETS[cells]
        blocks = (CHUNK * places[rows] + offsets).reshape(-1, 2)
        ground = chunks.planes[rows, Plane.GROUND, offsets @ (1, CHUNK)]
        stored = chunks.cells[rows, :, cells].reshape(-1, len(COMPARED_YS)).T
        differs = differing_cells(self.coming, blocks, stored, self.saved.store.vocabulary.biomes)
        above = np.searchsorted(COMPARED_YS[:-1], ground.ravel(), "right")
        shares = differs[above, np.arange(len(blocks))].reshape(cells.shape).mean(axis=1)
        jumps = self._jumps(blocks, ground, verdicts[rows] == 0)
        if len(steps := np.flatnonzero(jumps)):
            jumps[steps[self._are_from_coming(places[rows[steps, 0]], chunks.cells[rows[steps, 0]])]] = 0
        edges = np.zeros(len(sides), OPEN_EDGE)
        edges["place"], edges["side"], edges["biome"], edges["jump"] = (
            places[rows[:, 0]],
            sides,
            shares,
            jumps,
        )
        return np.asarray(edges[(shares > 0) | (jumps > 0)])

    def _are_from_coming(self, places: Places, cells: NDArray[np.int16]) -> NDArray[np.bool_]:
        """Return which chunks the coming world has generated: they match it, and not the save's own.

        A save does not record all its mods, so the one that is laid over it may have been there all along.
        """
        if not self.own:
            return np.zeros(len(places), bool)
        biomes = self.saved.store.vocabulary.biomes
        own, coming = (
            differing_in_chunks(world, places, cells, biomes).any(axis=(0, 2))
            for world in (self.own, self.coming)
        )
        return np.asarray(own & ~coming)

    def _jumps(
        self, blocks: NDArray[np.int64], ground: NDArray[np.int16], is_own: NDArray[np.bool_]
    ) -> NDArray[np.float64]:
        def estimate(world: MinecraftWorld) -> NDArray[np.float64]:
            return world.sample_points([HEIGHT], *blocks.T.tolist())[HEIGHT].reshape(ground.shape)

        if HEIGHT not in self.coming.layers or self.saved.store.decoder.has_roof or not len(blocks):
            return np.zeros(len(ground))
        before, least = np.where(ground == NO_HEIGHT, np.nan, ground), np.full(len(ground), _FROM_STORED)
        if self.own and HEIGHT in self.own.layers:
            before = np.where(is_own, estimate(self.own), before)
            least[is_own[:, 0]] = _BETWEEN_ESTIMATES
        jumps = np.median(np.nan_to_num(np.abs(estimate(self.coming) - before)), axis=1)
        return np.where(jumps >= least, jumps, 0.0)
