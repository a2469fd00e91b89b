"""From one layer's survey to its findings."""

from collections.abc import Iterator, Sequence

import numpy as np

from viewer.analysis.seams import oddities, walls
from viewer.analysis.seams.edges import FALSE_ALARMS, Run, Runs
from viewer.analysis.seams.finding import Finding
from viewer.analysis.seams.folding import Scores, Signal
from viewer.analysis.seams.grids import GridFault, faulty_grids, nests
from viewer.analysis.seams.kinds import SeamKind
from viewer.analysis.seams.plan import Site, count_edges, enclosing
from viewer.analysis.seams.sections import Probe, Stretch
from viewer.analysis.seams.survey import Lines
from viewer.core.grid import Area, GridLevel

_MOST_LISTED = 12  # more seams of one kind on one level are one finding
_MOST_SPOTS = 12
_EXACT = 1e-6  # the chance given to faults that repeat samples exactly
_ORIGIN = GridLevel("origin", 10**80, 10**80)


class Verdict:
    def __init__(
        self,
        probe: Probe,
        surveyed: Sequence[Lines],
        sites: Sequence[Site],
        levels: Sequence[GridLevel],
        discover: bool,
    ) -> None:
        self._probe, self._surveyed, self._sites = probe, surveyed, sites
        self._levels = sorted(levels, key=lambda level: level.pitch_x * level.pitch_z)
        self._discover = discover
        self._runs = Runs(surveyed)

    def findings(self) -> list[Finding]:
        scores = Scores(self._surveyed, self._probe.categorical)
        faults = faulty_grids(self._probe, scores, self._levels, self._discover)
        if (
            not any(fault.fold.signal is Signal.FLAT for fault in faults)
            and (stairs := self._stairs()) is not None
        ):
            return stairs
        levels = list(
            dict.fromkeys(
                [*self._levels, *(fault.level for fault in faults if fault.kind is not SeamKind.CREASE)]
            )
        )
        striking = self._striking(levels)
        whole = [fault for fault in faults if self._is_whole(fault, striking.get(fault.level, []))]
        broken = [fault.level for fault in whole if fault.kind is not SeamKind.CREASE]
        found = [self._whole(fault) for fault in whole]
        seen: set[tuple[Lines, int, int]] = set()
        for level, runs in striking.items():
            fresh = [
                run
                for run in runs
                if (run.lines, run.line, run.start) not in seen
                and not any(_lies_on(run, grid, 2) for grid in broken)
            ]
            seen.update((run.lines, run.line, run.start) for run in fresh)
            found += self._local(fresh, level)
        if not any(not finding.crease for finding in found):
            found += self._single_lines(scores, whole)
        return found

    def _striking(self, levels: Sequence[GridLevel]) -> dict[GridLevel | None, list[Run]]:
        ignored = self._runs.on_grid(_ORIGIN, 1)
        for level in levels:
            ignored |= self._runs.on_grid(level, 1)
        ordered = sorted(levels, key=lambda level: level.pitch_x * level.pitch_z)
        striking: dict[GridLevel | None, list[Run]] = {
            level: self._runs.striking_on(level, ignored) for level in ordered
        }
        striking[None] = self._runs.striking_on(_ORIGIN, ignored)
        if self._discover:
            striking[None] += self._runs.striking_anywhere(ignored)
        return striking

    def _is_whole(self, fault: GridFault, runs: Sequence[Run]) -> bool:
        """Or else a few faulty edges, such as a wall, are enough to explain the fold."""
        if fault.kind not in (
            SeamKind.STEP,
            SeamKind.SKIPPED_EDGE,
            SeamKind.MISSING_HALO,
            SeamKind.MISSING_HALO_IN_NORMALS,
        ):
            return True
        if not any(run.chance < FALSE_ALARMS for run in runs):
            return True
        length = sum(float(lines.live[at].sum()) * 16 for lines, at in fault.fold.borders.items())
        covered = sum(run.stop - run.start for run in runs if run.lines in fault.fold.borders) / length
        examined = count_edges(fault.level, self._sites)
        if walls.count_faulty_edges(runs, fault.level) <= 4 < examined:
            return fault.fold.prevalence > 2.5 * covered + 0.05
        return max(covered, fault.fold.prevalence) > 0.5 or fault.fold.prevalence > 2 * covered + 0.03

    def _whole(self, fault: GridFault) -> Finding:
        areas = [lines.area(0, len(lines.across)) for lines, at in fault.fold.borders.items() if len(at)]
        edges = count_edges(fault.level, self._sites)
        return self._finding(
            fault.kind, fault.level, fault.stretches, areas[0], edges, fault.fold.chance, whole_grid=True
        )

    def _local(self, runs: Sequence[Run], level: GridLevel | None) -> list[Finding]:
        by_kind: dict[SeamKind, list[list[Run]]] = {}
        for seam in walls.seams_of(runs, level):
            if _chance(seam) < FALSE_ALARMS:
                by_kind.setdefault(walls.kind_of(seam, level or walls.implied_level(seam)), []).append(seam)
        found = []
        for kind, seams in by_kind.items():
            together = len(seams) > _MOST_LISTED or kind is SeamKind.SIGN_BREAK
            for seam in [[run for seam in seams for run in seam]] if together else seams:
                found.append(self._seam(kind, seam, level))
        return found

    def _seam(self, kind: SeamKind, runs: Sequence[Run], level: GridLevel | None) -> Finding:
        sure = [run for run in runs if run.chance < FALSE_ALARMS] or runs
        holding = [known for known in self._levels if all(_lies_on(run, known, 0) for run in sure)]
        coarser = [known for known in holding if level is None or nests(level, known)]
        level = coarser[-1] if coarser else level or walls.implied_level(sure)
        worst = sorted(sure, key=lambda run: -run.size)[:_MOST_SPOTS]
        stretches = [Stretch.of(run.lines, run.line, run.start, run.stop) for run in worst]
        extent = enclosing([run.area for run in runs])
        return self._finding(
            kind, level, stretches, extent, walls.count_faulty_edges(runs, level), _chance(runs)
        )

    def _stairs(self) -> list[Finding] | None:
        """None if there are no stairs. If there are, every riser is a break, so nothing else can be told."""
        stairs = {lines: risers for lines in self._surveyed if len(risers := oddities.stair_risers(lines))}
        widths = {int(width) for risers in stairs.values() for width in np.diff(risers)}
        if not stairs or (len(widths) == 1 and (self._probe.categorical or min(widths) > 8)):
            return None
        stretches = [Stretch.of(lines, int(at[len(at) // 2]), 0, 1024) for lines, at in stairs.items()]
        extent = enclosing([lines.area(int(at[0]), int(at[-1])) for lines, at in stairs.items()])
        return [
            self._finding(
                SeamKind.PRECISION_LOSS, None, stretches, extent, sum(map(len, stairs.values())), _EXACT
            )
        ]

    def _single_lines(self, scores: Scores, whole: Sequence[GridFault]) -> Iterator[Finding]:
        """Faults of a whole line that make no jump: a mirror, or a row that is there twice."""
        by_kind: dict[SeamKind, list[tuple[Lines, int]]] = {}
        for lines in self._surveyed:
            mirrors = oddities.mirror_lines(lines).tolist()
            for line in {*mirrors, *oddities.doubled_lines(lines).tolist()}:
                at_zero = abs(lines.across[line]) <= lines.across.step
                kind = SeamKind.SIGN_BREAK if line in mirrors or at_zero else SeamKind.DUPLICATED_EDGE
                if self._discover or kind is SeamKind.SIGN_BREAK or self._level_of([(lines, line)]):
                    by_kind.setdefault(kind, []).append((lines, line))
        for kind, places in by_kind.items():
            stretches = [Stretch.of(lines, line, 0, 1024) for lines, line in places[:_MOST_SPOTS]]
            extent = enclosing([lines.area(line, line) for lines, line in places])
            yield self._finding(kind, self._level_of(places), stretches, extent, len(places), _EXACT)

    def _level_of(self, places: Sequence[tuple[Lines, int]]) -> GridLevel | None:
        return next(
            (
                level
                for level in reversed(self._levels)
                if all(line in lines.on(level) for lines, line in places)
            ),
            None,
        )

    def _finding(
        self,
        kind: SeamKind,
        level: GridLevel | None,
        stretches: Sequence[Stretch],
        extent: Area,
        edges: int,
        chance: float,
        whole_grid: bool = False,
    ) -> Finding:
        spot = self._probe.worst_spot(stretches, kind is SeamKind.CREASE)
        return Finding(
            layer=self._probe.layer.name,
            kind=kind,
            level=level,
            extent=extent,
            whole_grid=whole_grid,
            edges=edges,
            confidence=1 - chance,
            **spot._asdict(),
        )


def _lies_on(run: Run, level: GridLevel, slack: int) -> bool:
    axis, cell = run.lines.axis, run.lines.across.step
    return (run.border - level.offset(axis) + slack * cell) % level.pitch(axis) < (2 * slack + 1) * cell


def _chance(runs: Sequence[Run]) -> float:
    """Runs on different lines are separate evidence, though not wholly: a second one counts for its root."""
    best: dict[tuple[Lines, int], float] = {}
    for run in runs:
        best[run.lines, run.line] = min(run.chance, best.get((run.lines, run.line), 1))
    first, *others = sorted(best.values())
    return first * float(np.prod(np.sqrt(others[:3])))
