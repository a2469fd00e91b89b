"""Straight runs of jumps, and how unlike a natural cliff each one is.

A cliff, a terrace or a biome boundary can follow a line for a while, but then it moves on to the next line,
as high as before. A seam just stops, or turns a right angle.
"""

import math

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.seams.kernels.hits import five_in_a_row, is_hit, may_turn, run_through, streak
from viewer.analysis.seams.kernels.layout import CLIFF_POWER, END_WEIGHT, RUN_WIDTH, SEGMENT, Floats, Hits
from viewer.analysis.seams.kernels.lines import difference, jump
from viewer.analysis.seams.kernels.tables import as_table
from viewer.compute.jit.compiler import inline, kernel, routine
from viewer.compute.jit.machine_types import trailing_zeros

_Row = tuple[float, float, float, float, float, float, float, float]

_LEAST_SCORE, _LEAST_STRAIGHTNESS = 3, 9  # lower scores are too common to be worth keeping
_CLIFF = 3  # times the noise
_ALIKE = 0.01  # rounding steps that were scaled afterwards differ by less than this share
_FADED = 0.2  # of a run's height
_MOST_CONTRAST = 20.0
_MARGIN = 1.3  # by which a run must be higher than what surrounds it
_END_ROWS, _END_LINES = 6, 4  # how far around an end other jumps are sought
_CURVE = 6  # at a parabola's tip, a run is less than 5 times as long as the next one
_COMMON_LENGTH = 8  # at two samples a cell; any boundary is straight for so long
_SHORTEST_CROSSING = 64  # a run whose ends are out of sight tells little unless it is long


