"""Joining faulty runs into seams: one wall, one stale chunk or one clipped feature."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from viewer.analysis.seams.edges import FALSE_ALARMS, Run
from viewer.analysis.seams.kinds import SeamKind, sign_break, wall
from viewer.analysis.seams.plan import AXES, other, span
from viewer.core.grid import Area, Axis, GridLevel
from viewer.core.regions import enclosing

MOST_LISTED = 12
"""More seams than this, of one kind on one level, are one finding."""
_USUAL_PITCH = 32  # samples, where no grid is known


def seams_of(runs: Sequence[Run], level: GridLevel | None) -> Iterator[tuple[SeamKind, list[Run]]]:
    by_kind = defaultdict(list)
    for group in _groups(runs, level):
        if chance_of(group) < FALSE_ALARMS:
            by_kind[_kind(group, level)].append(group)
    for kind, groups in by_kind.items():
        if len(groups) > MOST_LISTED or kind is SeamKind.SIGN_BREAK:
            yield kind, [run for group in groups for run in group]
        else:
            yield from ((kind, group) for group in groups)


def chance_of(runs: Sequence[Run]) -> float:
    """Runs on other lines count for their roots, as they are not independent.

    One that touches the best does not count, since it may be the other arm of the same corner.
    """
    first, *others = sorted(runs, key=lambda run: run.chance)
    best = {(first.lines.axis, first.border): 1.0}
    for run in others:
        if not run.area.intersection(first.area):
            best.setdefault((run.lines.axis, run.border), run.chance)
    return first.chance * math.sqrt(math.prod(list(best.values())[:4]))


def join(areas: Sequence[Area], reach: int) -> list[list[int]]:
    """The indexes of the areas, in groups linked by gaps of up to about `reach` blocks."""
    leaders = list(range(len(areas)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = index = leaders[leaders[index]]
        return index

    first_in: dict[tuple[int, int], int] = {}
    for index, area in enumerate(areas):
        xs, zs = (span(area, axis) for axis in AXES)
        for column in range((xs.start - reach // 2) // reach, (xs.stop + reach // 2) // reach + 1):
            for row in range((zs.start - reach // 2) // reach, (zs.stop + reach // 2) // reach + 1):
                leaders[leader(index)] = leader(first_in.setdefault((column, row), index))
    groups = defaultdict(list)
    for index in range(len(areas)):
        groups[leader(index)].append(index)
    return list(groups.values())


def _groups(runs: Sequence[Run], level: GridLevel | None) -> list[list[Run]]:
    """A wall has gaps wherever its two sides happen to agree, so its parts are joined from further apart."""
    if not runs:
        return []
    pitch = _pitch(runs, level)
    near = [[runs[i] for i in group] for group in join([run.area for run in runs], max(pitch // 2, 1))]
    long = [group for group in near if max(_extent(group).width, _extent(group).height) > 1.5 * pitch + 2]
    if not long:
        return near
    walls = [run for group in long for run in group]
    reach = max(_extent(walls).width, _extent(walls).height) // 4
    loose = [group for group in near if group not in long and not wall.is_ring(_lines(group))]
    parts = long + loose
    joined = join([_extent(group) for group in parts], max(min(reach, 8 * pitch), pitch))
    return [group for group in near if group not in parts] + [
        [run for i in group for run in parts[i]] for group in joined
    ]


def _kind(runs: Sequence[Run], level: GridLevel | None) -> SeamKind:
    total, pitch = sum(run.length for run in runs), _pitch(runs, level)
    at_zero = sum(run.length for run in runs if abs(run.border) <= run.lines.across.step)
    side = runs[0].lines.along.step * len(runs[0].lines.along)
    if sign_break.is_along_zero(at_zero, total, pitch, side):
        return SeamKind.SIGN_BREAK
    return SeamKind.WALL if wall.is_wall(total, _lines(runs), pitch, side) else SeamKind.CLIPPED_FEATURE


def arm_shares(runs: Sequence[Run]) -> list[float]:
    """For a seam on one line of each axis, the faulty share of each arm of that cross. Otherwise nothing."""
    lines = {(run.lines.axis, run.line) for run in runs}
    if sorted(axis for axis, _ in lines) != list(AXES):
        return []
    shares = []
    for axis, _ in lines:
        own = [run for run in runs if run.lines.axis == axis]
        faulty = np.zeros(len(own[0].lines.along), bool)
        for run in own:
            faulty[run.start : run.stop] = True
        shares += [float(arm.mean()) for arm in np.split(faulty, [dict(lines)[other(axis)]])]
    return shares


def count_faulty_edges(runs: Sequence[Run], level: GridLevel | None) -> int:
    if level is None:
        return _lines(runs)
    edges: set[tuple[Axis, int, int]] = set()
    for run in runs:
        axis, along = other(run.lines.axis), run.lines.along[run.start : run.stop]
        first, last = (
            level.index(axis, along[len(along) > 2]),
            level.index(axis, along[-1 - (len(along) > 2)]),
        )
        edges.update((axis, run.border, cell) for cell in range(first, last + 1))
    return len(edges)


def _pitch(runs: Sequence[Run], level: GridLevel | None) -> int:
    cell = runs[0].lines.across.step
    return min(level.pitch_x, level.pitch_z, 1024 * cell) if level else _USUAL_PITCH * cell


def _extent(runs: Sequence[Run]) -> Area:
    return enclosing([run.area for run in runs])


def _lines(runs: Sequence[Run]) -> int:
    return len({(run.lines.axis, run.border) for run in runs})
