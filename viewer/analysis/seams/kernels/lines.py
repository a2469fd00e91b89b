"""One pass over a patch that measures every line between two columns.

Line b lies between the columns b - 1 and b. Rows are taken in segments, and each line is compared with the
lines beside it in the same segment, so that rough and calm ground count alike.
"""

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.seams.kernels.layout import (
    BEND,
    GROOVE,
    LIVE,
    MEASURES,
    SEGMENT,
    SLOPE,
    TURN,
    TURN_REACH,
    Floats,
    Hits,
)
from viewer.compute.jit.compiler import helper, inline, kernel, routine

_NEAR, _FAR = 3, 8  # a line's neighbours; the nearest ones may be part of the same fault
_ROUNDING = np.float32(2.0**-21)  # four steps of a float32
_ZERO, _ONE, _INFINITY = np.float32(0), np.float32(1), np.float32(np.inf)


@inline
def difference(before: np.float32, after: np.float32, categorical: bool) -> np.float32:
    change = after - before
    return min(abs(change), _ONE) if categorical and change == change else change


@inline
def jump(before: np.float32, across: np.float32, after: np.float32) -> np.float32:
    """How far a difference lies outside the range of the two beside it: a step's height, 0 at a crease."""
    known = abs(before + across + after) < _INFINITY
    return across - min(max(across, min(before, after)), max(before, after)) if known else _ZERO


@kernel
def transpose(values: Floats) -> Floats:
    rows, columns = values.shape
    turned = np.empty((columns, rows), np.float32)
    for top in range(0, rows, SEGMENT):
        block = values[top : top + SEGMENT]
        for column in range(columns):
            target = turned[column, top : top + SEGMENT]
            for row in range(len(target)):
                target[row] = block[row, column]
    return turned


