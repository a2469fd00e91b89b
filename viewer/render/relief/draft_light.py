"""A terrain lit at half its resolution, which is all that a draft shows while the light is dragged."""

import numpy as np

from viewer.render.kernels import Pixels, fill_gaps
from viewer.render.relief.kernels import GAP, Heights
from viewer.render.relief.lighting import REACH, light_window
from viewer.render.view_kinds import Light


class DraftLight:
    """Keeps every second row and column of a terrain's unlit colours and heights, and lights them anew."""

    def __init__(self, colors: Pixels, heights: Heights) -> None:
        self._shape, self._colors = colors.shape, colors[::2, ::2].copy()
        self._heights = np.pad(heights[::2, ::2] / 2, REACH, constant_values=GAP)
        self._room = np.empty(3 * self._heights.size, np.float32)
        self._steps = np.zeros((2, *self._colors.shape), np.int8)

    def pixels(self, light: Light, opacity: float) -> Pixels:
        """Return the lit colours, at their full size."""
        lit, (height, width) = self._colors.copy(), self._shape

        def fill(window: Heights, top: int, left: int) -> None:
            window[:] = self._heights[REACH - top :, REACH - left :][: window.shape[0], : window.shape[1]]

        light_window(lit, self._steps, (*lit.shape, 0, 0, 0, 0), fill, self._room, light, opacity)
        whole, hole = np.zeros(self._shape, np.uint32), (0, height, 0, width, height * width)
        fill_gaps(whole, np.array([hole], np.intp), lit, *(np.arange(side) // 2 for side in self._shape))
        return whole
