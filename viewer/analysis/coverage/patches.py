"""Counting and sizing the connected patches where a condition holds.

Cells are joined by their edges. A patch that touches the window's edge or a gap is cut, and is left out of
the median. If its visible part is small, half of it counts as small and the other half widens the interval.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.coverage.conditions import Condition, Flags
from viewer.analysis.coverage.estimate import Estimate, ratio_of_batches
from viewer.analysis.coverage.scope import SampleDomain, square
from viewer.analysis.coverage.survey import CoverageSamples
from viewer.analysis.sampling import sample_in_strips
from viewer.core.grid import Area
from viewer.core.progress import Progress, shared_among, silent
from viewer.core.regions import block_count, enclosing, islands
from viewer.core.world import Samples, World

USUAL_STEP = 128
STEPS_ACROSS_SMALL = 4
"""A small patch is one with less area than a square of this many steps."""
_USUAL_REACHES = range(128, 2048 + 1)
_REACHES = [2**power for power in range(25)]
_REACH_SAMPLES = 128
_TILES_ACROSS = 4
_MOST_PADDING = 8  # times the samples asked for, which bounds the memory for long, bent pieces of data


@dataclass(frozen=True)
class Patches:
    """The connected patches of one condition. A size is the side, in blocks, of a square of equal area."""

    condition: Condition
    area: Area
    step: int
    seeds: int
    whole: int
    """How many patches lie wholly in the window, over all seeds."""
    cut: int
    """How many touch the window's edge or a gap in the data, and so may be larger than they seem."""
    median: float
    """The median size of the whole patches. NaN if there are none."""
    typical: float
    """Half of the area lies in patches at least this large."""
    largest: float
    largest_is_cut: bool
    small_side: int
    small: Estimate
    """The share of the area that lies in patches smaller than `small_side`."""


