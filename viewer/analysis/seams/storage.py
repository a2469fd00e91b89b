"""What a file's format has done to its values: JPEG's blocks, or 8 bits in a deeper file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from viewer.analysis.seams.finding import Evidence, Finding
from viewer.analysis.seams.kernels.layout import LIVE
from viewer.analysis.seams.lines import Indexes, Lines, LineSurvey, Numbers
from viewer.analysis.seams.sections import Probe, Stretch
from viewer.core.formatting import measure_text
from viewer.core.grid import Area, Axis, GridLevel

BLOCK = 8
_PERIOD = 2 * BLOCK  # colours are stored at half the size
_WINDOW, _WINDOWS_ACROSS = 64, 3  # in samples; these are read from all over the map
_LEVELS = 256
_FEWEST_LEVELS, _COARSE = 24, 16  # distinct values, and the least gap between them that shows 8 bits
_LUMA = (0.299, 0.587, 0.114)
_LOW = ((0, 1), (1, 0), (1, 1), (0, 2), (2, 0), (1, 2), (2, 1), (0, 3), (3, 0))
"""The cosine terms that terrain has enough of to show their rounding."""
_QUANTA = np.arange(2, 41)
_PERIODIC, _SURE = 0.45, 4.5  # the mean cosine of a term over its quantum, and that in deviations
_FEWEST_TERMS = 2
_LEAST_QUANTUM, _ROUNDING = 2.0, 2.0  # in levels: that of a fine JPEG, and what decoding adds to a jump
_WORST = 2  # times the tolerance, that the worst spot of a whole grid of blocks reaches
_PEAK = 4  # times the tolerance, that single samples are off by
_COSINES = np.cos(np.outer(np.arange(BLOCK), np.arange(BLOCK) + 0.5) * np.pi / BLOCK) / 2
_COSINES[0] /= np.sqrt(2)


@dataclass(frozen=True)
class Jpeg:
    """The blocks of a layer that is or was a JPEG."""

    tolerance: float
    """The highest lasting jump that compression makes, in the layer's units."""
    frames: GridLevel | None
    """The grid of files, in each of which the blocks start anew."""

    def accounts_for(self, found: Finding) -> bool:
        """Whether compression alone could make a finding. Two copies of an edge may differ both ways."""
        is_guess = found.evidence is Evidence.DISCOVERED and found.whole_grid
        factor = _PEAK if found.evidence is Evidence.CERTAIN else _WORST if is_guess else 1
        return found.size <= factor * self.tolerance


@dataclass(frozen=True)
class Storage:
    """How a layer's values were stored."""

    jpeg: Jpeg | None = None
    notes: Sequence[str] = ()


def storage_of(probe: Probe, survey: LineSurvey) -> Storage:
    """Judge a stored numeric layer by a few windows of it."""
    if probe.categorical or not (probe.layer.stored and survey.pairs):
        return Storage()
    frames = probe.world.grids[0] if probe.world.grids and probe.world.finite else None
    places = _places(survey, frames, probe.layer.cell)
    windows = _windows(probe, places)
    levels = np.unique(windows[np.isfinite(windows)])
    if not 2 < len(levels) <= _LEVELS:
        return Storage()
    grain, name = float(np.diff(levels).min()), probe.layer.parent or probe.layer.name
    notes = []
    if len(levels) >= _FEWEST_LEVELS and grain >= _COARSE and not (levels % 1).any():
        notes.append(
            f"{name} holds only 8 bits of detail, though its file has room for more, so gentle slopes "
            "are banded."
        )
    channels = probe.world.layers[name].channels[: len(_LUMA)]
    if len(channels) == len(_LUMA):
        colours = [_windows(replace(probe, layer=probe.world.layers[each]), places) for each in channels]
        windows = np.tensordot(_LUMA, colours, 1)
    quantum = _quantum(windows / grain)
    if not quantum and not probe.layer.file.lower().endswith((".jpg", ".jpeg")):
        return Storage(None, notes)
    tolerance = grain * (max(quantum, _LEAST_QUANTUM) + _ROUNDING) * (2 if channels else 1)
    size = measure_text(tolerance, probe.layer.unit, 3)
    notes.append(f"{name} has JPEG's 8-pixel blocks. They are no seams, but can hide a step of up to {size}.")
    return Storage(Jpeg(tolerance, frames), notes)


