"""Turns knobs without running their scripts again, which for a climate knob would be nearly all of them.

Each script is lowered once with stand-ins for its knobs: unknown numbers within the sliders' ranges. Whatever
the lowering concludes from that holds for all those values, so a move only has to put the values in the
stand-ins' places. A template is used only if it reproduces the fields as they are written. A fresh lowering
after a move may drop more checks, and so give another digest, but never other values.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from viewer.compute.graph import FALSE, TRUE, Node, constant, walk
from viewer.compute.jit.ops import Op
from viewer.core.editing import Knob
from viewer.core.problems import InputError
from viewer.engines.omnigrid.document import read_document
from viewer.engines.omnigrid.folder import WORLDGEN
from viewer.engines.omnigrid.knobs.binding import KnobBinding
from viewer.engines.omnigrid.knobs.numerals import Script, read_script
from viewer.engines.omnigrid.lua import Fault, Local, LoweredField, known, limits, lower_field
from viewer.engines.omnigrid.lua.field import FieldLowering
from viewer.engines.omnigrid.lua.folding import folded
from viewer.engines.omnigrid.lua.numbers import Number
from viewer.engines.omnigrid.lua.parser import Parser
from viewer.engines.omnigrid.lua.spans import Span
from viewer.engines.omnigrid.lua.tokens import tokenize, without_preamble
from viewer.engines.omnigrid.schema import FieldDef, WorldgenFile
from viewer.engines.omnigrid.seeds import field_seeds

if TYPE_CHECKING:
    from viewer.engines.omnigrid.world import PackWorld

_SPELLING = re.compile(r"\((-?[\d.]+)\)| ?((?:-[ \t]*)?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)")


class _Template:
    """The fields of one script. Raises `InputError` if they cannot be lowered with these stand-ins."""

    def __init__(self, text: str, fields: list[FieldDef], seed: int, knobs: Mapping[int, Knob]) -> None:
        """Lowers the fields with a placeholder for each of the `knobs`, which are by numeral."""
        self._script = script = read_script(text)
        self._holes = {index: _stand_in(script, index, knobs[index]) for index in sorted(knobs)}
        stand_ins = {script.numerals[index].start: number for index, number in self._holes.items()}
        top = Parser(tokenize(without_preamble(text)), stand_ins).script()
        self._fields: dict[str, LoweredField] = {}
        self._written: dict[str, LoweredField] = {}
        for field in fields:
            how = field.script, field.function, field_seeds(seed, field.salt)
            is_3d = field.dimension == "3d"
            self._written[field.id] = plain = lower_field(text, *how, is_3d=is_3d)
            lowered = FieldLowering(top, *how, is_3d).within_limits(limits.ROUNDS[-1])
            self._fields[field.id] = _like(plain, lowered)
        self._nodes = list(walk(root for field in self._fields.values() for root in _roots(field)))
        self._as_written = {node.digest: node for node in self._nodes}
        self._as_written = self._with({index: script.numerals[index].value for index in knobs})
        self.is_faithful = self._fields_in(self._as_written) == self._written

    def fields(self, edited: str) -> dict[str, LoweredField]:
        """Returns the fields for an edited text.

        There are none unless only the knobs have changed, within their ranges, and that brings no new fault.
        """
        values = self._changed_values(edited)
        if self._script.with_values(values) != edited:
            return {}
        fields = self._fields_in(self._with(values))
        for name, field in fields.items():
            # Another may be the stand-ins' own doing, and one that holds everywhere must refuse the field.
            usual = [fault.problem for fault in self._written[name].faults]
            if any(fault.problem not in usual or fault.where == TRUE for fault in field.faults):
                return {}
        return fields

    def _changed_values(self, edited: str) -> dict[int, float]:
        """Guesses the knobs' values in a text. The guess is right if writing them gives that text."""
        values, shift = {}, 0
        for index, stand_in in self._holes.items():
            numeral = self._script.numerals[index]
            if spelling := _SPELLING.match(edited, numeral.start + shift):
                value = known.parse_number("".join((spelling[1] or spelling[2]).split()))
                if value is not None and value != numeral.value and stand_in.span.holds(value):
                    values[index], shift = float(value), spelling.end() - numeral.stop
        return values

    def _with(self, values: Mapping[int, float]) -> dict[bytes, Node]:
        """What becomes of each node."""
        new = {}
        for index, value in values.items():
            stand_in = self._holes[index]
            new[stand_in.real.digest] = constant(value)
            if stand_in.is_integer is not FALSE:
                new[stand_in.is_integer.digest] = TRUE if value.is_integer() else FALSE
        nodes, changed = self._as_written | new, set(new)
        for node in self._nodes:
            digests = [arg.digest for arg in node.args]
            if not changed.isdisjoint(digests):
                changed.add(node.digest)
                nodes[node.digest] = folded(node, tuple([nodes[digest] for digest in digests]))
        return nodes

    def _fields_in(self, nodes: Mapping[bytes, Node]) -> dict[str, LoweredField]:
        return {name: _replaced(field, nodes) for name, field in self._fields.items()}


