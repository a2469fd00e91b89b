"""The interpreter's loop: one tape over every patch of a request."""

import numpy as np

from viewer.compute.interpreter.arithmetic import by_lane
from viewer.compute.interpreter.noise import noise
from viewer.compute.interpreter.power import power
from viewer.compute.interpreter.search import (
    collect_columns,
    deal_vectors,
    list_columns,
    open_search,
    spread,
    step_down,
)
from viewer.compute.interpreter.warp import find_corners
from viewer.compute.jit.compiler import inline, routine
from viewer.compute.jit.formula_code import run_formula
from viewer.compute.jit.formulas import FIRST_FORMULA
from viewer.compute.jit.layout import LANES, WIDTH, Array, Control, Record
from viewer.compute.jit.machine_types import (
    Register,
    call_routine,
    get_lane,
    load_wide,
    register,
    set_lane,
    store_rounded,
    store_wide,
)
from viewer.compute.jit.masks import fill, narrow, vectors
from viewer.compute.jit.ops import Op

_SIDE = 16  # of a square patch


@routine
def _coordinates(out: Register, is_x: bool, patch: Record, axis: Array) -> None:
    width, across = patch.width, int(is_x or not patch.is_grid)
    for j in range(patch.height):
        first = patch.column if across else patch.row + j
        for i in range(width):
            set_lane(out, j * width + i, float(np.int64(axis[np.uint64(first + i * across)].words[0])))


@routine
def _store(result: Array, output: int, values: Register, patch: Record) -> None:
    column, width = patch.column, patch.width
    whole = width - width % WIDTH
    for j in range(patch.height):
        line = result[output, patch.row + j if patch.is_grid else 0]
        for i in range(0, whole, WIDTH):
            store_rounded(line, column + i, values[j * width + i])
        for i in range(whole, width):
            line[column + i] = get_lane(values, j * width + i)


@routine
def run(
    code: Array,
    calls: Array,
    routines: Array,
    tables: Array,
    file: Array,
    masks: Array,
    patches: Array,
    xs: Array,
    zs: Array,
    x_corners: Array,
    z_corners: Array,
    steps: Array,
    singles: Array,
    doubles: Array,
) -> None:
    """Fills `singles` or `doubles`, whichever is not empty; both are [output, row, column].

    `xs` and `zs` are the coordinates of the columns and of the rows, each with room for the warp's corners.
    A grid gives only the first of each, and its two `steps`. Points have no steps, and make one row.
    """
    patch, axes = patches[0], (xs, zs, x_corners, z_corners)
    patch.is_grid = len(steps) > 0
    for k in range(2):
        axis = axes[0] if k == 0 else axes[1]
        for i in range(1, len(axis) if patch.is_grid else 0):
            store_wide(axis[i].words, load_wide(axis[i - 1].words) + load_wide(steps[k]))
        find_corners(axis, axes[2] if k == 0 else axes[3])

    columns, rows = len(axes[0]), len(axes[1]) if patch.is_grid else 1
    width = min(columns, max(_SIDE, LANES // rows))
    height = LANES // width
    for row in range(0, rows, height):
        for column in range(0, columns, width):
            patch.column, patch.row, patch.is_warped = column, row if patch.is_grid else column, False
            patch.width, patch.height = min(width, columns - column), min(height, rows - row)
            fill(masks[0], patch.width * patch.height)
            _run_patch(code, calls, routines, tables, file, masks, patch, axes, singles, doubles)


@inline
def _run_patch(
    code: Array,
    calls: Array,
    routines: Array,
    tables: Array,
    file: Array,
    masks: Array,
    patch: Record,
    axes: Array,
    singles: Array,
    doubles: Array,
) -> None:
    place = depth = 0
    while place < len(code):
        step = code[np.uint64(place)]
        place += 1
        op, mask, operands = step.op, masks[step.mask], step.operands
        if op >= FIRST_FORMULA:
            run_formula(op, step.out, operands, file, mask.starts, mask.count)
            continue
        a, b, c, out = operands[0], operands[1], operands[2], register(file, step.out)
        if op == Control.MASK:
            narrow(masks[b], mask, register(file, a), c)
        elif op == Control.SEARCH:
            open_search(out, register(file, a), register(file, b), mask, masks[c])
            depth = 0
            if operands[4]:
                list_columns(masks[c], patch)
                deal_vectors(register(file, a), register(file, b), operands[3], masks[c], patch)
        elif mask.count == 0:
            continue
        elif op == Op.SPREAD:
            for i in vectors(mask):
                out[i] = spread(register(file, a), i, patch)
        elif op == Op.POW:
            power(out, register(file, a), register(file, b), b < 0, mask, masks[-1], patch)
        elif op == Op.NOISE2 or op == Op.NOISE3:
            noise(out, calls[a], op == Op.NOISE3, mask, masks, patch, file, axes, tables)
        elif op == Op.CALL:
            call_routine(routines, a, file, masks, step.mask)
        elif op == Op.X or op == Op.Z:
            _coordinates(out, op == Op.X, patch, axes[0] if op == Op.X else axes[1])
        elif op == Control.REPEAT:
            opening = code[b].operands
            y, steps = register(file, opening[1]), opening[3]
            if patch.pending_count:
                collect_columns(out, register(file, a), steps, mask, patch)
                deal_vectors(register(file, opening[0]), y, steps, mask, patch)
            else:
                step_down(out, register(file, a), y, mask)
                depth += 1
            if mask.count and depth < steps:
                place = b + 1
        elif op != Control.STORE:
            by_lane(op, out, register(file, a), register(file, b), mask, patch)
        elif len(singles):
            _store(singles, b, register(file, a), patch)
        else:
            _store(doubles, b, register(file, a), patch)