def without_blocks(survey: LineSurvey, jpeg: Jpeg) -> LineSurvey:
    """Take out what lines at one place in a block have in common, and the jumps that compression makes."""
    return LineSurvey([_evened(lines, jpeg) for lines in survey.parts], survey.distinct)


def _evened(lines: Lines, jpeg: Jpeg) -> Lines:
    profile, live = lines.profile.copy(), lines.profile[LIVE]
    phases = _in_frame(jpeg.frames, lines.axis, lines.across) % _PERIOD
    for row in profile[:LIVE] if live.any() else ():
        means = row / np.maximum(live, 1)
        usual = np.median(means[live > 0])
        for phase in np.unique(phases[live > 0]):
            own = (phases == phase) & (live > 0)
            row[own] = np.clip(means[own] + usual - np.median(means[own]), 0.01, 1) * live[own]
    runs, chains = (table[table["size"] > jpeg.tolerance] for table in (lines.runs, lines.chains))
    return replace(lines, profile=profile, runs=runs, chains=chains)


def _in_frame(frames: GridLevel | None, axis: Axis, blocks: range) -> Indexes:
    """Each sample's number within its file."""
    samples = np.arange(len(blocks))
    if not frames:
        return samples
    first = (blocks.start - frames.offset(axis)) % frames.pitch(axis) // blocks.step
    return np.asarray((first + samples) % max(frames.pitch(axis) // blocks.step, 1))


def _places(survey: LineSurvey, frames: GridLevel | None, cell: int) -> list[Stretch]:
    """Windows that start on a block's corner, counted from the corner of their file."""
    site = survey.main[0].site
    area: Area = max(site.held, key=lambda each: each.width * each.height)

    def starts(axis: Axis, first: int, length: int, origin: int) -> list[int]:
        room = max(length - _WINDOW * cell, 0)
        spread = (first + room * index // (_WINDOWS_ACROSS - 1) for index in range(_WINDOWS_ACROSS))
        origins = ((at, frames.border(axis, frames.index(axis, at)) if frames else origin) for at in spread)
        return sorted({at - (at - origin) % (BLOCK * cell) for at, origin in origins})

    xs, zs = starts("x", area.x, area.width, site.whole.x), starts("z", area.z, area.height, site.whole.z)
    return [
        Stretch("x", x + _WINDOW // 2 * cell, range(z, z + _WINDOW * cell, cell)) for x, z in product(xs, zs)
    ]


def _windows(probe: Probe, places: Sequence[Stretch]) -> Numbers:
    return np.array([probe.section(place, _WINDOW // 2) for place in places])


def _quantum(windows: Numbers) -> float:
    """The step to which JPEG rounded the low cosine terms of each block, in levels, or 0 if it did not.

    A picture that was cropped since has its blocks where its second differences are largest.
    """
    bends = [np.nan_to_num(np.abs(np.diff(windows, 3, axis))).sum((0, 3 - axis)) for axis in (1, 2)]
    found = tuple((int(each[: 7 * BLOCK].reshape(-1, BLOCK).sum(0).argmax()) + 2) % BLOCK for each in bends)
    rows, columns = np.transpose(_LOW)
    for top, left in dict.fromkeys([(0, 0), found]):
        side = (_WINDOW - max(top, left)) // BLOCK
        cut = windows[:, top : top + side * BLOCK, left : left + side * BLOCK]
        blocks = cut.reshape(-1, side, BLOCK, side, BLOCK).swapaxes(2, 3).reshape(-1, BLOCK, BLOCK)
        terms = (_COSINES @ blocks[np.isfinite(blocks).all((1, 2))] @ _COSINES.T)[:, rows, columns]
        # A regular shape has the same few terms again and again, which fit some quantum by chance.
        quanta = [each for term in np.unique(np.abs(terms).round(2), axis=0).T if (each := _step_of(term))]
        if len(quanta) >= _FEWEST_TERMS:
            return float(np.median(quanta))
    return 0.0


def _step_of(terms: Numbers) -> int:
    """The largest whole number that the terms are multiples of, but for noise; or 0."""
    turns = np.unique(terms)[:, None] / _QUANTA
    counted = turns > 0.5
    counts = np.maximum(counted.sum(0), 1)
    means = (np.cos(2 * np.pi * turns.astype(np.float32)) * counted).sum(0) / counts
    fitting = _QUANTA[(means > _PERIODIC) & (means * np.sqrt(2 * counts) > _SURE)]
    return int(fitting.max(initial=0))
