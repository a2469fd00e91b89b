"""The pack that lies below every stack: the game's climate and the shape of its terrain, for any version."""

import json
from collections.abc import Sequence
from functools import lru_cache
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
from viewer.engines.minecraft.packs.stack import Reader
from viewer.engines.minecraft.packs.versions import Version
from viewer.engines.minecraft.worldgen.noise_files import NETHER_OCTAVES
from viewer.engines.minecraft.worldgen.spelling import spelled, typed
from viewer.engines.minecraft.worldgen.terrain import shaped, terrain_functions, terrain_shaper

NAME = f"{BUILT_IN} (built in)"
# The noise settings of each world preset's overworld, and the folder of its density functions.
PRESETS = {
    "normal": ("overworld", "overworld"),
    "large_biomes": ("large_biomes", "overworld_large_biomes"),
    "amplified": ("amplified", "overworld_amplified"),
}
_CLIMATES = {"overworld": "", "overworld_large_biomes": "_large"}  # by folder: how its noises' names end
_WEATHER = ("temperature", "vegetation")

_GROWING_NOISES: dict[str, tuple[int, list[float]]] = {  # those that Large Biomes starts two octaves lower
    "temperature": (-10, [1.5, 0, 1, 0, 0, 0]),
    "vegetation": (-8, [1, 1, 0, 0, 0, 0]),
    "continentalness": (-9, [1, 1, 2, 2, 2, 1, 1, 1, 1]),
    "erosion": (-9, [1, 1, 0, 1, 1]),
}
_NOISES: dict[str, tuple[int, Sequence[float]]] = {
    **_GROWING_NOISES,
    **{f"{name}_large": (first - 2, amplitudes) for name, (first, amplitudes) in _GROWING_NOISES.items()},
    "ridge": (-7, [1, 2, 1, 0, 0, 0]),
    "offset": (-3, [1, 1, 1, 0]),
    "jagged": (-16, [1] * 16),
    **dict.fromkeys(("nether/temperature", "nether/vegetation"), NETHER_OCTAVES),
}
# From 26.3 on, the base amplitudes that keep each noise as strong as it was.
_BASE_AMPLITUDES = {
    "offset": 0.9381732587751005,
    "temperature": 1.2453007926713473,
    "vegetation": 0.9494731054427978,
    "continentalness": 0.8880832896205223,
    "erosion": 1.063180125160734,
    "ridge": 0.9147152149950137,
}
_FOLDED = file_of(FUNCTION, "minecraft:overworld/ridges_folded")


@lru_cache(maxsize=8)
def built_in_pack(version: Version, with_climate: bool) -> Pack:
    """The lowest pack. Below the game's files it has only what is in code, to hide no missing file."""
    return TextPack(NAME, _texts(version, with_climate, with_climate))


def texts_to_digest(reader: Reader) -> dict[str, str]:
    """The texts that were read, by path, less the built-in terrain as long as it is not edited.

    That follows from the version. Saved views hold the digest, and those of 0.2.0 were made without it.
    """
    own, plain = reader.stack.packs[0], _texts(reader.stack.version, True, False)
    texts = {path: document.text for path, document in reader.read.items()}
    unedited = {path for path in texts if path in own.stamps and reader.read[path] is own.document(path)}
    left_out = unedited - plain.keys()
    left_out |= unedited & {_FOLDED} if left_out else set()
    return {path: plain[path] if path in unedited else texts[path] for path in texts.keys() - left_out}


@lru_cache(maxsize=16)
def _texts(version: Version, with_climate: bool, with_terrain: bool) -> dict[str, str]:
    kinds: dict[str, dict[str, Any]] = {
        PRESET: {name: _preset(settings) for name, (settings, _) in PRESETS.items()},
        BIOME_LIST: {name: {"preset": f"minecraft:{name}"} for name in ("overworld", "nether")},
    }
    terrain = _terrain(version) if with_terrain else {}
    if with_climate:
        kinds[NOISE] = {
            name: _noise(name, version) for name in _NOISES if version.since("26.2") or "/" not in name
        }
        kinds[FUNCTION] = {
            name: spelled(each, version) for name, each in (_functions(version) | terrain).items()
        }
        kinds[SETTINGS] = _settings(version, with_terrain)
    return {
        file_of(kind, f"minecraft:{name}"): _text(content)
        for kind, files in kinds.items()
        for name, content in files.items()
    }


def _text(content: Any) -> str:
    """Splines get a line for each point, since indenting them would be slow and no easier to read."""
    if '"points"' in (text := json.dumps(content)):
        return text.replace('{"location"', '\n{"location"') + "\n"
    return json.dumps(content, indent=2) + "\n"


def _noise(name: str, version: Version) -> dict[str, Any]:
    first, amplitudes = _NOISES[name][0], list(map(float, _NOISES[name][1]))
    if not version.since("26.3"):
        return {"firstOctave": first, "amplitudes": amplitudes}
    base = _BASE_AMPLITUDES.get(name.removesuffix("_large"))
    strength = {"base_amplitude": base} if base else {"normalize": "legacy"}
    return {
        "base_octave": first,
        "octave_count": len(amplitudes),
        "amplitude_modifiers": amplitudes,
        **strength,
    }


