"""Is a whole grid faulty? Its borders, taken together, are compared with the lines at every other phase.

In segments of 16 samples, each line's first and second differences are compared with those of the lines 3 to
8 away, so rough and calm ground count alike. These scores are folded by phase. A grid is faulty when its
borders beat every other phase, by a margin that grows with the number of grids tried. The peak must also be
narrow, because value and Perlin noise vary smoothly with the phase of their lattice. With no grid given,
every pitch from 4 samples to half the area's side is folded, at every offset.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress, islice
from statistics import NormalDist

import numpy as np

from viewer.analysis.seams.kernels.phases import best_phases
from viewer.analysis.seams.levels import found_level
from viewer.analysis.seams.lines import Indexes, LineSurvey, Numbers
from viewer.analysis.seams.signals import FOR_CATEGORIES, Signal, is_sharp, shares, strengths
from viewer.core.grid import GridLevel

SMALLEST_PITCH = 4
_FALSE_ALARMS = 1e-5  # for all the folds of one layer; low, because line scores are not quite normal
_REACH = 32  # phases on each side that serve as controls
_MOST_LINE_SCORE = 12.0  # so that one wall cannot pass for a grid
_MOST_PROPOSALS = 32  # more than one site can make
# Every pitch costs a pass over the lines, so a strip's pitches are bounded by its width to keep that linear.
_LONG_PITCH, _ANY_PITCH = 2, 256
_CENTRED = (Signal.FLAT, Signal.STEEP, Signal.BROKEN)
_LEAD = 0.45  # of the score needed, by which the border must also beat the best other phase


@dataclass(frozen=True)
class Fold:
    """The evidence that a grid's borders, taken together, differ from other lines."""

    signal: Signal
    lines: Indexes
    """Those that stand out: the borders, or the lines next to them."""
    shift: int
    """From the borders to those lines."""
    chance: float
    prevalence: float
    """At least this share of the borders' length is affected."""


