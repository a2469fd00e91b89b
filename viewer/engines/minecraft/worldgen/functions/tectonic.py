"""Tectonic's function types, which read the mod's settings. They get its defaults, and each is a knob.

Turning such a knob rewrites the function with the game's own types, so that the edit also works as a data
pack. A key that the game passes over keeps the setting's name beside its number.
"""

import json
from collections.abc import Callable, Mapping
from typing import Any

from viewer.compute.graph import Node, constant
from viewer.engines.minecraft.worldgen.arithmetic import clamp
from viewer.engines.minecraft.worldgen.documents import Value
from viewer.engines.minecraft.worldgen.functions.maths import unary
from viewer.engines.minecraft.worldgen.functions.spatial import shifted_noise
from viewer.engines.minecraft.worldgen.lowering import BlockNodes, Lowering, Rule, Setting
from viewer.engines.minecraft.worldgen.spelling import spelled, typed

SETTING_KEY = "seamscope:setting"
SWITCHES = (
    "desert_dunes",
    "underground_rivers",
    "lava_rivers",
    "rolling_hills",
    "jungle_pillars",
    "lava_tunnels",
    "cheese_enabled",
    "noodle_enabled",
)
"""The settings that are 0 when they are off."""

_VERSION_2 = {
    **{"final_multiplier": 1.125, "erosion_scale": 0.25, "ocean_depth": -0.15, "deep_ocean_depth": -0.45},
    **dict.fromkeys(("desert_dunes", "underground_rivers", "lava_rivers"), 1.0),
}
_VERSION_3 = {
    **{"vertical_scale": 1.125, "elevation_boost": 0.0, "flat_terrain_skew": 0.1, "underground_rivers": -1.0},
    **{"ocean_offset": -0.8, "ocean_depth": -0.22, "deep_ocean_depth": -0.45},
    **{
        "depth_cutoff_start": 0.1,
        "depth_cutoff_size": 0.1,
        "cheese_additive": 0.27,
        "noodle_additive": -0.075,
    },
    **dict.fromkeys(
        ("rolling_hills", "jungle_pillars", "lava_tunnels", "cheese_enabled", "noodle_enabled"), 1.0
    ),
}
_NOISE_SCALES = {
    "continents": 0.13,
    "island": 0.11,
    **dict.fromkeys(("erosion", "ridge", "temperature", "vegetation"), 0.25),
}
_OWN = "@"  # stands for the function itself, in what is written around it

_Values = Mapping[str, float]


def _offer(
    lowering: Lowering,
    function: Value,
    defaults: _Values,
    itself: Callable[[_Values], Any],
    around: Callable[[_Values], Any] = lambda values: _OWN,
) -> None:
    """Notes the settings of a function, with the plain functions that some values of them amount to."""

    def as_plain(turned: _Values) -> tuple[str, str, str]:
        own, whole = (
            json.dumps(spelled(make({**defaults, **turned}), lowering.version)) for make in (itself, around)
        )
        before, _, after = whole.partition(json.dumps(_OWN))
        return before, own.removeprefix('{"type": ').removesuffix("}"), after

    lowering.settings += [Setting(name, default, function, as_plain) for name, default in defaults.items()]


def _plain_constant(name: str, values: _Values) -> dict[str, Any]:
    return typed("constant", values[name]) | {SETTING_KEY: name}


def _plain_noise(scale: str, values: _Values) -> dict[str, Any]:
    return typed("shifted_noise", xz_scale=values[scale], y_scale=0, shift_y=0) | {SETTING_KEY: scale}


def _constant(lowering: Lowering, value: Value, name: str, defaults: _Values) -> Node:
    if name in defaults:
        _offer(lowering, value, {name: defaults[name]}, lambda values: _plain_constant(name, values))
    return constant(defaults.get(name, 0))


def _config_constant(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    name = value.at("key").text()
    if name in ("min_y", "max_y"):
        heights = lowering.dimension.heights
        return constant(heights.start if name == "min_y" else heights.stop)
    return _constant(lowering, value, name, _VERSION_3)


def _config_noise(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    """Version 2 names the option that holds its scale. Version 3 names a noise that has three settings."""
    if option := value.get("option"):
        name = option.text()
        if name in _VERSION_2:
            _offer(lowering, value, {name: _VERSION_2[name]}, lambda values: _plain_noise(name, values))
        return shifted_noise(lowering, value, place, _VERSION_2.get(name, 0), 0)
    name = value.at("key").text()
    if name not in _NOISE_SCALES:
        raise value.at("key").error(
            f"the scale of Tectonic's noise {name[:40]!r} is not known, so no exact map can be made"
        )
    scale, factor, offset = (f"{name}_{part}" for part in ("scale", "multiplier", "offset"))

    def around(values: _Values) -> Any:
        return typed(
            "add", _plain_constant(offset, values), typed("mul", _plain_constant(factor, values), _OWN)
        )

    defaults = {scale: _NOISE_SCALES[name], factor: 1.0, offset: 0.0}
    _offer(lowering, value, defaults, lambda values: _plain_noise(scale, values), around)
    return shifted_noise(lowering, value, place, defaults[scale], 0)


def _config_clamp(lowering: Lowering, value: Value, place: BlockNodes) -> Node:
    number, low, high = (lowering.lower(value.at(key), place) for key in ("input", "min", "max"))
    return clamp(number, low, high)


RULES: dict[str, Rule] = {
    "tectonic:config": lambda lowering, value, place: _constant(
        lowering, value, value.at("option").text(), _VERSION_2
    ),
    "tectonic:config_constant": _config_constant,
    "tectonic:config_noise": _config_noise,
    "tectonic:config_clamp": _config_clamp,
    "tectonic:invert": unary(lambda a: 1.0 / a),
}