def _climate_noise(name: str) -> dict[str, Any]:
    east, south = (0.0, 0.0) if name.startswith("nether/") else ("minecraft:shift_x", "minecraft:shift_z")
    shifts = {"shift_x": east, "shift_y": 0.0, "shift_z": south}
    return typed("shifted_noise", noise=f"minecraft:{name}", xz_scale=0.25, y_scale=0.0, **shifts)


def _gradient(from_y: int, to_y: int, from_value: float, to_value: float) -> dict[str, Any]:
    return typed("y_clamped_gradient", from_y=from_y, to_y=to_y, from_value=from_value, to_value=to_value)


def _functions(version: Version) -> dict[str, Any]:
    folded = typed("abs", typed("add", -2 / 3, typed("abs", "minecraft:overworld/ridges")))
    functions = {
        "zero": 0.0,
        "y": _gradient(-4064, 4062, -4064.0, 4062.0),
        "shift_x": typed("flat_cache", typed("cache_2d", typed("shift_a", "minecraft:offset"))),
        "shift_z": typed("flat_cache", typed("cache_2d", typed("shift_b", "minecraft:offset"))),
        "overworld/ridges": typed("flat_cache", _climate_noise("ridge")),
    }
    for folder, suffix in _CLIMATES.items():
        functions[f"{folder}/continents"] = typed("flat_cache", _climate_noise(f"continentalness{suffix}"))
        functions[f"{folder}/erosion"] = typed("flat_cache", _climate_noise(f"erosion{suffix}"))
    if version.since("1.19"):
        functions["overworld/ridges_folded"] = typed("mul", -3.0, typed("add", -1 / 3, folded))
        for _, folder in PRESETS.values():
            functions[f"{folder}/depth"] = _depth(f"minecraft:{folder}/offset")
    if version.since("26.3"):
        for folder, suffix in _CLIMATES.items():
            functions |= {f"{folder}/{name}": _climate_noise(name + suffix) for name in _WEATHER}
    return functions


def _depth(offset: Any) -> dict[str, Any]:
    return typed("add", _gradient(-64, 320, 1.5, -1.5), offset)


def _terrain(version: Version) -> dict[str, Any]:
    functions: dict[str, Any] = {}
    if version.since("1.19"):
        for _, folder in PRESETS.values():
            functions |= terrain_functions(folder, folder if folder in _CLIMATES else "overworld")
        return functions
    for folder in _CLIMATES:
        functions |= {
            f"{folder}/depth": _depth(shaped("offset", folder)),
            f"{folder}/factor": shaped("factor", folder),
        }
    return functions | {
        "overworld_amplified/depth": "minecraft:overworld/depth"
    }  # its splines are in its settings


def _settings(version: Version, with_terrain: bool) -> dict[str, Any]:
    def settings(
        is_legacy: bool, sea_level: int, noise: dict[str, Any], router: dict[str, Any]
    ) -> dict[str, Any]:
        router = {key: spelled(function, version) for key, function in router.items()}
        return {
            "legacy_random_source": is_legacy,
            "sea_level": sea_level,
            "noise": noise,
            "noise_router": router,
        }

    router: dict[str, Any] = {
        key: _climate_noise("nether/" * version.since("26.2") + key) for key in _WEATHER
    }
    router |= dict.fromkeys(("continents", "erosion", "depth", "ridges"), 0.0)
    found = {"nether": settings(True, 32, {"min_y": 0, "height": 128}, router)}
    for name, folder in PRESETS.values():
        climate = folder if folder in _CLIMATES else "overworld"
        router = {key: f"minecraft:{climate}/{key}" for key in (*_WEATHER, "continents", "erosion")}
        router |= {"depth": f"minecraft:{folder}/depth", "ridges": "minecraft:overworld/ridges"}
        if not version.since("26.3"):
            router |= {key: _climate_noise(key + _CLIMATES[climate]) for key in _WEATHER}
        noise: dict[str, Any] = {"min_y": -64, "height": 384}
        if with_terrain and not version.since("1.19"):
            noise["terrain_shaper"] = terrain_shaper(name == "amplified")
        found[name] = settings(False, 63, noise, router)
    return found


def _preset(overworld_settings: str) -> dict[str, Any]:
    def dimension(name: str, settings: str, biomes: str) -> dict[str, Any]:
        source = typed("multi_noise", preset=f"minecraft:{biomes}")
        return typed(name, generator=typed("noise", settings=f"minecraft:{settings}", biome_source=source))

    return {
        "dimensions": {
            "minecraft:overworld": dimension("overworld", overworld_settings, "overworld"),
            "minecraft:the_nether": dimension("the_nether", "nether", "nether"),
        }
    }