def fitting_step(survey: CoverageSamples, condition: Condition) -> int:
    """The usual step, unless the condition's patches are far smaller or larger than that suits."""
    world, share = survey.world, survey.share(condition).value
    places = survey.places(survey.holds(condition), _REACH_SAMPLES)
    if not places or share == 1:
        return USUAL_STEP
    for reach in _REACHES:
        xs = [x + reach * (index % 2) for index, (x, _) in enumerate(places)]
        zs = [z + reach * (1 - index % 2) for index, (_, z) in enumerate(places)]
        moved = world.sample_points(condition.layers, xs, zs, survey.domain.y)
        if condition.holds(world, moved).mean() < (1 + share) / 2:
            cell = min(world.layer(name).cell for name in condition.layers)
            return USUAL_STEP if reach in _USUAL_REACHES else max(cell, reach // STEPS_ACROSS_SMALL)
    return USUAL_STEP


def measure_patches(
    world: World,
    conditions: Sequence[Condition],
    domain: SampleDomain,
    small_side: int,
    side: int,
    progress: Progress = silent,
) -> list[Patches]:
    """Find and size each condition's patches, on at most `side` × `side` samples for each seed."""
    step = max(1, small_side // STEPS_ACROSS_SMALL)
    if domain.representative:
        area = square(world, step * side)
        pieces = islands([area])
    else:
        area = domain.area
        pieces = islands(domain.parts or [area])
        step = covering_step(pieces, side)
    layers = [name for condition in conditions for name in condition.layers]
    tallies: list[list[_PatchTally]] = [[] for _ in conditions]
    for seeded, stage in shared_among(progress, domain.worlds(world)):
        by_piece: list[list[_PatchTally]] = [[] for _ in conditions]
        for piece, share in shared_among(stage, pieces):
            samples = sample_area(seeded, layers, enclosing(piece), step, domain.y, share)
            own = _footprint(piece, step)
            for condition, found in zip(conditions, by_piece, strict=True):
                share(1, "Sizing patches")
                inside, known = condition.holds(seeded, samples) & own, condition.known(samples) & own
                found.append(_tally(inside, known if world.extent else None, (small_side / step) ** 2))
        for found, of_seed in zip(tallies, by_piece, strict=True):
            found.append(_joined(of_seed))
    return [
        _summary(condition, found, area, step, small_side, domain.representative)
        for condition, found in zip(conditions, tallies, strict=True)
    ]


def covering_step(pieces: Sequence[Sequence[Area]], side: int) -> int:
    """The step at which about `side` × `side` samples cover these connected pieces of data."""
    areas = [area for piece in pieces for area in piece]
    if len(areas) == 1:
        return -(-max(areas[0].width, areas[0].height) // side)
    blocks = max(block_count(areas), block_count(map(enclosing, pieces)) // _MOST_PADDING)
    return math.isqrt((blocks - 1) // side**2) + 1


def _footprint(piece: Sequence[Area], step: int) -> Flags:
    """Which samples of the box around a piece lie on it. The box may hold parts of other pieces too."""
    box = enclosing(piece)

    def samples(start: int, length: int) -> slice:
        return slice(-(-start // step), -(-(start + length) // step))

    own = np.zeros((samples(0, box.height).stop, samples(0, box.width).stop), bool)
    for area in piece:
        own[samples(area.z - box.z, area.height), samples(area.x - box.x, area.width)] = True
    return own


def sample_area(
    world: World, layers: Sequence[str], area: Area, step: int, y: int | None, progress: Progress
) -> Samples:
    """Sample an area in strips, so that the work can be cancelled."""
    xs, zs = range(area.x, area.x + area.width, step), range(area.z, area.z + area.height, step)
    return sample_in_strips(world, layers, xs, zs, y, progress, "Finding patches")


@dataclass(frozen=True, eq=False)
class _PatchTally:
    cells: NDArray[np.int64]
    """The number of samples in each patch."""
    is_cut: Flags
    small_by_tile: NDArray[np.int64]
    inside_by_tile: NDArray[np.int64]
    doubtful: int
    """Cells in cut patches whose visible part is small."""


def _tally(inside: Flags, known: Flags | None, small_cells: float) -> _PatchTally:
    from scipy import ndimage

    labels, found = ndimage.label(inside)
    cells = np.bincount(labels[inside], minlength=found + 1)
    is_cut = np.zeros(found + 1, bool)
    is_cut[labels[[0, -1]]] = is_cut[labels[:, [0, -1]]] = True
    if known is not None and not known.all():
        is_cut[labels[ndimage.binary_dilation(~known)]] = True
    is_small = cells < small_cells
    small = (is_small & ~is_cut)[labels] & inside
    return _PatchTally(
        cells[1:], is_cut[1:], _by_tile(small), _by_tile(inside), int(cells[is_small & is_cut].sum())
    )


def _joined(tallies: Sequence[_PatchTally]) -> _PatchTally:
    return _PatchTally(
        np.concatenate([tally.cells for tally in tallies]),
        np.concatenate([tally.is_cut for tally in tallies]),
        np.sum([tally.small_by_tile for tally in tallies], axis=0),
        np.sum([tally.inside_by_tile for tally in tallies], axis=0),
        sum(tally.doubtful for tally in tallies),
    )


def _by_tile(flags: Flags) -> NDArray[np.int64]:
    bands = np.array_split(flags, _TILES_ACROSS)
    return np.array(
        [np.count_nonzero(tile) for band in bands for tile in np.array_split(band, _TILES_ACROSS, 1)]
    )


def _summary(
    condition: Condition,
    tallies: Sequence[_PatchTally],
    area: Area,
    step: int,
    small_side: int,
    representative: bool,
) -> Patches:
    total = _joined(tallies)
    order = np.argsort(total.cells, kind="stable")
    cells, is_cut = total.cells[order], total.is_cut[order]
    sizes = np.sqrt(cells) * float(step)
    middle = np.searchsorted(np.cumsum(cells), cells.sum() / 2)
    return Patches(
        condition,
        area,
        step,
        seeds=len(tallies),
        whole=int((~is_cut).sum()),
        cut=int(is_cut.sum()),
        median=math.nan if is_cut.all() else float(np.median(sizes[~is_cut])),
        typical=float(sizes[middle]) if len(sizes) else math.nan,
        largest=float(sizes[-1]) if len(sizes) else math.nan,
        largest_is_cut=bool(is_cut[-1:].any()),
        small_side=small_side,
        small=_small_share(tallies, representative),
    )


def _small_share(tallies: Sequence[_PatchTally], representative: bool) -> Estimate:
    """Estimate the share in small patches. Half of a small cut patch counts, and half widens the interval."""
    inside = np.array([tally.inside_by_tile for tally in tallies])
    sure = ratio_of_batches(np.array([tally.small_by_tile for tally in tallies]), inside)
    halves = np.array([tally.doubtful / 2 for tally in tallies])
    doubt = float(halves.sum() / max(1, inside.sum()))
    return replace(
        sure,
        value=sure.value + doubt,
        error=sure.error * representative + doubt,
        by_seed=tuple((sure.by_seed + halves / inside.sum(1).clip(1)).tolist()),
    )
