"""The game's functions that depend on the place: noises, gradients, and those that move their input."""

from collections.abc import Callable
from functools import partial, reduce

from viewer.compute.graph import ZERO, Node, Y, apply, constant, descend, maximum, select, substitute, walk
from viewer.compute.jit.ops import Op
from viewer.engines.minecraft.worldgen.arithmetic import (
    add,
    by_threshold,
    clamp,
    clamped_lerp,
    less,
    multiply,
)
from viewer.engines.minecraft.worldgen.documents import Value
from viewer.engines.minecraft.worldgen.lowering import (
    CORNER,
    Y_RANGE,
    BlockNodes,
    Gradient,
    Lowering,
    Rule,
    choice,
)
from viewer.engines.minecraft.worldgen.noises import blended_octaves, islands
from viewer.engines.minecraft.worldgen.spelling import member

COORDINATES = (-(2**31), 2**31 - 1)
AXES = {axis: axis for axis in BlockNodes._fields}

# The limits between rarities, and the rarities.
_RARITIES = {
    "type_1": ((-0.5, 0.0, 0.5), (0.75, 1.0, 1.5, 2.0)),
    "type_2": ((-0.75, -0.5, 0.5, 0.75), (0.5, 0.75, 1.0, 2.0, 3.0)),
}
# From how far a coordinate is along a gradient, to how far its value is.
_TILINGS: dict[str, Callable[[Node], Node]] = {
    "clamp_to_edge": lambda t: t,
    "repeat": lambda t: t - apply(Op.FLOOR, t),
    "mirrored_repeat": lambda t: apply(Op.ABS, t - 2 * apply(Op.FLOOR, t / 2 + 0.5)),
}
_METRICS: dict[str, Callable[[list[Node]], Node]] = {
    "euclidean": lambda gaps: apply(Op.SQRT, reduce(add, [gap * gap for gap in gaps])),
    "euclidean_squared": lambda gaps: reduce(add, [gap * gap for gap in gaps]),
    "manhattan": lambda gaps: reduce(add, gaps),
    "chebyshev": lambda gaps: reduce(maximum, gaps),
}


def shifted_noise(lowering: Lowering, value: Value, place: BlockNodes, across: float, up: float) -> Node:
    """The function's noise at these scales, moved by whichever shifts it has."""
    position = []
    for axis, scale, block in zip(AXES, (across, up, across), place, strict=True):
        shift = value.get(f"shift_{axis}")
        position.append(add(multiply(scale, block), lowering.lower(shift, place) if shift else ZERO))
    return lowering.noise(value.at("noise"), *position)


def _noise(lowering: Lowering, value: Value, place: BlockNodes, needs_shifts: bool) -> Node:
    scales = [lowering.number(value.at(key)) for key in ("xz_scale", "y_scale")]
    if needs_shifts:
        for axis in AXES:
            value.at(f"shift_{axis}")
    elif lowering.is_before("26.3", value):
        value = value._replace(data={"noise": value.at("noise").data})  # the game passes over stray shifts
    return shifted_noise(lowering, value, place, *scales)


def _shift(lowering: Lowering, value: Value, place: BlockNodes, axes: str) -> Node:
    blocks = place._asdict() | {"0": ZERO}
    position = [multiply(0.25, blocks[axis]) for axis in axes]
    return multiply(4, lowering.noise(member(value, "argument"), *position))


