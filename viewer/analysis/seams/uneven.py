"""Grids whose pitch is no whole number of samples, found from the few lines that plainly break."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from viewer.analysis.seams.border import FaultyBorder, share_of
from viewer.analysis.seams.chains import Chains
from viewer.analysis.seams.finding import Evidence, Finding
from viewer.analysis.seams.kinds import SeamKind, clipped_feature, kind_of
from viewer.analysis.seams.lattices import PROVED, is_lattice
from viewer.analysis.seams.lines import Indexes, Mask, Numbers
from viewer.analysis.seams.scanned import MOST_STRETCHES, ScannedLayer
from viewer.analysis.seams.sections import Stretch
from viewer.analysis.seams.signals import Signal, shares
from viewer.analysis.seams.storage import BLOCK
from viewer.core.regions import enclosing

_FEWEST_LINES, _MOST_LINES = 5, 40
_LONGEST = 4096  # lines of each axis that are fitted, which bounds the work
_SMALLEST_PITCH = 5.0  # samples
_NEAR = 0.6  # samples; a border is rounded to the nearest line, and the fit is not exact
_DRIFT = 0.2  # samples by which the furthest border moves from one tried pitch to the next
_FALSE_ALARMS = 1e-4
_ON_A_LATTICE = 1e-7  # lines of a fine lattice fit its whole multiples far more often than chance says
_STANDS_OUT = 4.0  # deviations of a line's share
_MOSTLY = 0.5  # of all chains' length must keep to one line, or else those that do are parts of cliffs
_MOST_EDGES = 40  # that are read
_NEARLY_ALL = 0.8


class _Fit(NamedTuple):
    chance: float
    pitch: float
    held: Mask
    is_whole_number: bool = False


def with_uneven_grid(layer: ScannedLayer, chains: Chains, found: Sequence[Finding]) -> list[Finding]:
    """Add a grid of any pitch that the broken lines fit. It takes the place of the walls on those lines."""
    survey = layer.survey
    if not (layer.discover and layer.probe.layer.stored and survey.pairs) or layer.probe.is_normal_map:
        return list(found)
    straight = chains.on_one_line & chains.is_step
    straight &= chains.lengths[straight].sum() > _MOSTLY * chains.lengths[chains.is_step].sum()
    weights = np.bincount(chains.index[straight], chains.lengths[straight], len(survey.live))
    strengths = weights + _standing_out(layer)
    starts = [survey.starts[survey.parts.index(part)] for part in survey.main]
    by_axis = [
        _strongest(strengths[start:][: len(part.across)])
        for start, part in zip(starts, survey.main, strict=True)
    ]
    if sum(map(len, by_axis)) < _FEWEST_LINES or (fit := _best_fit(by_axis)).chance > _FALSE_ALARMS:
        return list(found)
    if fit.is_whole_number and fit.chance > _ON_A_LATTICE:
        return list(found)
    lines = np.concatenate([start + each for start, each in zip(starts, by_axis, strict=True)])[fit.held]
    lines = lines[np.argsort(-strengths[lines], kind="stable")]
    if _is_explained(layer, lines, found, fit) or not (
        seam := _seam(layer, chains, straight, lines, fit.pitch)
    ):
        return list(found)
    course = f"on lines {fit.pitch * layer.probe.layer.cell:.3g} blocks apart"
    kept = (
        each for each in found if each.evidence is not Evidence.DISCOVERED or each.kind is SeamKind.DIAGONAL
    )
    return [replace(seam, course=course, confidence=1 - fit.chance), *kept]


def _standing_out(layer: ScannedLayer) -> Numbers:
    """By how many deviations a line's second differences exceed the others', where they clearly do."""
    survey = layer.survey
    means, live = shares(survey, Signal.STEEP if layer.probe.categorical else Signal.BROKEN), survey.live > 0
    if not live.any():
        return np.zeros(len(live))
    low, middle, high = np.quantile(means[live], (0.16, 0.5, 0.84))
    scores = (means - middle) * live / max((high - low) / 2, 1e-3)
    is_peak = (scores >= np.roll(scores, 1)) & (scores > np.roll(scores, -1))
    return np.where(is_peak & (scores > _STANDS_OUT), scores, 0)


def _strongest(strengths: Numbers) -> Indexes:
    """The strongest lines, in order, among those near the strongest of all."""
    first = max(int(strengths.argmax()) - _LONGEST // 2, 0)
    best = first + np.argsort(-strengths[first : first + _LONGEST], kind="stable")[: _MOST_LINES // 2]
    return np.sort(best[strengths[best] > 0])


def _best_fit(by_axis: Sequence[Indexes]) -> _Fit:
    """Try every pitch, with the best offset on each axis."""
    length = max(int(np.ptp(lines)) for lines in by_axis if len(lines)) + 1
    frequencies = np.arange(2 / length, 1 / _SMALLEST_PITCH, _DRIFT / length / _SMALLEST_PITCH)
    if not len(frequencies):
        return _Fit(1.0, 0.0, np.zeros(0, bool))
    pitches, held = 1 / frequencies, []
    for lines in filter(len, by_axis):
        turns = np.exp(2j * np.pi * np.outer(frequencies, lines))
        offsets = np.angle(turns * turns.sum(1, keepdims=True).conj()) / (2 * np.pi) * pitches[:, None]
        near = np.abs(offsets) < 2 * _NEAR
        middle = (offsets * near).sum(1, keepdims=True) / np.maximum(near.sum(1, keepdims=True), 1)
        held.append(np.abs(offsets - middle) < _NEAR)
    # One line of each axis only sets the offset.
    total, counts = sum(map(len, by_axis)) - len(held), np.maximum(np.hstack(held).sum(1) - len(held), 0)
    ways = np.array([math.comb(total, count) for count in range(total + 1)], float)
    chances = ways[counts] * (2 * _NEAR / pitches) ** counts * length
    best = int(chances.argmin())
    inliers = [lines[each[best]] for lines, each in zip(filter(len, by_axis), held, strict=True)]
    pitch = _refined(float(pitches[best]), inliers) or float(pitches[best])
    return _Fit(
        float(chances[best]), pitch, np.hstack(held)[best], abs(pitch - round(pitch)) * length / pitch < 1
    )


def _refined(pitch: float, by_axis: Sequence[Indexes]) -> float:
    """The pitch that fits the lines best, once it is known how many cells lie between them."""
    lines = [each - each[0] for each in by_axis if len(each)]
    cells = np.concatenate([(count := np.rint(each / pitch)) - count.mean() for each in lines])
    return share_of(cells, np.concatenate([each - each.mean() for each in lines]))


def _is_explained(layer: ScannedLayer, lines: Indexes, found: Sequence[Finding], fit: _Fit) -> bool:
    """Whether the lines are those of JPEG's blocks, or of a grid or a wall that was found already."""
    on_lattice = any(layer.survey.near(level, 2)[lines].mean() > _NEARLY_ALL for level in layer.lattices)
    if on_lattice or any(each.whole_grid and each.kind in PROVED for each in found):
        return True
    is_known = any(each.whole_grid or each.kind is SeamKind.WALL for each in found)
    if fit.is_whole_number and (is_known or (layer.has_jpeg_blocks and round(fit.pitch) % BLOCK == 0)):
        return True
    grids = {each.level for each in found if each.whole_grid or each.evidence is not Evidence.DISCOVERED}
    return any(
        layer.survey.near(level, 2 * fit.is_whole_number)[lines].mean() > _NEARLY_ALL
        for level in grids
        if level
    )


