"""The passes as graphs of y, and the search down them for the top block.

The search asks only whether a block is air, and leaves out the passes that cannot change that, such as
pockets of ore in rock that a cave carves anyway. The block itself is computed once, at the y that was found.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import groupby
from typing import NamedTuple

from viewer.compute.graph import (
    FALSE,
    NAN,
    TRUE,
    ZERO,
    Node,
    Y,
    apply,
    at_y,
    both,
    constant,
    descend_by_column,
    either,
    maximum,
    minimum,
    negation,
    select,
)
from viewer.compute.jit.ops import Op
from viewer.engines.omnigrid.arithmetic import at_most, floor, less, needing, total
from viewer.engines.omnigrid.definition import Definition
from viewer.engines.omnigrid.fields import Fields
from viewer.engines.omnigrid.schema import AIR, FieldCondition, Pass

SEARCH_STEPS = 1024
_LAYERS = ("surface", "surface_layer")
_NOWHERE = constant(-math.inf)
_OPPOSITES = {"lt": "gte", "lte": "gt", "gt": "lte", "gte": "lt"}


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
    """Builds the graphs of the top block and its y."""
    passes = _Passes(pack, fields, weights, height)
    engine_start, start = passes.starts()
    is_solid = less(0, passes.block(_deciding_air(passes.steps), skips_layers=True))
    found = descend_by_column(
        start, needing(select(is_solid, start - Y + 1, 0), passes.fallible()), SEARCH_STEPS
    )
    y = start - (found - 1)
    exists = both(less(0, found), less(engine_start - y, SEARCH_STEPS))
    block = at_y(y, passes.block(_deciding_solid(passes.steps)))
    return Top(select(exists, block - 1, NAN), select(exists, y, NAN))


class _Step(NamedTuple):
    """A pass, with the blocks that it may overwrite."""

    definition: Pass
    block: str
    replaceable: frozenset[str]
    """Of all the blocks that the pack places, and air."""
    present: frozenset[str]
    """The blocks that earlier passes can have left."""


class _Extent(NamedTuple):
    """The y that a pass covers in a column, with both ends. One that fills below its top has no bottom."""

    bottom: Node | None
    top: Node
    has_depth: Node = TRUE
    """Whether its top counts for the start of the search."""

    @property
    def covers(self) -> Node:
        return both(at_most(self.bottom, Y) if self.bottom else TRUE, at_most(Y, self.top))


def _steps(pack: Definition) -> list[_Step]:
    blocks, present, steps = frozenset({AIR, *placed_blocks(pack)}), frozenset({AIR}), []
    for step in pack.passes:
        replaceable, tags = blocks, set(step.replace_tags)
        if step.replace_blocks or tags:
            tagged = (
                name for name in blocks & pack.blocks.keys() if tags.intersection(pack.blocks[name].tags)
            )
            replaceable = blocks.intersection([*step.replace_blocks, *tagged])
        steps.append(_Step(step, step.block, replaceable, present))
        if replaceable & present:
            present |= {step.block}
    return steps


def _deciding_air(steps: Sequence[_Step]) -> list[_Step]:
    """Returns the passes that can change whether a block ends as air.

    Going from the last pass to the first, two blocks are of one kind as long as no later pass can make air of
    one and not of the other. A pass that only exchanges blocks of one kind is left out.
    """
    kinds = {block: int(block != AIR) for block in {AIR, *(step.block for step in steps)}}
    deciding = []
    for step in reversed(steps):
        written = kinds[step.block]
        if any(kinds[block] != written for block in step.replaceable & step.present):
            deciding.append(step)
            numbers: dict[tuple[int, int], int] = {}
            kinds = {
                block: numbers.setdefault(
                    (kind, written if block in step.replaceable else kind), len(numbers)
                )
                for block, kind in kinds.items()
            }
    return deciding[::-1]


def _deciding_solid(steps: Sequence[_Step]) -> list[_Step]:
    """Returns the passes that decide a block which is known not to end as air.

    A carver is left out if every later pass that fills air would overwrite any other block too.
    """
    deciding, air_matters = [], False
    for step in reversed(steps):
        if step.block != AIR or air_matters:
            deciding.append(step)
            air_matters |= AIR in step.replaceable and not step.present <= step.replaceable
    return deciding[::-1]


class _Passes:
    """Builds the graphs of a pack's passes. A block is a number: 0 for air, then those of `placed_blocks`."""

    def __init__(self, pack: Definition, fields: Fields, weights: Mapping[str, Node], height: Node) -> None:
        self._pack, self._fields, self._weights, self._height = pack, fields, weights, height
        self._codes = {block: code for code, block in enumerate((AIR, *placed_blocks(pack)))}
        self._needed_2d = [height]
        self.steps = _steps(pack)
        self._enabled = {step.id: self._is_enabled(step) for step in pack.passes}
        self._extents = {step.id: self._extent(step) for step in pack.passes if step.type != "volume"}

    def starts(self) -> tuple[Node, Node]:
        """Returns where the engine's search starts, and a y above which it can find only air."""
        tops = {
            name: select(both(self._enabled[name], has_depth), top, _NOWHERE)
            for name, (_, top, has_depth) in self._extents.items()
        }
        engine_start = start = _highest([floor(self._height), *tops.values()])
        filling = [step.definition.id for step in self.steps if AIR in step.replaceable and step.block != AIR]
        if all(name in tops for name in filling):  # a volume has no top
            start = _highest([tops[name] for name in filling])
        return engine_start, needing(start, self._needed_2d)

    def block(self, steps: Sequence[_Step], *, skips_layers: bool = False) -> Node:
        """Returns the block that these passes leave at the sample's y.

        `skips_layers` tests first whether y is below a whole run of layers, as it mostly is in a cave.
        """
        block = ZERO
        for are_layers, group in groupby(steps, lambda step: step.definition.type in _LAYERS):
            before, run = block, list(group)
            for step in run:
                block = self._run(step, block)
            if are_layers and skips_layers and len(run) > 1:
                block = select(less(Y, self._lowest(run)), before, block)
        return block

    def _lowest(self, layers: Sequence[_Step]) -> Node:
        """Returns the lowest y that any of these layers covers."""
        bottoms = []
        for step in layers:
            bottom, top, _ = self._extents[step.definition.id]
            assert bottom
            is_present = both(self._enabled[step.definition.id], at_most(bottom, top))
            bottoms.append(select(is_present, bottom, math.inf))
        return reduce(minimum, dict.fromkeys(bottoms))

    def fallible(self) -> list[Node]:
        """Returns the 3D fields that can be NaN, each as 0 wherever the engine would not evaluate it."""
        volumes = [step for step in self._pack.passes if step.type == "volume"]
        fallible = {step.id for step in volumes if self._fields.fallible([step.field])}
        block, values = ZERO, []
        for step in self.steps if fallible else ():
            if step.definition.id in fallible:
                may_write = both(self._enabled[step.definition.id], self._may_replace(step, block))
                values.append(select(may_write, self._fields.value(step.definition.field), 0))
            block = self._run(step, block)
        return values

    def _run(self, step: _Step, block: Node) -> Node:
        """Returns the block after a pass. The costly test comes last, so that it is needed least often."""
        definition, may_replace = step.definition, self._may_replace(step, block)
        enabled = self._enabled[definition.id]
        if definition.type == "volume":
            inside = _meets_lazily(self._fields.value(definition.field), definition.condition)
            writes = both(both(enabled, may_replace), inside)
        else:
            writes = both(both(enabled, self._extents[definition.id].covers), may_replace)
        return select(writes, self._codes[step.block], block)

    def _may_replace(self, step: _Step, block: Node) -> Node:
        def is_one_of(blocks: frozenset[str]) -> Node:
            codes = sorted(self._codes[name] for name in blocks)
            return reduce(either, (apply(Op.EQ, block, code) for code in codes), FALSE)

        wanted, others = step.present & step.replaceable, step.present - step.replaceable
        return negation(is_one_of(others)) if len(others) < len(wanted) else is_one_of(wanted)

    def _field(self, name: str) -> Node:
        """A 2D field as passes see it: the surface field stands for the adjusted height."""
        if name == self._pack.surface_field:
            return self._height
        self._needed_2d += self._fields.fallible([name])
        return self._fields.value(name)

    @cached_property
    def _largest_weight(self) -> Node:
        return _highest(self._weights.values())

    def _is_enabled(self, step: Pass) -> Node:
        enabled = _meets(self._field(step.mask_field), step.mask_condition) if step.mask_field else TRUE
        if step.biome:
            weight = self._weights[step.biome]
            enabled = both(enabled, _meets(weight, step.biome_condition))
            if step.biome_dominant:
                enabled = both(enabled, at_most(self._largest_weight, weight))
        return enabled

    def _extent(self, step: Pass) -> _Extent:
        level = floor(self._field(step.source))
        if step.type == "fill_below":
            return _Extent(None, level)
        top = total([level, step.surface_offset])
        if step.type == "surface":
            return _Extent(top, top)
        if step.bottom_field:
            return _Extent(total([floor(self._field(step.bottom_field)), step.bottom_offset]), top)
        if step.thickness_field:
            depth = floor(self._field(step.thickness_field))
            return _Extent(top - (depth - 1), top, less(0, depth))
        return _Extent(total([top, 1 - step.thickness]), top)


def _highest(values: Collection[Node]) -> Node:
    return reduce(maximum, dict.fromkeys(values)) if values else _NOWHERE


def _meets_lazily(value: Node, condition: FieldCondition) -> Node:
    """Tests the arms of a `max` or a `min` one by one, so that an arm is skipped once the answer is known."""
    extremes = []
    while value.op in (Op.MIN, Op.MAX) and condition.op in _OPPOSITES:
        extremes.append(value)
        value = value.args[0]
    meets = _meets(value, condition)
    for extreme in reversed(extremes):
        # A second arm that is NaN is dropped, so it must neither pass a test nor fail one.
        if (extreme.op is Op.MAX) == (condition.op in ("gt", "gte")):
            meets = either(meets, _meets(extreme.args[1], condition))
        else:
            opposite = condition.model_copy(update={"op": _OPPOSITES[condition.op]})
            meets = both(meets, negation(_meets(extreme.args[1], opposite)))
    return meets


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
