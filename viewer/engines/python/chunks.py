"""An endless world that a program's function makes chunk by chunk."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from numbers import Integral
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.core.chunking import spans
from viewer.core.grid import Area, Axis, GridLevel
from viewer.core.layer import Kind, Layer
from viewer.core.parsing import MAX_BLOCK
from viewer.core.problems import InputError
from viewer.core.shared_edges import EdgeMismatch
from viewer.core.world import Samples, World, blank_samples, is_missing
from viewer.engines.python.generator import ChunkGenerator, Generate
from viewer.engines.python.values import Categories
from viewer.engines.roles import find_roles

MAX_SIZE = 4096
# The home area is what a scan examines by default: enough borders to judge, in few enough calls.
_HOME_CHUNKS, _HOME_BLOCKS = 24, range(256, 1025)
_TYPICAL_CHUNKS = 4  # each way; the first picture waits for them
_ROUNDING = 1e-5  # two copies of an edge may differ by this share of their largest value


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ChunkWorld(World):
    """A world in which chunk (cx, cz) begins at block (cx × size, cz × size)."""

    generator: ChunkGenerator

    def typical_areas(self, layer: str) -> tuple[Area, ...]:
        assert self.home
        size, home = self.generator.size, self.home
        corners = {(home.x + home.width * part // _TYPICAL_CHUNKS) // size for part in range(_TYPICAL_CHUNKS)}
        return tuple(Area(cx * size, cz * size, size, size) for cx, cz in product(sorted(corners), repeat=2))

    def compare_edges(self, layer: Layer, area: Area) -> Iterator[EdgeMismatch]:
        size, chunk = self.generator.size, self.generator.chunk
        columns = range(area.x // size, (area.x + area.width - 1) // size + 1)
        rows = range(area.z // size, (area.z + area.height - 1) // size + 1)
        for cz, cx in product(rows, columns):
            if len(own := chunk(cx, cz).arrays[layer.name]) == size:
                continue
            if cx + 1 in columns:
                east = chunk(cx + 1, cz).arrays[layer.name]
                yield from _mismatch(layer, "x", (cx + 1) * size, cz * size, own[:size, size], east[:size, 0])
            if cz + 1 in rows:
                south = chunk(cx, cz + 1).arrays[layer.name]
                yield from _mismatch(
                    layer, "z", (cz + 1) * size, cx * size, own[size, :size], south[0, :size]
                )

    def _sample_grid(
        self, layers: Sequence[Layer], xs: range, zs: range, y: int | None, precise: bool
    ) -> Samples:
        size, samples = self.generator.size, blank_samples(layers, (len(zs), len(xs)), precise)
        for (cz, rows, own_rows), (cx, columns, own_columns) in product(spans(zs, size), spans(xs, size)):
            arrays = self.generator.chunk(cx, cz).arrays
            with np.errstate(over="ignore"):  # a float64 beyond float32
                for name, values in samples.items():
                    values[rows, columns] = arrays[name][own_rows, own_columns]
        return samples

    def _sample_points(
        self, layers: Sequence[Layer], xs: Sequence[int], zs: Sequence[int], y: int | None
    ) -> Samples:
        size, samples = self.generator.size, blank_samples(layers, (len(xs),), precise=True)
        by_chunk = defaultdict(list)
        for index, (x, z) in enumerate(zip(xs, zs, strict=True)):
            by_chunk[x // size, z // size].append((index, z % size, x % size))
        for place, points in by_chunk.items():
            arrays, (indexes, rows, columns) = self.generator.chunk(*place).arrays, np.array(points).T
            for name, values in samples.items():
                values[indexes] = arrays[name][rows, columns]
        return samples


def chunk_world(generate: Generate, size: int, name: str | None, categories: Categories | None) -> ChunkWorld:
    """Make the world of a function. This already calls it, to learn its layers."""
    if not callable(generate):
        raise InputError(f"from_chunks needs a function of (cx, cz), not a {type(generate).__name__}")
    if not (isinstance(size, Integral) and 1 <= size <= MAX_SIZE):
        raise InputError(f"the size must be a whole number of blocks from 1 to {MAX_SIZE:,}, not {size!r}")
    size = int(size)
    generator = ChunkGenerator(generate, size, categories)
    side = min(max(_HOME_CHUNKS * size, _HOME_BLOCKS.start), _HOME_BLOCKS[-1])
    reach = max(round(side / size / 2), 1) * size
    world = ChunkWorld(
        name=name or generator.name,
        digest=generator.digest,
        layers=MappingProxyType(generator.layers),
        bounds=Area(-MAX_BLOCK, -MAX_BLOCK, 2 * MAX_BLOCK, 2 * MAX_BLOCK),
        home=Area(-reach, -reach, 2 * reach, 2 * reach),
        grids=(GridLevel("chunk", size, size),),
        roles=find_roles(generator.layers.values()),
        generator=generator,
    )
    if ids := [name for name, layer in world.layers.items() if layer.kind is Kind.CATEGORY]:
        for area in world.typical_areas(ids[0]):  # so that the usual categories are listed from the start
            generator.chunk(area.x // size, area.z // size)
    return world


def _mismatch(
    layer: Layer, axis: Axis, border: int, start: int, one: NDArray[Any], other: NDArray[Any]
) -> Iterator[EdgeMismatch]:
    """Compare two copies of an edge where both have values."""
    with np.errstate(invalid="ignore", over="ignore"):
        sizes = np.where(is_missing(one) | is_missing(other) | (one == other), 0.0, np.abs(one - other))
    if layer.kind is Kind.CATEGORY:
        sizes, slack = np.minimum(sizes, 1.0), 0.0
    else:
        slack = _ROUNDING * max(float(np.abs(one[np.isfinite(one)]).max(initial=0)), _ROUNDING)
    if len(places := np.flatnonzero(sizes > slack)):
        first, last = int(places[0]), int(places[-1])
        yield EdgeMismatch(layer.name, axis, border, start + first, start + last + 1, float(sizes.max()))
