"""The faulty grids of one layer, each named once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from viewer.analysis.seams.diagnosis import diagnose, true_border
from viewer.analysis.seams.folding import SMALLEST_PITCH, Borders, Fold, Scores, found_level
from viewer.analysis.seams.kinds import SeamKind
from viewer.analysis.seams.plan import AXES
from viewer.analysis.seams.sections import Probe, Stretch
from viewer.core.grid import GridLevel

_SECTIONS = 12
_SECTION_LENGTH = 1024
_MOST_PARTS = 64


@dataclass(frozen=True)
class GridFault:
    level: GridLevel
    fold: Fold
    kind: SeamKind
    stretches: Sequence[Stretch]
    """Some of its worst borders."""


def faulty_grids(
    probe: Probe, scores: Scores, levels: Sequence[GridLevel], discover: bool
) -> list[GridFault]:
    """A grid counts only if it is still faulty without the borders of those found before it."""
    search = _Search(probe, scores)
    for level in sorted(levels, key=lambda level: level.pitch_x * level.pitch_z, reverse=True):
        search.try_level(level, 3 * len(levels))
    if discover or any(lines.across.start < 0 for lines in scores.surveyed[:2]):
        for level, tried in scores.proposals():
            search.try_proposal(level, tried, levels, only_below_zero=not discover)
    if not discover:
        parts = [part for level in levels for part in _subdivisions(level, probe.layer.cell)]
        for part in parts if not search.faults else ():
            search.try_level(part, 3 * len(parts))
    return [fault for fault in search.faults if not any(_repeats(fault, finer) for finer in search.faults)]


def nests(fine: GridLevel, coarse: GridLevel, slack: int = 0) -> bool:
    """Whether every border of `coarse` is within `slack` blocks of one of `fine`."""
    return all(
        coarse.pitch(axis) % fine.pitch(axis) == 0
        and (coarse.offset(axis) - fine.offset(axis) + slack) % fine.pitch(axis) <= 2 * slack
        for axis in AXES
    )


class _Search:
    def __init__(self, probe: Probe, scores: Scores) -> None:
        self.faults: list[GridFault] = []
        self._probe, self._scores = probe, scores
        self._explained = {lines: np.zeros(len(lines.across), bool) for lines in scores.surveyed}

    def try_level(self, level: GridLevel, tried: float) -> None:
        if fold := self._fold(level, tried):
            self._accept(level, fold)

    def try_proposal(
        self, level: GridLevel, tried: float, known: Sequence[GridLevel], only_below_zero: bool
    ) -> None:
        fold = self._fold(level, tried)
        if not fold or sum(map(len, fold.borders.values())) < 3:
            return
        if not only_below_zero or self._is_below_zero(fold):
            level = self._centred(level, fold)
            self._accept(next((own for own in known if nests(own, level) and nests(level, own)), level), fold)

    def _fold(self, level: GridLevel, tried: float) -> Fold | None:
        borders = {lines: (at := lines.on(level))[~done[at]] for lines, done in self._explained.items()}
        return self._scores.fold(borders, min(level.pitch_x, level.pitch_z) // self._probe.layer.cell, tried)

    def _accept(self, level: GridLevel, fold: Fold) -> None:
        stretches = self._worst(
            fold, {lines: _nearest(lines.on(level), at) for lines, at in fold.borders.items()}
        )
        kind = SeamKind.SIGN_BREAK if self._is_below_zero(fold) else diagnose(self._probe, level, stretches)
        self.faults.append(GridFault(level, fold, kind, stretches))
        for lines, done in self._explained.items():
            for shift in range(-2, 3):
                done[np.clip(lines.on(level) + shift, 0, len(done) - 1)] = True

    def _worst(self, fold: Fold, borders: Borders) -> list[Stretch]:
        ranked = sorted(
            (
                (-score, order, int(line), lines)
                for order, (lines, at) in enumerate(fold.borders.items())
                for score, line in zip(self._scores.of(lines, fold.signal)[at], borders[lines], strict=True)
            ),
            key=lambda entry: (entry[0], entry[2] * 0.618 % 1),
        )
        stretches = []
        for rank, (_, _, line, lines) in enumerate(ranked[:_SECTIONS]):
            start = max(len(lines.along) - _SECTION_LENGTH, 0) * (rank * 5 % _SECTIONS) // (_SECTIONS - 1)
            stretches.append(Stretch.of(lines, line, start, start + _SECTION_LENGTH))
        return stretches

    def _centred(self, level: GridLevel, fold: Fold) -> GridLevel:
        """With each offset moved to the middle of the fault. An axis that shows none takes the other's."""
        found = {}
        for axis in AXES:
            part = replace(
                fold, borders={lines: at for lines, at in fold.borders.items() if lines.axis == axis}
            )
            if stretches := self._worst(part, part.borders):
                shift = true_border(self._probe, stretches) * self._probe.layer.cell
                found[axis] = level.pitch(axis), stretches[0].border + shift
        (pitch_x, x), (pitch_z, z) = (found.get(axis) or next(iter(found.values())) for axis in AXES)
        return found_level(pitch_x, pitch_z, x, z)

    def _is_below_zero(self, fold: Fold) -> bool:
        """Whether the borders at negative coordinates are faulty, and the others not."""
        below, above = [], []
        for lines, at in fold.borders.items():
            at = at[lines.live[at] > 0]
            zero = min(max(-lines.across.start // lines.across.step, -2), len(lines.across) + 2)
            below.extend(self._scores.of(lines, fold.signal)[at[at < zero - 1]])
            above.extend(self._scores.of(lines, fold.signal)[at[at > zero + 1]])
        if not below or not above:
            return False
        return bool(np.mean(above) < 0.25 * np.mean(below) and np.median(below) > 0.5 * np.mean(below))


def _nearest(borders: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """For each line, the border that it is on or beside; the line itself if there is none."""
    if not len(borders):
        return lines
    nearest = borders[np.minimum(np.searchsorted(borders, lines - 2), len(borders) - 1)]
    return np.where(np.abs(nearest - lines) <= 2, nearest, lines)


def _subdivisions(level: GridLevel, cell: int) -> Iterator[GridLevel]:
    """A fault on a finer grid breaks this level's borders too, though they do not stand out from its others."""
    for parts in range(2, _MOST_PARTS + 1):
        pitch_x, pitch_z = level.pitch_x // parts, level.pitch_z // parts
        if (
            not level.pitch_x % parts
            and not level.pitch_z % parts
            and min(pitch_x, pitch_z) >= SMALLEST_PITCH * cell
        ):
            yield found_level(pitch_x, pitch_z, level.offset_x, level.offset_z)


def _repeats(fault: GridFault, finer: GridFault) -> bool:
    """Whether a finer faulty grid accounts for this one. A crease does not account for a break."""
    return (
        finer is not fault
        and nests(finer.level, fault.level, 2)
        and not nests(fault.level, finer.level, 2)
        and (finer.kind is not SeamKind.CREASE or fault.kind is SeamKind.CREASE)
    )
