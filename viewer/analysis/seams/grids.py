"""The faulty grids of one layer, each named once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from viewer.analysis.seams.border import BORDER, FaultyBorder
from viewer.analysis.seams.folding import SMALLEST_PITCH, Fold, Scores
from viewer.analysis.seams.kinds import SeamKind, kind_of, sign_break
from viewer.analysis.seams.lattices import is_lattice
from viewer.analysis.seams.levels import finest_first, found_level, lies_on, nests
from viewer.analysis.seams.lines import Indexes
from viewer.analysis.seams.plan import span
from viewer.analysis.seams.sections import LONGEST, Probe, Stretch
from viewer.analysis.seams.signals import Signal
from viewer.core.grid import GridLevel

_SECTIONS = 12
_MOST_PARTS = 64
_CAUTION = 300  # the best of very many grids is found in the scores' tails, which are longer than normal
_GOLDEN = 0.618
_FAR_HIGHER = 2
_SURE = 8  # standard deviations
_UNUSUAL = 0.25  # of the usual step; a smaller excess does not show where the border is
_PART_OF_IT = 0.4  # of the largest excess, that another line of the same fault has
_LATER = 0.7  # added before rounding down, to choose the later of two edges


@dataclass(frozen=True)
class GridFault:
    """A grid that is faulty throughout."""

    level: GridLevel
    fold: Fold
    kind: SeamKind
    stretches: Sequence[Stretch]
    """Some of its worst borders."""
    is_lattice: bool
    """Whether it only stands out as a noise's lattice does, and so is no seam."""


def faulty_grids(
    probe: Probe, scores: Scores, levels: Sequence[GridLevel], discover: bool
) -> list[GridFault]:
    """A grid counts only if it is still faulty without the borders of those found before it."""
    search = _Search(probe, scores, levels)
    for level in reversed(finest_first(levels)):
        search.try_level(level, len(levels))
    if not discover and not search.faults:
        parts = finest_first(part for level in levels for part in _subdivisions(level, probe.layer.cell))
        for part in reversed(parts):
            search.try_level(part, len(parts))
    # Rounding toward zero breaks the cells of a noise, whatever the chunks' size is.
    if discover or (scores.survey.side < 0).any():
        for level, tried in scores.proposals():
            search.try_proposal(level, tried, only_below_zero=not discover)
    faults = [fault for fault in search.faults if not search.is_accounted_for(fault)]
    # Where every chunk is the same, so is every chance feature of it, and each would pass for a grid.
    return [fault for fault in faults if fault.kind is SeamKind.REPEAT][:1] or faults


