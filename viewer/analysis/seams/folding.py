"""Is a whole grid faulty? Its borders, taken together, are compared with the lines at every other phase."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from statistics import NormalDist

import numpy as np

from viewer.analysis.seams.survey import Indexes, Lines, Numbers
from viewer.core.grid import GridLevel
from viewer.kernels.seams.phases import best_phases

Borders = Mapping[Lines, Indexes]

SMALLEST_PITCH = 4
FALSE_ALARMS = 1e-6
"""The chance allowed for all the folds of one layer. It is set low because line scores are not quite normal."""
_REACH = 32  # phases on each side that serve as controls
_MOST_LINE_SCORE = 12.0  # so that one wall cannot pass for a grid
_LEAD = 3.0  # standard errors by which the border must beat the best other phase


class Signal(Enum):
    """What a faulty border does to its line."""

    FLAT = auto()  # no difference across it
    STEEP = auto()  # a larger difference across it
    BROKEN = auto()  # a larger second difference on both sides
    BENT = auto()  # a larger second difference on one side


@dataclass(frozen=True)
class Fold:
    signal: Signal
    borders: Borders
    score: float
    """In standard errors."""
    chance: float
    prevalence: float
    """At least this share of the borders' length is affected."""


class Scores:
    """One layer's lines, each scored against all the others on its axis."""

    def __init__(self, surveyed: Sequence[Lines], categorical: bool) -> None:
        self.surveyed = surveyed
        self.signals = (Signal.FLAT, Signal.STEEP) if categorical else tuple(Signal)
        self._shares = {
            (lines, signal): _shares(lines, signal) for lines in surveyed for signal in self.signals
        }
        self._excess: dict[tuple[Lines, Signal], Numbers] = {}
        for signal in self.signals:
            for axis in {lines.axis for lines in surveyed}:
                self._standardise([lines for lines in surveyed if lines.axis == axis], signal)

    def of(self, lines: Lines, signal: Signal) -> Numbers:
        """In standard deviations; 0 where nothing varies."""
        return self._excess[lines, signal]

    def fold(self, borders: Borders, pitch: int, tried: float) -> Fold | None:
        """The clearest sign that these borders are faulty, as one of `tried` sets. `pitch` is in samples.

        Both axes are tested together, then each alone.
        """
        groups = [borders] + [{k: v for k, v in borders.items() if k.axis == axis} for axis in "xz"]
        tests = tried * len(self.signals) * 3
        for group in groups:
            folds = [fold for signal in self.signals if (fold := self._test(group, pitch, signal, tests))]
            if folds:
                return max(
                    folds,
                    key=lambda fold: (fold.signal is Signal.FLAT, fold.signal is not Signal.BENT, fold.score),
                )
        return None

    def proposals(self) -> Iterator[tuple[GridLevel, float]]:
        """The grids that fit the first site best, best first, each with the number that it was chosen from."""
        across_x, across_z = self.surveyed[:2]
        largest = max(len(across_x.across), len(across_z.across)) // 2
        ranked: dict[GridLevel, float] = {}
        for signal in self.signals if largest >= SMALLEST_PITCH else ():
            (best_x, phase_x), (best_z, phase_z) = (
                best_phases(self.of(lines, signal).astype(np.float32), SMALLEST_PITCH, largest)
                for lines in (across_x, across_z)
            )
            square = int(np.argmax(best_x + best_z))
            alone_x, alone_z = int(np.argmax(best_x)), int(np.argmax(best_z))
            for pitch_x, pitch_z in {
                (square, square),
                (alone_x, alone_z),
                (alone_x, alone_x),
                (alone_z, alone_z),
            }:
                if min(pitch_x, pitch_z) < SMALLEST_PITCH:
                    continue
                cell = across_x.across.step
                level = found_level(
                    pitch_x * cell,
                    pitch_z * cell,
                    across_x.across.start + int(phase_x[pitch_x]) * cell,
                    across_z.across.start + int(phase_z[pitch_z]) * cell,
                )
                # A square grid is far likelier, and real breaks also bend the lines beside them.
                fit = float(best_x[pitch_x] + best_z[pitch_z]) * (0.7 if signal is Signal.BENT else 1) - 2 * (
                    pitch_x != pitch_z
                )
                ranked[level] = max(ranked.get(level, 0), fit)
        for level in sorted(ranked, key=ranked.__getitem__, reverse=True):
            if ranked[level] > 4:
                yield level, largest * level.pitch_x * level.pitch_z / across_x.across.step**2

    def _standardise(self, group: Sequence[Lines], signal: Signal) -> None:
        live = np.concatenate([lines.live for lines in group])
        shares = np.concatenate([self._shares[lines, signal] for lines in group])
        scores = np.zeros(len(live))
        if (used := live > 0).sum() >= 8:
            means = shares[used] / live[used]
            usual = np.average(np.clip(means, *np.quantile(means, [0.05, 0.95])), weights=live[used])
            excess = (means - usual) * np.sqrt(live[used]) * (-1 if signal is Signal.FLAT else 1)
            spread = np.clip(excess, *np.quantile(excess, [0.04, 0.96])).std() / 0.93
            scores[used] = np.clip(excess / max(spread, 0.02), -_MOST_LINE_SCORE, _MOST_LINE_SCORE)
        ends = np.cumsum([len(lines.live) for lines in group])[:-1]
        for lines, part in zip(group, np.split(scores, ends), strict=True):
            self._excess[lines, signal] = part

    def _test(self, borders: Borders, pitch: int, signal: Signal, tests: float) -> Fold | None:
        reach = min(pitch // 2, _REACH)
        phases = np.arange(-reach, min(pitch - reach, reach + 1))
        used = {lines: at for lines, at in borders.items() if len(at)}
        if not used or pitch < SMALLEST_PITCH:
            return None
        scores = np.concatenate([_around(self.of(lines, signal), at, phases) for lines, at in used.items()])
        live = np.concatenate([_around(lines.live, at, phases) for lines, at in used.items()])
        folded = _combine(scores, live)
        # Rounding toward zero, or a lattice, can put the fault one line to either side.
        centre = reach - 1 + int(np.argmax(folded[reach - 1 : reach + 2] + np.array([0, 1, 0])))
        score = float(folded[centre])
        if score < -NormalDist().inv_cdf(FALSE_ALARMS / tests):
            return None
        shares = sum(_around(self._shares[lines, signal], at, phases).sum(0) for lines, at in used.items())
        means = shares / np.maximum(live.sum(0), 1)
        distance = np.abs(np.arange(len(phases)) - centre)
        controls = (distance > (2 if pitch >= 8 and signal is Signal.STEEP else 1)) & live.any(0)
        if not controls.any() or score - folded[controls].max() < _LEAD:
            return None
        if not _is_sharp(signal, means, centre, controls, pitch):
            return None
        usual = float(np.median(means[controls]))
        prevalence = 1.0 if signal is Signal.FLAT else float(means[centre] - usual) / max(1 - usual, 1e-6)
        chance = min(tests * math.erfc(score / math.sqrt(2)) / 2, 1)
        return Fold(
            signal,
            {lines: _inside(at + phases[centre], lines) for lines, at in used.items()},
            score,
            chance,
            prevalence,
        )


def found_level(pitch_x: int, pitch_z: int, border_x: int, border_z: int) -> GridLevel:
    """A grid that nobody named is called by the text that a user would type for it."""
    offset_x, offset_z = border_x % pitch_x, border_z % pitch_z
    name = str(pitch_x) if pitch_x == pitch_z else f"{pitch_x}x{pitch_z}"
    if offset_x or offset_z:
        name += f"+{offset_x}" if offset_x == offset_z else f"+{offset_x},{offset_z}"
    return GridLevel(name, pitch_x, pitch_z, offset_x, offset_z)


def _shares(lines: Lines, signal: Signal) -> Numbers:
    if signal in (Signal.FLAT, Signal.STEEP):
        return lines.slope
    if signal is Signal.BENT:
        return lines.bend
    means = lines.bend / np.maximum(lines.live, 1)
    return np.minimum(means, np.roll(means, 1)) * lines.live


def _inside(at: Indexes, lines: Lines) -> Indexes:
    return at[(at > 0) & (at < len(lines.across))]


def _around(values: Numbers, at: Indexes, phases: Indexes) -> Numbers:
    """[border, phase]. Beyond the ends it reads the first line, which has nothing before it and so is 0."""
    indexes = at[:, None] + phases
    return values[np.where((indexes >= 0) & (indexes < len(values)), indexes, 0)]


def _combine(scores: Numbers, live: Numbers) -> Numbers:
    """One score for each phase. The best line counts only as the second best, or half if it is alone."""
    weights = np.sqrt(live)
    ceiling = np.sort(scores, axis=0)[-2] if len(scores) > 1 else scores[0] * 0.75
    return np.asarray((np.minimum(scores, ceiling) * weights).sum(0) / np.sqrt(np.maximum(live.sum(0), 1)))


def _is_sharp(signal: Signal, means: Numbers, centre: int, controls: np.ndarray, pitch: int) -> bool:
    """Noise on a lattice also varies with the phase, but smoothly: the finer its lattice, the faster."""
    if signal is Signal.FLAT:
        beside = min(means[centre - 1], means[(centre + 1) % len(means)])
        return bool(means[centre] < 0.04 * beside and beside > 0.7 * np.median(means[controls]))
    odds = means / np.maximum(1 - means, 1e-6)
    least = 1.04 + 16 / pitch**2 if signal is Signal.STEEP else 1.15 + 64 / pitch**2
    return bool(odds[centre] > least * np.quantile(odds[controls], 0.9))
