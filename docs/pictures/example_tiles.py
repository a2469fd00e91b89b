"""Writes the bundled `faulty-tiles`: a mountain of `broad`, exported as tiles with three mistakes.

python -m docs.pictures.example_tiles
"""

from itertools import product

import imagecodecs
import numpy as np

import viewer
from viewer.engines.raster import TILES_EXAMPLE, RasterEngine

PITCH, TILES = 128, 4
CORNER, STEP = (100, -400), 3
LOWEST, HIGHEST = 4_000, 52_000  # leaves room in 16 bits for the mistakes
HILL_RADIUS = 30


def sound_tiles():
    """Return the tiles by (column, row). Neighbours share their edge pixels."""
    side = PITCH * TILES + 1
    ground = viewer.open_world("broad").sample(["height"], *CORNER, side, side, STEP)["height"]
    ground = np.interp(ground, (ground.min(), ground.max()), (LOWEST, HIGHEST))
    return {
        (column, row): ground[row * PITCH :, column * PITCH :][: PITCH + 1, : PITCH + 1].copy()
        for column, row in product(range(TILES), repeat=2)
    }


def hill():
    """Return a hill whose top is just inside a tile's east edge."""
    rows, columns = np.ogrid[: PITCH + 1, : PITCH + 1]
    distance = np.hypot(rows - PITCH // 2, columns - (PITCH - HILL_RADIUS // 4)) / HILL_RADIUS
    return np.maximum(1 - distance**2, 0) ** 2


def main():
    tiles = sound_tiles()
    tiles[2, 2] += 3_000
    tiles[1, 0] = tiles[1, 0][::-1]
    tiles[0, 2] += 5_000 * hill()
    folder = RasterEngine.bundled[TILES_EXAMPLE]
    folder.mkdir(parents=True, exist_ok=True)
    for (column, row), tile in tiles.items():
        pixels = np.ascontiguousarray(np.rint(tile), np.uint16)
        (folder / f"height_x{column}_y{row}.png").write_bytes(imagecodecs.png_encode(pixels, level=9))


if __name__ == "__main__":
    main()
