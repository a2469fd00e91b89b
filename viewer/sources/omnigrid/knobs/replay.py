"""Turns a knob without running its scripts again, which for a climate knob would be nearly all of them.

A script is lowered once with a stand-in for the number: a noise that can take any value of the slider's
range. Whatever the lowering concludes from that holds for each of those values, so a move only has to put the
value in the stand-in's place. A template is used only if it reproduces the fields as they are now. A fresh
lowering may drop more checks, and so give another digest, but never other values.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from viewer.core.editing import Knob, Spot
from viewer.core.problems import InputError
from viewer.expr.graph import Node, constant, integer, noise2, walk
from viewer.sources.omnigrid.definition import Definition
from viewer.sources.omnigrid.document import read_document
from viewer.sources.omnigrid.folder import WORLDGEN
from viewer.sources.omnigrid.knobs.spelling import spliced
from viewer.sources.omnigrid.lua import Fault, Local, LoweredField, lower_field, spans
from viewer.sources.omnigrid.schema import WorldgenFile
from viewer.sources.omnigrid.seeds import field_seeds

_FRACTION = r"\d+\.\d+"
_SALT = 0x5EA5_C09E_0000_0000  # far from any that a script uses


class _Hole(NamedTuple):
    """Its stand-in is middle + swing × noise."""

    spot: Spot
    value: float
    middle: float
    swing: float
    is_shared: bool

    def admits(self, value: float) -> bool:
        return (
            self.middle + self.swing * spans.NOISE.low <= value <= self.middle + self.swing * spans.NOISE.high
        )


class _Template(NamedTuple):
    fields: dict[str, LoweredField]
    stand_ins: dict[Node, _Hole]
    dependents: list[Node]
    """Each after its arguments."""

    def filled(self, values: Mapping[_Hole, float]) -> dict[str, LoweredField]:
        new = {node: constant(values[hole]) for node, hole in self.stand_ins.items()}
        for node in self.dependents:
            new[node] = Node(node.op, tuple([new.get(arg, arg) for arg in node.args]), node.params)
        return {name: _replaced(field, new) for name, field in self.fields.items()}


class Replayer:
    """For the edits of one world."""

    def __init__(
        self,
        pack: Definition,
        texts: Mapping[str, str],
        fields: Mapping[str, LoweredField],
        seed: int,
        knobs: Iterable[Knob],
    ) -> None:
        self._pack, self._texts, self._fields, self._seed = pack, texts, fields, seed
        self._holes: dict[str, list[_Hole]] = defaultdict(list)
        self._templates: dict[tuple[_Hole, ...], _Template | None] = {}
        scripts = {field.script for field in pack.fields.values()}
        for knob in knobs:
            middle, swing = (knob.low + knob.high) / 2, (knob.high - knob.low) / 2 / spans.NOISE.high
            for spot in knob.spots:
                if spot.file in scripts and re.fullmatch(_FRACTION, texts[spot.file][spot.start : spot.stop]):
                    self._holes[spot.file].append(_Hole(spot, knob.value, middle, swing, len(knob.spots) > 1))
        for holes in self._holes.values():
            holes.sort()

    def fields(self, edits: Mapping[str, str]) -> dict[str, LoweredField]:
        """All the fields of those edited scripts that can be replayed."""
        if WORLDGEN in edits:
            worldgen = read_document(WorldgenFile, WORLDGEN, edits[WORLDGEN])
            if worldgen.value.fields != self._pack.worldgen.value.fields:
                return {}
        fields = {}
        for file in edits.keys() & self._holes.keys():
            values = self._changed_values(file, edits[file])
            if _suits_a_template(values):
                if (holes := tuple(values)) not in self._templates:
                    self._templates[holes] = self._template(file, holes)
                if template := self._templates[holes]:
                    fields.update(template.filled(values))
        return fields

    def _changed_values(self, file: str, edited: str) -> dict[_Hole, float]:
        """Empty if anything else has changed."""
        text, values = self._texts[file], {}
        old = new = 0
        for hole in self._holes[file]:
            gap = text[old : hole.spot.start]
            number = re.compile(_FRACTION).match(edited, new + len(gap))
            if not number or not edited.startswith(gap, new):
                return {}
            if float(number[0]) != hole.value:
                values[hole] = float(number[0])
            old, new = hole.spot.stop, number.end()
        return values if text[old:] == edited[new:] else {}

    def _template(self, file: str, holes: tuple[_Hole, ...]) -> _Template | None:
        salts = dict(enumerate(holes, _SALT))
        splices = [
            (hole.spot.start, hole.spot.stop, f"({hole.middle!r} + {hole.swing!r} * noise2(1.0, {salt}))")
            for salt, hole in salts.items()
        ]
        text, template = spliced(self._texts[file], splices), _Template({}, {}, [])
        for field in self._pack.fields.values():
            if field.script == file:
                seeds, is_3d = field_seeds(self._seed, field.salt), field.dimension == "3d"
                try:
                    template.fields[field.id] = lower_field(text, file, field.function, seeds, is_3d=is_3d)
                except InputError:  # such as a number at the top level, where there is no noise
                    return None
                for salt, hole in salts.items():
                    template.stand_ins[
                        hole.middle + hole.swing * noise2(seeds, constant(1), integer(salt))
                    ] = hole
        affected = set(template.stand_ins)
        for node in walk(root for field in template.fields.values() for root in _roots(field)):
            if not affected.isdisjoint(node.args):
                affected.add(node)
                template.dependents.append(node)
        present = template.filled({hole: hole.value for hole in holes})
        return template if all(field == self._fields.get(name) for name, field in present.items()) else None


def _suits_a_template(values: Mapping[_Hole, float]) -> bool:
    """A template costs one more lowering, which an arbitrary set of knobs is unlikely to repay."""
    repays = len(values) == 1 or (bool(values) and all(hole.is_shared for hole in values))
    return repays and all(hole.admits(value) and hole.admits(hole.value) for hole, value in values.items())


def _roots(field: LoweredField) -> list[Node]:
    return [
        field.value,
        *(local.value for local in field.locals.values()),
        *(fault.where for fault in field.faults),
    ]


def _replaced(field: LoweredField, new: Mapping[Node, Node]) -> LoweredField:
    return replace(
        field,
        value=new.get(field.value, field.value),
        locals={
            name: Local(new.get(local.value, local.value), local.line) for name, local in field.locals.items()
        },
        faults=tuple(Fault(new.get(fault.where, fault.where), fault.problem) for fault in field.faults),
    )
