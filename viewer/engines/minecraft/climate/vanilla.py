"""The two biome lists that the game builds in code, entry for entry and in its order."""

import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from typing import Any

from viewer.core.paths import DATA
from viewer.engines.minecraft.climate.model import AXES, SCALE, ParameterList
from viewer.engines.minecraft.climate.parameters import ranked
from viewer.engines.minecraft.packs.versions import Version
from viewer.engines.minecraft.worldgen.built_in import NAME

LISTS = ("minecraft:overworld", "minecraft:nether")

_Span = tuple[int, int]
_Entry = tuple[str, dict[str, _Span]]
_WHOLE = (-SCALE, SCALE)
_COAST = 3  # the first band of continentalness that is land
_COLDEST, _WARM, _HOTTEST = 0, 3, 4
_ARRIVALS = {
    "deep_dark": "1.19",
    "mangrove_swamp": "1.19",
    "cherry_grove": "1.20",
    "pale_garden": "1.21.4",
    "sulfur_caves": "26.2",
}


@cache
def _rules() -> dict[str, Any]:
    return tomllib.loads((DATA / "minecraft" / "lists.toml").read_text("utf-8"))


def band_edges(axis: str) -> list[int]:
    return list(_rules()["edges"][axis])


@lru_cache(maxsize=8)
def vanilla_list(name: str, version: Version) -> ParameterList:
    """The game's own list, whose name is one of LISTS."""
    if name == "minecraft:nether":
        rows = _rules()["nether"]
        boxes = [[(t, t), (h, h), *[(0, 0)] * 4] for _, t, h, _ in rows]
        offsets, biomes = [row[3] for row in rows], [row[0] for row in rows]
    else:
        entries = list(_overworld(version))
        boxes = [[spans.get(axis, _WHOLE) for axis in AXES] for _, spans in entries]
        offsets, biomes = [0] * len(entries), [biome for biome, _ in entries]
    return ranked(boxes, offsets, [f"minecraft:{biome}" for biome in biomes], version, NAME, name)


def _overworld(version: Version) -> Iterator[_Entry]:
    for biome, spans in (*_oceans(), *_land(version)):
        yield biome, spans | {"depth": (0, 0)}
        yield biome, spans | {"depth": (SCALE, SCALE)}
    for biome, spans in _rules()["caves"].items():
        if version.since(_ARRIVALS.get(biome, "1.18")):
            yield biome, spans


def _bands(**bands: int | str) -> dict[str, _Span]:
    """The spans of some bands. Each argument is one band of an axis, or the digits of a first and a last."""
    spans = {}
    for axis, given in bands.items():
        first, last = (given, given) if isinstance(given, int) else (int(given[0]), int(given[-1]))
        edges = _rules()["edges"][axis]
        spans[axis] = edges[first], edges[last + 1]
    return spans


def _oceans() -> Iterator[_Entry]:
    yield "mushroom_fields", _bands(continentalness=0)
    for temperature, (band, kind) in product(range(5), enumerate(("deep", "shallow"), 1)):
        yield _rules()["oceans"][kind][temperature], _bands(temperature=temperature, continentalness=band)


@cache
def _rule(text: str) -> tuple[str, dict[str, _Span], str, list[str]]:
    """Reads a rule of lists.toml: its temperatures, its other spans, what it names, and its signs."""
    temperatures, inland, erosion, name, *signs = text.split()
    continentalness = "".join(str(int(digit) + _COAST) for digit in inland)
    return temperatures, _bands(continentalness=continentalness, erosion=erosion), name, signs


def _land(version: Version) -> Iterator[_Entry]:
    land = _rules()["land"]
    for band, kind in enumerate(land["order"]):
        weirdness = _bands(weirdness=band)
        sign = "+" if weirdness["weirdness"][1] >= 0 else "-"
        for temperatures, spans, biome, _ in map(_rule, land["fixed"][kind]):
            if biome == "swamp" and not version.since("1.19"):
                temperatures = "14"
            if version.since(_ARRIVALS.get(biome, "1.18")):
                yield biome, spans | weirdness | _bands(temperature=temperatures)
        for temperature, humidity in product(range(5), repeat=2):
            climate = weirdness | _bands(temperature=temperature, humidity=humidity)
            picks = _picks(temperature, humidity, sign == "+", version)
            for temperatures, spans, pick, signs in map(_rule, land["picked"][kind]):
                if temperature <= int(temperatures[-1]) and signs in ([], [sign]):
                    yield picks[pick], spans | climate


def _picks(temperature: int, humidity: int, is_positive: bool, version: Version) -> dict[str, str]:
    def choices(grid: str) -> list[str]:
        return list(_rules()["grids"][grid][temperature].split()[humidity].split("/"))

    side = -1 if is_positive else 0
    middle, plateau = choices("middle")[side], _plateau(choices("plateau"), side, version)
    if (temperature, humidity, is_positive) == (1, 0, True) and version.since("26.3"):
        middle = "dappled_forest"
    shattered = choices("shattered")[0] if temperature < _WARM else middle
    is_eroded = humidity < 2 and is_positive == version.since("1.19")
    badlands = "eroded_badlands" if is_eroded else "badlands" if humidity < 3 else "wooded_badlands"
    hot = badlands if temperature == _HOTTEST else middle
    slope = plateau if temperature >= _WARM else "snowy_slopes" if humidity < 2 else "grove"
    beach = {_COLDEST: "snowy_beach", _HOTTEST: "desert"}.get(temperature, "beach")
    cold_peak = "frozen_peaks" if is_positive else "jagged_peaks"
    picks = {
        "middle": middle,
        "plateau": plateau,
        "shattered": shattered,
        "hot": hot,
        "slope": slope,
        "hot_or_slope": slope if temperature == _COLDEST else hot,
        "plateau_or_slope": slope if temperature == _COLDEST else plateau,
        "peak": {_WARM: "stony_peaks", _HOTTEST: badlands}.get(temperature, cold_peak),
        "beach": beach,
        "shore": middle if is_positive else beach,
    }
    is_windy = is_positive and temperature >= 2 and humidity < 4
    return picks | {
        f"windy_{name}": "windswept_savanna" if is_windy else biome for name, biome in picks.items()
    }


def _plateau(choices: list[str], side: int, version: Version) -> str:
    if choices[-1] == "pale_garden" and version.since("1.21.5"):
        return choices[-1]
    return choices[side if version.since(_ARRIVALS.get(choices[side], "1.18")) else 0]
