"""From cells to blocks: each block takes the biome of one of the eight cells around it, with jitter."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.compute.graph import Node, X, Y, Z, apply, substitute
from viewer.compute.jit.ops import Op
from viewer.engines.minecraft.kernels import nearest_cell
from viewer.engines.minecraft.worldgen.arithmetic import CELL, cell_corner, clamp
from viewer.engines.minecraft.worldgen.generators import hashed_seed
from viewer.engines.minecraft.worldgen.seeding import seeded_routine

_LAG = CELL // 2  # the eight cells are those around the block this far before


def jitter(y: Node) -> Node:
    """The cell that a block chooses: 4 for the eastern, plus 2 for the upper, plus 1 for the southern."""
    routine = seeded_routine(nearest_cell, "", lambda seed: [np.array([hashed_seed(seed)], np.int64)])
    return routine(X - _LAG, y - _LAG, Z - _LAG)


def chosen_cell(corner: Node) -> tuple[Node, Node, Node]:
    """The x, y and z of the first block of the cell that `jitter` chose."""
    east, rest = apply(Op.FLOOR, corner * 0.25), apply(Op.FLOOR, corner * 0.5)
    sides = east, rest - east * 2, corner - rest * 2
    x, y, z = (cell_corner(block - _LAG) + side * CELL for block, side in zip((X, Y, Z), sides, strict=True))
    return x, y, z


def at_blocks(biome: Node, corner: Node, heights: range) -> Node:
    x, y, z = chosen_cell(corner)
    return substitute(biome, {X: x, Y: clamp(y, heights[0], heights[-1]), Z: z})


def cells_around(blocks: range) -> range:
    """The first block of each cell that these blocks lie in or may choose."""
    return range((blocks[0] - _LAG) // CELL * CELL, blocks[-1] + CELL, CELL)


def spread(cells: NDArray[Any], xs: range, zs: range) -> NDArray[Any]:
    """From values [..., z, x] of the `cells_around` to those of the blocks' own cells."""
    return np.asarray(cells.take(_places(zs, 0), -2).take(_places(xs, 0), -1))


def jittered(
    cells_at: Callable[[int], NDArray[Any]],
    corners: NDArray[Any],
    xs: range,
    zs: range,
    y: int,
    heights: range,
) -> NDArray[Any]:
    """As `at_blocks`, but from the `cells_around` at each of two heights, so that each is computed once."""
    lower = (y - _LAG) // CELL * CELL
    levels = np.array([cells_at(min(max(level, heights[0]), heights[-1])) for level in (lower, lower + CELL)])
    sides = corners.astype(np.intp)
    rows, columns = _places(zs, _LAG)[:, None] + (sides & 1), _places(xs, _LAG) + (sides >> 2)
    return np.asarray(levels[sides >> 1 & 1, rows, columns])


def _places(blocks: range, lag: int) -> NDArray[np.intp]:
    return (np.array(blocks, np.intp) - lag - cells_around(blocks).start) // CELL