@kernel
def measure_lines(
    values: Floats, categorical: bool, resolution: float, first_row: int, last_row: int
) -> tuple[Floats, Hits, Floats]:
    """The profile [measure, line] of the rows from `first_row` to `last_row`; then two of [segment, line].

    These hold a bit for each row where the line jumps by more than its noise, and that noise: the mean
    second difference nearby. Differences of about `resolution`, or of float32's rounding, are ignored.
    """
    rows, columns = values.shape
    segments = -(-rows // SEGMENT)
    profile = np.zeros((MEASURES, columns), np.float32)
    hits = np.zeros((segments, columns), np.uint16)
    noise = np.empty((segments, columns), np.float32)
    steps = np.full((SEGMENT, columns + 2), np.nan, np.float32)  # line b is at b + 1
    floor = np.empty(columns, np.float32)
    for segment in range(segments):
        block = values[segment * SEGMENT : (segment + 1) * SEGMENT]
        _differences(block, categorical, steps, floor)
        floor += np.float32(resolution)
        slope, bend, tilt = _means(steps[: len(block)])
        slope_sides, bend_sides = _sides(slope), _sides(bend)
        _noise(bend_sides, floor, noise[segment])
        _mark_hits(steps[: len(block)], noise[segment], hits[segment])
        if first_row <= segment * SEGMENT < last_row:
            live = slope + slope_sides[0] + slope_sides[1] > floor
            _add_shares(slope, slope_sides, floor, live, profile[SLOPE])
            _add_shares(bend, bend_sides, floor, live, profile[BEND])
            turn, groove = _change(tilt, 0, TURN_REACH), _change(tilt, 1, 1)
            _add_shares(turn, _sides(turn), floor, live, profile[TURN])
            _add_shares(groove, _sides(groove), floor, live, profile[GROOVE])
            profile[LIVE] += live
    return profile, hits, noise


@helper
def _differences(block: Floats, categorical: bool, steps: Floats, floor: Floats) -> None:
    floor[:] = 0
    for row in range(len(block)):
        before, after, target, least = block[row], block[row, 1:], steps[row, 2:], floor[1:]
        for i in range(len(after)):
            target[i] = difference(before[i], after[i], categorical)
            rounding = _ROUNDING * abs(after[i])
            least[i] = rounding if rounding > least[i] else least[i]


@helper
def _means(steps: Floats) -> tuple[Floats, Floats, Floats]:
    """For each line, the mean size of its difference and of the change to the next; then the signed mean."""
    columns = steps.shape[1] - 2
    slope, bend = np.zeros(columns, np.float32), np.zeros(columns, np.float32)
    tilt, count = np.zeros(columns, np.float32), np.zeros(columns, np.float32)
    for row in range(len(steps)):
        _add_row(steps[row, 1:], steps[row, 2:], slope, bend, tilt, count)
    for i in range(columns):
        share = _ONE / count[i]
        slope[i], bend[i], tilt[i] = slope[i] * share, bend[i] * share, tilt[i] * share
    return slope, bend, tilt


@routine
def _add_row(across: Floats, after: Floats, slope: Floats, bend: Floats, tilt: Floats, count: Floats) -> None:
    for i in range(len(slope)):
        step = across[i]
        change = abs(after[i] - step)
        known = change < _INFINITY
        step, change = (step, change) if known else (_ZERO, _ZERO)
        slope[i] += abs(step)
        bend[i] += change
        tilt[i] += step
        count[i] += np.float32(known)


@helper
def _change(tilt: Floats, skip: int, count: int) -> Floats:
    """How far the sum of `count` lines after each line is from that of as many up to `skip` before it."""
    changes = np.full(len(tilt), np.nan, np.float32)
    inner = changes[count + skip - 1 : max(len(tilt) - count, 0)]
    inner[:] = 0
    for shift in range(count):
        before, after = tilt[shift:], tilt[count + skip + shift :]
        for i in range(len(inner)):
            inner[i] += after[i] - before[i]
    return np.abs(changes)


@helper
def _sides(means: Floats) -> tuple[Floats, Floats]:
    """The mean of each line's neighbours on the left, and on the right. One stands in for the other."""
    columns, width = len(means), _FAR - _NEAR + 1
    padded = np.full(columns + 2 * _FAR, np.nan, np.float32)
    inner = padded[_FAR:]
    for i in range(columns):
        inner[i] = means[i]
    window = np.zeros(columns + _FAR + _NEAR, np.float32)
    for shift in range(width):
        shifted = padded[shift:]
        for i in range(len(window)):
            window[i] += shifted[i] * np.float32(1 / width)
    left, right, later = np.empty(columns, np.float32), np.empty(columns, np.float32), window[_FAR + _NEAR :]
    for i in range(columns):
        left[i] = window[i] if window[i] == window[i] else later[i]
        right[i] = later[i] if later[i] == later[i] else window[i]
    return left, right


@routine
def _noise(sides: tuple[Floats, Floats], floor: Floats, noise: Floats) -> None:
    left, right = sides
    for i in range(len(noise)):
        noise[i] = np.float32(0.5) * (left[i] + right[i]) + floor[i]


@routine
def _mark_hits(steps: Floats, noise: Floats, hits: Hits) -> None:
    for row in range(len(steps)):
        before, across, after, bit = steps[row], steps[row, 1:], steps[row, 2:], np.uint16(1 << row)
        for i in range(len(hits)):
            # The foot of a steep slope overshoots too, but by less than the slope changes.
            turning = np.float32(0.9) * abs(after[i] - before[i])
            least = turning if turning > noise[i] else noise[i]
            hits[i] |= bit if abs(jump(before[i], across[i], after[i])) > least else np.uint16(0)


@routine
def _add_shares(
    means: Floats, sides: tuple[Floats, Floats], floor: Floats, live: NDArray[np.bool_], total: Floats
) -> None:
    """A share is 0 on a flat line, a half on an ordinary one, and near 1 on one that stands out.

    The calmer side is the measure, so that a seam does not dim the lines around it.
    """
    left, right = sides
    for i in range(len(total)):
        share = means[i] / (means[i] + min(left[i], right[i]) + floor[i])
        total[i] += share if live[i] & (share == share) else _ZERO
