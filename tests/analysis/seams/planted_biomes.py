"""Biome maps of several makes, clean or with one stale chunk, and stored in cells of several pixels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

import viewer
from tests.analysis.seams.fields import MAKES, Array, ArrayWorld, array_world, finish, ground, voronoi
from viewer.analysis.seams import Finding
from viewer.core.grid import Area

BIOME_MAKES = ("bands", "climate", "Voronoi", "minecraft")
CELLS = (1, 2, 4, 8)


@dataclass(frozen=True)
class BiomeMap:
    """Sizes and places are in cells."""

    make: str
    size: int
    seed: int

    @cached_property
    def clean(self) -> Array:
        return self._generate(1)

    @cached_property
    def older(self) -> Array:
        return self._generate(2)

    def stale(self, width: int) -> tuple[Array, Area]:
        """One inner chunk is from another seed. It is drawn again until at least half of its rim changes."""
        rng = np.random.default_rng([self.seed, 0, width])
        while True:
            z, x = (rng.integers(1, self.size // width - 1, 2) * width).tolist()
            old_z, old_x = rng.integers(0, self.size - width, 2)
            values, chunk = self.clean.copy(), np.s_[z : z + width, x : x + width]
            values[chunk] = self.older[old_z : old_z + width, old_x : old_x + width]
            changed = values[chunk] != self.clean[chunk]
            if np.mean([changed[0], changed[-1], changed[:, 0], changed[:, -1]]) >= 0.5:
                return values, Area(x, z, width, width)

    def _generate(self, version: int) -> Array:
        rng, size = np.random.default_rng([self.seed, version]), self.size
        if self.make == "minecraft":
            world = viewer.open_world("minecraft", int(rng.integers(2**31)))
            return world.sample(["biome"], 0, 0, size, size, world.layer("biome").cell)["biome"]
        if self.make == "Voronoi":
            return voronoi(size, rng)
        first, second = (ground(MAKES[self.seed % 4], self.seed % 3 == 0, size, rng) for _ in range(2))
        if self.make == "bands":
            return finish("categories")(first)
        limits = (-0.8, 0, 0.8)
        return np.asarray(4 * np.digitize(first, limits) + np.digitize(second, limits), np.int16)


def in_cells(values: Array, cell: int) -> ArrayWorld:
    """A raster at one pixel a block, which does not say that it is made of cells."""
    return array_world(values.repeat(cell, 0).repeat(cell, 1))


def is_at(found: Finding, chunk: Area, cell: int) -> bool:
    """Whether the worst spot is on the chunk's rim, so that a false alarm is no success."""
    x, z = found.x / cell - chunk.x, found.z / cell - chunk.z
    across, along = (x, z) if found.axis == "x" else (z, x)
    return not found.whole_grid and across in (0, chunk.width) and -1 <= along <= chunk.width
