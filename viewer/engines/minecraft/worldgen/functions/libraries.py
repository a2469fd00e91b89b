"""The function types that Larion and Lithostitched add."""

from functools import partial

from viewer.compute.graph import Node, apply, both, select
from viewer.compute.jit.ops import Op
from viewer.engines.minecraft.libraries.placement import closed_range
from viewer.engines.minecraft.worldgen.arithmetic import (
    add,
    clamp,
    clamped_lerp,
    equal,
    less,
    sign,
    truncated,
)
from viewer.engines.minecraft.worldgen.documents import Value
from viewer.engines.minecraft.worldgen.functions.maths import binary, unary
from viewer.engines.minecraft.worldgen.lowering import BlockNodes, Lowering, Rule, choice

_BORDER = 30_000_000


def _root(a: Node) -> Node:
    return select(less(0, a), apply(Op.SQRT, a), 0)


def _flat_warp(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    """Each warp is cut to whole blocks before it is added."""
    east, south = (truncated(lowering.lower(value.at(key), place)) for key in ("warp_x", "warp_z"))
    return lowering.lower(value.at("input"), BlockNodes(place.x + east, place.y, place.z + south))


def _shift(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    """Each shift is added first, and the sum is cut to whole blocks."""
    shifts = (lowering.lower(value.at(f"shift_{axis}"), place) for axis in BlockNodes._fields)
    moved = (add(block, shift) for block, shift in zip(place, shifts, strict=True))
    return lowering.lower(
        value.at("input"), BlockNodes(*(each if each in place else truncated(each) for each in moved))
    )


def _mix(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    return clamped_lerp(
        *(lowering.lower(value.at(key), place) for key in ("input", "argument1", "argument2"))
    )


def _select(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    tested, chosen = (lowering.lower(value.at(key), place) for key in ("input", "fallback"))
    for selection in reversed(value.at("selections").items()):
        low, high = closed_range(selection.at("range"))
        is_inside = both(apply(Op.LE, low, tested), apply(Op.LE, tested, high))
        chosen = select(is_inside, lowering.lower(selection.at("function"), place), chosen)
    return chosen


RULES: dict[str, Rule] = {
    "larion:flat_domain_warp": _flat_warp,
    "larion:x": lambda lowering, value, place: clamp(place.x, -_BORDER, _BORDER),
    "larion:z": lambda lowering, value, place: clamp(place.z, -_BORDER, _BORDER),
    "larion:sine": unary(partial(apply, Op.SIN)),
    "larion:signum": unary(sign),
    "larion:sqrt": unary(_root),
    "larion:div": binary(lambda a, b: select(equal(b, 0), 0, a / b)),
    "lithostitched:axis": lambda lowering, value, place: choice(value.at("axis"), place._asdict()),
    **{
        f"lithostitched:{op.name.lower()}": unary(partial(apply, op))
        for op in (Op.SIN, Op.COS, Op.FLOOR, Op.CEIL, Op.SQRT)
    },
    "lithostitched:wrapped_marker": Lowering.wrapped,
    "lithostitched:mix": _mix,
    "lithostitched:select": _select,
    "lithostitched:shift": _shift,
}