@kernel
def trace_runs(
    values: Floats, categorical: bool, hits: Hits, noise: Floats, crossing: Hits, cliffs: NDArray[np.float64]
) -> NDArray[np.float64]:
    """A row with the fields of `RUN` for each run that is at all unusual.

    `crossing` holds the hits of the transposed patch. Each line's runs that are far above the noise are
    counted in `cliffs[0]`, and their sizes to the `CLIFF_POWER` are added to `cliffs[1]`. Among categories,
    `cliffs[2]` sums the length that is straighter than a boundary's curve accounts for.
    """
    segments, columns = hits.shape
    found = []
    traced, seeds = np.zeros(columns, np.int64), np.empty(columns, np.uint16)
    for segment in range(segments):
        five_in_a_row(hits, segment, seeds)
        for line in range(columns):
            bits, top = np.int64(seeds[line]), segment * SEGMENT
            while bits := bits & -1 << min(max(traced[line] - top, 0), SEGMENT):
                start, stop = run_through(hits, line, top + trailing_zeros(bits))
                traced[line] = stop
                peak = start + 1 if categorical else _peak(values, categorical, line, start, stop)
                size = abs(_jump_at(values, categorical, peak, line, 0, 1))
                if size > _CLIFF * noise[peak // SEGMENT, line]:
                    cliffs[0, line] += 1
                    cliffs[1, line] += size**CLIFF_POWER
                if categorical and stop - start > _COMMON_LENGTH:
                    follow = max(
                        _follow(values, categorical, hits, line, start - 1, -1),
                        _follow(values, categorical, hits, line, stop, 1),
                    )
                    cliffs[2, line] += max(stop - start - _COMMON_LENGTH - follow, 0) / 2
                if not _is_plain(values, categorical, hits, crossing, line, start, stop, peak):
                    run = _judge(values, categorical, hits, noise, crossing, line, start, stop)
                    if max(run[4], run[6], run[7]) >= _LEAST_SCORE or run[5] >= _LEAST_STRAIGHTNESS:
                        found.append(run)
    return as_table(found, RUN_WIDTH)


@inline
def _at(values: Floats, categorical: bool, row: int, column: int) -> np.float32:
    """One sample. Categories are read as if every row and column were doubled."""
    return np.float32(values[row >> categorical, column >> categorical])


@inline
def _rows(values: Floats, categorical: bool) -> int:
    return len(values) << categorical


@inline
def _jump_at(values: Floats, categorical: bool, row: int, column: int, down: int, right: int) -> float:
    """The jump on arriving at a sample by a move of (down, right)."""
    a, b = (
        _at(values, categorical, row - 2 * down, column - 2 * right),
        _at(values, categorical, row - down, column - right),
    )
    c, d = _at(values, categorical, row, column), _at(values, categorical, row + down, column + right)
    before, after = difference(a, b, categorical), difference(c, d, categorical)
    return np.float64(jump(before, difference(b, c, categorical), after))


@inline
def _peak(values: Floats, categorical: bool, line: int, start: int, stop: int) -> int:
    """The row of the highest jump, of every third."""
    peak, highest = start, 0.0
    for row in range(start + 1, stop - 1, 3):
        size = abs(_jump_at(values, categorical, row, line, 0, 1))
        if size > highest:
            peak, highest = row, size
    return peak


@routine
def _is_plain(
    values: Floats, categorical: bool, hits: Hits, crossing: Hits, line: int, start: int, stop: int, peak: int
) -> bool:
    """A quick way out for most runs of a rounded field.

    Their jumps go up and down by turns, or they carry on along the next line, just as high.
    """
    here = _jump_at(values, categorical, peak, line, 0, 1)
    if abs(here + _jump_at(values, categorical, peak + 1, line, 0, 1)) < _ALIKE * abs(here):
        return True
    for end in (start, stop):
        if may_turn(crossing, line, min(end, _rows(values, categorical) - 1)) and (
            _arm(values, categorical, crossing, line, end, abs(here), _LEAST_SCORE) == _LEAST_SCORE
        ):
            return False
    needed = max(stop - start - _LEAST_STRAIGHTNESS, 0) // _CURVE + 1
    for attempt in range(4):
        other, way = line - 1 + attempt % 2 * 2, attempt // 2 * 2 - 1
        row = stop if way > 0 else start - 1
        if streak(hits, other, row, way, needed) == needed:
            return bool(abs(_jump_at(values, categorical, row, other, 0, 1) - here) < _ALIKE * abs(here))
    return False


@routine
def _judge(
    values: Floats,
    categorical: bool,
    hits: Hits,
    noise: Floats,
    crossing: Hits,
    line: int,
    start: int,
    stop: int,
) -> _Row:
    start, stop = _trimmed(values, categorical, line, start, stop)
    size = _typical_jump(values, categorical, hits, line, start, stop)
    length, level = stop - start, 0.0
    for row in range(start, stop):
        level += noise[row // SEGMENT, line] / length
    hidden_ends = _is_hidden(values, categorical, line, start - 1, size) + _is_hidden(
        values, categorical, line, stop, size
    )
    follow = max(
        _follow(values, categorical, hits, line, start - 1, -1),
        _follow(values, categorical, hits, line, stop, 1),
    )
    height = _height(values, categorical, line, start, stop, size, level)
    clear = size > _MARGIN**2 * level  # the lines of a noise's lattice are straight too, but faint
    straightness = float(length - _CURVE * follow) * clear
    if follow > _LEAST_SCORE:
        height *= min(END_WEIGHT / length, 1.0)
    if hidden_ends and length < min(_SHORTEST_CROSSING * (3 - hidden_ends), _rows(values, categorical)):
        seen = (2 - hidden_ends) / 2
        height, straightness = seen * height * min(0.75 * END_WEIGHT / length, 1.0), straightness * seen
    return (
        float(line),
        float(start),
        float(stop),
        size,
        height,
        straightness,
        float(_arm(values, categorical, crossing, line, start, size, length * clear)),
        float(_arm(values, categorical, crossing, line, stop, size, length * clear)),
    )


@routine
def _trimmed(values: Floats, categorical: bool, line: int, start: int, stop: int) -> tuple[int, int]:
    """Without the far lower jumps that may have drawn a run out past its true ends."""
    peak = two_back = one_back = 0.0
    for row in range(start, stop):
        here = abs(_jump_at(values, categorical, row, line, 0, 1))
        peak, two_back, one_back = max(peak, min(two_back, one_back, here)), one_back, here
    while abs(_jump_at(values, categorical, start, line, 0, 1)) < _FADED * peak:
        start += 1
    while abs(_jump_at(values, categorical, stop - 1, line, 0, 1)) < _FADED * peak:
        stop -= 1
    return start, stop


@routine
def _typical_jump(values: Floats, categorical: bool, hits: Hits, line: int, start: int, stop: int) -> float:
    """A geometric mean, which one cliff that crosses the run cannot raise much."""
    logarithm, product, count = 0.0, 1.0, 0
    for row in range(start, stop):
        if is_hit(hits, line, row):
            product *= abs(_jump_at(values, categorical, row, line, 0, 1))
            count += 1
            if count % 6 == 0:  # the most float32s whose product always fits a float64
                logarithm, product = logarithm + math.log(product), 1.0
    return math.exp((logarithm + math.log(product)) / count)


@inline
def _in_sight(values: Floats, categorical: bool, line: int, row: int) -> bool:
    return 0 <= row < _rows(values, categorical) and math.isfinite(
        _at(values, categorical, row, line) - _at(values, categorical, row, line - 1)
    )


@routine
def _is_hidden(values: Floats, categorical: bool, line: int, row: int, size: float) -> int:
    """1 if a run does not truly end before this row, but leaves the data or is drowned by noise beside it."""
    return int(
        not _in_sight(values, categorical, line, row)
        or abs(_jump_at(values, categorical, row, line, 0, 1)) > 0.9 * size
    )


@routine
def _height(
    values: Floats, categorical: bool, line: int, start: int, stop: int, size: float, level: float
) -> float:
    length, usual = stop - start, _MARGIN * level
    height = length * math.log(min(size / usual, _MOST_CONTRAST))
    for end, way in ((start, -1), (stop - 1, 1)):
        if height < _LEAST_SCORE:
            return 0.0
        nearby, grain = _around(values, categorical, line, end + way, way, _END_ROWS, size)
        # The highest of many noisy samples is no sign of a cliff, unless it is well above their noise.
        least = _MARGIN * max(nearby * min(nearby / (4 * level), 1.0), grain)
        if least > usual:
            weight = min(length, END_WEIGHT) if nearby > 4 * level else length
            height = min(height, weight * math.log(size / least))
    # Natural slivers have one flat side too: their other sides, as high, meet it at its ends.
    for end, way in ((start, 1), (stop - 1, -1)):
        if height >= _LEAST_SCORE and _around(values, categorical, line, end, way, 3, size)[0] > 0.6 * size:
            return 0.55 * height
    return max(height, 0.0)


@routine
def _around(
    values: Floats, categorical: bool, line: int, top: int, way: int, rows: int, size: float
) -> tuple[float, float]:
    """In some rows of the lines around this one: the most that one stands out, and the grain.

    That is the least by which two of them differ, if at all: in a rounded field, the rounding step.
    """
    nearby, grain = 0.0, np.inf
    first, last = max(line - _END_LINES, 1), min(line + _END_LINES, (values.shape[1] << categorical) - 1)
    for row in range(top, min(max(top + way * rows, -1), _rows(values, categorical)), way):
        highest, lowest, total, count, before = -np.inf, np.inf, 0.0, 0, np.nan
        for other in range(first, last + 1):
            step = float(
                difference(
                    _at(values, categorical, row, other - 1),
                    _at(values, categorical, row, other),
                    categorical,
                )
            )
            if other != line and math.isfinite(step):
                highest, lowest, total, count = max(highest, step), min(lowest, step), total + step, count + 1
                grain = abs(step - before) if _ALIKE * size < abs(step - before) < grain else grain
                before = step
        if count > 1:
            nearby = max(nearby, max(count * highest - total, total - count * lowest) / (count - 1))
        if (
            abs(grain - size) < _ALIKE * size
        ):  # the run is one rounding step high, and nothing further can save it
            break
    return nearby, grain if grain < np.inf else 0.0


@routine
def _follow(values: Floats, categorical: bool, hits: Hits, line: int, row: int, way: int) -> int:
    """How far a run on the next line carries on from this row. One that goes out of sight may be endless."""
    longest = 0
    for other in (line - 1, line + 1):
        count = streak(hits, other, row, way, _rows(values, categorical))
        longest = max(
            longest,
            count
            if not count or _in_sight(values, categorical, other, row + way * count)
            else _rows(values, categorical),
        )
    return longest


@inline
def _arm(
    values: Floats, categorical: bool, crossing: Hits, line: int, row: int, size: float, limit: int
) -> int:
    """How far, up to `limit`, jumps of one sign and a like size lead away sideways just above this row."""
    longest = 0
    for way in range(-1, 2 if row < _rows(values, categorical) else -1, 2):
        first, count, before = line + min(way, 0), 0, 0.0
        while count < limit and is_hit(crossing, row, first + way * count):
            here = _jump_at(values, categorical, row, first + way * count, 1, 0)
            if abs(here) < _FADED * size or here * before < 0:
                break
            count, before = count + 1, here
        longest = max(longest, count)
    return longest
