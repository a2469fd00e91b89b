"""A vertical plane through a save's stored blocks, with the borders of its sections and chunks."""

import numpy as np
from numpy.typing import NDArray

from viewer.engines.minecraft.saves.chunks import CHUNK
from viewer.engines.minecraft.saves.layers import SURFACE, TOP_BLOCK
from viewer.engines.minecraft.saves.world import SavedWorld
from viewer.gui.engines.minecraft.slices import BiomePlane
from viewer.render.profile import Block

_MOST_COLUMNS = 1200
_MOST_BORDERS = 80  # of chunks; more lines would hide the blocks
_USUAL_BOTTOM = -64


def block_section(world: SavedWorld, start: Block, end: Block) -> tuple[BiomePlane, NDArray[np.float64]]:
    """Return the blocks below a line, and the grid as boxes [n, axis, end] without width or height."""
    steps = max(abs(end[0] - start[0]), abs(end[1] - start[1]))
    count = min(steps + 1, _MOST_COLUMNS)
    xs, zs = (
        [a + round((b - a) * i / max(count - 1, 1)) for i in range(count)]
        for a, b in zip(start, end, strict=True)
    )
    length = float(np.hypot(end[0] - start[0], end[1] - start[1])) + 1
    highest = np.fmax.reduce(world.sample_points([SURFACE], xs, zs)[SURFACE], initial=0)
    bottom = min(world.y_range.start if world.y_range else 0, _USUAL_BOTTOM)
    ys = range(bottom, (int(highest) // CHUNK + 1) * CHUNK)
    blocks = world.sampler.block_section(xs, zs, ys)
    empty = int((blocks >= 0).any(axis=1).argmax()) // CHUNK * CHUNK  # a world may begin at y 0
    blocks, ys = blocks[empty:], ys[empty:]
    plane = BiomePlane(blocks.T.astype(np.int64), world.layers[TOP_BLOCK], (0, ys.start, length, len(ys)))
    lines = [((0.0, length), (y, y)) for y in ys[::CHUNK]]
    chunks = [(x // CHUNK, z // CHUNK) for x, z in zip(xs, zs, strict=True)]
    borders = [length * i / count for i in range(1, count) if chunks[i] != chunks[i - 1]]
    if len(borders) <= _MOST_BORDERS:
        lines += [((at, at), (ys.start, ys.stop)) for at in borders]
    return plane, np.array(lines, float)