def _seam(
    layer: ScannedLayer, chains: Chains, straight: Mask, lines: Indexes, pitch: float
) -> Finding | None:
    whole = [Stretch.of(*layer.survey.locate(index)) for index in lines]
    own = np.flatnonzero(straight & np.isin(chains.index, lines))
    if 2 * len(own) >= len(lines) and clipped_feature.is_mostly_sound(FaultyBorder(layer.probe, None, whole)):
        cuts = [chains.stretch(chain) for chain in own[np.argsort(-chains.table["size"][own])]]
        extent = enclosing([stretch.area for stretch in cuts])
        return layer.finding(SeamKind.CLIPPED_FEATURE, None, cuts[:MOST_STRETCHES], extent, len(own))
    # Each edge runs from a crossing line to the next, since its gain and offset are its own.
    edges = [
        line._replace(along=line.along[line.along.index(crossing.border) :][1 : int(pitch) - 1])
        for line, crossing in product(whole[:MOST_STRETCHES], whole)
        if crossing.axis != line.axis and crossing.border in line.along[:-2]
    ]
    border = FaultyBorder(
        layer.probe, None, edges[:: len(edges) // _MOST_EDGES + 1] or whole[:MOST_STRETCHES]
    )
    kind = kind_of(border)
    if kind is SeamKind.CREASE or is_lattice(border, kind, is_known=False):
        return None
    return layer.finding(kind, None, border.stretches, layer.survey.main[0].site.area, len(lines))
