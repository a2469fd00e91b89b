"""A diagonal tear: the layer jumps along straight lines that follow neither axis."""

import numpy as np

from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule
from viewer.analysis.seams.lines import Mask, Numbers

_STRAIGHT = 0.36  # samples of scatter; rounding a straight line to samples gives 0.29
_SHORTEST = 20  # samples; any curve is straight for less
_NOTABLE = 10  # samples; shorter chains are noise, and count neither way
_LEVEL = 0.7  # of a chain's rows; a roof or a plateau has a flat side, and a tear has not
_SLANTED = 2.5  # samples that a tear must move sideways
_PARALLEL = np.radians(2)
_DIRECTIONS = 3  # a simplex lattice has no more
_DOMINANT = 0.45  # of the length of all chains
_ENOUGH = 48  # samples of slanted tears in all
_BEYOND_DOUBT = 192  # samples; no cliff is straight for so long


def tears_among(lengths: Numbers, angles: Numbers, scatter: Numbers, level: Numbers) -> Mask:
    """Choose the chains that are tears. Angles are in radians, from either axis.

    Cliffs curve, and the sides of polygons point every way. A lattice tears along a few directions only.
    """
    straight = (scatter < _STRAIGHT) & (lengths >= _SHORTEST) & (level < _LEVEL)
    slanted = lengths * np.abs(np.sin(2 * angles)) / 2 > _SLANTED
    parallel = np.zeros(len(lengths), bool)
    for _ in range(_DIRECTIONS):
        parallel |= _largest_family(lengths, angles, straight & ~parallel)
    if lengths[parallel].sum() < _DOMINANT * lengths[lengths >= _NOTABLE].sum():
        parallel = straight & (lengths >= _BEYOND_DOUBT)
    tears: Mask = parallel & slanted
    return tears & bool(lengths[tears].sum() >= _ENOUGH)


def _largest_family(lengths: Numbers, angles: Numbers, among: Mask) -> Mask:
    """The chains of the direction that has the greatest length."""
    bins = round(np.pi / _PARALLEL)
    places = (angles % np.pi / np.pi * bins).astype(int) % bins
    totals = np.bincount(places[among], lengths[among], bins)
    return np.asarray(among & ((places - np.argmax(totals + np.roll(totals, -1))) % bins < 2))


RULE = SeamRule(
    SeamKind.DIAGONAL,
    cause="The values jump along slanted straight lines, so a simplex noise probably has a kernel that "
    "is too wide, a wrong corner, or a hash table that does not repeat.",
    remedy="Compare the noise with a reference version: a squared radius of 0.5, the order of the "
    "corners, and a doubled table.",
    noun="diagonal tear",
)
