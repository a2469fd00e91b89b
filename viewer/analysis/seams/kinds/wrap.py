"""A map that does not wrap: its opposite edges do not meet."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from viewer.analysis.seams.contrast import contrast_of
from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule
from viewer.analysis.seams.lines import Numbers
from viewer.analysis.seams.sections import Probe, rounding_of
from viewer.core.grid import Area

_SHORTEST = 8  # samples along the edge
_FAR_HIGHER = 2.5  # than the highest on any other line
_HIGHEST_SHARE = 0.1  # of a line; a boundary between categories may follow it for so long

HINT = (
    "This map is twice as wide as it is high, as a planet's is, and its west and east edges do not meet. "
    "If they should, scan it with --wrap x."
)


def is_broken(probe: Probe, section: Numbers) -> bool:
    """Whether a section [along, across] that has the wrap in its middle breaks there."""
    steps, middle = probe.steps(section), section.shape[1] // 2 - 1
    sizes = np.abs(np.nan_to_num(steps))
    if sizes[:, middle].max() <= rounding_of(section):
        return False  # the last line repeats the first, as on a map that includes both 180° meridians
    if probe.categorical:
        shares = sizes.mean(0)
        return bool(shares[middle] > max(_FAR_HIGHER * np.delete(shares, middle).max(), _HIGHEST_SHARE))
    if contrast_of([section]):
        return True
    # Or else one feature may be cut off, on ground that meets elsewhere.
    jumps = np.abs(np.nan_to_num(np.diff(steps, 2)))
    lasting = sliding_window_view(jumps[:, middle - 1], min(_SHORTEST, len(jumps))).min(1).max()
    others = np.delete(jumps, np.arange(middle - 3, middle + 2), axis=1).max()
    grain = sizes[sizes > 0].min()
    return bool(lasting > _FAR_HIGHER * max(others, grain) + rounding_of(section))


def is_planet_shaped(area: Area, cell: int) -> bool:
    """Whether a map is twice as wide as it is high, give or take a shared edge."""
    return abs(area.width - 2 * area.height) <= cell


RULE = SeamRule(
    SeamKind.WRAP,
    cause="The map's opposite edges do not meet, so its noise or a filter probably does not wrap around.",
    remedy="Sample the noise on a cylinder, sphere or torus, and let filters wrap around the edges.",
    noun="break at the wrap",
)
