"""Straight runs of jumps, and how unlike a natural cliff each one is.

A cliff, a terrace or a biome boundary can follow a line for a while, but then it moves on to the next line,
as high as before. A seam just stops, or turns a right angle.
"""

import math

import numpy as np
from numpy.typing import NDArray

from viewer.kernels.jit import helper, kernel
from viewer.kernels.seams.lines import SEGMENT, Floats, difference, jump

Hits = NDArray[np.uint16]

RUN = np.dtype(
    [
        (name, np.float64)
        for name in (
            "line",
            "start",
            "stop",
            "size",  # the typical jump
            "height",  # length × log(size over the noise, or over the jumps that carry on from its ends)
            "straightness",  # the length that the curve of a cliff does not account for
            "start_corner",  # the shorter arm of a right angle at that end
            "stop_corner",
        )
    ]
)
_FIELDS = len(RUN)
_SHORTEST = 4
_LONGEST_GAP = 2
_MOST_CONTRAST = 20.0
_MARGIN = 1.3  # by which a run must be higher than what carries on from it
_CURVE = 6  # at a parabola's tip, a run is less than 5 times as long as the next one
_SHORTEST_CROSSING = 64  # a run with no end in sight tells nothing unless it is long


@kernel
def trace_runs(values: Floats, categorical: bool, hits: Hits, noise: Floats) -> NDArray[np.float64]:
    """A row with the fields of `RUN` for each run that is at all unusual."""
    segments, columns = hits.shape
    found = []
    traced = np.zeros(columns, np.int64)
    for segment in range(segments):
        here, below = hits[segment], hits[min(segment + 1, segments - 1)]
        for line in range(columns):
            bits = np.int64(here[line]) | (np.int64(below[line]) << SEGMENT if segment + 1 < segments else 0)
            seeds = bits & (bits >> 1) & (bits >> 2) & (bits >> 3) & 0xFFFF
            row = segment * SEGMENT
            while seeds:
                if seeds & 1 and row >= traced[line]:
                    start, stop = _extend(hits, line, row, -1), _extend(hits, line, row, 1) + 1
                    traced[line] = stop
                    run = _judge(values, categorical, hits, noise, line, start, stop)
                    if max(run[4], run[5], run[6], run[7]) >= _SHORTEST - 1:
                        found.append(run)
                seeds >>= 1
                row += 1
    table = np.empty((len(found), _FIELDS))
    for index, run in enumerate(found):
        for field in range(_FIELDS):
            table[index, field] = run[field]
    return table


@helper
def _is_hit(hits: Hits, line: int, row: int) -> bool:
    return 0 <= row < len(hits) * SEGMENT and bool(hits[row // SEGMENT, line] >> (row % SEGMENT) & 1)


@helper
def _extend(hits: Hits, line: int, row: int, way: int) -> int:
    """The last row of a run in one direction. A short gap is crossed if two hits follow it."""
    last = row
    while abs(row - last) <= _LONGEST_GAP:
        row += way
        if _is_hit(hits, line, row) and (row - way == last or _is_hit(hits, line, row + way)):
            last = row
    return last


@helper
def _value(values: Floats, row: int, column: int) -> np.float32:
    inside = 0 <= row < values.shape[0] and 0 <= column < values.shape[1]
    return values[row, column] if inside else np.float32(np.nan)


@helper
def _jump_at(values: Floats, categorical: bool, row: int, column: int, down: int, right: int) -> np.float32:
    """The jump on arriving at a sample by a move of (down, right)."""
    a, b = _value(values, row - 2 * down, column - 2 * right), _value(values, row - down, column - right)
    c, d = _value(values, row, column), _value(values, row + down, column + right)
    return jump(difference(a, b, categorical), difference(b, c, categorical), difference(c, d, categorical))


@helper
def _judge(
    values: Floats, categorical: bool, hits: Hits, noise: Floats, line: int, start: int, stop: int
) -> tuple[float, float, float, float, float, float, float, float]:
    size = _typical_jump(values, categorical, hits, line, start, stop)
    # Chance hits may have drawn a cliff's run out past the place where it leaves the line.
    while abs(_jump_at(values, categorical, start, line, 0, 1)) < 0.3 * size:
        start += 1
    while abs(_jump_at(values, categorical, stop - 1, line, 0, 1)) < 0.3 * size:
        stop -= 1
    length, level = stop - start, 0.0
    for row in range(start, stop):
        level += noise[row // SEGMENT, line] / length
    above = _rival(values, categorical, line, start, -1)
    below = _rival(values, categorical, line, stop - 1, 1)
    height = straightness = 0.0
    if above >= 0 or below >= 0 or length >= min(_SHORTEST_CROSSING, len(values)):
        height = length * math.log(min(size / max(level, _MARGIN * max(above, below)), _MOST_CONTRAST))
        follow = max(_follow(values, hits, line, start, -1), _follow(values, hits, line, stop - 1, 1))
        straightness = float(length - _CURVE * follow)
    return (
        float(line),
        float(start),
        float(stop),
        size,
        height if height > 0 else 0.0,
        straightness,
        float(_arm(values, categorical, line, start, max(level, 0.3 * size), length)),
        float(_arm(values, categorical, line, stop, max(level, 0.3 * size), length)),
    )


@helper
def _typical_jump(values: Floats, categorical: bool, hits: Hits, line: int, start: int, stop: int) -> float:
    """A geometric mean, which one cliff that crosses the run cannot raise much."""
    logarithm, product, count = 0.0, 1.0, 0
    for row in range(start, stop):
        if _is_hit(hits, line, row):
            product *= abs(_jump_at(values, categorical, row, line, 0, 1))
            count += 1
            if count % 6 == 0:  # the most float32s whose product always fits a float64
                logarithm, product = logarithm + math.log(product), 1.0
    return math.exp((logarithm + math.log(product)) / count)


@helper
def _rival(values: Floats, categorical: bool, line: int, end: int, way: int) -> float:
    """The highest jump of the run's own sign on the lines beside its end; -1 if the end is out of sight."""
    if not abs(_value(values, end + way, line) - _value(values, end + way, line - 1)) < np.inf:
        return -1.0
    sign = 1.0 if categorical or _jump_at(values, categorical, end, line, 0, 1) > 0 else -1.0
    rival = 0.0
    for row in range(end, end + 3 * way, way):
        highest, total, count = -np.inf, 0.0, 0
        for other in range(line - 4, line + 5):
            step = sign * difference(_value(values, row, other - 1), _value(values, row, other), categorical)
            if other != line and step == step:
                highest, total, count = max(highest, step), total + step, count + 1
        if count > 1:
            rival = max(rival, highest - (total - highest) / (count - 1))
    return rival


@helper
def _follow(values: Floats, hits: Hits, line: int, end: int, way: int) -> int:
    """How far a run on the next line carries on from this end. One that goes out of sight may be endless."""
    longest = 0
    for other in (line - 1, line + 1):
        count = 0
        while _is_hit(hits, other, end + way * (count + 1)):
            count += 1
        if count and math.isnan(_value(values, end + way * (count + 1), other)):
            return len(values)
        longest = max(longest, count)
    return longest


@helper
def _arm(values: Floats, categorical: bool, line: int, row: int, least: float, limit: int) -> int:
    """How far, up to `limit`, a jump of at least `least` leads away sideways above this row."""
    longest = 0
    for first, way in ((line, 1), (line - 1, -1)):
        count = 0
        while count < limit and abs(_jump_at(values, categorical, row, first + way * count, 1, 0)) > least:
            count += 1
        longest = max(longest, count)
    return longest
