"""What a faulty border does to the lines at it, and how that differs from noise on a lattice."""

from enum import Enum, auto

import numpy as np

from viewer.analysis.seams.kernels.layout import BEND, GROOVE, SLOPE, TURN, TURN_REACH
from viewer.analysis.seams.lines import LineSurvey, Mask, Numbers


class Signal(Enum):
    """In order of preference, since a strong fault gives several."""

    FLAT = auto()  # no difference across the border
    STEEP = auto()  # a larger difference across it
    BROKEN = auto()  # a larger second difference on both sides
    BENT = auto()  # a larger second difference on one side
    GROOVED = auto()  # differences of opposite signs just beside it, which rounding hides from any one row
    TURNED = auto()  # another slope on each side, which rounding hides likewise
    DAMPED = auto()  # smaller differences just beside it, but not across it

    @property
    def faint(self) -> bool:
        """Whether it is seen only in the lines beside the border, as it also is beside any break."""
        return self in (Signal.DAMPED, Signal.TURNED, Signal.GROOVED)

    @property
    def width(self) -> int:
        """How many lines on each side are affected too, and so are no controls."""
        return {Signal.DAMPED: 2, Signal.GROOVED: 2, Signal.TURNED: TURN_REACH - 1}.get(self, 1)


FOR_CATEGORIES = (Signal.FLAT, Signal.STEEP)


def shares(survey: LineSurvey, signal: Signal) -> Numbers:
    """For each line, the mean over its segments of the share that the signal is seen in."""
    measure = {Signal.BROKEN: BEND, Signal.BENT: BEND, Signal.TURNED: TURN, Signal.GROOVED: GROOVE}.get(
        signal, SLOPE
    )
    means: Numbers = survey.profile[measure] / np.maximum(survey.live, 1)
    return np.minimum(means, np.roll(means, 1)) if signal is Signal.BROKEN else means


def strengths(survey: LineSurvey, signal: Signal) -> Numbers:
    """For each line, a number that the signal raises."""
    means = shares(survey, signal)
    if signal is not Signal.DAMPED:
        return -means if signal is Signal.FLAT else means
    dips = (np.roll(means, 1) + np.roll(means, -1)) / 2 - means
    whole = (np.roll(survey.live, 2) > 0) & (np.roll(survey.live, -2) > 0)
    # One dip alone is the level ground at a line of value noise's lattice.
    before, after = np.roll(dips, 1), np.roll(dips, -1)
    return np.where(whole, (before + after) / 2 - np.maximum(np.abs(before - after) / 2 - 0.1, 0) * 2, 0)


def is_sharp(signal: Signal, means: Numbers, centre: int, controls: Mask, pitch: int) -> bool:
    """Whether the border's mean share stands out from those of the other phases by enough.

    Noise on a lattice also varies with the phase, but smoothly: the finer its lattice, the faster.
    """
    odds = np.roll(means / np.maximum(1 - means, 1e-6), -centre)
    others = odds[np.roll(controls, -centre)]
    usual, highest = np.quantile(others, (0.5, 0.9))
    match signal:
        case Signal.FLAT:
            beside = min(odds[-1], odds[1])
            return bool(odds[0] < 0.02 * beside and beside > 0.55 * usual)
        case Signal.STEEP:
            return bool(odds[0] > (1.04 + 16 / pitch**2) * highest)
        case Signal.BROKEN | Signal.BENT:
            rise = np.roll(means, -centre) - np.median(means[controls])
            narrow = means[centre] > 0.85 or pitch < 8 or rise[-2] + rise[2] < 0.75 * rise[0]
            return bool(narrow and odds[0] > (1.15 + 64 / pitch**2) * highest)
        case Signal.DAMPED:
            dips = all(
                odds[0] * odds[2 * side] > ((1.04 + 16 / pitch**2) * odds[side]) ** 2 for side in (-1, 1)
            )
            return bool(dips and odds[0] > max(odds[-1], odds[1]) and 0.8 * usual < odds[0] < 1.6 * usual)
        case Signal.GROOVED:
            return bool(odds[0] > (1.1 + 40 / pitch**2) * max(highest, odds[-1], odds[1]))
        case Signal.TURNED:
            return bool(odds[0] > (1.25 + 160 / pitch**2) * highest)
