"""What the writers of all formats share."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from viewer.engines.raster.formats.image import Pixels


class Rewritten(NamedTuple):
    """A file's new content."""

    content: bytes
    loss: str = ""
    """Why it does not hold exactly the pixels that were asked for, if so."""
    remark: str = ""
    """Anything else that differs from the original, besides its pixels."""
    rounding: float = 0.0
    """By how much a value may differ from the wanted one, since the file keeps only so many digits."""


def lossy(compression: str) -> str:
    return f"it was compressed again as {compression}, which loses a little"


def nearest_colors(pixels: Pixels, palette: Pixels) -> tuple[Pixels, str]:
    """Return each pixel's index in a palette as [row, column, 1], and a loss if it lacks a colour."""
    colors, places = np.unique(pixels.reshape(-1, pixels.shape[2]), axis=0, return_inverse=True)
    distances, indexes = KDTree(palette).query(colors)
    loss = "its palette lacks some of the new colours, so the nearest were taken" * bool(distances.any())
    return indexes[places].reshape(*pixels.shape[:2], 1).astype(np.uint8), loss
