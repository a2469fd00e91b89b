"""Which kind of fault a whole grid has, judged from sections through its worst borders."""

from collections.abc import Sequence

import numpy as np

from viewer.analysis.seams.kinds import SeamKind
from viewer.analysis.seams.lines import Numbers
from viewer.analysis.seams.plan import other
from viewer.analysis.seams.sections import REACH, Probe, Stretch, mean_size
from viewer.analysis.seams.signals import Signal
from viewer.core.grid import GridLevel

_BORDER = REACH - 1  # in a section's steps
_TELLING = {
    Signal.DAMPED: SeamKind.MISSING_HALO_IN_NORMALS,
    Signal.TURNED: SeamKind.CREASE,
    Signal.GROOVED: SeamKind.MISSING_HALO_IN_NORMALS,
}


def diagnose(probe: Probe, level: GridLevel, signal: Signal, stretches: Sequence[Stretch]) -> SeamKind:
    """Kinds that can be proved by undoing them come first; the rest are told by their shape."""
    sections = [probe.section(stretch) for stretch in stretches]
    here = np.concatenate(sections)
    steps = probe.steps(here)
    sizes = np.array([mean_size(column) for column in steps.T])
    if sizes[_BORDER] <= 0.05 * min(sizes[_BORDER - 1], sizes[_BORDER + 1]) and _ordinary(sizes, 1, level):
        return SeamKind.DUPLICATED_EDGE
    earlier = np.concatenate(
        [probe.section(_moved(stretch, -level.pitch(stretch.axis))) for stretch in stretches]
    )
    later = np.concatenate(
        [probe.section(_moved(stretch, level.pitch(stretch.axis))) for stretch in stretches]
    )
    scale = sizes[_BORDER - 1 : _BORDER + 2].max()
    if _same(probe, here, earlier, 0.02 * sizes.mean()) and _same(probe, here, later, 0.02 * sizes.mean()):
        if np.delete(sizes, _BORDER).any():
            return SeamKind.REPEAT
    if _same(probe, here[:, REACH - 1], earlier[:, REACH], 0.02 * scale) != _same(
        probe, here[:, REACH], later[:, REACH - 1], 0.02 * scale
    ):
        return SeamKind.WRAPPED_EDGE
    if _same(probe, here[:, REACH - 1], earlier[:, REACH], 0.02 * scale) and sizes[
        _BORDER - 1
    ] > 1.5 * _usual(sizes, level):
        return SeamKind.WRAPPED_EDGE
    if _heals_when_transposed(probe, level, stretches, sections):
        return SeamKind.TRANSPOSED
    if signal in _TELLING:
        return _TELLING[signal]
    if probe.categorical:
        return SeamKind.SKIPPED_EDGE if sizes[_BORDER] < 2.5 * _usual(sizes, level) else SeamKind.STEP
    return _by_shape(
        steps[np.isfinite(steps).all(1)], sizes / max(_usual(sizes, level), 1e-6 * scale, 1e-300), level
    )


def true_border(probe: Probe, stretches: Sequence[Stretch]) -> int:
    """In samples, where the border lies from the line that stood out, which may be one beside it."""
    steps = probe.steps(np.concatenate([probe.section(stretch) for stretch in stretches]))
    sizes = np.array([mean_size(column) for column in steps.T])
    excess = np.abs(sizes - np.median(sizes))[_BORDER - 2 : _BORDER + 3]
    if excess.max() < 0.25 * np.median(sizes):
        return 0
    excess = np.where(excess > 0.4 * excess.max(), excess, 0)
    # A one-sample line has two edges: it is usually a chunk's last row, so the later edge is the border.
    return int(np.floor(np.average(np.arange(-2, 3), weights=excess) + 0.7)) if excess.any() else 0


def _moved(stretch: Stretch, blocks: int) -> Stretch:
    return stretch._replace(border=stretch.border + blocks)


def _same(probe: Probe, first: Numbers, second: Numbers, tolerance: float) -> bool:
    differences = probe.difference(first, second)
    return bool(np.isfinite(differences).any()) and mean_size(differences) <= tolerance


def _usual(sizes: Numbers, level: GridLevel) -> float:
    return float(np.median(sizes[np.abs(np.arange(len(sizes)) - _BORDER) > 3]))


