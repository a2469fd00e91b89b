"""The numbers that the climate is made from, as knobs that edit their JSON texts in place."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import reduce
from operator import getitem

from viewer.core.editing import Knob, KnobKind, KnobLocation
from viewer.core.json_text import JsonPath
from viewer.core.problems import InputError, did_you_mean
from viewer.engines.minecraft.layers import FROM_BIOME, HEIGHT, PEAKS_AND_VALLEYS
from viewer.engines.minecraft.packs.files import NOISE
from viewer.engines.minecraft.packs.stack import Reader
from viewer.engines.minecraft.worldgen.climate import ROUTER_KEYS
from viewer.engines.minecraft.worldgen.dimension import Dimension
from viewer.engines.minecraft.worldgen.documents import JsonDocument, Value, short_id
from viewer.engines.minecraft.worldgen.functions import RULES
from viewer.engines.minecraft.worldgen.functions.spatial import COORDINATES
from viewer.engines.minecraft.worldgen.functions.tectonic import SETTING_KEY, SWITCHES
from viewer.engines.minecraft.worldgen.lowering import Y_RANGE, Lowering, Setting
from viewer.engines.minecraft.worldgen.noise_files import OCTAVE_RANGE

_WHOLE = {
    "firstOctave": OCTAVE_RANGE,
    **dict.fromkeys(("from_y", "to_y", "lower_bound"), Y_RANGE),
    **dict.fromkeys(("from_coordinate", "to_coordinate", "coordinate"), COORDINATES),
}
_LARGEST = 1e6  # that the game accepts in a function
_FILE = re.compile(r"data/([^/]+)/(dimension|worldgen/[^/]+)/(.+)\.json")
# Keys that only lead to a number, and would make its id longer but no clearer.
_PASSED_OVER = ("argument", "noise_router", "points", "generator", "settings")
# So that a noise's knobs have the same ids in every version.
_OLDER_KEYS = {"base_octave": "firstOctave", "amplitude_modifiers": "amplitudes"}
_TECTONIC = "tectonic."  # how the ids of its settings begin

_Place = tuple[str, JsonPath]


class MinecraftKnobs:
    """Finds the knobs of one dimension, and writes new values into their files' texts."""

    def __init__(self, reader: Reader, dimension: Dimension, layers: Collection[str]) -> None:
        numbers: dict[_Place, Value] = {}
        settings: dict[tuple[_Place, str], Setting] = {}
        reach: defaultdict[_Place, set[str]] = defaultdict(set)
        for axis, key in ROUTER_KEYS.items():
            lowering = Lowering(reader, dimension, RULES)
            lowering.lower(dimension.router.at(key))
            numbers |= {_place_of(number): number for number in lowering.numbers}
            settings |= {(_place_of(each.function), each.name): each for each in lowering.settings}
            for value in (*lowering.numbers, *(each.function for each in lowering.settings)):
                reach[_place_of(value)] |= _layers_of(axis).intersection(layers)
        stack = reader.stack
        self._passed_over = (*_PASSED_OVER, *["input"] * stack.version.since("26.3"))
        self._paths = {
            f"{pack.name}/{own}": path for path, (pack, own) in stack.files.items() if stack.is_real(path)
        }
        self._documents: dict[str, JsonDocument] = {}
        self._limits: dict[str, tuple[float, float]] = {}
        self._unwritten: dict[KnobLocation, Setting] = {}
        """By the place of its type: each function whose settings are in no file."""
        self.by_id: dict[str, Knob] = {}
        for (place, name), setting in settings.items():
            if place[0] in self._paths:
                self._unwritten[spot := self._spot(setting.function.at("type"))] = setting
                self._add_setting(name, setting.default, spot, reach[place])
        for place, number in numbers.items():
            if place[0] in self._paths:
                self._add(number, reach[place])

    def turned(self, values: Mapping[str, float]) -> dict[str, str]:
        numbers = {name: self._rounded(name, value) for name, value in values.items()}
        changed = {name: number for name, number in numbers.items() if values[name] != self.by_id[name].value}
        settings = {name.removeprefix(_TECTONIC): number for name, number in changed.items()}
        edits: dict[KnobLocation, str] = {}
        for name, number in changed.items():
            for spot in self.by_id[name].spots:
                edits |= self._rewritten(spot, settings) if spot in self._unwritten else {spot: repr(number)}
        texts: dict[str, str] = {}
        for spot in sorted(edits, key=lambda spot: -spot.start):  # so that earlier places stay true
            text = texts.get(spot.file, self._documents[spot.file].text)
            texts[spot.file] = text[: spot.start] + edits[spot] + text[spot.stop :]
        return {path: text for path, text in texts.items() if text != self._documents[path].text}

    def _rounded(self, name: str, value: float) -> float:
        if name not in self.by_id:
            raise InputError(f"there is no knob {name!r}{did_you_mean(name, self.by_id)}")
        knob, (least, greatest) = self.by_id[name], self._limits[name]
        if value != knob.value and not least <= value <= greatest:
            raise InputError(f"{name} must be from {least:g} to {greatest:g}, not {value:g}")
        return round(value) if knob.whole else float(f"{value:.6g}")

    def _rewritten(self, spot: KnobLocation, settings: Mapping[str, float]) -> dict[KnobLocation, str]:
        """The edits that write a function's settings into its file."""
        setting = self._unwritten[spot]
        whole = self._spot(setting.function)
        places = whole._replace(stop=whole.start), spot, whole._replace(start=whole.stop)
        return dict(zip(places, setting.as_plain(settings), strict=True))

    def _spot(self, value: Value) -> KnobLocation:
        path, span = self._paths[value.document.file], value.document.json.span(value.path)
        self._documents[path] = value.document
        return KnobLocation(path, value.line, span.start, span.stop)

    def _add_setting(self, name: str, value: float, spot: KnobLocation, layers: set[str]) -> None:
        """Adds one of Tectonic's settings, or one more place where it is used."""
        if known := self.by_id.get(_TECTONIC + name):
            self.by_id[known.id] = replace(known, spots=(*known.spots, spot), layers=known.layers | layers)
            return
        knob = self._knob(_TECTONIC + name, [name], value, spot, layers)
        knob = replace(knob, group="Tectonic's settings", kind=KnobKind.TERRAIN)
        if name in SWITCHES:  # one of which is -1 when it is on
            knob = replace(knob, whole=True, low=-(name == "underground_rivers"), high=1)
        self.by_id[knob.id] = knob

    def _add(self, number: Value, layers: set[str]) -> None:
        spot, value = self._spot(number), float(number.data)
        holder = reduce(getitem, number.path[:-1], number.document.root.data)
        if isinstance(holder, dict) and isinstance(name := holder.get(SETTING_KEY), str):
            if number.path[-1] in ("argument", "value", "xz_scale"):
                self._add_setting(name, value, spot, layers)
            return
        if isinstance(holder, dict) and holder.get("type") == "tectonic:config_noise":
            return  # its shifts would get other ids once a setting is written around it
        parts = _FILE.fullmatch(spot.file)
        assert parts
        is_noise, owner = parts[2] == NOISE, short_id(f"{parts[1]}:{parts[3]}")
        keys = [_OLDER_KEYS.get(key, key) for key in map(str, number.path) if key not in self._passed_over]
        name = ".".join([f"noise/{owner}" if is_noise else owner, *(keys := keys or ["value"])])
        while name in self.by_id:
            name += "'"
        knob = replace(self._knob(name, keys, value, spot, layers), group=owner + " (noise)" * is_noise)
        self.by_id[name] = replace(knob, kind=KnobKind.NOISE) if is_noise else knob

    def _knob(self, name: str, keys: list[str], value: float, spot: KnobLocation, layers: set[str]) -> Knob:
        least, greatest = self._limits[name] = _WHOLE.get(keys[-1], (-_LARGEST, _LARGEST))
        low, high = _slider(keys, value)
        words = " ".join(keys[-3:]).replace("_", " ")
        return Knob(
            id=name,
            title=words.replace("firstOctave", "first octave").replace("amplitudes", "amplitude"),
            group="",
            kind=KnobKind.NOISE if keys[-1].endswith("_scale") else KnobKind.FORMULA,
            value=value,
            low=max(low, least),
            high=min(high, greatest),
            whole=keys[-1] in _WHOLE,
            spots=(spot,),
            layers=frozenset(layers),
            shapes_climate=True,
        )


def _place_of(value: Value) -> _Place:
    return value.document.file, value.path


def _layers_of(axis: str) -> set[str]:
    return {axis, *FROM_BIOME, *{"depth": [HEIGHT], "weirdness": [PEAKS_AND_VALLEYS]}.get(axis, [])}


def _slider(keys: list[str], value: float) -> tuple[float, float]:
    if keys[-1] in _WHOLE:
        reach = 4.0 if keys[-1] == "firstOctave" else 128.0
        return value - reach, value + reach
    if keys[0] in ("amplitudes", "base_amplitude") or keys[-1].endswith("_scale"):
        return min(0.0, 2 * value), max(4 * value, 1.0 if keys[-1].endswith("_scale") else 2.0)
    reach = max(1.0, math.ceil(abs(value)))
    return value - reach, value + reach