class Scores:
    """One layer's lines, each scored against all the others on its axis."""

    def __init__(self, survey: LineSurvey, categorical: bool) -> None:
        self.survey = survey
        self._shares = {
            signal: shares(survey, signal) for signal in (FOR_CATEGORIES if categorical else Signal)
        }
        self._weights = np.sqrt(survey.live)
        self.of = {signal: _standardised(survey, signal) for signal in self._shares}
        """In standard deviations; 0 where nothing varies."""
        self._all = np.array(list(self.of.values()))

    def fold(self, borders: Indexes, pitch: int, tried: float) -> Fold | None:
        """The first sign that these borders are faulty, as one of `tried` sets. `pitch` is in samples.

        Both axes are tested together, then each alone.
        """
        borders = borders[self.survey.live[borders] > 0]
        groups = (borders, *self.survey.by_axis(borders))
        tests = tried * len(self.of) * len(groups) * 3
        needed = -NormalDist().inv_cdf(_FALSE_ALARMS / tests)
        folds = (
            self._test(group, pitch, signal, tests, needed)
            for group in groups
            if len(group)
            for signal in self._promising(group, needed)
        )
        return next(filter(None, folds), None) if pitch >= SMALLEST_PITCH else None

    def _promising(self, borders: Indexes, needed: float) -> Iterator[Signal]:
        """The signals whose plain sums reach the score needed. Folding them properly can only lower that."""
        lines = borders[:, None] + np.arange(-1, 2)
        weights = self._weights[lines]
        sums = (self._all[:, lines] * weights).sum(1) / np.sqrt(np.maximum((weights**2).sum(0), 1))
        return compress(self.of, sums.max(1) >= needed)

    def proposals(self) -> Iterator[tuple[GridLevel, float]]:
        """The grids that fit any site best, best first, each with the number that it was chosen from."""
        pairs, cell = self.survey.pairs, self.survey.parts[0].across.step
        fits = sorted((fit for pair in pairs for fit in self._fits(pair)), key=lambda fit: -fit[1])
        best: dict[GridLevel, int] = {}
        for level, _, largest in fits:
            best.setdefault(level, largest)
        for level, largest in islice(best.items(), _MOST_PROPOSALS):
            yield level, level.pitch_x * level.pitch_z / cell**2 * largest

    def _fits(self, pair: int) -> list[tuple[GridLevel, float, int]]:
        """The grids that fit one site, each with its fit and the largest pitch that was tried."""
        xs, zs = (part.across for part in self.survey.parts[pair : pair + 2])
        shorter, longer = sorted((len(xs), len(zs)))
        largest, cell = min(max(longer // 2, SMALLEST_PITCH), max(_LONG_PITCH * shorter, _ANY_PITCH)), xs.step
        fits: dict[GridLevel, float] = {}
        for signal, scores in self.of.items():
            (best_x, phase_x), (best_z, phase_z) = (
                best_phases(self.survey.of_part(scores, part).astype(np.float32), SMALLEST_PITCH, largest)
                for part in (pair, pair + 1)
            )
            both, x, z = (
                SMALLEST_PITCH + int(np.argmax(best[SMALLEST_PITCH:]))
                for best in (best_x + best_z, best_x, best_z)
            )
            for pitch_x, pitch_z in {(both, both), (x, z), (x, x), (z, z)}:
                first_x, first_z = (
                    xs.start + int(phase_x[pitch_x]) * cell,
                    zs.start + int(phase_z[pitch_z]) * cell,
                )
                level = found_level(pitch_x * cell, pitch_z * cell, first_x, first_z)
                # A square grid is far likelier, and the other signals are also raised by a break beside them.
                fit = float(best_x[pitch_x] + best_z[pitch_z]) - 2 * (pitch_x != pitch_z)
                fits[level] = max(fits.get(level, 0), fit * (1 if signal in _CENTRED else 0.7))
        return [(level, fit, largest) for level, fit in fits.items() if fit > 4]

    def _test(self, borders: Indexes, pitch: int, signal: Signal, tests: float, needed: float) -> Fold | None:
        # Rounding toward zero, or a lattice, can put the fault one line to either side.
        middle = self._folded(signal, borders[:, None] + np.arange(-1, 2))
        shift = int(np.argmax(middle + np.array([0, 1, 0]))) - 1
        if (score := float(middle[shift + 1])) < needed:
            return None
        reach = min(pitch // 2, _REACH)
        phases = np.arange(-reach, min(pitch - reach, reach + 1))
        around = borders[:, None] + phases
        live, folded = self.survey.live[around], self._folded(signal, around)
        distance = np.abs(phases - shift) - signal.width
        controls = (distance > 0) & live.any(0)
        if not controls.any() or score - folded[controls].max() < _LEAD * needed:
            return None
        score -= max(float(np.median(folded[(distance > 0) & (distance <= 3)])), 0)
        means = (self._shares[signal][around] * live).sum(0) / np.maximum(live.sum(0), 1)
        if score < needed or not is_sharp(signal, means, reach + shift, controls, pitch):
            return None
        usual = float(np.median(means[controls]))
        rise = float(means[reach + shift] - usual) / max(1 - usual, 1e-6)
        chance = tests * math.erfc(score / math.sqrt(2)) / 2
        return Fold(signal, borders + shift, shift, chance, 1.0 if signal is Signal.FLAT else rise)

    def _folded(self, signal: Signal, lines: Indexes) -> Numbers:
        """One score for each phase of [border, phase]. The best line counts only as the second best."""
        scores, weights = self.of[signal][lines], self._weights[lines]
        ceiling = np.partition(scores, -2, axis=0)[-2] if len(scores) > 1 else 0.75 * scores[0]
        total = (np.minimum(scores, ceiling) * weights).sum(0)
        return np.asarray(total / np.sqrt(np.maximum((weights**2).sum(0), 1)))


def _standardised(survey: LineSurvey, signal: Signal) -> Numbers:
    """The mean and the spread leave out the extreme lines, which may be seams."""
    scores, values = np.zeros(len(survey.live)), strengths(survey, signal)
    for axis in (survey.across_x, ~survey.across_x):
        if (used := axis & (survey.live > 0)).sum() >= 8:
            live = survey.live[used]
            excess = (values[used] - np.average(_tamed(values[used]), weights=live)) * np.sqrt(live)
            spread = _tamed(excess).std() / 0.93  # what taming leaves of a normal spread
            scores[used] = np.clip(excess / max(spread, 0.02), -_MOST_LINE_SCORE, _MOST_LINE_SCORE)
    return scores


def _tamed(values: Numbers) -> Numbers:
    cut = len(values) // 25
    low, high = np.partition(values, (cut, len(values) - 1 - cut))[[cut, -1 - cut]]
    return np.clip(values, low, high)
