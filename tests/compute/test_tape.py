import numpy as np
import pytest
from numpy.testing import assert_array_equal

from viewer.compute.evaluate import Program
from viewer.compute.graph import Seeds, Y, apply, both, constant, descend, integer, noise2, select, walk
from viewer.compute.jit.formulas import FIRST_FORMULA, FORMULAS, operand_number
from viewer.compute.jit.layout import REGISTER_SIZE, Control
from viewer.compute.jit.ops import Op
from viewer.compute.tape import build_tape


def wave(salt):
    return noise2(Seeds(1, 2), constant(0.3), integer(salt))


def ops(*outputs):
    return build_tape(outputs).code["op"].tolist()


def noise_masks(*outputs):
    code = build_tape(outputs).code
    return code["mask"][code["op"] == Op.NOISE2].tolist()


def build(formula, role=None):
    """The formula on constants and on varied values, which include ties, NaN and infinity."""
    if isinstance(formula, float):
        return constant(formula)
    if not isinstance(formula, str):
        op, *parts = formula
        truths = {Op.AND: 2, Op.OR: 2, Op.NOT: 1, Op.SELECT: 1}.get(op, 0)
        return apply(op, *[build(part, "truth" if k < truths else None) for k, part in enumerate(parts)])
    number = operand_number(formula)
    if formula.isupper():
        return constant([0.7, 0.3, 1.7, -0.4, 0.9, -0.1, 0.6][number])
    if role == "truth":
        return apply(Op.FMOD, apply(Op.LT, wave(number), 0.0), 2.0)
    return apply(Op.LOG, apply(Op.FLOOR, wave(number) * 4 + 2))


@pytest.mark.parametrize("number", range(len(FORMULAS)))
def test_each_formula_is_used_and_gives_what_its_separate_steps_give(number):
    node, blocks = build(FORMULAS[number]), range(40)
    operands = [part for part in walk([node]) if part.op in (Op.LOG, Op.FMOD)]
    assert ops(*operands, node)[-2] == FIRST_FORMULA + number
    separately = Program(list(walk([node]))).on_grid(blocks, blocks)[-1]  # an output is never fused away
    assert len(np.unique(separately)) > 1
    assert_array_equal(Program([*operands, node]).on_grid(blocks, blocks)[-1], separately)


def test_noise_that_one_arm_needs_runs_under_a_mask():
    truth = apply(Op.LT, wave(0), 0.0)
    assert noise_masks(select(truth, wave(1), wave(2))) == [0, 1, 2]
    assert noise_masks(select(truth, wave(1), wave(1) + 1)) == [0, 0]
    assert noise_masks(select(truth, wave(1), 0.0), wave(1)) == [0, 0]


def test_work_without_y_leaves_a_search_and_stays_lazy():
    enabled = apply(Op.LT, wave(0), 0.0)
    search = descend(constant(9), both(enabled, apply(Op.LT, Y, wave(1))), 20)
    code = ops(search)
    assert Op.NOISE2 not in code[code.index(Control.SEARCH) :]
    assert noise_masks(search) == [0, 1]


def test_registers_are_reused():
    total = sum((wave(salt) for salt in range(1, 200)), wave(0))
    tape = build_tape([total, *[wave(salt) for salt in range(200, 400)]])
    assert tape.file_size - len(tape.constants) <= 3 * REGISTER_SIZE
