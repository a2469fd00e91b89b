"""Values along a line, and the borders that it crosses."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from viewer.core.grid import Axis, GridLevel
from viewer.core.layer import Kind, Layer
from viewer.core.world import Samples, World
from viewer.scene.grid_lines import level_colors

MAX_SAMPLES = 8192
MAX_BORDERS = 48  # of one level; more would hide the curve

Block = tuple[int, int]


@dataclass(frozen=True)
class Borders:
    level: str
    color: str
    distances: tuple[float, ...]


@dataclass(frozen=True)
class Profile:
    blocks: tuple[Block, ...]
    distances: NDArray[np.float64]
    """Of each block from the first, in blocks."""
    layers: tuple[Layer, ...]
    values: Samples
    borders: tuple[Borders, ...]
    every_block: bool


def take_profile(
    world: World,
    layers: Sequence[Layer],
    start: Block,
    end: Block,
    levels: Sequence[GridLevel],
    y: int | None = None,
) -> Profile:
    """Slow: call from a worker."""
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
    colors = level_colors(levels)
    borders = (
        Borders(level.name, colors[level.name], _crossings(level, start, end, length)) for level in levels
    )
    return Profile(
        tuple(zip(xs, zs, strict=True)),
        np.array([step / longest * length for step in steps]),
        tuple(layers),
        values,
        tuple(crossed for crossed in borders if crossed.distances),
        steps.step == 1,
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