def _weird_scaled(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    tested = lowering.lower(value.at("input"), place)
    rarity = by_threshold(tested, *choice(value.at("rarity_value_mapper"), _RARITIES))
    return rarity * apply(Op.ABS, lowering.noise(value.at("noise"), *(block / rarity for block in place)))


def _blended_noise(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    if not value.get("xz_scale"):
        raise value.error("old_blended_noise is supported only with its scales, as from 1.19")
    across, up = (684.412 * lowering.number(value.at(key)) for key in ("xz_scale", "y_scale"))
    wider, taller = (value.at(key).number(0.001, 1000) for key in ("xz_factor", "y_factor"))
    smear, randomness = (
        up * lowering.number(value.at("smear_scale_multiplier")),
        lowering.dimension.randomness,
    )
    x, y, z = place.x * across, place.y * up, place.z * across
    low, high = (blended_octaves(randomness, part, smear)(x, y, z) / 512 for part in (0, 1))
    chooser = blended_octaves(randomness, 2, smear / taller)(x / wider, y / taller, z / wider)
    return clamped_lerp((chooser / 10 + 1) / 2, low, high) / 128


def _line(lowering: Lowering, value: Value, along: Node, limits: tuple[int, int], tiling: str) -> Node:
    start, end = (lowering.noted(member(value, key)).integer(*limits) for key in ("from_y", "to_y"))
    ends = [lowering.limit(value.at(key)).params[0] for key in ("from_value", "to_value")]
    node = lowering.rounded(clamped_lerp(_TILINGS[tiling]((along - start) / (end - start)), *ends))
    if along == CORNER.y and tiling == "clamp_to_edge":
        lowering.gradients[node] = Gradient(start, end, *ends)
    return node


def _y_gradient(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    return _line(lowering, value, place.y, Y_RANGE, "clamp_to_edge")


def _gradient(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    if value.at("from_coordinate").integer(*COORDINATES) == value.at("to_coordinate").integer(*COORDINATES):
        raise value.error("from_coordinate and to_coordinate must differ")
    tiling = (
        choice(given, {name: name for name in _TILINGS})
        if (given := value.get("tiling"))
        else "clamp_to_edge"
    )
    return _line(lowering, value, choice(value.at("axis"), place._asdict()), COORDINATES, tiling)


def _distance(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    if len(point := value.at("point").items()) != len(place):
        raise value.at("point").error(f"'point' must be [x, y, z], not a list of {len(point)}")
    gaps = [
        apply(Op.ABS, block - each.number(*COORDINATES)) for block, each in zip(place, point, strict=True)
    ]
    metric: Callable[[list[Node]], Node] = choice(value.at("metric"), _METRICS)
    return metric(gaps)


def _slice(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    held = {
        choice(value.at("axis"), AXES): constant(lowering.noted(value.at("coordinate")).integer(*COORDINATES))
    }
    return lowering.lower(value.at("input"), place._replace(**held))


def _top_surface(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    """Searches down in cells. It finds a cell's number above the lower bound, since 0 means none."""
    lowest = lowering.noted(value.at("lower_bound")).integer(*Y_RANGE)
    size = value.at("cell_height").integer(1, 4064)
    density = lowering.lower(value.at("density"), place._replace(y=Y))
    if any(node.op is Op.DESCEND and node.uses_y for node in walk([density])):
        raise value.error("a find_top_surface that depends on y cannot be inside another")
    if place.x.uses_y or place.z.uses_y:
        raise value.error("a find_top_surface cannot be inside a warp that depends on y")
    start = apply(Op.FLOOR, lowering.lower(value.at("upper_bound"), place) / size)
    level = Y * size
    is_solid = less(0, substitute(density, {Y: level}))
    found = select(less(level, lowest), 1, select(is_solid, level - (lowest - 1), 0))
    steps = (Y_RANGE[1] - Y_RANGE[0]) // size + 2
    return descend(clamp(start, Y_RANGE[0] // size - 1, Y_RANGE[1] // size), found, steps) + (lowest - 1)


RULES: dict[str, Rule] = {
    "noise": partial(_noise, needs_shifts=False),
    "shifted_noise": partial(_noise, needs_shifts=True),
    "shift": partial(_shift, axes="xyz"),
    "shift_a": partial(_shift, axes="x0z"),
    "shift_b": partial(_shift, axes="zx0"),
    "weird_scaled_sampler": _weird_scaled,
    "old_blended_noise": _blended_noise,
    "end_islands": lambda lowering, value, place: islands(lowering.dimension.randomness)(place.x, place.z),
    "y_clamped_gradient": _y_gradient,
    "gradient": _gradient,
    "distance_to_point": _distance,
    "flat_cache": lambda lowering, value, place: lowering.argument(value, place._replace(y=ZERO)),
    "slice": _slice,
    "find_top_surface": _top_surface,
}