class Replayer:
    """Replays the edits of one set of texts, with one seed."""

    def __init__(self, world: "PackWorld", seed: int, bindings: Iterable[KnobBinding]) -> None:
        self._field_definitions = world.definition.worldgen.value.fields
        self._templates: dict[str, _Template] = {}
        knobs: dict[str, dict[int, Knob]] = defaultdict(dict)
        for knob, places in bindings:
            for file, address in places:
                if isinstance(address, int) and not knob.whole:
                    knobs[file][address] = knob
        for file, every in knobs.items():
            fields = [field for field in self._field_definitions if field.script == file]
            shared = {index: knob for index, knob in every.items() if len(knob.spots) > 1}
            for some in [every, shared] if 0 < len(shared) < len(every) else [every]:
                with suppress(InputError):
                    if (template := _Template(world.texts[file], fields, seed, some)).is_faithful:
                        self._templates[file] = template
                        break

    def fields(self, edits: Mapping[str, str]) -> dict[str, LoweredField]:
        """All the fields of those edited scripts that can be replayed."""
        if WORLDGEN in edits:
            worldgen = read_document(WorldgenFile, WORLDGEN, edits[WORLDGEN])
            if worldgen.value.fields != self._field_definitions:
                return {}
        fields: dict[str, LoweredField] = {}
        for file in edits.keys() & self._templates.keys():
            fields |= self._templates[file].fields(edits[file])
        return fields


def _stand_in(script: Script, index: int, knob: Knob) -> Number:
    """Returns a placeholder for a knob.

    Its nodes are like none that a script can make, and are never evaluated.
    """
    real, span = Node(Op.X, params=(index,)), Span(min(knob.low, knob.value), max(knob.high, knob.value))
    if not script.numerals[index].is_integer:
        return Number(real, span)
    return Number(real, span, Node(Op.Z, params=(index,)), (math.ceil(span.low), math.floor(span.high)))


def _like(plain: LoweredField, lowered: LoweredField) -> LoweredField:
    """Makes a replayed field look as a lowered one would.

    It gains the preamble's problems, and loses the helpers' constants that now seem to be layers.
    """
    layers = {
        name: local for name, local in lowered.locals.items() if name in plain.locals or "." not in name
    }
    return replace(lowered, locals=layers, problems=tuple(dict.fromkeys(plain.problems + lowered.problems)))


def _roots(field: LoweredField) -> list[Node]:
    return [
        field.value,
        *(local.value for local in field.locals.values()),
        *(fault.where for fault in field.faults),
    ]


def _replaced(field: LoweredField, nodes: Mapping[bytes, Node]) -> LoweredField:
    faults = [Fault(nodes[fault.where.digest], fault.problem) for fault in field.faults]
    return replace(
        field,
        value=nodes[field.value.digest],
        locals={name: Local(nodes[local.value.digest], local.line) for name, local in field.locals.items()},
        faults=tuple(fault for fault in faults if fault.where != FALSE),
    )
