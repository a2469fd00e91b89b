"""Walls in a map's outermost lines, which have too few neighbours for the survey to measure.

A jump there is a wall if it lasts 15 samples and is three times as high as nearly every step in the 32 lines
nearest that edge. Off a known border, a single outermost row or a flat band is taken for the map's frame.
"""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from viewer.analysis.seams.finding import Evidence, Finding
from viewer.analysis.seams.kinds import SeamKind
from viewer.analysis.seams.levels import coarsest_holding
from viewer.analysis.seams.lines import Lines, LineSurvey, Numbers
from viewer.analysis.seams.plan import FADE, padded, span
from viewer.analysis.seams.sections import Probe, Stretch, mean_size, rounding_of
from viewer.analysis.seams.survey import RIM
from viewer.core.grid import GridLevel

_DEPTH = 32  # samples from the edge, whose steps are the measure
_SHORTEST = 15  # samples along the edge
_FAR_HIGHER = 3  # than nearly every step further in
_NEARLY_EVERY = 0.999
_MOST = 0.98  # of two lines' steps; what lies above is still more than a thousandth of all that are read


def rim_walls(
    probe: Probe, survey: LineSurvey, levels: Sequence[GridLevel], discover: bool, known: Sequence[Finding]
) -> Iterator[Finding]:
    """At most one for each side of each piece of stored data, unless a known finding accounts for it."""
    for lines, is_far in product(survey.parts if probe.layer.stored else (), (False, True)):
        if found := _wall(probe, lines, is_far, levels, discover):
            around = padded(found.extent, FADE * probe.layer.cell)
            if not any(other.extent.intersection(around) and not other.crease for other in known):
                yield found


def _wall(
    probe: Probe, lines: Lines, is_far: bool, levels: Sequence[GridLevel], discover: bool
) -> Finding | None:
    whole, across = span(lines.site.whole, lines.axis), lines.across
    at_the_edge = across.stop >= whole.stop if is_far else across.start <= whole.start
    along = lines.stored_along(len(across) - 1 if is_far else 1) if len(across) > 2 * RIM else range(0)
    if not at_the_edge or len(along) < _SHORTEST:
        return None
    reach = min(_DEPTH, len(across)) // 2
    rim = probe.section(Stretch(lines.axis, across[-RIM if is_far else RIM], along), RIM)
    outer = np.abs(np.nan_to_num(probe.steps(rim[:, ::-1] if is_far else rim)))
    # Nearly always the lines just inside already show that the rim is no higher, and the rest is not read.
    inside = np.quantile(outer[:, RIM:], _MOST, method="lower")
    if max(_lasting(outer[:, depth]).max() for depth in range(RIM)) <= _FAR_HIGHER * inside:
        return None
    section = probe.section(Stretch(lines.axis, across[-reach if is_far else reach], along), reach)
    steps = np.abs(np.nan_to_num(probe.steps(section[:, ::-1] if is_far else section)))
    usual = float(np.quantile(steps[:, RIM:], _NEARLY_EVERY, method="higher"))
    for depth in range(RIM):
        line = len(across) - 1 - depth if is_far else depth + 1
        level = coarsest_holding(levels, [(lines.axis, across[line])], across.step)
        # Off a known border, a single row or a flat band is the map's own frame.
        is_frame = not steps[:, :depth].any()
        is_tested = (level and (depth or not probe.world.shared_edges)) or (
            discover and usual and not is_frame
        )
        lasting = _lasting(steps[:, depth])
        if is_tested and len(high := np.flatnonzero(lasting > _FAR_HIGHER * usual + rounding_of(section))):
            first = (along.start - lines.along.start) // along.step
            x, z = Stretch(lines.axis, across[line], along).place(int(lasting.argmax()) + _SHORTEST // 2)
            size = float(lasting.max())
            return Finding(
                layer=probe.layer.name,
                kind=SeamKind.WALL,
                level=level,
                axis=lines.axis,
                x=x,
                z=z,
                extent=lines.area(line, line, first + int(high[0]), first + int(high[-1]) + _SHORTEST),
                whole_grid=False,
                edges=1,
                size=size,
                contrast=size / max(mean_size(steps[:, RIM:]), 1e-3 * size),
                evidence=Evidence.KNOWN_BORDER if level else Evidence.DISCOVERED,
                categorical=probe.categorical,
            )
    return None


def _lasting(steps: Numbers) -> Numbers:
    """The lowest step in each stretch of the shortest length."""
    return np.asarray(sliding_window_view(np.ascontiguousarray(steps), _SHORTEST).T.min(0))