class _Search:
    def __init__(self, probe: Probe, scores: Scores, known: Sequence[GridLevel]) -> None:
        self._known = known
        self.faults: list[GridFault] = []
        self._probe, self._scores, self._survey = probe, scores, scores.survey
        self._explained = np.zeros(len(self._survey.live), bool)

    def try_level(self, level: GridLevel, tried: float) -> None:
        if fold := self._fold(level, tried):
            self._accept(level, fold, self._worst(fold.signal, fold.lines, -fold.shift))

    def try_proposal(self, level: GridLevel, tried: float, only_below_zero: bool) -> None:
        fold = self._fold(level, tried * _CAUTION)
        if (
            not fold
            or not self._is_regular(level, fold)
            or (only_below_zero and not self._is_below_zero(fold))
        ):
            return
        axes = self._faulty_axes(fold)
        fold = replace(fold, lines=np.concatenate(axes))
        by_axis = [self._centred(level, fold, lines) for lines in axes]
        # An axis that shows no fault takes the other's pitch and offset.
        x, z = by_axis[0][0], by_axis[-1][0]
        level = found_level(level.pitch(x.axis), level.pitch(z.axis), x.border, z.border)
        level = next((own for own in self._known if nests(own, level) and nests(level, own)), level)
        self._accept(
            level,
            fold,
            [stretch for stretches in by_axis for stretch in stretches[: _SECTIONS // len(by_axis)]],
        )

    def is_accounted_for(self, fault: GridFault) -> bool:
        """Whether a finer grid has the same fault. A known grid with far higher jumps has one of its own."""
        finer = [other for other in self.faults if _repeats(fault, other)]
        if finer and fault.level in self._known and not any(other.level in self._known for other in finer):
            own, *others = (self._probe.usual_jump(each.stretches) for each in (fault, *finer))
            return own < _FAR_HIGHER * max(others)
        return bool(finer)

    def _faulty_axes(self, fold: Fold) -> list[Indexes]:
        """The fold's lines by axis. On a clean axis they are only the best of many chance fits."""
        axes = [lines for lines in self._survey.by_axis(fold.lines) if len(lines)]
        scores = [self._scores.of[fold.signal][lines].sum() / np.sqrt(len(lines)) for lines in axes]
        least = min(max(scores) / 2, max(scores), _SURE)
        return [lines for lines, score in zip(axes, scores, strict=True) if score >= least]

    def _fold(self, level: GridLevel, tried: float) -> Fold | None:
        borders = self._survey.on(level)
        pitch = min(level.pitch_x, level.pitch_z) // self._probe.layer.cell
        return self._scores.fold(borders[~self._explained[borders]], pitch, tried)

    def _accept(self, level: GridLevel, fold: Fold, stretches: Sequence[Stretch]) -> None:
        border = FaultyBorder(self._probe, level, stretches, fold.signal)
        kind = SeamKind.SIGN_BREAK if self._is_below_zero(fold) else kind_of(border)
        self.faults.append(
            GridFault(level, fold, kind, stretches, is_lattice(border, kind, level in self._known))
        )
        self._explained |= self._survey.near(level, fold.signal.width + 1)

    def _worst(self, signal: Signal, lines: Indexes, shift: int) -> list[Stretch]:
        """Where scores tie, and along lines too long to take whole, the golden ratio spreads them out."""
        ranked = lines[np.lexsort((np.arange(len(lines)) * _GOLDEN % 1, -self._scores.of[signal][lines]))]
        stretches = []
        for rank, index in enumerate(ranked[:_SECTIONS]):
            part, line = self._survey.locate(index)
            start = int(max(len(part.stored_along(line)) - LONGEST, 0) * (rank * _GOLDEN % 1))
            stretches.append(Stretch.of(part, line + shift, start))
        return stretches

    def _centred(self, level: GridLevel, fold: Fold, lines: Indexes) -> list[Stretch]:
        """The line that stands out most may be one beside the border."""
        shift = 0
        if fold.signal in (Signal.STEEP, Signal.BROKEN, Signal.BENT):
            stretches = self._worst(fold.signal, lines, 0)
            shift = _true_border(self._probe, stretches, level.pitch(stretches[0].axis))
        return self._worst(fold.signal, lines, shift)

    def _is_regular(self, level: GridLevel, fold: Fold) -> bool:
        """Any two odd lines lie on some grid, so most of a few lines must be odd."""
        scores = self._scores.of[fold.signal][fold.lines]
        if len(scores) < (8 if level.pitch_x != level.pitch_z else 6 if fold.signal.faint else 3):
            return False
        # Noise on a lattice that is no whole number of samples wide has this signal at some offset.
        xs, zs = (part.across for part in self._survey.main)
        if fold.signal is Signal.DAMPED and not (
            lies_on(level, "x", xs.start) and lies_on(level, "z", zs.start)
        ):
            return False
        most = np.sort(scores)[max(len(scores) // 3 - 1, 0)] > 0.2 * scores.mean()
        return len(scores) > 12 or bool(most) or self._is_below_zero(fold)

    def _is_below_zero(self, fold: Fold) -> bool:
        scores = self._scores.of[fold.signal][fold.lines]
        return sign_break.is_only_below_zero(scores, self._survey.side[fold.lines])


def _true_border(probe: Probe, stretches: Sequence[Stretch], pitch: int) -> int:
    """In samples, where the border lies from the line that stood out, which may be one beside it."""
    excess = np.abs(FaultyBorder(probe, None, stretches).sizes - 1)[BORDER - 2 : BORDER + 3]
    if excess.max() < _UNUSUAL:
        return 0
    excess = np.where(excess > _PART_OF_IT * excess.max(), excess, 0)
    shifts, (axis, border, _) = np.arange(-2, 3), stretches[0]
    # A one-sample line has two edges. Chunks usually start at zero or at the map's corner.
    starts = (0, span(probe.world.extent or probe.world.bounds, axis).start)
    for shift in shifts[excess > 0].tolist():
        if any((border + shift * probe.layer.cell - start) % pitch == 0 for start in starts):
            return int(shift)
    # Or else it is usually a chunk's last row, so that the later edge is the border.
    return int(np.floor(np.average(shifts, weights=excess) + _LATER))


def _subdivisions(level: GridLevel, cell: int) -> Iterator[GridLevel]:
    """A fault on a finer grid breaks this level's borders too, though no more than its other ones."""
    for parts in range(2, _MOST_PARTS + 1):
        (pitch_x, rest_x), (pitch_z, rest_z) = divmod(level.pitch_x, parts), divmod(level.pitch_z, parts)
        if not rest_x and not rest_z and min(pitch_x, pitch_z) >= SMALLEST_PITCH * cell:
            yield found_level(pitch_x, pitch_z, level.offset_x, level.offset_z)


def _repeats(fault: GridFault, finer: GridFault) -> bool:
    """Whether a finer faulty grid accounts for this one. A crease does not account for a break."""
    return (
        nests(finer.level, fault.level, 2)
        and not nests(fault.level, finer.level, 2)
        and (finer.kind is not SeamKind.CREASE or fault.kind is SeamKind.CREASE)
    )
