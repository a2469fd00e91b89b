"""Sharp jumps, linked from row to row into chains, whatever their direction.

A step of height h gives the third differences (-h, 2h, -h). A ridge one sample wide gives
(-h, 3h, -3h, h). A sharp turn gives (a, b - a, -b), and a smooth slope next to nothing.
"""

import math

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.seams.kernels.layout import CHAIN_WIDTH, FOLD, RIDGE, STEP, Floats
from viewer.analysis.seams.kernels.tables import as_table
from viewer.compute.jit.compiler import inline, kernel, routine

_Marks = NDArray[np.int8]
_Row = tuple[float, float, float, float, float, float, float, float]

_CONTRAST = np.float32(4 / 6)  # a mark is 4 times the mean of the 6 third differences beside it
_LEAST_LOBE, _MOST_LOBE = np.float32(0.2), np.float32(0.8)  # of the middle; a clean step has a half
_RIDGE_LOBE = np.float32(1.3)  # of the middle; a clean ridge has 1
_FOLD_CONTRAST = np.float32(10 / 6)
_FAINT = 0.1  # of the usual step; a larger turn is a ridge, a valley or a facet, and is meant
_BALANCED = np.float32(0.25)  # of a turn, that its third differences may sum to
_ROUNDING = np.float32(2.0**-19)  # what float32 adds to a third difference, with room to spare
_GRAINS = 2.9  # a jump of one rounding step is a contour, and makes 2
_REACH = 4  # lines on each side that a mark is compared with
_LONGEST_GAP = 3  # rows
_WIDEST_MOVE = 2  # lines; more than 1, so that a chain follows a cliff past the diagonal
_FEWEST_MARKS = 4
_SAMPLED_ROWS = 16  # one in so many tells the usual change
_WORD = 8  # marks that are skipped at once


@kernel
def trace_chains(
    values: Floats, resolution: float, top: int, bottom: int, left: int, right: int
) -> NDArray[np.float64]:
    """Return a row with the fields of `CHAIN` for each chain within these rows and lines."""
    columns = values.shape[1]
    left, right = max(left, _REACH + 2), min(right, columns - _REACH - 1)
    marks = np.zeros((bottom + _LONGEST_GAP, (columns // _WORD + 1) * _WORD), np.int8)
    thirds = np.zeros(columns, np.float32)
    grain, usual = _changes(values)
    floor, faint = np.float32(_GRAINS * max(grain, resolution)), np.float32(_FAINT * usual)
    for row in range(top, bottom if left < right else top):
        _third_differences(values[row], thirds[2:])
        _mark(thirds[left - _REACH :], values[row, left:right], floor, faint, marks[row, left:right])
    found, words = [], marks.view(np.uint64)
    for row in range(top, bottom):
        for word in range(words.shape[1]):
            for line in range(word * _WORD, (word + 1) * _WORD if words[row, word] else 0):
                if marks[row, line]:
                    count, chain = _follow(values, marks, row, line)
                    if count >= _FEWEST_MARKS:
                        found.append(chain)
    return as_table(found, CHAIN_WIDTH)


@routine
def _changes(values: Floats) -> tuple[float, float]:
    """The least change between neighbours, which is a rounded field's rounding step; and the mean one."""
    least, total, count = np.inf, 0.0, 0
    for row in range(0, len(values), _SAMPLED_ROWS):
        for column in range(1, values.shape[1]):
            change = abs(values[row, column] - values[row, column - 1])
            if 0 < change < np.inf:
                least, total, count = min(least, change), total + change, count + 1
    return least, total / max(count, 1)


@routine
def _third_differences(row: Floats, thirds: Floats) -> None:
    second, third, fourth = row[1:], row[2:], row[3:]
    for i in range(len(fourth)):
        thirds[i] = np.float32(3) * (third[i] - second[i]) - (fourth[i] - row[i])


@routine
def _mark(thirds: Floats, row: Floats, floor: np.float32, faint: np.float32, marks: _Marks) -> None:
    """Mark each line with its shape times its sign. `thirds` starts `_REACH` lines before the first mark."""
    for i in range(len(marks)):
        before, middle, after = thirds[i + 3], thirds[i + 4], thirds[i + 5]
        noise = abs(thirds[i]) + abs(thirds[i + 1]) + abs(thirds[i + 2])
        noise += abs(thirds[i + 6]) + abs(thirds[i + 7]) + abs(thirds[i + 8])
        least = floor + _ROUNDING * abs(row[i])

        turn = abs(before - after)
        is_fold = (turn > _FOLD_CONTRAST * noise) & (least + least < turn) & (turn < faint)
        is_fold &= abs(before + middle + after) < _BALANCED * turn
        is_fold &= (turn >= abs(thirds[i + 2] - middle)) & (turn > abs(middle - thirds[i + 6]))
        fold = (np.int32(FOLD) if before > after else np.int32(-FOLD)) if is_fold else np.int32(0)

        size = abs(middle)
        first, second = (-before, -after) if middle > 0 else (before, after)
        low, high = _LEAST_LOBE * size, _MOST_LOBE * size
        is_jump = (size > _CONTRAST * noise) & (size > least) & (low < first) & (first < high)
        is_jump &= (low < second) & (second < _RIDGE_LOBE * size)
        is_jump &= (second < high) | (size > least + least)  # a ridge of one rounding step makes 3
        shape = np.int32(STEP) if second < high else np.int32(RIDGE)
        marks[i] = np.int8((shape if middle > 0 else -shape) if is_jump else fold)


@routine
def _follow(values: Floats, marks: _Marks, top: int, first: int) -> tuple[int, _Row]:
    """Use up the marks of the chain that starts here. Returns their number, and the chain."""
    sign, row, line, last = marks[top, first], top, first, top
    count = level = 0
    rows = lines = rows_squared = products = lines_squared = size = 0.0
    while row >= 0:
        marks[row, line], last = 0, row
        down, aside = float(row - top), float(line - first)
        count, rows, lines = count + 1, rows + down, lines + aside
        rows_squared, lines_squared = rows_squared + down**2, lines_squared + aside**2
        products += down * aside
        before = values[row, line - 1] - values[row, line - 2]
        after = values[row, line + 1] - values[row, line]
        jump = values[row, line] - values[row, line - 1] - (before + after) / 2
        size += abs(after - before if abs(sign) == FOLD else jump)
        level += (values[row, line - 1] == values[row, line - 4]) | (
            values[row, line] == values[row, line + 3]
        )
        row, line = _next_mark(marks, sign, row, line, aside / max(down, 1.0))
    spread, together = rows_squared - rows**2 / count, products - rows * lines / count
    slope = together / max(spread, 1.0)
    scatter = math.sqrt(max(lines_squared - lines**2 / count - slope * together, 0.0) / count)
    middle = first + lines / count + slope * ((last - top) / 2 - rows / count)
    return count, (
        middle,
        float(top),
        float(last + 1),
        slope,
        scatter,
        size / count,
        level / count,
        abs(float(sign)),
    )


@inline
def _next_mark(marks: _Marks, sign: np.int8, row: int, line: int, slope: float) -> tuple[int, int]:
    """The mark in the nearest row below that best keeps the course, or (-1, -1)."""
    for gap in range(1, _LONGEST_GAP + 1):
        best, reach = -1, max(_WIDEST_MOVE, gap)
        aim = line + slope * gap
        for other in range(line - reach, line + reach + 1):
            if marks[row + gap, other] == sign and (best < 0 or abs(other - aim) < abs(best - aim)):
                best = other
        if best >= 0:
            return row + gap, best
    return -1, -1
