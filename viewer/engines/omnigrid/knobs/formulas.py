"""The knobs in a pack's scripts."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from viewer.core.editing import Knob, KnobKind, KnobLocation
from viewer.core.layer import Role
from viewer.engines.omnigrid.knobs import naming
from viewer.engines.omnigrid.knobs.binding import KnobBinding, KnobPlace
from viewer.engines.omnigrid.knobs.copies import Copies
from viewer.engines.omnigrid.knobs.flow import Flow, Use
from viewer.engines.omnigrid.knobs.numerals import Numeral, read_script
from viewer.engines.omnigrid.knobs.reach import Reach
from viewer.engines.omnigrid.knobs.settings import scale_range
from viewer.engines.omnigrid.knobs.spelling import rounded
from viewer.engines.omnigrid.knobs.titles import part_of
from viewer.engines.omnigrid.schema import FieldDef

if TYPE_CHECKING:
    from viewer.engines.omnigrid.world import PackWorld

_CLIMATE = (Role.TEMPERATURE, Role.RAINFALL, Role.MOUNTAINS)
_LARGEST = 1e12  # beyond this a number is a sentinel or a hash constant
_LARGEST_SCALE = 0.1  # of the numbers from which a scale is computed; larger ones are factors


@dataclass(frozen=True)
class _Number:
    id: str
    numeral: Numeral
    home: naming.Home
    spot: KnobLocation
    uses: frozenset[Use]
    layers: frozenset[str]

    @property
    def is_named(self) -> bool:
        return bool(self.home.name) and self.home.formula is self.numeral


def formula_bindings(world: "PackWorld", reach: Reach) -> Iterator[KnobBinding]:
    """Finds the knobs in the scripts. A script none of whose fields works has none."""
    scripts: dict[str, list[FieldDef]] = defaultdict(list)
    for name in world.fields:
        field = world.definition.fields[name]
        scripts[field.script].append(field)
    numbers = {
        place: number
        for file, fields in scripts.items()
        for place, number in _numbers(world, reach, file, fields)
    }
    # A role can also fall to a biome's weight, which is an outcome of the climate and no part of it.
    climate = {world.roles[role] for role in _CLIMATE if role in world.roles}
    climate -= reach.of_blend
    copies = Copies(world, {place: number.numeral.value for place, number in numbers.items()}, climate)
    order = {
        place: (climate.isdisjoint(number.layers), rank)
        for rank, (place, number) in enumerate(numbers.items())
    }
    leaders = {}
    for place in numbers:
        group = copies.of(place)
        if group[0] not in leaders:
            leaders[group[0]] = sorted(group, key=order.__getitem__)
        if (places := leaders[group[0]])[0] == place:
            knob = _knob([numbers[member] for member in places], copies.noises.get(place), climate)
            yield KnobBinding(knob, tuple(places))


def _numbers(
    world: "PackWorld", reach: Reach, file: str, fields: list[FieldDef]
) -> Iterator[tuple[KnobPlace, _Number]]:
    script = read_script(world.texts[file])
    flow = Flow(script)
    uses, layers = flow.uses(), _layers(world, reach, flow, fields)
    functions = {field.function for field in fields}
    ranks: Counter[str] = Counter()
    for index, numeral in enumerate(script.numerals):
        if index not in layers or not abs(numeral.value) < _LARGEST:
            continue
        home = naming.home(numeral)
        label = ".".join(filter(None, [PurePosixPath(file).stem, home.function, home.name]))
        ranks[label] += 1
        own_uses = frozenset(use for use in Use if index in uses[use])
        if (Use.COUNT in own_uses and numeral.value.is_integer()) or naming.is_scaffolding(
            numeral, functions
        ):
            continue
        name = label if home.formula is numeral else f"{label}.{ranks[label]}"
        number = _Number(name, numeral, home, script.spot(file, index), own_uses, frozenset(layers[index]))
        yield KnobPlace(file, index), number


def _layers(world: "PackWorld", reach: Reach, flow: Flow, fields: list[FieldDef]) -> dict[int, set[str]]:
    """Returns the layers that each numeral can change."""
    layers: dict[int, set[str]] = defaultdict(set)
    for field in fields:
        live = flow.live(field.function)
        for index in flow.reaching([flow.result(field.function)], live):
            layers[index] |= reach.of_field[field.id]
        for suffix, local in world.fields[field.id].locals.items():
            name = re.sub(r".*\.|@\d+(#\d+)?$", "", suffix)
            for index in flow.reaching(flow.locals[name, local.line], live):
                layers[index].add(f"{field.id}.{suffix}")
    return layers


def _knob(numbers: list[_Number], noise: tuple[int | None, str] | None, climate: set[str]) -> Knob:
    first, file = numbers[0], numbers[0].spot.file
    value, name, title = first.numeral.value, first.id, first.home.subject(file)
    if first.home.formula is not first.numeral:
        title += f": {part_of(first.numeral, title)}"
    layers = frozenset[str]().union(*(number.layers for number in numbers))
    is_small = 0 < value < _LARGEST_SCALE or (value == 1 and naming.is_argument(first.numeral))
    is_scale = noise is not None or (Use.SCALE in first.uses and is_small)
    if noise and noise[0] is not None and not first.is_named:
        salt, axis = noise
        name = f"{PurePosixPath(file).stem}.noise{salt}{axis}"
        title = f"{first.home.subject(file)}: {axis and axis + ' '}scale of noise {salt}"
    low, high = map(rounded, scale_range(value) if is_scale else _range(value, first.uses))
    # A fractional power of a negative number is no number.
    whole = Use.EXPONENT in first.uses and first.numeral.is_integer and value > 1
    return Knob(
        id=name,
        title=title,
        group=PurePosixPath(file).name,
        kind=KnobKind.NOISE if is_scale else KnobKind.FORMULA,
        value=value,
        low=float(math.ceil(low)) if whole else low,
        high=high,
        whole=whole,
        spots=tuple(number.spot for number in numbers),
        layers=layers,
        shapes_climate=not climate.isdisjoint(layers),
        logarithmic=is_scale,
    )


def _range(value: float, uses: frozenset[Use]) -> tuple[float, float]:
    size = abs(value)
    high = 1.0 if not size or 0.2 <= size <= 0.85 else 5 * size if size < 0.2 else 3 * size
    if Use.EXPONENT in uses:
        high = max(high, 2.0)
    if uses & {Use.DIVISOR, Use.EXPONENT, Use.SCALE} and value:  # these must keep away from 0
        return (size / 10, high) if value > 0 else (-high, -size / 10)
    return (0.0 if value > 0 else -high), high
