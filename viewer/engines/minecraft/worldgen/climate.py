"""The six climate values as graphs, at any y and at the surface, and the ground that depth implies."""

from dataclasses import dataclass

from viewer.compute.graph import Node, Y, constant, select, substitute
from viewer.compute.jit.ops import Op
from viewer.engines.minecraft.climate.model import AXES, DEPTH, quantise
from viewer.engines.minecraft.locations import NeedsGameFiles
from viewer.engines.minecraft.packs.stack import Reader
from viewer.engines.minecraft.worldgen import built_in
from viewer.engines.minecraft.worldgen.arithmetic import CELL, clamp, less, quantised
from viewer.engines.minecraft.worldgen.density import CELL_Y, DensityLowering, Gradient
from viewer.engines.minecraft.worldgen.dimension import Dimension

ROUTER_KEYS = dict(
    zip(AXES, ("temperature", "vegetation", "continents", "erosion", "depth", "ridges"), strict=True)
)

Point = tuple[Node, ...]
"""Quantised, in the order of AXES."""


@dataclass(frozen=True)
class Climate:
    """The graphs of a dimension's climate point, and of its ground if it has one."""

    at_y: Point
    at_surface: Point
    has_true_depth: bool
    ground: Node | None


def lower_climate(reader: Reader, dimension: Dimension, seed: int, surface_depth: float) -> Climate:
    lowering = DensityLowering(reader, dimension.settings, seed)
    flat_keys = [key for key in ROUTER_KEYS.values() if key != "depth"]
    surface_y, chosen = constant(dimension.surface_y // CELL * CELL), constant(int(quantise(surface_depth)))

    def point(y: Node, depth: Node) -> Point:
        values = [quantised(lowering.lower(dimension.router.at(key), y)) for key in flat_keys]
        return (*values[:DEPTH], depth, *values[DEPTH:])

    depth = _depth(reader, lowering, dimension)
    if depth is None:
        return Climate(point(CELL_Y, chosen), point(surface_y, chosen), False, None)
    at_y = point(CELL_Y, quantised(depth))
    if not depth.uses_y:  # then it says nothing of the ground, and is as true there as anywhere
        return Climate(at_y, point(surface_y, quantised(depth)), True, None)
    return Climate(
        at_y, point(surface_y, chosen), True, _ground(depth, lowering.gradients, dimension.heights)
    )


def _depth(reader: Reader, lowering: DensityLowering, dimension: Dimension) -> Node | None:
    """None if it is the game's own, and only the game's terrain splines are missing."""
    try:
        return lowering.lower(dimension.router.at("depth"), CELL_Y)
    except NeedsGameFiles:
        assert reader.missing
        name, reference = reader.missing
        if name in built_in.DEPTHS or reference.document.pack == built_in.NAME:
            return None
        raise


def _ground(depth: Node, gradients: dict[Node, Gradient], heights: range) -> Node:
    """The y at which depth passes 0."""
    for slope, offset in (depth.args, depth.args[::-1]) if depth.op is Op.ADD else ():
        gradient = gradients.get(slope)
        if gradient and gradient.from_value != gradient.to_value and not offset.uses_y:
            blocks = (gradient.to_y - gradient.from_y) / (gradient.from_value - gradient.to_value)
            return clamp(
                (offset + gradient.from_value) * blocks + gradient.from_y, heights.start, heights.stop
            )
    return _bisected(depth, heights)


def _bisected(depth: Node, heights: range) -> Node:
    """Finds where depth passes 0 by halving down to one cell, and interpolating within it."""

    def at(y: Node) -> Node:
        return substitute(depth, {CELL_Y: y, Y: y})

    low = constant(heights.start)
    for halving in reversed(range((len(heights) // CELL - 1).bit_length())):
        middle = low + (CELL << halving)
        low = select(less(0, at(middle)), middle, low)
    below, above = at(low), at(low + CELL)
    share = select(less(above, below), clamp(below / (below - above), 0, 1), 0)
    return clamp(low + share * CELL, heights.start, heights.stop)
