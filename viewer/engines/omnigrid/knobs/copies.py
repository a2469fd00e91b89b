"""Finding the numbers that are copies of one another.

Scripts cannot read each other's fields, so they repeat noise calls and climate formulas, often through
helpers. Each number is nudged by a different tiny amount and the fields are lowered again. The nudged values
then show exactly where each number ends up in the graph.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from viewer.compute.graph import Node, constant, walk
from viewer.compute.jit.ops import Op
from viewer.core.problems import InputError
from viewer.engines.omnigrid.knobs.binding import KnobPlace
from viewer.engines.omnigrid.knobs.numerals import read_script
from viewer.engines.omnigrid.lua import lower_field
from viewer.engines.omnigrid.names import field_layers
from viewer.engines.omnigrid.seeds import field_seeds

if TYPE_CHECKING:
    from viewer.engines.omnigrid.world import PackWorld

_NUDGE = 2.0**-44
_AXES = {Op.NOISE2: ("",), Op.NOISE3: ("x", "y", "z")}


class Copies:
    """The groups of numbers that repeat one noise's scale, and so must be turned together."""

    def __init__(
        self, world: "PackWorld", values: Mapping[KnobPlace, float], climate: Collection[str]
    ) -> None:
        self.noises: dict[KnobPlace, tuple[int | None, str]] = {}
        """For each number that is a noise's scale, the noise's salt if that is constant, and the axis."""
        fractions = [place for place, value in values.items() if not value.is_integer()]
        nudged = {place: values[place] * (1 - rank * _NUDGE) for rank, place in enumerate(fractions, 1)}
        self._places = {constant(value): place for place, value in nudged.items()}
        self._groups = {place: [place] for place in values}
        self._first_in_role: dict[Hashable, KnobPlace] = {}
        layers = dict(_lowered(world, nudged))
        self._plain = {node: constant(values[place]) for node, place in self._places.items()}
        nodes = list(walk(layers.values()))
        for node in nodes:
            if node not in self._plain:
                args = tuple([self._plain[arg] for arg in node.args])
                self._plain[node] = node if args == node.args else Node(node.op, args, node.params)
        formulas = {self._plain[layers[name]] for name in climate if name in layers}
        self._join_formulas([node for node in nodes if self._plain[node] in formulas])
        self._join_noises([node for node in nodes if node.op in _AXES])

    def of(self, place: KnobPlace) -> list[KnobPlace]:
        """The number and its copies."""
        return self._groups[place]

    def _join_formulas(self, formulas: list[Node]) -> None:
        for node in walk(formulas):
            for position, arg in enumerate(node.args):
                if arg in self._places:
                    self._join(self._places[arg], (self._plain[node], position))

    def _join_noises(self, noises: list[Node]) -> None:
        for node in noises:
            axes = _AXES[node.op]
            call, salt = self._plain[node].args[: len(axes) + 1], node.args[len(axes)]
            for axis, scale in zip(axes, node.args, strict=False):
                if place := self._places.get(scale):
                    self.noises.setdefault(
                        place, (int(salt.params[0]) if salt.op is Op.CONST else None, axis)
                    )
                    self._join(place, (node.params, call, axis))

    def _join(self, place: KnobPlace, role: Hashable) -> None:
        group, other = self._groups[self._first_in_role.setdefault(role, place)], self._groups[place]
        if group is not other:
            group += other
            self._groups.update(dict.fromkeys(other, group))


def _lowered(world: "PackWorld", values: Mapping[KnobPlace, float]) -> Iterator[tuple[str, Node]]:
    """The layers of the fields and their locals, with these values in the scripts."""
    by_file: dict[str, dict[int, float]] = defaultdict(dict)
    for (file, index), value in values.items():
        assert isinstance(index, int)
        by_file[file][index] = value
    texts = {file: read_script(world.texts[file]).with_values(new) for file, new in by_file.items()}
    for name, layer in field_layers(world.definition).items():
        field = world.definition.fields[name]
        if name in world.fields and field.script in texts:
            seeds, is_3d = field_seeds(world.seed or 0, field.salt), field.dimension == "3d"
            with suppress(InputError):  # a script that insists on exact values shares nothing
                lowered = lower_field(texts[field.script], field.script, field.function, seeds, is_3d=is_3d)
                yield layer, lowered.value
                yield from ((f"{name}.{suffix}", local.value) for suffix, local in lowered.locals.items())
