"""The pack that lies below every stack: the game's climate, without its terrain."""

import json
from typing import Any

from viewer.engines.minecraft.locations import BUILT_IN
from viewer.engines.minecraft.packs.files import (
    BIOME_LIST,
    FUNCTION,
    NOISE,
    PRESET,
    SETTINGS,
    Pack,
    TextPack,
    file_of,
)
from viewer.engines.minecraft.packs.versions import Version

NAME = f"{BUILT_IN} (built in)"
# The noise settings of each world preset's overworld, and the folder of its density functions.
PRESETS = {
    "normal": ("overworld", "overworld"),
    "large_biomes": ("large_biomes", "overworld_large_biomes"),
    "amplified": ("amplified", "overworld_amplified"),
}
DEPTHS = frozenset(f"minecraft:{folder}/depth" for _, folder in PRESETS.values())

_GROWING_NOISES: dict[str, tuple[int, list[float]]] = {  # those that Large Biomes starts two octaves lower
    "temperature": (-10, [1.5, 0, 1, 0, 0, 0]),
    "vegetation": (-8, [1, 1, 0, 0, 0, 0]),
    "continentalness": (-9, [1, 1, 2, 2, 2, 1, 1, 1, 1]),
    "erosion": (-9, [1, 1, 0, 1, 1]),
}
_NOISES: dict[str, tuple[int, list[float]]] = {
    **_GROWING_NOISES,
    **{f"{name}_large": (first - 2, amplitudes) for name, (first, amplitudes) in _GROWING_NOISES.items()},
    "ridge": (-7, [1, 2, 1, 0, 0, 0]),
    "offset": (-3, [1, 1, 1, 0]),
}


def built_in_pack(version: Version, with_climate: bool) -> Pack:
    """The lowest pack. Below the game's files it has only what is in code, to hide no missing file."""
    kinds: dict[str, dict[str, Any]] = {
        PRESET: {name: _preset(settings) for name, (settings, _) in PRESETS.items()},
        BIOME_LIST: {name: {"preset": f"minecraft:{name}"} for name in ("overworld", "nether")},
    }
    if with_climate:
        kinds[NOISE] = {
            name: {"firstOctave": first, "amplitudes": list(map(float, amplitudes))}
            for name, (first, amplitudes) in _NOISES.items()
        }
        kinds[FUNCTION], kinds[SETTINGS] = _functions(version), _settings()
    texts = {
        file_of(kind, f"minecraft:{name}"): json.dumps(content, indent=2) + "\n"
        for kind, files in kinds.items()
        for name, content in files.items()
    }
    return TextPack(NAME, texts)


def _typed(kind: str, *arguments: Any, **fields: Any) -> dict[str, Any]:
    keys = ("argument",) if len(arguments) == 1 else ("argument1", "argument2")
    return {"type": f"minecraft:{kind}", **dict(zip(keys, arguments, strict=False)), **fields}


def _climate_noise(name: str) -> dict[str, Any]:
    shifts = {"shift_x": "minecraft:shift_x", "shift_y": 0.0, "shift_z": "minecraft:shift_z"}
    return _typed("shifted_noise", noise=f"minecraft:{name}", xz_scale=0.25, y_scale=0.0, **shifts)


def _gradient(from_y: int, to_y: int, from_value: float, to_value: float) -> dict[str, Any]:
    return _typed("y_clamped_gradient", from_y=from_y, to_y=to_y, from_value=from_value, to_value=to_value)


def _functions(version: Version) -> dict[str, Any]:
    folded = _typed("abs", _typed("add", -2 / 3, _typed("abs", "minecraft:overworld/ridges")))
    functions = {
        "zero": 0.0,
        "y": _gradient(-4064, 4062, -4064.0, 4062.0),
        "shift_x": _typed("flat_cache", _typed("cache_2d", _typed("shift_a", "minecraft:offset"))),
        "shift_z": _typed("flat_cache", _typed("cache_2d", _typed("shift_b", "minecraft:offset"))),
        "overworld/ridges": _typed("flat_cache", _climate_noise("ridge")),
    }
    for folder, suffix in (("overworld", ""), ("overworld_large_biomes", "_large")):
        functions[f"{folder}/continents"] = _typed("flat_cache", _climate_noise(f"continentalness{suffix}"))
        functions[f"{folder}/erosion"] = _typed("flat_cache", _climate_noise(f"erosion{suffix}"))
    if version.since("1.19"):  # these serve a pack that brings its own offset
        functions["overworld/ridges_folded"] = _typed("mul", -3.0, _typed("add", -1 / 3, folded))
        for _, folder in PRESETS.values():
            functions[f"{folder}/depth"] = _typed(
                "add", _gradient(-64, 320, 1.5, -1.5), f"minecraft:{folder}/offset"
            )
    return functions


def _settings() -> dict[str, Any]:
    def settings(
        suffix: str, heights: tuple[int, int, int], legacy: bool, **functions: Any
    ) -> dict[str, Any]:
        router = {name: _climate_noise(name + suffix) for name in ("temperature", "vegetation")}
        return {
            "legacy_random_source": legacy,
            "sea_level": heights[2],
            "noise": {"min_y": heights[0], "height": heights[1]},
            "noise_router": router | functions,
        }

    found = {"nether": settings("", (0, 128, 32), True, continents=0.0, erosion=0.0, depth=0.0, ridges=0.0)}
    for name, folder in PRESETS.values():
        suffix, climate = ("_large", folder) if name == "large_biomes" else ("", "overworld")
        found[name] = settings(
            suffix,
            (-64, 384, 63),
            False,
            continents=f"minecraft:{climate}/continents",
            erosion=f"minecraft:{climate}/erosion",
            depth=f"minecraft:{folder}/depth",
            ridges="minecraft:overworld/ridges",
        )
    return found


def _preset(overworld_settings: str) -> dict[str, Any]:
    def dimension(name: str, settings: str, biomes: str) -> dict[str, Any]:
        source = _typed("multi_noise", preset=f"minecraft:{biomes}")
        return _typed(name, generator=_typed("noise", settings=f"minecraft:{settings}", biome_source=source))

    return {
        "dimensions": {
            "minecraft:overworld": dimension("overworld", overworld_settings, "overworld"),
            "minecraft:the_nether": dimension("the_nether", "nether", "nether"),
        }
    }
