"""Entries that keep a cave biome within its wish.

Underground the list is mostly empty, so a box there also wins the climates around it. But the surface is
listed at depths 0 and 1, and a flat sheet one unit inside those, with an offset of r, is just nearer than
the surface from r² / 2 to the middle depth. Its lead is too small to reach past its sides.

A claim stays a box, and spreads as the game's caves do, where it is cut out of one of those, if its depths do
not span 0.5 or reach 1, if the list's surface is not at depths 0 and 1 or has offsets, or if it replaces.
"""

import numpy as np

from viewer.engines.minecraft.climate.model import DEPTH, SCALE, Integers, ParameterList
from viewer.engines.minecraft.mods.boxes import Flags, at_depth, is_on_surface

_LEVELS = (1, SCALE - 1)


def can_be_sheets(caves: Integers, base: ParameterList) -> Flags:
    """Which caves can be two sheets: those that span the middle depth, under a surface like the game's."""
    surface = is_on_surface(base.boxes)
    low, high = base.boxes[surface, DEPTH].T
    is_usual = (
        (low == high).all() and 2 * (low == SCALE).sum() == len(low) and not base.offsets[surface].any()
    )
    top, bottom = caves[:, DEPTH].T
    return np.asarray(is_usual & (top < SCALE // 2) & (bottom > SCALE // 2) & (bottom < SCALE))


def sheets(caves: Integers) -> tuple[Integers, Integers]:
    """All the upper sheets and then all the lower, with their offsets."""
    margins = np.r_[caves[:, DEPTH, 0], SCALE - caves[:, DEPTH, 1]]
    boxes = np.concatenate([at_depth(caves, level, level) for level in _LEVELS])
    return boxes, np.rint(np.sqrt(2 * margins)).astype(np.int64)


def filled(boxes: Integers, offsets: Integers) -> Integers:
    """The boxes, with each sheet as deep as it wins."""
    boxes, margins = boxes.copy(), offsets**2 // 2
    upper, lower = ((boxes[:, DEPTH] == level).all(axis=1) & (margins < SCALE // 2) for level in _LEVELS)
    boxes[upper | lower, DEPTH] = SCALE // 2
    boxes[upper, DEPTH, 0], boxes[lower, DEPTH, 1] = margins[upper], SCALE - margins[lower]
    return boxes
