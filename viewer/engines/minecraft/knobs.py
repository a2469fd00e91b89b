"""The numbers that the climate is made from, as knobs that edit their JSON texts in place."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Mapping

from viewer.core.editing import Knob, KnobKind, KnobLocation
from viewer.core.json_text import JsonPath
from viewer.core.problems import InputError, did_you_mean
from viewer.engines.minecraft.layers import FROM_BIOME, HEIGHT, PEAKS_AND_VALLEYS
from viewer.engines.minecraft.packs.files import NOISE
from viewer.engines.minecraft.packs.stack import Reader
from viewer.engines.minecraft.worldgen.climate import ROUTER_KEYS
from viewer.engines.minecraft.worldgen.density import CELL_Y, OCTAVE_RANGE, Y_RANGE, DensityLowering
from viewer.engines.minecraft.worldgen.dimension import Dimension
from viewer.engines.minecraft.worldgen.documents import JsonDocument, Value, short_id

_WHOLE = {"firstOctave": OCTAVE_RANGE, "from_y": Y_RANGE, "to_y": Y_RANGE, "lower_bound": Y_RANGE}
_LARGEST = 1e6  # that the game accepts in a function
_FILE = re.compile(r"data/([^/]+)/(dimension|worldgen/[^/]+)/(.+)\.json")
# Keys that only lead to a number, and would make its id longer but no clearer.
_PASSED_OVER = ("argument", "noise_router", "points", "generator", "settings")


class MinecraftKnobs:
    """Finds the knobs of one dimension, and writes new values into their files' texts."""

    def __init__(
        self, reader: Reader, dimension: Dimension, has_true_depth: bool, layers: Collection[str]
    ) -> None:
        numbers: dict[tuple[str, JsonPath], Value] = {}
        reach: defaultdict[tuple[str, JsonPath], set[str]] = defaultdict(set)
        for axis, key in ROUTER_KEYS.items():
            if axis != "depth" or has_true_depth:
                lowering = DensityLowering(reader, dimension.settings, 0)
                lowering.lower(dimension.router.at(key), CELL_Y)
                for number in lowering.numbers:
                    numbers[number.document.file, number.path] = number
                    reach[number.document.file, number.path] |= _layers_of(axis)
        self._documents: dict[str, JsonDocument] = {}
        self._limits: dict[str, tuple[float, float]] = {}
        self.by_id: dict[str, Knob] = {}
        stack = reader.stack
        paths = {
            f"{pack.name}/{own}": path for path, (pack, own) in stack.files.items() if stack.is_real(path)
        }
        for place, number in numbers.items():
            if path := paths.get(place[0]):
                self._add(path, number, frozenset(reach[place].intersection(layers)))

    def turned(self, values: Mapping[str, float]) -> dict[str, str]:
        spelled = {self._knob(name).spots[0]: self._spelled(name, value) for name, value in values.items()}
        texts: dict[str, str] = {}
        for spot in sorted(spelled, reverse=True):  # from the end, so that earlier places stay true
            text = texts.get(spot.file, self._documents[spot.file].text)
            texts[spot.file] = text[: spot.start] + spelled[spot] + text[spot.stop :]
        return {path: text for path, text in texts.items() if text != self._documents[path].text}

    def _knob(self, name: str) -> Knob:
        if name not in self.by_id:
            raise InputError(f"there is no knob {name!r}{did_you_mean(name, self.by_id)}")
        return self.by_id[name]

    def _spelled(self, name: str, value: float) -> str:
        knob, (least, greatest) = self.by_id[name], self._limits[name]
        if value == knob.value:
            spot = knob.spots[0]
            return self._documents[spot.file].text[spot.start : spot.stop]
        if not least <= value <= greatest:
            raise InputError(f"{name} must be from {least:g} to {greatest:g}, not {value:g}")
        return str(round(value)) if knob.whole else repr(float(f"{value:.6g}"))

    def _add(self, path: str, number: Value, layers: frozenset[str]) -> None:
        parts = _FILE.fullmatch(path)
        assert parts
        is_noise, owner = parts[2] == NOISE, short_id(f"{parts[1]}:{parts[3]}")
        keys = [str(key) for key in number.path if key not in _PASSED_OVER] or ["value"]
        name = ".".join([f"noise/{owner}" if is_noise else owner, *keys])
        while name in self.by_id:
            name += "'"
        value, span, whole = float(number.data), number.document.json.span(number.path), _WHOLE.get(keys[-1])
        low, high = _slider(keys, value)
        self._documents[path], self._limits[name] = number.document, whole or (-_LARGEST, _LARGEST)
        self.by_id[name] = Knob(
            id=name,
            title=" ".join(keys[-3:])
            .replace("_", " ")
            .replace("firstOctave", "first octave")
            .replace("amplitudes", "amplitude"),
            group=f"{owner} (noise)" if is_noise else owner,
            kind=KnobKind.NOISE if is_noise or keys[-1].endswith("_scale") else KnobKind.FORMULA,
            value=value,
            low=max(low, self._limits[name][0]),
            high=min(high, self._limits[name][1]),
            whole=bool(whole),
            spots=(KnobLocation(path, number.line, span.start, span.stop),),
            layers=layers,
            shapes_climate=True,
        )


def _layers_of(axis: str) -> set[str]:
    return {axis, *FROM_BIOME, *{"depth": [HEIGHT], "weirdness": [PEAKS_AND_VALLEYS]}.get(axis, [])}


def _slider(keys: list[str], value: float) -> tuple[float, float]:
    if keys[-1] in _WHOLE:
        reach = 4.0 if keys[-1] == "firstOctave" else 128.0
        return value - reach, value + reach
    if keys[0] == "amplitudes" or keys[-1].endswith("_scale"):
        return min(0.0, 2 * value), max(4 * value, 1.0 if keys[-1].endswith("_scale") else 2.0)
    reach = max(1.0, math.ceil(abs(value)))
    return value - reach, value + reach
