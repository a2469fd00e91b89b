"""Which kind of fault a whole grid has, judged from sections through its worst borders."""

from collections.abc import Sequence

import numpy as np

from viewer.analysis.seams.kinds import SeamKind
from viewer.analysis.seams.lines import Numbers
from viewer.analysis.seams.plan import other, span
from viewer.analysis.seams.sections import AWAY, LONGEST, REACH, Probe, Stretch, mean_size
from viewer.analysis.seams.signals import Signal
from viewer.core.grid import GridLevel

_BORDER = REACH - 1  # in a section's steps
_FAINT_KINDS = {
    Signal.DAMPED: SeamKind.MISSING_HALO_IN_NORMALS,
    Signal.TURNED: SeamKind.CREASE,
}
_AVERAGED = 8  # rows along the border, over which roughness and rounding fade


def diagnose(probe: Probe, level: GridLevel, signal: Signal, stretches: Sequence[Stretch]) -> SeamKind:
    """Kinds that can be proved by undoing them come first; the rest are told by their shape."""
    here = _stacked(probe, stretches)
    steps = probe.steps(here)
    sizes = _relative_sizes(steps)
    beside = sizes[[_BORDER - 1, _BORDER + 1]]
    if signal is Signal.FLAT or (sizes[_BORDER] <= 0.05 * beside.min() and beside.mean() < 1.6):
        return SeamKind.DUPLICATED_EDGE
    earlier, later = (
        _stacked(probe, [one._replace(border=one.border + way * level.pitch(one.axis)) for one in stretches])
        for way in (-1, 1)
    )
    tolerance = 0.02 * mean_size(steps)
    if (
        all(_same(probe, here, copy, tolerance) for copy in (earlier, later))
        and np.delete(sizes, _BORDER).any()
    ):
        return SeamKind.REPEAT
    last_is_first = _same(probe, here[:, REACH - 1], earlier[:, REACH], tolerance)
    if (last_is_first or _same(probe, here[:, REACH], later[:, REACH - 1], tolerance)) and beside.max() > 1.5:
        return SeamKind.WRAPPED_EDGE
    if beside.max() > 1.5 and _has_blank_line(here):
        return SeamKind.CRACK
    if _heals_when_transposed(probe, level, stretches):
        return SeamKind.TRANSPOSED
    if probe.categorical:
        return SeamKind.SKIPPED_EDGE if sizes[_BORDER] < 2.5 else SeamKind.STEP
    steps = steps[np.isfinite(steps).all(1)]
    if len(steps) < _AVERAGED:
        return SeamKind.STEP
    if signal is Signal.GROOVED:
        return _crease_or_normals(steps)
    return _FAINT_KINDS.get(signal) or _by_shape(steps, sizes)


def true_border(probe: Probe, stretches: Sequence[Stretch], pitch: int) -> int:
    """In samples, where the border lies from the line that stood out, which may be one beside it."""
    excess = np.abs(_relative_sizes(probe.steps(_stacked(probe, stretches))) - 1)[_BORDER - 2 : _BORDER + 3]
    if excess.max() < 0.25:
        return 0
    excess = np.where(excess > 0.4 * excess.max(), excess, 0)
    shifts, (axis, border, _) = np.arange(-2, 3), stretches[0]
    # A one-sample line has two edges. Chunks usually start at zero or at the map's corner.
    starts = (0, span(probe.world.extent or probe.world.bounds, axis).start)
    for shift in shifts[excess > 0].tolist():
        if any((border + shift * probe.layer.cell - start) % pitch == 0 for start in starts):
            return int(shift)
    # Or else it is usually a chunk's last row, so that the later edge is the border.
    return int(np.floor(np.average(shifts, weights=excess) + 0.7))


def _stacked(probe: Probe, stretches: Sequence[Stretch]) -> Numbers:
    return np.concatenate([probe.section(stretch) for stretch in stretches])


def _relative_sizes(steps: Numbers) -> Numbers:
    """The mean difference across each line of a section, where 1 is usual away from the border."""
    sizes = np.array([mean_size(column) for column in steps.T])
    return np.asarray(sizes / max(np.median(sizes[AWAY]), 1e-6 * sizes.max(), 1e-300))


def _same(probe: Probe, first: Numbers, second: Numbers, tolerance: float) -> bool:
    differences = probe.difference(first, second)
    return bool(np.isfinite(differences).any()) and mean_size(differences) <= tolerance


