"""The passes as one graph of y, and the search down it for the top block."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce

from viewer.compute.graph import (
    FALSE,
    NAN,
    TRUE,
    ZERO,
    Node,
    Y,
    apply,
    both,
    constant,
    descend,
    either,
    maximum,
    negation,
    select,
)
from viewer.compute.jit.ops import Op
from viewer.engines.omnigrid.arithmetic import at_most, floor, less, needing, total
from viewer.engines.omnigrid.definition import Definition
from viewer.engines.omnigrid.fields import Fields
from viewer.engines.omnigrid.schema import AIR, FieldCondition, Pass

SEARCH_STEPS = 1024
_NOWHERE = constant(-math.inf)


@dataclass(frozen=True)
class Top:
    """The highest block of a column, and its y. Both are NaN where the search finds only air."""

    block: Node
    """An index into `placed_blocks`."""
    y: Node


def placed_blocks(pack: Definition) -> tuple[str, ...]:
    """The blocks that can be on top, in file order."""
    placed = {step.block for step in pack.passes} - {AIR}
    return tuple(block for block in pack.blocks if block in placed)


def find_top(pack: Definition, fields: Fields, weights: Mapping[str, Node], height: Node) -> Top:
    column = _Column(pack, fields, weights, height)
    for step in pack.passes:
        column.run(step)
    return column.top()


class _Column:
    """The block at the sample's y, as passes are run on it one by one."""

    def __init__(self, pack: Definition, fields: Fields, weights: Mapping[str, Node], height: Node) -> None:
        self._pack, self._fields, self._weights, self._height = pack, fields, weights, height
        self._codes = {block: code for code, block in enumerate((AIR, *placed_blocks(pack)))}
        self._block = ZERO
        self._possible = {AIR}
        self._tops = [floor(height)]
        """The engine's search starts at the highest of these."""
        self._solid_tops: list[Node] = []
        """Only air lies above the highest of these, unless a volume fills air."""
        self._volume_fills_air = False
        self._needed_2d = [height]
        self._needed_3d: list[Node] = []

    def run(self, step: Pass) -> None:
        replaceable = self._replaceable(step)
        fills_air = AIR in replaceable and step.block != AIR
        enabled, may_replace = self._enabled(step), self._holds_one_of(replaceable)
        if step.type == "volume":
            writes = self._in_volume(step, both(enabled, may_replace))
            self._volume_fills_air |= fills_air
        else:
            top, covers, has_depth = self._extent(step)
            writes = both(both(enabled, covers), may_replace)
            self._tops.append(select(both(enabled, has_depth), top, _NOWHERE))
            if fills_air:
                self._solid_tops.append(self._tops[-1])
        self._block = select(writes, self._codes[step.block], self._block)
        if replaceable:
            self._possible.add(step.block)

    def top(self) -> Top:
        engine_start = _highest(self._tops)
        start = engine_start if self._volume_fills_air else _highest(self._solid_tops)
        start = needing(start, self._needed_2d)
        # One search gives both answers, as depth * radix + code. A power of two divides exactly.
        radix = 2 ** len(self._codes).bit_length()
        packed = select(less(0, self._block), (start - Y) * radix + self._block, 0)
        found = descend(start, needing(packed, self._needed_3d), SEARCH_STEPS)
        depth = floor(found / radix)
        y = start - depth
        exists = both(less(0, found), less(engine_start - y, SEARCH_STEPS))
        return Top(select(exists, found - depth * radix - 1, NAN), select(exists, y, NAN))

    def _field(self, name: str) -> Node:
        """A 2D field as passes see it: the surface field stands for the adjusted height."""
        if name == self._pack.surface_field:
            return self._height
        self._needed_2d += self._fields.fallible([name])
        return self._fields.value(name)

    @cached_property
    def _largest_weight(self) -> Node:
        return _highest(self._weights.values())

    def _enabled(self, step: Pass) -> Node:
        enabled = _meets(self._field(step.mask_field), step.mask_condition) if step.mask_field else TRUE
        if step.biome:
            weight = self._weights[step.biome]
            enabled = both(enabled, _meets(weight, step.biome_condition))
            if step.biome_dominant:
                enabled = both(enabled, at_most(self._largest_weight, weight))
        return enabled

    def _extent(self, step: Pass) -> tuple[Node, Node, Node]:
        """The pass's top, whether it covers y, and whether its top counts for the start of the search."""
        level = floor(self._field(step.source))
        if step.type == "fill_below":
            return level, at_most(Y, level), TRUE
        top = total([level, step.surface_offset])
        if step.type == "surface":
            return top, apply(Op.EQ, Y, top), TRUE
        if step.bottom_field:
            bottom = total([floor(self._field(step.bottom_field)), step.bottom_offset])
            return top, both(at_most(bottom, Y), at_most(Y, top)), TRUE
        if step.thickness_field:
            depth = floor(self._field(step.thickness_field))
            return top, both(less(top - depth, Y), at_most(Y, top)), less(0, depth)
        return top, both(less(top - step.thickness, Y), at_most(Y, top)), TRUE

    def _in_volume(self, step: Pass, may_write: Node) -> Node:
        value = select(may_write, self._fields.value(step.field), 0)  # spares the 3D noise elsewhere
        if self._fields.fallible([step.field]):
            self._needed_3d.append(value)
        return both(may_write, _meets(value, step.condition))

    def _replaceable(self, step: Pass) -> set[str]:
        """Of the blocks that earlier passes can have left, those that this one may overwrite."""
        if not step.replace_blocks and not step.replace_tags:
            return set(self._possible)
        blocks, tags = self._pack.blocks, set(step.replace_tags)
        tagged = {
            name for name in self._possible if name in blocks and not tags.isdisjoint(blocks[name].tags)
        }
        return tagged | self._possible.intersection(step.replace_blocks)

    def _holds_one_of(self, blocks: set[str]) -> Node:
        others = self._possible - blocks
        if len(others) < len(blocks):
            return negation(self._holds_one_of(others))
        codes = sorted(self._codes[block] for block in blocks)
        return reduce(either, (apply(Op.EQ, self._block, code) for code in codes), FALSE)


def _highest(values: Collection[Node]) -> Node:
    return reduce(maximum, dict.fromkeys(values)) if values else _NOWHERE


def _meets(value: Node, condition: FieldCondition) -> Node:
    match condition.op:
        case "always":
            return TRUE
        case "gt":
            return less(condition.value, value)
        case "gte":
            return at_most(condition.value, value)
        case "lt":
            return less(value, condition.value)
        case "lte":
            return at_most(value, condition.value)
        case "between":
            return both(at_most(condition.value, value), at_most(value, condition.max))
