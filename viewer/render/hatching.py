"""Hatching for the parts of the window's map that are out of date, or could not be drawn."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from viewer.render.kernels import Indexes, Pixels

_OPAQUE = np.uint32(0xFF000000)
_OUTDATED = np.uint32(0xFEFFFFFF)  # a flag in the alpha byte moves with its pixel in a pan or zoom
_PITCH, _STRIPE = 14, 3  # in pixels. The stripes are diagonal, which no grid is.
_FAILED_BACKGROUND, _FAILED_STRIPE = np.uint32(0xFF2A1A1E), np.uint32(0xFF8C2F39)


def flag_outdated(pixels: Pixels) -> Pixels:
    """Returns a copy with the same colours, in which every pixel counts as out of date."""
    return pixels & _OUTDATED


def is_outdated(pixels: Pixels) -> NDArray[np.bool_]:
    return pixels < _OPAQUE


def unflagged(pixels: Pixels) -> Pixels:
    """Returns an opaque copy."""
    return pixels | _OPAQUE


def hatch_outdated(pixels: Pixels, where: NDArray[np.bool_], grey: bool) -> None:
    """Draws stripes over some pixels, in place. Unless they are to turn `grey`, they keep their hue."""
    if grey:
        brightness = (pixels >> 16 & 0xFF) + (pixels >> 7 & 0x1FE) + (pixels & 0xFF)  # red + 2 green + blue
        np.copyto(pixels, (brightness >> 3) * np.uint32(0x010101) + np.uint32(0xFF282828), where=where)
    # Halfway to a light grey on one side of the stripe and to black on the other, to show on any ground.
    half = pixels >> 1 & 0x7F7F7F | _OPAQUE
    np.copyto(pixels, half, where=where & _stripes(pixels, 0, 1))
    np.copyto(pixels, half + np.uint32(0x707070), where=where & _stripes(pixels, 1, _STRIPE))


def hatch_failed(pixels: Pixels, holes: Indexes) -> None:
    """Covers each hole (top, bottom, left, right, ...) in place, so that nothing in it passes for data."""
    stripes = _stripes(pixels, 0, _STRIPE)
    for top, bottom, left, right, *_ in holes:
        hole = np.s_[top:bottom, left:right]
        pixels[hole] = np.where(stripes[hole], _FAILED_STRIPE, _FAILED_BACKGROUND)


def _stripes(pixels: Pixels, start: int, stop: int) -> NDArray[np.bool_]:
    height, width = pixels.shape
    phases = np.arange(height + width - 1) % _PITCH
    return sliding_window_view((start <= phases) & (phases < stop), width)
