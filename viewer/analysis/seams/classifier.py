"""From one layer's survey to its findings."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from viewer.analysis.seams import exact_repeats, walls
from viewer.analysis.seams.border import FaultyBorder
from viewer.analysis.seams.counting import count_edges
from viewer.analysis.seams.edges import FALSE_ALARMS, Run, Runs
from viewer.analysis.seams.finding import Finding
from viewer.analysis.seams.folding import SMALLEST_PITCH, Scores
from viewer.analysis.seams.grids import GridFault, faulty_grids
from viewer.analysis.seams.kernels.layout import SEGMENT
from viewer.analysis.seams.kinds import SeamKind, mirror, precision_loss, sign_break, step
from viewer.analysis.seams.levels import coarsest_holding, finest_first, found_level, lies_on
from viewer.analysis.seams.lines import Mask, Numbers
from viewer.analysis.seams.scanned import MOST_STRETCHES, ScannedLayer
from viewer.analysis.seams.sections import Probe, Stretch
from viewer.core.grid import GridLevel
from viewer.core.regions import enclosing

_WIDEST_EVEN_STAIR = 8  # samples
_FAR_STEEPER = 20  # than the ground beside it
_FAR_HIGHER = 8  # than the usual jump of a faulty grid
_USUAL_DIVISOR = 8  # of a chunk's width in samples
_GUESSING = 30  # how much surer a run must be on a grid that is only usual
_EXACT = 1e-6  # the chance given to faults that repeat samples exactly
_ZERO = GridLevel("zero", 10**80, 10**80)
_REPEATING = (SeamKind.REPEAT, SeamKind.DUPLICATED_EDGE)
_PROVED = (*_REPEATING, SeamKind.TRANSPOSED, SeamKind.WRAPPED_EDGE, SeamKind.CREASE)
_FAINT = (SeamKind.DUPLICATED_EDGE, SeamKind.SKIPPED_EDGE, SeamKind.MISSING_HALO)
# A script cannot tell where it is, so its odd runs off the engine's own grids are nearly always cliffs.
_OFF_THE_GRIDS = 1e-14
_LAYERS_IN_A_PACK = 100  # they share one allowance of false alarms, however many are scanned


@dataclass(frozen=True)
class SeamClassifier(ScannedLayer):
    """Finds a layer's faulty grids, and the walls that they do not account for."""

    def findings(self) -> list[Finding]:
        if exact_repeats.is_rounded_ramp(self.probe, self.survey):
            return []
        mirrors = mirror.mirror_lines(self.probe, self.survey)
        scores = Scores(self.survey, self.probe.categorical)
        # A mirror shows every chance feature twice, which would pass for a grid.
        faults = faulty_grids(self.probe, scores, self.levels, self.discover and not mirrors)
        self.notes.extend(_lattice_note(self.probe, fault) for fault in faults if fault.is_lattice)
        self.lattices.extend(
            each.level for each in faults if each.is_lattice and each.level not in self.levels
        )
        faults = [fault for fault in faults if not fault.is_lattice]
        if not any(fault.kind in _REPEATING for fault in faults) and (stairs := self._stairs()):
            return [stairs]  # every riser is a break, so other seams are sought apart
        chances = self._chances(faults)
        whole = [fault for fault in faults if self._is_whole(fault, chances[fault.level])]
        found = [*map(self._whole, whole), *self._outstanding(whole)]
        unexplained = ~self._runs.near(
            [fault.level for fault in whole if fault.kind is not SeamKind.CREASE], 2
        )
        unexplained &= ~self._runs.beside(mirrors)
        unexplained |= self._runs.above_the_rest(self.levels, ~unexplained) & self._hidden_by_guess(whole)
        unexplained &= ~self._runs.near(self.lattices, 2) | self._runs.near(self.levels, 0)
        for level, chance in chances.items():
            for kind, seam in walls.seams_of(self._runs.notable(chance, unexplained), level):
                if self._is_polygon_side(seam):
                    continue
                wall = self._local(kind, seam, level)
                found += [] if any(_is_same(wall, other) for other in found) else [wall]
                unexplained &= ~self._runs.beside_runs(seam)
        return found + [
            line for line in self._single_lines(mirrors) if not any(_hides(other, line) for other in found)
        ]

    def _hidden_by_guess(self, whole: Sequence[GridFault]) -> bool:
        """Whether only discovered grids are faulty. They may not hide a wall on a known border."""
        return bool(whole) and not any(fault.level in self.levels for fault in whole)

    @cached_property
    def _runs(self) -> Runs:
        return Runs(self.survey)

    def _chances(self, faults: Sequence[GridFault]) -> dict[GridLevel | None, Numbers]:
        """Every run's chance as a fault of each level, finest first, and then as a fault of none."""
        levels = finest_first([*self.levels, *(fault.level for fault in faults)])
        least = SMALLEST_PITCH * self.probe.layer.cell  # a finer level would leave no lines to compare with
        doubts = {level: 0.0 for level in levels if min(level.pitch_x, level.pitch_z) >= least}
        scripted = bool(self.levels) and not self.probe.layer.stored
        anywhere = self._runs.striking_anywhere(_OFF_THE_GRIDS if scripted else 100 * FALSE_ALARMS)
        off_grid = ~self._runs.near([*doubts, _ZERO], 1)
        if self.discover and not scripted and (suggested := self._runs.suggested_level(off_grid)):
            level, chance = suggested
            doubts[level] = 200 * chance  # since the runs that suggest it are then missing from the controls
            off_grid &= ~self._runs.near([level], 1)
        if not self.discover and np.count_nonzero(off_grid & (anywhere < FALSE_ALARMS)) > 3:
            anywhere[:] = np.inf  # more than a clipped box's other sides: such runs are common off the grid
        chances: dict[GridLevel | None, Numbers] = {}
        for level, doubt in doubts.items():
            lone = np.where(self._runs.near([level], 0), anywhere, np.inf)
            chances[level] = np.minimum(self._runs.striking_on(level, off_grid, doubt), lone)
        chances[None] = np.minimum(
            self._runs.striking_on(_ZERO, off_grid), anywhere if self.discover else np.inf
        )
        if self.discover and not (scripted or self.probe.categorical):  # a polygon's side is straight too
            chances[None] = np.minimum(chances[None], self._on_a_usual_grid(off_grid))
        return {level: chance * (_LAYERS_IN_A_PACK if scripted else 1) for level, chance in chances.items()}

    def _on_a_usual_grid(self, controls: Mask) -> Numbers:
        """Each run's chance on the lines that nearly all chunks have among their borders."""
        area = self.probe.world.extent or self.probe.world.bounds
        pitch = _USUAL_DIVISOR * self.probe.layer.cell
        usual = found_level(pitch, pitch, area.x, area.z)
        return _GUESSING * self._runs.striking_on(usual, controls & ~self._runs.near([usual], 1))

    def _is_whole(self, fault: GridFault, chances: Numbers) -> bool:
        """Or else a few faulty edges, such as a wall, are enough to explain the fold."""
        if fault.kind in _PROVED or not (chances < FALSE_ALARMS).any():
            return True
        runs, main = self._runs.notable(chances), self.survey.main[0].site.area
        faulty = walls.count_faulty_edges(runs, fault.level)
        length = SEGMENT * self.probe.layer.cell * self.survey.live[fault.fold.lines].sum()
        varying = length / min(fault.level.pitch_x, max(main.width, main.height))
        if faulty > max(0.5 * varying, 2) or (faulty > 8 and fault.kind in (*_FAINT, SeamKind.SIGN_BREAK)):
            return True
        return bool(fault.fold.prevalence > 2 * sum(run.length for run in runs) / length + 0.03)

    def _whole(self, fault: GridFault) -> Finding:
        first = self.survey.locate(fault.fold.lines[0])[0].site
        in_square = first.is_sample and first is self.survey.sites[0]
        extent = first.area if in_square else enclosing([site.area for site in self.survey.sites])
        edges = count_edges(self.probe, self.survey, fault.level)
        return self.finding(
            fault.kind, fault.level, fault.stretches, extent, edges, fault.fold.chance, whole_grid=True
        )

    def _outstanding(self, whole: Sequence[GridFault]) -> Iterator[Finding]:
        """A faulty grid does not account for a wall that is far higher than its own jumps."""
        for fault in whole:
            if fault.kind in (*_FAINT, SeamKind.STEP, SeamKind.UNKNOWN):
                highest = self._runs.highest(self._runs.near([fault.level], 0), 4 * MOST_STRETCHES)
                least = _FAR_HIGHER * self.probe.usual_jump(fault.stretches)
                higher = [
                    run
                    for run in highest
                    if run.size > least and self.probe.worst_spot([_stretch(run)]).contrast > _FAR_STEEPER
                ]
                yield from (self._local(*seam, fault.level) for seam in walls.seams_of(higher, fault.level))

    def _local(self, kind: SeamKind, seam: Sequence[Run], level: GridLevel | None) -> Finding:
        sure = [run for run in seam if run.chance < FALSE_ALARMS] or seam
        borders = ((run.lines.axis, run.border) for run in sure)
        holding = coarsest_holding(
            [*self.levels, *([level] if level else [])], borders, self.probe.layer.cell
        )
        worst = sorted(sure, key=lambda run: -run.size)[:MOST_STRETCHES]
        stretches = [_stretch(run) for run in worst]
        extent, edges = (
            enclosing([run.area for run in seam]),
            walls.count_faulty_edges(seam, holding or level),
        )
        found = self.finding(kind, holding, stretches, extent, edges, walls.chance_of(seam))
        if kind is SeamKind.WALL and holding not in self.levels and self._is_origin(seam):
            return replace(found, kind=SeamKind.SIGN_BREAK, own_cause=sign_break.ORIGIN_CAUSE)
        return found

    def _is_polygon_side(self, seam: Sequence[Run]) -> bool:
        """Whether a seam between categories is one short line that lies on no known or usual grid."""
        first, usual = seam[0], _USUAL_DIVISOR * self.probe.layer.cell
        grids = (*self.levels, _ZERO, found_level(usual, usual, *self.corner))
        return (
            self.probe.categorical
            and walls.chance_of(seam) > _EXACT
            and all(run.index == first.index for run in seam)
            and not any(lies_on(grid, first.lines.axis, first.border) for grid in grids)
        )

    def _is_origin(self, seam: Sequence[Run]) -> bool:
        """Whether a seam is a cross whose four quarters are not just tiles with ranges of their own."""
        if not sign_break.is_cross(walls.arm_shares(seam)):
            return False
        lines = {run.lines.axis: Stretch.of(run.lines, run.line) for run in seam}
        quarters = replace(_ZERO, offset_x=lines["x"].border, offset_z=lines["z"].border)
        border = FaultyBorder(self.probe, quarters, list(lines.values()))
        return not (border.has_shape and step.is_rescaled(border))

    def _stairs(self) -> Finding | None:
        """Stairs on a grid are steps if they are wide. Among categories, narrow ones are only cells."""
        stairs = {
            part: risers for part in self.survey.parts if len(risers := precision_loss.stair_risers(part))
        }
        pitch = math.gcd(*(int(width) for risers in stairs.values() for width in np.diff(risers)))
        if not stairs or pitch > (1 if self.probe.categorical else _WIDEST_EVEN_STAIR):
            return None
        stretches = [Stretch.of(part, int(risers[len(risers) // 2])) for part, risers in stairs.items()]
        if any(precision_loss.is_cracked(self.probe, stretch) for stretch in stretches):
            return None
        extent = enclosing([part.area(int(risers[0]), int(risers[-1])) for part, risers in stairs.items()])
        return self.finding(
            SeamKind.PRECISION_LOSS, None, stretches, extent, sum(map(len, stairs.values())), _EXACT
        )

    def _single_lines(self, mirrors: Sequence[int]) -> Iterator[Finding]:
        """Faults of a whole line that make no jump: a mirror, or a row that is there twice."""
        by_kind = defaultdict(list)
        for index in sorted({*mirrors, *exact_repeats.doubled_lines(self.survey).tolist()}):
            if self.survey.side[index] == 0:
                by_kind[SeamKind.SIGN_BREAK].append(self.survey.locate(index))
            elif index in mirrors:
                by_kind[SeamKind.MIRROR].append(self.survey.locate(index))
            elif self.discover or any(index in self.survey.on(level) for level in self.levels):
                by_kind[SeamKind.DUPLICATED_EDGE].append(self.survey.locate(index))
        for kind, places in by_kind.items():
            borders = ((part.axis, part.across[line]) for part, line in places)
            level = coarsest_holding(self.levels, borders, self.probe.layer.cell)
            stretches = [Stretch.of(part, line) for part, line in places[:MOST_STRETCHES]]
            extent = enclosing([part.area(line, line) for part, line in places])
            yield self.finding(kind, level, stretches, extent, len(places), _EXACT)


def _lattice_note(probe: Probe, fault: GridFault) -> str:
    return (
        f"{probe.layer.parent or probe.layer.name} has a pattern on the {fault.level.title} grid, "
        "but no sharp break. That is probably the lattice of a noise, so it does not count as a "
        "seam."
    )


def _stretch(run: Run) -> Stretch:
    return Stretch.of(run.lines, run.line, run.start, run.stop)


def _is_same(found: Finding, other: Finding) -> bool:
    return not other.whole_grid and other.place == found.place


def _hides(found: Finding, line: Finding) -> bool:
    return found.kind is line.kind or (found.whole_grid and not found.crease)
