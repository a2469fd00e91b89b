"""All the knobs of a pack, and the texts that turning them gives.

Which numbers are knobs, and which are one knob, partly depends on their values. So a pack that differs from
its origin only by turned knobs keeps the origin's knobs, even where two values have become equal.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from threading import Lock
from typing import TYPE_CHECKING, Any

from cachetools import LRUCache, cached

from viewer.core.editing import Knob, KnobKind, KnobLocation
from viewer.core.problems import InputError, did_you_mean
from viewer.engines.omnigrid.definition import Definition
from viewer.engines.omnigrid.document import PackDocument, read_document
from viewer.engines.omnigrid.folder import WORLDGEN
from viewer.engines.omnigrid.knobs.binding import KnobBinding, KnobPlace
from viewer.engines.omnigrid.knobs.formulas import formula_bindings
from viewer.engines.omnigrid.knobs.numerals import read_script
from viewer.engines.omnigrid.knobs.reach import Reach
from viewer.engines.omnigrid.knobs.replay import Replayer
from viewer.engines.omnigrid.knobs.settings import setting, setting_bindings
from viewer.engines.omnigrid.knobs.spelling import json_spot, rounded, with_json_values
from viewer.engines.omnigrid.schema import BiomeFile, WorldgenFile

if TYPE_CHECKING:
    from viewer.engines.omnigrid.world import PackWorld

_SMALLEST_SCALE = 3e-19


@dataclass(frozen=True)
class _Layout:
    """The knobs of one set of texts."""

    texts: Mapping[str, str]
    documents: Mapping[str, PackDocument[Any]]
    bindings: Mapping[str, KnobBinding]

    def written(self, values: Mapping[str, float]) -> dict[str, str]:
        by_file: dict[str, dict[Any, float]] = defaultdict(dict)
        for name, value in values.items():
            knob, places = self.bindings[name]
            if value != knob.value:
                for file, address in places:
                    by_file[file][address] = value
        return {file: self._written(file, new) for file, new in by_file.items()}

    def _written(self, file: str, values: Mapping[Any, float]) -> str:
        if file not in self.documents:
            return read_script(self.texts[file]).with_values(values)
        text = with_json_values(self.documents[file].source, values)
        model = WorldgenFile if file == WORLDGEN else BiomeFile
        read_document(model, file, text)  # raises for what the engine refuses
        return text

    def changes_in(self, world: "PackWorld") -> dict[str, float] | None:
        """The values that turn these texts into the world's, if there are such."""
        changed = {file for file, text in self.texts.items() if world.texts.get(file) != text}
        if world.texts.keys() != self.texts.keys():
            return None
        documents, values = _documents(world.definition), {}
        try:
            for name, (knob, ((file, address), *_)) in self.bindings.items():
                if file not in changed:
                    continue
                if isinstance(address, int):
                    value = read_script(world.texts[file]).numerals[address].value
                else:
                    value = setting(documents[file], address)
                if value != knob.value:
                    values[name] = value
            finite = all(map(math.isfinite, values.values()))
            return values if finite and {**self.texts, **self.written(values)} == world.texts else None
        except (IndexError, InputError):
            return None


class KnobIndex:
    """The knobs of a world. It also writes the texts that turning them gives."""

    def __init__(self, world: "PackWorld") -> None:
        self._texts, self._documents = world.texts, _documents(world.definition)
        self.origin = world.origin or world
        """The world whose knobs these are."""
        self._layout = _layout(self.origin)
        changes = self._layout.changes_in(world)
        if changes is None:
            self.origin, self._layout = world, _layout(world)
        self._changes = changes or {}
        self.knobs = self._knobs()
        self.replayer = _replayer(self.origin, world.seed or 0)

    def _knobs(self) -> Mapping[str, Knob]:
        changed = {file for file, text in self._texts.items() if text != self._layout.texts[file]}
        return {
            name: self._moved(binding)
            if any(place.file in changed for place in binding.places)
            else binding.knob
            for name, binding in self._layout.bindings.items()
        }

    def turned(self, values: Mapping[str, float]) -> dict[str, str]:
        """Returns the texts with these values.

        Starts from the layout's texts, so that turning back restores their spelling.
        """
        accepted = {name: self._accepted(name, float(value)) for name, value in values.items()}
        texts = {**self._layout.texts, **self._layout.written(self._changes | accepted)}
        return {file: text for file, text in texts.items() if text != self._texts[file]}

    def _accepted(self, name: str, value: float) -> float:
        if name not in self._layout.bindings:
            raise InputError(f"there is no knob {name!r}{did_you_mean(name, self._layout.bindings)}")
        knob = self._layout.bindings[name].knob
        if value in (knob.value, self._changes.get(name)):
            return value
        if rule := _broken_rule(knob, value):
            raise InputError(f"{name} must be {rule}, not {value:g}", *knob.spots[0][:2])
        return rounded(value)

    def _moved(self, binding: KnobBinding) -> Knob:
        knob = binding.knob
        value = self._changes.get(knob.id, knob.value)
        spots = tuple(map(self._spot, binding.places))
        low, high = min(knob.low, value), max(knob.high, value)
        return replace(knob, value=value, spots=spots, low=low, high=high)

    def _spot(self, place: KnobPlace) -> KnobLocation:
        file, address = place
        if isinstance(address, int):
            return read_script(self._texts[file]).spot(file, address)
        return json_spot(self._documents[file].source, address)


def _broken_rule(knob: Knob, value: float) -> str:
    if not math.isfinite(value):
        return "a finite number"
    if knob.kind is KnobKind.NOISE and not _SMALLEST_SCALE <= value <= 1:
        return f"between {_SMALLEST_SCALE:g} and 1"
    return "greater than 0" if value <= 0 and (knob.logarithmic or knob.kind is KnobKind.WEIGHT) else ""


def _documents(pack: Definition) -> dict[str, PackDocument[Any]]:
    return {pack.worldgen.source.file: pack.worldgen, pack.biome_file.source.file: pack.biome_file}


@cached(LRUCache(8), key=lambda world: frozenset(world.texts.items()), lock=Lock())
def _layout(world: "PackWorld") -> _Layout:
    reach = Reach(world.definition, world.layers)
    bindings = _by_id([*formula_bindings(world, reach), *setting_bindings(world.definition, reach)])
    return _Layout(world.texts, _documents(world.definition), bindings)


@cached(LRUCache(4), key=lambda world, seed: (frozenset(world.texts.items()), seed), lock=Lock())
def _replayer(world: "PackWorld", seed: int) -> Replayer:
    return Replayer(world, seed, _layout(world).bindings.values())


def _by_id(bindings: Iterable[KnobBinding]) -> dict[str, KnobBinding]:
    """Gives knobs ids that are plain enough for a shell.

    A repeated id gets "-2", and a repeated title " (2)".
    """
    named: dict[str, KnobBinding] = {}
    repeats: dict[str, int] = {}
    titles: Counter[tuple[str, str]] = Counter()
    for knob, places in bindings:
        name = stem = re.sub(r"[^\w.-]+", "_", knob.id)
        while name in named:
            repeats[stem] = repeats.get(stem, 1) + 1
            name = f"{stem}-{repeats[stem]}"
        titles[knob.group, knob.title] += 1
        title = f"{knob.title} ({rank})" if (rank := titles[knob.group, knob.title]) > 1 else knob.title
        named[name] = KnobBinding(replace(knob, id=name, title=title), places)
    return named
