"""The six climate values as graphs, at any y and at the surface, and the ground that depth implies."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from viewer.compute.graph import Node, Y, constant, select, substitute
from viewer.compute.jit.ops import Op
from viewer.core.problems import InputError, Problem
from viewer.engines.minecraft.climate.model import AXES, quantise
from viewer.engines.minecraft.libraries.placement import BiomeRule, left_out
from viewer.engines.minecraft.packs.stack import Reader
from viewer.engines.minecraft.worldgen.arithmetic import CELL, clamp, is_constant, less, quantised
from viewer.engines.minecraft.worldgen.dimension import Dimension
from viewer.engines.minecraft.worldgen.functions import RULES
from viewer.engines.minecraft.worldgen.lowering import CORNER, BlockNodes, Gradient, Lowering
from viewer.engines.minecraft.worldgen.sections import on_section

ROUTER_KEYS = dict(
    zip(AXES, ("temperature", "vegetation", "continents", "erosion", "depth", "ridges"), strict=True)
)
_TRIED_COLUMNS = range(0, 64_000, 1009)  # their x, at a prime step that no noise shares
_NEAR_ZERO = 0.1  # half the way to the game's first caves

Point = tuple[Node, ...]
"""Quantised, in the order of AXES."""


@dataclass(frozen=True)
class Climate:
    """The graphs of a dimension's climate point, and of its ground if it has one."""

    at_y: Point
    at_surface: Point
    ground: Node | None
    is_slice: bool
    """Whether the map without a y shows one height, since no surface lies in the dimension."""
    tested: Mapping[str, tuple[Node, Node]]
    """The density functions that the libraries' rules test, at any y and at the surface."""
    unread: tuple[Problem, ...]

    def can_test(self, rule: BiomeRule) -> bool:
        return all(name.data in AXES or name.data in self.tested for name, _, _ in rule.ranges)


def surface_of(dimension: Dimension) -> BlockNodes:
    """The corner of the cell that stands in wherever a map without a y needs one."""
    return CORNER._replace(y=constant(dimension.surface_y // CELL * CELL))


def lower_climate(reader: Reader, dimension: Dimension, surface_depth: float) -> Climate:
    """Lowers the six functions. Without a y, depth is `surface_depth` wherever the dimension has a ground."""
    lowering = Lowering(reader, dimension, RULES)
    surface = surface_of(dimension)

    def point(place: BlockNodes, **given: Node) -> Point:
        return tuple(given.get(key) or quantised(lowering.router(key, place)) for key in ROUTER_KEYS.values())

    at_y, depth = point(CORNER), lowering.router("depth")
    ground = _ground(depth, lowering.gradients, dimension.heights)
    tested = {}
    for name in (name for rule in dimension.placement.rules for name, _, _ in rule.ranges):
        try:
            if name.data not in AXES:
                tested[name.data] = lowering.lower(name), lowering.lower(name, surface)
        except InputError as error:
            lowering.unread[name.document.file] = left_out(error, name.document.file)
    if ground or (surface_depth and depth.uses_y):
        at_surface, is_slice = point(surface, depth=constant(int(quantise(surface_depth)))), False
    else:
        at_surface, is_slice = point(surface), any(value.uses_y for value in at_y)
    return Climate(at_y, at_surface, ground, is_slice, tested, tuple(lowering.unread.values()))


def _ground(depth: Node, gradients: dict[Node, Gradient], heights: range) -> Node | None:
    """The y at which depth passes 0, or None if it never comes near that."""
    total = depth.args[0] if depth.op is Op.SINGLE else depth
    for slope, offset in (total.args, total.args[::-1]) if total.op is Op.ADD else ():
        line = gradients.get(slope)
        if line and line.from_value != line.to_value and not offset.uses_y:
            blocks = (line.end - line.start) / (line.from_value - line.to_value)
            ground = clamp((offset + line.from_value) * blocks + line.start, heights.start, heights.stop)
            is_usual = line.from_value * line.to_value < 0 and not is_constant(offset)
            return ground if is_usual or _reaches_zero(depth, heights) else None
    return _bisected(depth, heights) if depth.uses_y and _reaches_zero(depth, heights) else None


def _reaches_zero(depth: Node, heights: range) -> bool:
    """Whether some cell in a fixed set of columns is at about depth 0. The answer must suit every seed."""
    xs, zs = _TRIED_COLUMNS, [x * 7 % _TRIED_COLUMNS.stop for x in _TRIED_COLUMNS]
    return bool((np.abs(on_section([depth], xs, zs, heights[::CELL], 0)) < _NEAR_ZERO).any())


def _bisected(depth: Node, heights: range) -> Node:
    """Finds where depth passes 0 by halving down to one cell, and interpolating within it."""

    def at(y: Node) -> Node:
        return substitute(depth, {CORNER.y: y, Y: y})

    low = constant(heights.start)
    for halving in reversed(range((len(heights) // CELL - 1).bit_length())):
        middle = low + (CELL << halving)
        low = select(less(0, at(middle)), middle, low)
    below, above = at(low), at(low + CELL)
    share = select(less(above, below), clamp(below / (below - above), 0, 1), 0)
    return clamp(low + share * CELL, heights.start, heights.stop)
