"""Features that are cut off along a border, too short or too few for the tests of runs and of whole grids."""

from collections.abc import Iterator, Sequence

import numpy as np

from viewer.analysis.seams.border import FaultyBorder
from viewer.analysis.seams.chains import Chains
from viewer.analysis.seams.finding import Finding
from viewer.analysis.seams.kinds import SeamKind, crack, wrapped_edge
from viewer.analysis.seams.levels import coarsest_holding, found_level
from viewer.analysis.seams.lines import STRAIGHT, Mask
from viewer.analysis.seams.plan import FADE, padded
from viewer.analysis.seams.scanned import MOST_STRETCHES, ScannedLayer
from viewer.analysis.seams.sections import Stretch
from viewer.analysis.seams.tails import Tail, expected
from viewer.analysis.seams.walls import MOST_LISTED, join
from viewer.core.grid import Area, GridLevel
from viewer.core.regions import enclosing

_SHORTEST = 7  # samples
_COMPARABLE = 0.25  # of a cut's size; a natural jump that is as high shows that the layer has cliffs
_NARROWEST = 12  # samples; on a finer grid too many lines are borders
_USUAL_PITCH = 16  # samples, of which most chunks' widths are a multiple
_ROUND_PITCHES = (32, 64, 128, 256, 512, 1024)  # in samples
_STRAIGHTS = Tail(2, 1.5)  # the shortest tail that is believed, in samples of straight boundary on a line
_FALSE_ALARMS = 1e-3


def with_cuts(layer: ScannedLayer, chains: Chains, known: Sequence[Finding]) -> list[Finding]:
    """Add the cuts that no known finding accounts for. One with a proved kind takes the place of such."""
    found, margin = list(known), FADE * layer.probe.layer.cell
    if not layer.probe.layer.stored or any(each.whole_grid and not each.crease for each in known):
        return found
    for cut in _cut_categories(layer) if layer.probe.categorical else _cut_shapes(layer, chains):
        same = [
            each for each in known if not each.crease and padded(each.extent, margin).contains(*cut.place)
        ]
        if not same or cut.kind in (SeamKind.WRAPPED_EDGE, SeamKind.CRACK):
            found = [cut, *(each for each in found if each not in same)]
    return found


def _cut_shapes(layer: ScannedLayer, chains: Chains) -> Iterator[Finding]:
    """In a layer without cliffs, a sharp jump that keeps to a border is a seam however short it is."""
    cell = layer.probe.layer.cell
    levels = [level for level in layer.levels if min(level.pitch_x, level.pitch_z) >= _NARROWEST * cell]
    if layer.discover and not (layer.levels or layer.lattices or layer.probe.is_normal_map):
        levels = [found_level(_USUAL_PITCH * cell, _USUAL_PITCH * cell, *layer.corner)]
    borders = _marked(layer, levels)
    # A ridge is one sample wide, and its chain follows its first side. The border may be its second.
    shifts = chains.is_ridge & ~borders[chains.index]
    on_border = chains.on_one_line & ~chains.is_fold & borders[chains.index + shifts]
    natural = chains.table["size"][~on_border].max(initial=0)
    cuts = np.flatnonzero(
        on_border & (chains.lengths >= _SHORTEST) & (_COMPARABLE * chains.table["size"] > natural)
    )
    cuts = cuts[np.argsort(-chains.table["size"][cuts])]
    stretches = [chains.stretch(chain, int(shifts[chain])) for chain in cuts.tolist()]
    groups = join([stretch.area for stretch in stretches], FADE * cell)
    for group in groups if len(groups) <= MOST_LISTED else [list(range(len(cuts)))]:
        own = [stretches[index] for index in group]
        level = coarsest_holding(layer.levels, (stretch[:2] for stretch in own), cell)
        border = FaultyBorder(layer.probe, level, own[:MOST_STRETCHES])
        kind = _ridge_kind(border) if chains.is_ridge[cuts[group[0]]] else SeamKind.CLIPPED_FEATURE
        yield layer.finding(kind, level, border.stretches, _extent(own), len({each[:2] for each in own}))


def _ridge_kind(border: FaultyBorder) -> SeamKind:
    return next((each.RULE.kind for each in (wrapped_edge, crack) if each.fits(border)), SeamKind.UNKNOWN)


def _cut_categories(layer: ScannedLayer) -> Iterator[Finding]:
    """Several boundaries that are straight along one border are a seam, though each alone could be chance."""
    survey, cell = layer.survey, layer.probe.layer.cell
    guessed = [found_level(pitch * cell, pitch * cell, *layer.corner) for pitch in _ROUND_PITCHES]
    levels = [*layer.levels, *(guessed if layer.discover and not layer.levels else ())]
    straight, faulty = survey.profile[STRAIGHT], set[int]()
    for level in levels:
        borders = survey.on(level)
        odds = len(borders) / survey.count * len(levels)
        controls = np.delete(straight, borders)
        faulty.update(
            borders[odds * expected(straight[borders], controls, _STRAIGHTS) < _FALSE_ALARMS].tolist()
        )
    by_line = [_straight_parts(layer, index) for index in sorted(faulty, key=lambda index: -straight[index])]
    # One straight boundary alone may be a polygon's side.
    if cuts := [cut for parts in by_line if len(parts) > 1 for cut in parts]:
        level = coarsest_holding(layer.levels, (cut[:2] for cut in cuts), cell)
        yield layer.finding(SeamKind.CLIPPED_FEATURE, level, cuts[:MOST_STRETCHES], _extent(cuts), len(cuts))


def _straight_parts(layer: ScannedLayer, index: int) -> list[Stretch]:
    """The long rows of changes on a line, longest first."""
    line = Stretch.whole(*layer.survey.locate(index))
    changes = layer.probe.steps(layer.probe.section(line, reach=1))[:, 0] > 0
    ends = np.flatnonzero(np.diff(np.r_[False, changes, False])).reshape(-1, 2).tolist()
    parts = (line._replace(along=line.along[start:stop]) for start, stop in ends if stop - start >= _SHORTEST)
    return sorted(parts, key=lambda part: -len(part.along))


def _marked(layer: ScannedLayer, levels: Sequence[GridLevel]) -> Mask:
    marked = np.zeros(len(layer.survey.live), bool)
    for level in levels:
        marked[layer.survey.on(level)] = True
    return marked


def _extent(stretches: Sequence[Stretch]) -> Area:
    return enclosing([stretch.area for stretch in stretches])
