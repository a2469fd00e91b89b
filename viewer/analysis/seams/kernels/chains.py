"""Sharp jumps, linked from row to row into chains, whatever their direction.

A step of height h gives the third differences (-h, 2h, -h). A smooth slope gives none, and a ridge or a
crease gives another pattern, so they leave no marks.
"""

import math

import numpy as np
from numpy.typing import NDArray

from viewer.analysis.seams.kernels.layout import CHAIN_WIDTH, Floats
from viewer.compute.jit.compiler import inline, kernel, routine

_Marks = NDArray[np.int8]

_CONTRAST = np.float32(4 / 6)  # a mark is 4 times the mean of the 6 third differences beside it
_LEAST_LOBE, _MOST_LOBE = np.float32(0.2), np.float32(0.8)  # of the middle; a clean step has a half
_ROUNDING = np.float32(2.0**-19)  # what float32 adds to a third difference, with room to spare
_GRAINS = 2.9  # a jump of one rounding step is a contour, and makes 2
_REACH = 4  # lines on each side that a mark is compared with
_LONGEST_GAP = 3  # rows
_WIDEST_MOVE = 2  # lines; more than 1, so that a chain follows a cliff past the diagonal
_FEWEST_MARKS = 4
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
    floor = np.float32(_GRAINS * max(_grain(values), resolution))
    for row in range(top, bottom if left < right else top):
        _third_differences(values[row], thirds[2:])
        _mark(thirds[left - _REACH :], values[row, left:right], floor, marks[row, left:right])
    found, words = [], marks.view(np.uint64)
    for row in range(top, bottom):
        for word in range(words.shape[1]):
            for line in range(word * _WORD, (word + 1) * _WORD if words[row, word] else 0):
                if marks[row, line]:
                    count, chain = _follow(values, marks, row, line)
                    if count >= _FEWEST_MARKS:
                        found.append(chain)
    table = np.empty((len(found), CHAIN_WIDTH))
    for index, chain in enumerate(found):
        for field in range(CHAIN_WIDTH):
            table[index, field] = chain[field]
    return table


@routine
def _grain(values: Floats) -> float:
    """The least change that is common between neighbours: in a rounded field, the rounding step."""
    least = np.inf
    for row in range(0, len(values), 16):
        for column in range(1, values.shape[1]):
            change = abs(values[row, column] - values[row, column - 1])
            least = change if 0 < change < least else least
    return least


@routine
def _third_differences(row: Floats, thirds: Floats) -> None:
    second, third, fourth = row[1:], row[2:], row[3:]
    for i in range(len(fourth)):
        thirds[i] = np.float32(3) * (third[i] - second[i]) - (fourth[i] - row[i])


@routine
def _mark(thirds: Floats, row: Floats, floor: np.float32, marks: _Marks) -> None:
    """Set a mark to the sign of its jump. `thirds` starts `_REACH` lines before the first mark."""
    for i in range(len(marks)):
        middle = thirds[i + 4]
        noise = abs(thirds[i]) + abs(thirds[i + 1]) + abs(thirds[i + 2])
        noise += abs(thirds[i + 6]) + abs(thirds[i + 7]) + abs(thirds[i + 8])
        sign = np.float32(1) if middle > 0 else np.float32(-1)
        size, before, after = sign * middle, -sign * thirds[i + 3], -sign * thirds[i + 5]
        is_clear = (size > _CONTRAST * noise) & (size > floor + _ROUNDING * abs(row[i]))
        low, high = _LEAST_LOBE * size, _MOST_LOBE * size
        is_step = (low < before) & (before < high) & (low < after) & (after < high)
        marks[i] = np.int8(np.int32(sign)) if is_clear & is_step else np.int8(0)


@routine
def _follow(
    values: Floats, marks: _Marks, top: int, first: int
) -> tuple[int, tuple[float, float, float, float, float, float, float]]:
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
        size += abs(values[row, line] - values[row, line - 1] - (before + after) / 2)
        level += (values[row, line - 1] == values[row, line - 4]) | (
            values[row, line] == values[row, line + 3]
        )
        row, line = _next_mark(marks, sign, row, line, aside / max(down, 1.0))
    spread, together = rows_squared - rows**2 / count, products - rows * lines / count
    slope = together / max(spread, 1.0)
    scatter = math.sqrt(max(lines_squared - lines**2 / count - slope * together, 0.0) / count)
    middle = first + lines / count + slope * ((last - top) / 2 - rows / count)
    return count, (middle, float(top), float(last + 1), slope, scatter, size / count, level / count)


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