def _ordinary(sizes: Numbers, distance: int, level: GridLevel) -> bool:
    return bool(sizes[[_BORDER - distance, _BORDER + distance]].mean() < 1.6 * _usual(sizes, level))


def _heals_when_transposed(
    probe: Probe, level: GridLevel, stretches: Sequence[Stretch], sections: Sequence[Numbers]
) -> bool:
    """Flipped back, one chunk's last row would meet the next chunk's first row."""
    pitch = level.pitch_x
    if pitch != level.pitch_z:
        return False
    broken = healed = usual = 0.0
    for (axis, border, along), section in zip(stretches, sections, strict=True):
        jumps = np.abs(np.nan_to_num(probe.steps(section)[:, _BORDER]))
        for row in (int(jumps.argmax()), len(along) // 2):
            start = level.border(other(axis), level.index(other(axis), along[row]))
            length = min(pitch, 256 * along.step)
            edge = probe.section(Stretch(axis, border, range(start, start + length, along.step)), 1)
            last = probe.section(
                Stretch(
                    other(axis), start + pitch, range(border - pitch, border - pitch + length, along.step)
                ),
                1,
            )
            first = probe.section(Stretch(other(axis), start, range(border, border + length, along.step)), 1)
            flipped = probe.difference(last[:, 0], first[:, 1])
            if np.isfinite(flipped).any():
                broken += mean_size(probe.steps(edge))
                healed += mean_size(flipped)
                usual += mean_size(probe.difference(last[1:, 0], last[:-1, 0])) + mean_size(
                    probe.steps(section)[:, :4]
                )
    return healed < min(0.6 * broken, 1.2 * usual)


def _by_shape(steps: Numbers, sizes: Numbers, level: GridLevel) -> SeamKind:
    """`sizes` are the mean differences across each line, where 1 is usual."""
    if not len(steps):
        return SeamKind.STEP
    across, beside = sizes[_BORDER], sizes[[_BORDER - 1, _BORDER + 1]].mean()
    further = sizes[[_BORDER - 2, _BORDER + 2]].mean()
    bends = np.diff(steps, axis=1)
    before, after = bends[:, _BORDER - 1], bends[:, _BORDER]
    outer = bends[:, [_BORDER - 2, _BORDER + 1]]
    if beside > 1.25 and beside > 0.9 * across:
        return SeamKind.MISSING_HALO if further - 1 > 0.2 * (beside - 1) else SeamKind.MISSING_HALO_IN_NORMALS
    # At a break the slope turns one way and at once back again; at a crease it turns once.
    turned_back = np.where(before * after < 0, np.minimum(np.abs(before), np.abs(after)), 0)
    if across < 1.15 and mean_size(turned_back) < 0.25 * mean_size(np.abs(before) + np.abs(after)):
        both_sides = min(mean_size(outer[:, 0]), mean_size(outer[:, 1])) > 0.6 * max(
            mean_size(before), mean_size(after)
        )
        return SeamKind.MISSING_HALO_IN_NORMALS if both_sides else SeamKind.CREASE
    if across < 1.15 and mean_size(outer) > 0.7 * mean_size(before):
        return SeamKind.MISSING_HALO_IN_NORMALS
    if beside < 0.86 * max(further, 1) and across > 1.15:
        return SeamKind.MISSING_HALO
    return SeamKind.SKIPPED_EDGE if 1.15 < across < 2.35 and _doubles(steps) else SeamKind.STEP


def _doubles(steps: Numbers) -> bool:
    """Whether the difference across the border is that of two steps of the ground, with nothing added.

    Averaged along the edge, an added step keeps its size while the ground's roughness fades.
    """
    rows = len(steps) // 8 * 8
    if not rows:
        return False
    averaged = steps[:rows].reshape(-1, 8, steps.shape[1]).mean(1)
    double = averaged[:, 1:] + averaged[:, :-1]
    slope = (averaged[:, _BORDER - 1] + averaged[:, _BORDER + 1]) / 2
    usual = mean_size(double[:, 2] - averaged[:, 1] - averaged[:, 4])
    return mean_size(averaged[:, _BORDER] - 2 * slope) <= 1.35 * usual + 0.1 * mean_size(slope)
