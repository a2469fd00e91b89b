"""The game's functions that only combine the values of others."""

from collections.abc import Callable
from functools import partial

from viewer.compute.graph import ONE, ZERO, Node, apply, both, select
from viewer.compute.jit.ops import Op
from viewer.engines.minecraft.worldgen.arithmetic import (
    add,
    by_threshold,
    clamp,
    equal,
    is_constant,
    less,
    multiply,
    peaks_and_valleys,
    sign,
    single,
    truncated,
)
from viewer.engines.minecraft.worldgen.documents import Value
from viewer.engines.minecraft.worldgen.lowering import BlockNodes, Lowering, Rule, choice
from viewer.engines.minecraft.worldgen.spelling import member
from viewer.engines.minecraft.worldgen.splines import lower_spline
from viewer.engines.minecraft.worldgen.terrain import GROUND_LEVEL


def unary(operation: Callable[[Node], Node]) -> Rule:
    """The rule of a function with one argument."""
    return lambda lowering, value, place: operation(lowering.argument(value, place))


def binary(operation: Callable[[Node, Node], Node]) -> Rule:
    """The rule of a function with two arguments."""
    return lambda lowering, value, place: operation(
        *(lowering.argument(value, place, key) for key in ("argument1", "argument2"))
    )


def _keeping_nan(op: Op, a: Node, b: Node) -> Node:
    return apply(op, a, b) if is_constant(b) else select(equal(b, b), apply(op, a, b), b)


def _cubed(lowering: Lowering, a: Node) -> Node:
    return lowering.rounded(lowering.rounded(a * a) * a)


def _squeeze(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    c = clamp(lowering.argument(value, place), -1, 1)
    return c / 2 - lowering.rounded(_cubed(lowering, c) / 24)


def _power(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    return apply(Op.POW, *(lowering.lower(value.at(key), place) for key in ("base", "exponent")))


def _lerp(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    alpha, first, second = (lowering.lower(value.at(key), place) for key in ("alpha", "first", "second"))
    if alpha in (ZERO, ONE):
        return first if alpha == ZERO else second
    between = first + lowering.rounded(alpha * lowering.rounded(second - first))
    return select(equal(alpha, 0), first, select(equal(alpha, 1), second, between))


def _to_multiple(whole: Callable[[Node], Node], lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    number = lowering.lower(value.at("input"), place)
    multiple = lowering.lower(given, place) if (given := value.get("multiple")) else ONE
    return select(equal(multiple, 0), number, whole(lowering.rounded(number / multiple)) * multiple)


def _clamp(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    return clamp(
        lowering.lower(value.at("input"), place), *(lowering.limit(value.at(key)) for key in ("min", "max"))
    )


def _range_choice(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    tested = lowering.lower(value.at("input"), place)
    low, high = (lowering.limit(value.at(key)) for key in ("min_inclusive", "max_exclusive"))
    inside, outside = (lowering.lower(value.at(key), place) for key in ("when_in_range", "when_out_of_range"))
    return select(both(apply(Op.LE, low, tested), less(tested, high)), inside, outside)


def _interval_select(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    thresholds, functions = value.at("thresholds").items(), value.at("functions").items()
    if len(functions) != len(thresholds) + 1:
        raise value.error(
            f"{len(thresholds)} thresholds need {len(thresholds) + 1} functions, not {len(functions)}"
        )
    tested, limits = lowering.lower(value.at("input"), place), list(map(lowering.limit, thresholds))
    return by_threshold(tested, limits, [lowering.lower(each, place) for each in functions])


def _spline(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    node = lower_spline(value.at("spline"), lambda each: lowering.lower(each, place), lowering.number)
    return node if lowering.version.since("1.19") else _limited(lowering, node, value)


def _limited(lowering: Lowering, node: Node, value: Value) -> Node:
    low, high = value.get("min_value"), value.get("max_value")
    return clamp(node, lowering.number(low), lowering.number(high)) if low and high else node


def _terrain_shaper(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    keys = {"continents": "continentalness", "erosion": "erosion", "weirdness": "weirdness"}
    inputs = {name: lowering.lower(value.at(key), place) for name, key in keys.items()}
    inputs["ridges"] = peaks_and_valleys(inputs["weirdness"])
    name = value.at("spline").text()
    curve = lowering.dimension.settings.at("noise").at("terrain_shaper").at(name)
    node = lower_spline(curve, lambda coordinate: choice(coordinate, inputs), lowering.number)
    return _limited(lowering, single(node + single(GROUND_LEVEL)) if name == "offset" else node, value)


_UNARY: dict[str, Callable[[Node], Node]] = {
    "abs": partial(apply, Op.ABS),
    "negate": partial(apply, Op.NEG),
    "sqrt": partial(apply, Op.SQRT),
    "log": partial(apply, Op.LOG),
    "sign": sign,
    "square": lambda a: a * a,
    "half_negative": lambda a: select(less(0, a), a, a * 0.5),
    "quarter_negative": lambda a: select(less(0, a), a, a * 0.25),
    **dict.fromkeys(("invert", "reciprocal"), lambda a: 1.0 / a),
    **dict.fromkeys(
        ("cache", "cache_2d", "cache_once", "cache_all_in_cell", "interpolated", "blend_density"), lambda a: a
    ),
}
_BINARY: dict[str, Callable[[Node, Node], Node]] = {
    "add": add,
    "sub": partial(apply, Op.SUB),
    "mul": multiply,
    "div": partial(apply, Op.DIV),
    "min": partial(_keeping_nan, Op.MIN),
    "max": partial(_keeping_nan, Op.MAX),
}
_TO_WHOLE: dict[str, Callable[[Node], Node]] = {
    "floor": partial(apply, Op.FLOOR),
    "ceil": partial(apply, Op.CEIL),
    "round": lambda a: apply(Op.FLOOR, a + 0.5),
    "truncate": truncated,
}
RULES: dict[str, Rule] = {
    **{name: unary(operation) for name, operation in _UNARY.items()},
    **{name: binary(operation) for name, operation in _BINARY.items()},
    **{name: partial(_to_multiple, whole) for name, whole in _TO_WHOLE.items()},
    "constant": lambda lowering, value, place: lowering.limit(member(value, "argument")),
    "blend_alpha": lambda lowering, value, place: ONE,
    "blend_offset": lambda lowering, value, place: ZERO,
    "beardifier": lambda lowering, value, place: ZERO,
    "cube": lambda lowering, value, place: _cubed(lowering, lowering.argument(value, place)),
    "squeeze": _squeeze,
    "pow": _power,
    "lerp": _lerp,
    "clamp": _clamp,
    "range_choice": _range_choice,
    "interval_select": _interval_select,
    "spline": _spline,
    "terrain_shaper_spline": _terrain_shaper,
}
