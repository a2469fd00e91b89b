"""A small tile set with seams to find, made by cutting a seamless world wrongly."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from viewer.core.layer import Role
from viewer.core.world import World

Tile = NDArray[np.float32]

TILE = 128
TILES = 5
_STALE, _CLIPPED = (1, 3), (3, 1)
_HILL_RADIUS = 36


def cut_wrongly(world: World) -> dict[str, dict[tuple[int, int], Tile]]:
    """Abutting tiles by layer, then by (column, row), of the world's height from its origin on.

    In `height`, one tile is stale and another holds a hill that its neighbour does not know of. In `light`,
    every tile's slopes are computed without its neighbours.
    """
    name = world.roles.get(Role.HEIGHT, "height")
    ground = world.sample([name], 0, 0, TILE * TILES, TILE * TILES)[name].astype(np.float32)
    height = {
        (column, row): ground[row * TILE : (row + 1) * TILE, column * TILE : (column + 1) * TILE].copy()
        for column, row in product(range(TILES), repeat=2)
    }
    light = {place: _shaded(tile) for place, tile in height.items()}
    relief = max(float(ground.std()), 8.0)
    height[_STALE] = (0.8 * height[_STALE] + 0.2 * height[_STALE].max() + 0.5 * relief).astype(np.float32)
    height[_CLIPPED] += relief * _hill()
    return {"height": height, "light": light}


def _hill() -> Tile:
    """Its top is just inside the tile's east edge."""
    rows, columns = np.ogrid[:TILE, :TILE]
    distance = np.hypot(rows - TILE // 2, columns - (TILE - _HILL_RADIUS // 4)) / _HILL_RADIUS
    return np.asarray(np.maximum(1 - distance**2, 0) ** 2, np.float32)


def _shaded(tile: Tile) -> Tile:
    """Lit from the north-west. Beyond the tile, the ground is taken to stay level."""
    south, east = np.array(np.gradient(np.pad(tile, 1, mode="edge")))[:, 1:-1, 1:-1]
    return np.asarray((1 + east + south) / np.sqrt(3 * (1 + east**2 + south**2)), np.float32)
