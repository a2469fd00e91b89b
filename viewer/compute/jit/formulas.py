"""Plain arithmetic, as a table of formulas. Each is one instruction and one loop.

An instruction costs about as much as its loads and stores, so common chains of operations have a formula
of their own. Every operation in it is still rounded by itself, which leaves the result unchanged.
"""

from typing import Any, TypeAlias

from viewer.compute.jit.ops import Op

Operation: TypeAlias = tuple[Any, ...]
Formula: TypeAlias = Operation | float | str
"""An operation and its arguments; a number; or an operand, of which "a" is the first. A capital must be a
constant. A part that appears twice is computed once."""


def _clamps(value: Formula, low: Formula = "D", high: Formula = "E") -> list[Operation]:
    """Returns the usual spellings of a clamp, which differ in what they make of NaN.

    The last is two early returns.
    """
    below, above = (Op.LT, value, low), (Op.LT, high, value)
    return [
        (Op.MIN, (Op.MAX, value, low), high),
        (Op.MAX, low, (Op.MIN, high, value)),
        (Op.MIN, high, (Op.MAX, low, value)),
        (Op.SELECT, (Op.OR, below, above), (Op.SELECT, below, low, high), value),
    ]


def _smoothstep(t: Formula) -> Operation:
    return (Op.MUL, (Op.MUL, t, t), (Op.SUB, 3.0, (Op.MUL, 2.0, t)))


_RAMP = (Op.DIV, (Op.SUB, "a", "b"), "C")
_SCALED = (Op.ADD, (Op.MUL, "a", "B"), "C")
_COMPARISONS = [(op, "a", "b") for op in (Op.LT, Op.LE, Op.EQ)]
# A biome rule's membership, which rises below B and falls above it.
_RISING = (Op.LT, "a", "B")
_SLOPE = _smoothstep(_clamps((Op.DIV, (Op.SUB, "a", (Op.SELECT, _RISING, "D", "E")), "C"), 0.0, 1.0)[0])
_MEMBERSHIP = (Op.SELECT, _RISING, _SLOPE, (Op.SUB, 1.0, _SLOPE))

FORMULAS: tuple[Operation, ...] = (
    (Op.MUL, _MEMBERSHIP, "f"),
    _MEMBERSHIP,
    *map(_smoothstep, _clamps(_RAMP, 0.0, 1.0)),
    _smoothstep("a"),
    *_clamps(_RAMP),
    *_clamps("a"),
    (Op.MAX, "D", _RAMP),
    _RAMP,
    (Op.MIN, "c", (Op.SELECT, (Op.LT, "a", "b"), "D", "E")),
    (Op.ADD, _SCALED, (Op.MUL, "d", "E")),
    (Op.ADD, (Op.MUL, _SCALED, "D"), "e"),
    (Op.MUL, _SCALED, "d"),
    _SCALED,
    (Op.ADD, (Op.MUL, "a", "B"), (Op.MUL, "c", "D")),
    (Op.ADD, (Op.MUL, "a", "B"), "c"),
    (Op.ADD, (Op.MUL, "a", "b"), "c"),
    (Op.ADD, (Op.ADD, "a", "b"), "c"),
    (Op.SUB, (Op.ADD, "a", "b"), "c"),
    (Op.SUB, "a", (Op.MUL, "b", "c")),
    (Op.SUB, "A", (Op.ABS, "b")),
    (Op.MUL, (Op.MUL, (Op.MUL, "a", "b"), "c"), "d"),
    (Op.MUL, (Op.MUL, "a", "b"), "c"),
    (Op.MUL, (Op.SUB, "a", "b"), "c"),
    (Op.MUL, (Op.ADD, "a", "b"), "c"),
    (Op.MAX, (Op.MAX, "a", "b"), "c"),
    (Op.AND, (Op.LE, "a", "b"), (Op.LE, "b", "c")),
    (Op.SELECT, (Op.AND, "a", "b"), "c", "d"),
    *[(Op.SELECT, comparison, "c", "d") for comparison in _COMPARISONS],
    *[(Op.AND, "c", comparison) for comparison in _COMPARISONS],
    (Op.OR, "c", (Op.EQ, "a", "b")),
    *[(op, "a", "b") for op in (Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.MIN, Op.MAX, Op.AND, Op.OR)],
    *[(op, "a") for op in (Op.NEG, Op.ABS, Op.FLOOR, Op.CEIL, Op.SQRT, Op.SINGLE, Op.NOT)],
    *_COMPARISONS,
    (Op.SELECT, "a", "b", "c"),
)
"""The first that fits is used."""
FIRST_FORMULA = 128
"""The instruction code of FORMULAS[0]."""


def operand_number(letter: str) -> int:
    return ord(letter.lower()) - ord("a")
