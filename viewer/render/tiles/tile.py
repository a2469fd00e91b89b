"""A tile: a square of screen pixels at one scale, and the blocks that it shows.

At a scale of s blocks a pixel, pixel p shows block floor(p * s), whatever the camera. So tiles meet exactly,
and at a whole scale every pixel is the world's own value at a known block.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

TILE = 256


class TileAxis(NamedTuple):
    """The blocks that a tile samples along one axis, with an apron so that slopes cross its edges."""

    blocks: range
    """The blocks to sample."""
    picks: NDArray[np.intp] | None
    """For the pixels -1 to TILE, the sample that each shows; None if that is one each, in order."""


class Tile(NamedTuple):
    """The address of a square of 256 by 256 pixels: its scale, column and row."""

    ratio: tuple[int, int]
    """The scale's numerator and denominator: a frame hashes hundreds of tiles, and a Fraction is slow."""
    column: int
    row: int
    thinning: int = 1
    """A sketch has one sample for so many pixels each way."""

    @property
    def scale(self) -> Fraction:
        return Fraction(*self.ratio)

    @property
    def step(self) -> int:
        """Blocks from one sample to the next."""
        return max(1, int(self.scale)) * self.thinning

    def axes(self) -> tuple[TileAxis, TileAxis]:
        """Return what it samples along x and along z."""
        return self._axis(self.column), self._axis(self.row)

    def _axis(self, index: int) -> TileAxis:
        step, first = self.step, index * TILE - 1
        if self.scale == step:
            return TileAxis(range(first * step, (first + TILE + 2) * step, step), None)
        numerator, denominator = (self.scale / step).as_integer_ratio()
        samples = [pixel * numerator // denominator for pixel in range(first, first + TILE + 2)]
        start = samples[0] - 1
        picks = np.array([sample - start for sample in samples])
        return TileAxis(range(start * step, (samples[-1] + 2) * step, step), picks)