def _has_blank_line(section: Numbers) -> bool:
    """Whether a line at the border holds one value throughout, as an unwritten buffer does."""
    known = section[np.isfinite(section).all(1)]
    if not len(known):
        return False
    # The lines further off also cross the blank lines of the other axis.
    same = (known == np.median(known, axis=0)).mean(0)
    return bool(same[REACH - 1 : REACH + 1].max() == 1 and same[[REACH - 3, REACH + 2]].max() < 0.9)


def _heals_when_transposed(probe: Probe, level: GridLevel, stretches: Sequence[Stretch]) -> bool:
    """Flipped back, one chunk's last row would meet the next chunk's first row."""
    pitch = level.pitch_x
    if pitch != level.pitch_z:
        return False
    broken = healed = usual = 0.0
    for stretch in stretches:
        axis, border, along = other(stretch.axis), stretch.border, stretch.along
        steps, length = probe.steps(probe.section(stretch)), min(pitch, LONGEST * along.step)
        for row in (int(np.abs(np.nan_to_num(steps[:, _BORDER])).argmax()), len(along) // 2):
            start = level.border(axis, level.index(axis, along[row]))
            edge, last, first = (
                probe.section(Stretch(across, at, range(begin, begin + length, along.step)), reach=1)
                for across, at, begin in (
                    (stretch.axis, border, start),
                    (axis, start + pitch, border - pitch),
                    (axis, start, border),
                )
            )
            if np.isfinite(flipped := probe.difference(last[:, 0], first[:, 1])).any():
                broken += mean_size(probe.steps(edge))
                healed += mean_size(flipped)
                usual += mean_size(probe.steps(last.T)) + mean_size(steps[:, AWAY])
    return healed < min(0.6 * broken, 1.2 * usual)


def _by_shape(steps: Numbers, sizes: Numbers) -> SeamKind:
    across = sizes[_BORDER]
    beside, further = (sizes[[_BORDER - distance, _BORDER + distance]].mean() for distance in (1, 2))
    # A clamped slope spoils the one sample on each side of the border; a blur reaches further.
    if beside > 1.25 and beside > 0.9 * across:
        return SeamKind.MISSING_HALO if further - 1 > 0.2 * (beside - 1) else SeamKind.MISSING_HALO_IN_NORMALS
    if 1.15 < across < 6 and beside < 0.86 * max(further, 1):
        return (
            SeamKind.MISSING_HALO
        )  # it levels the ground beside the border, and leaves the rise to the border
    if across > 2.35 and beside < 1 and _follows_slope(steps):
        return SeamKind.MISSING_HALO  # a blur too wide for the levelling to show in a section
    if across > 1.15:
        return SeamKind.SKIPPED_EDGE if across < 2.35 and _doubles(steps) else SeamKind.STEP
    # At a break the slope turns one way and at once back again; otherwise it turns one way only.
    before, after = np.diff(_averaged(steps)[:, _BORDER - 1 : _BORDER + 2]).T
    return (
        SeamKind.STEP
        if mean_size(after - before) > 1.5 * mean_size(after + before)
        else _crease_or_normals(steps)
    )


def _crease_or_normals(steps: Numbers) -> SeamKind:
    """After a crease the slope stays turned. Clamped normals only cut a groove."""
    averaged = _averaged(steps)
    near, *beyond = (
        averaged[:, _BORDER + distance] - averaged[:, _BORDER - distance] for distance in (1, 2, 3)
    )
    lasts = near @ np.mean(beyond, axis=0) > 0.25 * (near @ near)
    return SeamKind.CREASE if lasts else SeamKind.MISSING_HALO_IN_NORMALS


def _follows_slope(steps: Numbers) -> bool:
    """Whether the ground jumps up where it rises, and down where it falls."""
    averaged = _averaged(steps)
    jump, slope = averaged[:, _BORDER], averaged[:, AWAY].mean(1)
    return bool(jump @ slope > 0.6 * np.linalg.norm(jump) * np.linalg.norm(slope))


def _doubles(steps: Numbers) -> bool:
    """Whether the difference across the border is that of two steps of the ground, with nothing added."""
    averaged = _averaged(steps)
    slope = (averaged[:, _BORDER - 1] + averaged[:, _BORDER + 1]) / 2
    usual = mean_size(
        averaged[:, 2] + averaged[:, 3] - averaged[:, 1] - averaged[:, 4]
    )  # the same, off the border
    return mean_size(averaged[:, _BORDER] - 2 * slope) <= 1.35 * usual + 0.1 * mean_size(slope)


def _averaged(steps: Numbers) -> Numbers:
    rows = len(steps) // _AVERAGED * _AVERAGED
    return np.asarray(steps[:rows].reshape(-1, _AVERAGED, steps.shape[1]).mean(1))
