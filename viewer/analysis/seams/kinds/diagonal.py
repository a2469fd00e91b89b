"""A diagonal tear: the layer jumps along straight lines that follow neither axis."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.seams.kernels.layout import STEP
from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule
from viewer.analysis.seams.lines import Mask, Numbers

_STRAIGHT = 0.36  # samples of scatter; rounding a straight line to samples gives 0.29
_EXACT = 0.05  # samples of scatter
_NOTABLE = 10  # samples; shorter chains are noise, and count neither way
_LEVEL = 0.7  # of a chain's rows; a roof or a plateau has a flat side, and a tear has not
_SLANTED = 2.0  # samples that a tear must move sideways
_BINS = 60  # of directions; parallel chains lie in two that adjoin
_DIRECTIONS = 3  # a simplex lattice has no more
_LONG, _ENOUGH = 20, 40  # samples, of one tear and of all; any curve is straight for less
_DOMINANT = 0.45  # of the length of all chains, where the tears are few
_MANY, _MOSTLY, _SOME = 10, 0.65, 0.15  # tears, and their share of the straight chains and of all
_CROSSING = 0.3  # the sine of the least angle between two directions of a lattice
_BEYOND_DOUBT = 192  # samples; no cliff is straight for so long


def tears_among(lengths: Numbers, angles: Numbers, chains: NDArray[Any]) -> Mask:
    """Choose the chains that are tears. Angles are in radians, from either axis.

    Cliffs curve, and the sides of polygons point every way. A lattice tears along a few directions only.
    """
    notable = lengths >= _NOTABLE
    straight = notable & (chains["scatter"] < _STRAIGHT) & (chains["level"] < _LEVEL)
    slanted = lengths * np.abs(np.sin(2 * angles)) / 2 > _SLANTED
    parallel = np.zeros(len(lengths), bool)
    for _ in range(_DIRECTIONS):
        parallel |= _largest_family(lengths, angles, straight & ~parallel)
    own, total = lengths[parallel].sum(), lengths[notable].sum()
    tears: Mask = parallel & slanted
    # A vast contour is straight too. It crosses no other, and may be a mere fold where two masks meet.
    if not parallel.any() or np.abs(np.sin(angles[parallel] - angles[parallel][0])).max() < _CROSSING:
        straight &= chains["shape"] == STEP
        tears &= straight
    are_long = lengths[tears & (lengths >= _LONG)].sum() >= _ENOUGH and own > _DOMINANT * total
    # A soft, curved edge is marked only where it keeps step with the samples: exactly along a diagonal.
    in_step = (chains["shape"] == STEP) & (chains["scatter"] < _EXACT)
    are_many = (tears & ~in_step).sum() >= _MANY and own > max(
        _MOSTLY * lengths[straight].sum(), _SOME * total
    )
    return (
        tears
        if are_long or are_many
        else straight & slanted & (lengths >= _BEYOND_DOUBT) & (chains["shape"] == STEP)
    )


def _largest_family(lengths: Numbers, angles: Numbers, among: Mask) -> Mask:
    """The chains of the direction that has the greatest length."""
    # Half a bin is added, so that the axes and the diagonals do not lie between two.
    places = (angles % np.pi / np.pi * _BINS + 0.5).astype(int) % _BINS
    totals = np.bincount(places[among], lengths[among], _BINS)
    return np.asarray(among & ((places - np.argmax(totals + np.roll(totals, -1))) % _BINS < 2))


RULE = SeamRule(
    SeamKind.DIAGONAL,
    cause="The values jump along slanted straight lines, so there is probably a bug in the code of a "
    "simplex noise.",
    remedy="Compare that code with a reference version. Check that the kernel's squared radius is 0.5, "
    "that the corners are in the right order, and that the hash table repeats.",
    noun="diagonal tear",
)
