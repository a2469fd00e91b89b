"""Values along a line, and the borders that it crosses."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from viewer.core.formatting import counted, length_text, short_block_text, value_text
from viewer.core.grid import Axis, GridLevel
from viewer.core.layer import NO_CATEGORY, Kind, Layer, Rgb
from viewer.core.world import Samples, World
from viewer.render.grid_lines import level_colors
from viewer.render.tile_curves import TileCurve, tile_curves

MAX_SAMPLES = 8192
MAX_BORDERS = 48  # of one level; more would hide the curve

Block = tuple[int, int]


@dataclass(frozen=True)
class BorderCrossings:
    """The distances along a profile at which it crosses the borders of one grid level."""

    level: str
    color: str
    distances: tuple[float, ...]


class CategoryRun(NamedTuple):
    """A stretch of a profile that lies in one category."""

    start: float
    stop: float
    title: str
    color: Rgb


@dataclass(frozen=True)
class Profile:
    """The values of some layers along a line, and the grid borders that the line crosses."""

    blocks: tuple[Block, ...]
    distances: NDArray[np.float64]
    """Of each block from the first, or from the seam, in blocks."""
    layers: tuple[Layer, ...]
    values: Samples
    borders: tuple[BorderCrossings, ...]
    every_block: bool
    seam: Block | None
    """The block just past the seam that it crosses, if it is about one."""
    tile_curves: tuple[TileCurve, ...] = ()
    """For a seam between two files, each one's own values without their trend."""
    block_metres: float | None = None

    @property
    def spacing(self) -> float:
        return float(self.distances[1] - self.distances[0])

    def distance_text(self, distance: float) -> str:
        """Label a distance that is in metres if a block's size is known, and otherwise in blocks."""
        return length_text(distance) if self.block_metres else value_text(distance, 6)

    @property
    def caption(self) -> str:
        """What the distances count."""
        (x, z), (last_x, last_z) = (map(short_block_text, self.blocks[end]) for end in (0, -1))
        if self.seam:
            way = "east" if z == last_z else "south"
            unit = "Metres" if self.block_metres else "Blocks"
            return "{} {} of the border at x {}, z {}".format(unit, way, *map(short_block_text, self.seam))
        thinned = (
            ""
            if self.every_block
            else f", sampled every {value_text(self.spacing, 2)}{' blocks' * bool(self.block_metres)}"
        )
        blocks = float(self.distances[-1])
        length = (
            length_text(blocks * self.block_metres) if self.block_metres else counted(round(blocks), "block")
        )
        return f"{length} from ({x}; {z}) to ({last_x}; {last_z}){thinned}"

    def bands(self, layer: Layer) -> Iterator[CategoryRun]:
        """A categorical layer's stretches of one category."""
        titles, half = layer.category_labels, self.spacing / 2
        for index, run in groupby(zip(self.values[layer.name], self.distances, strict=True), itemgetter(0)):
            distances = [distance for _, distance in run]
            if index != NO_CATEGORY:
                yield CategoryRun(
                    distances[0] - half, distances[-1] + half, titles[index], layer.category_colors[index]
                )


def sample_profile(
    world: World,
    layers: Sequence[Layer],
    start: Block,
    end: Block,
    levels: Sequence[GridLevel],
    y: int | None = None,
    across_seam: bool = False,
) -> Profile:
    """Sample layers along a line. It is slow, so call it from a worker.

    A line `across_seam` has the block just past the seam in its middle.
    """
    across, down = end[0] - start[0], end[1] - start[1]
    longest, length = max(abs(across), abs(down), 1), math.hypot(across, down)
    # One stride throughout: uneven ones would draw a smooth slope with teeth.
    steps = range(0, longest + 1, -(-longest // MAX_SAMPLES))
    xs, east = zip(*(divmod(start[0] * longest + step * across, longest) for step in steps), strict=True)
    zs, south = zip(*(divmod(start[1] * longest + step * down, longest) for step in steps), strict=True)
    values = world.sample_points([layer.name for layer in layers], xs, zs, y)
    # A slanted line runs between blocks. Taking the nearer one would draw steps that the world does not have.
    if (
        beyond := np.array([(right + below) / longest for right, below in zip(east, south, strict=True)])
    ).any():
        numeric = [layer.name for layer in layers if layer.kind is not Kind.CATEGORY]
        next_xs = [x + bool(right) for x, right in zip(xs, east, strict=True)]
        next_zs = [z + bool(below) for z, below in zip(zs, south, strict=True)]
        for name, other in world.sample_points(numeric, next_xs, next_zs, y).items():
            values[name] = values[name] + (other - values[name]) * beyond
    colors, zero = level_colors(levels), (length - 1) / 2 if across_seam else 0
    borders = (
        BorderCrossings(
            level.name, colors[level.name], tuple(at - zero for at in _crossings(level, start, end, length))
        )
        for level in levels
    )
    seam = (start[0] + across // 2, start[1] + down // 2) if across_seam else None
    return Profile(
        tuple(zip(xs, zs, strict=True)),
        np.array([step / longest * length - zero for step in steps]),
        tuple(layers),
        values,
        tuple(crossed for crossed in borders if crossed.distances),
        steps.step == 1,
        seam,
        tile_curves(world, layers[0], "x" if across else "z", seam, longest // 2) if seam else (),
        world.block_metres,
    )


def _crossings(level: GridLevel, start: Block, end: Block, length: float) -> tuple[float, ...]:
    ends: dict[Axis, Block] = {"x": (start[0], end[0]), "z": (start[1], end[1])}
    if sum(abs(level.index(axis, b) - level.index(axis, a)) for axis, (a, b) in ends.items()) > MAX_BORDERS:
        return ()
    return tuple(
        float((border - Fraction(1, 2) - a) / (b - a)) * length  # midway between the blocks on its two sides
        for axis, (a, b) in ends.items()
        for border in level.borders(axis, min(a, b) + 1, max(a, b) + 1)
    )
