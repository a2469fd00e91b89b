"""A direct test of whether a known border differs from the lines beside it, for too few borders to fold.

The border is compared with the lines on both sides, for a jump, a groove or a halved slope.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from viewer.analysis.seams.lines import Numbers
from viewer.analysis.seams.sections import rounding_of

WIDE_REACH = 24
"""The samples on each side of the border that the test reads."""
# What is left of the samples about a line once the ground's own course is taken out.
_STENCILS = (
    (-1, 3, -3, 1),  # a jump
    (-1, 1, 1, -1),  # a groove, or a turn
    (1, -3, 2, 2, -3, 1),  # a groove in smooth ground
)
_BLOCK = 8  # rows that are measured together
_FEWEST_BLOCKS = 6
_NEAREST_CONTROL = 4  # lines; nearer ones may be part of the fault
_FLOOR = 0.1  # of a block's mean, added so that a flat line is not infinitely calm
_SURE = 5.0  # deviations of the other lines
_WIDESPREAD = 4.0  # standard errors over the blocks, so that one cliff on the border is not enough
_LEAD = 1.5  # times the highest other line, which may be on a noise's lattice as the border is
_HALVED = 2.0  # puts the share that a shade loses on the scale of the other measures
_LEAST = 0.2  # the logarithm of the least ratio that counts


class Contrast(NamedTuple):
    """How far a border stands out, as logarithms of ratios to the lines beside it."""

    mean: float
    by_section: Numbers
    """NaN for a section in which nothing varies."""


def contrast_of(sections: Sequence[Numbers]) -> Contrast | None:
    """Test sections [along, across] that have the border in the middle. Returns None if it is ordinary."""
    whole = [section[: len(section) // _BLOCK * _BLOCK] for section in sections]
    owners = np.repeat(np.arange(len(whole)), [len(section) // _BLOCK for section in whole])
    values = np.concatenate(whole)
    blocks = values.reshape(len(owners), _BLOCK, values.shape[1])
    live = np.isfinite(blocks).all((1, 2)) & (blocks != blocks[..., :1]).any((1, 2))
    if np.count_nonzero(live) < _FEWEST_BLOCKS:
        return None
    blocks, owners = blocks[live], owners[live]
    tested = [each for measure in _measures(blocks) if (each := _excess(measure)) is not None]
    if not tested:
        return None
    excess = max(tested, key=lambda each: float(each.mean()))
    counts = np.bincount(owners, minlength=len(whole))
    return Contrast(
        float(excess.mean()), np.bincount(owners, excess, len(whole)) / np.where(counts, counts, np.nan)
    )


def _measures(blocks: Numbers) -> Iterator[Numbers]:
    """Several measures [block, line], each of which some fault raises by about the logarithm of a ratio."""
    # In the mean of a block's rows, fine roughness fades and a fault that lasts does not.
    for rows, stencil in product((blocks, blocks.mean(1, keepdims=True)), _STENCILS):
        sizes = np.abs(sliding_window_view(rows, len(stencil), axis=2) @ np.array(stencil, float)).mean(1)
        yield np.log(sizes + _FLOOR * sizes.mean(1, keepdims=True) + rounding_of(blocks))
    # A slope that is clamped at the border is halved, which draws its shade toward that of level ground.
    centred = blocks - blocks.mean()
    inner, outer = centred[..., 1:-2] + centred[..., 2:-1], centred[..., :-3] + centred[..., 3:]
    yield _HALVED * ((outer - inner) * outer).sum(1) / ((outer**2).mean(2).sum(1, keepdims=True) + 1e-300)


def _excess(logs: Numbers) -> Numbers | None:
    """For each block, how far the border's measure exceeds the others'. None unless that is significant."""
    lines = np.arange(logs.shape[1]) - logs.shape[1] // 2
    controls = np.abs(lines) >= _NEAREST_CONTROL
    # The ground gets rougher or calmer across a section, which a parabola through the other lines follows.
    powers = np.vander(lines, 3)
    excess = logs - logs[:, controls] @ np.linalg.pinv(powers[controls]).T @ powers.T
    own, others = excess[:, len(lines) // 2], excess[:, controls].mean(0)
    needed = max(
        _LEAST, _SURE * others.std(), _LEAD * others.max(), _WIDESPREAD * own.std() / np.sqrt(len(own))
    )
    return own if own.mean() > needed else None
