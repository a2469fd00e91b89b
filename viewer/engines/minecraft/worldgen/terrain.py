"""The game's terrain splines, from the table of their numbers, and the density functions made of them."""

import tomllib
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np

from viewer.core.paths import DATA
from viewer.engines.minecraft.worldgen.spelling import typed

GROUND_LEVEL = float(np.float32(-0.50375))
"""Is added to the offset spline, so that its 0 lies at the sea."""

# Each spline's value beside chunks from before 1.18, and its limits in 1.18.
_SPLINES = {
    "offset": (typed("blend_offset"), -0.81, 2.5),
    "factor": (10.0, 0.0, 8.0),
    "jaggedness": (0.0, 0.0, 1.28),
}
_AMPLIFIED: dict[str, Callable[[np.float32], np.float32]] = {
    "offset": lambda value: value if value < 0 else value * np.float32(2),
    "factor": lambda value: np.float32(1.25) - np.float32(6.25) / (value + np.float32(5)),
    "jaggedness": lambda value: value * np.float32(2),
}
_COAST = -0.15  # the continentalness up to which Amplified leaves the factor alone


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((DATA / "minecraft" / "terrain.toml").read_text("utf-8"))


def spline(name: str, coordinates: Mapping[str, str], is_amplified: bool) -> dict[str, Any]:
    """One whole spline, as a pack would write it. `coordinates` names the functions for C, E, W and PV."""
    curves = _table()[name]

    def value_of(word: str, amplifies: bool) -> Any:
        if word in curves:
            return curve(word, amplifies)
        return float(str(_AMPLIFIED[name](np.float32(word)))) if amplifies else float(word)

    def curve(key: str, amplifies: bool) -> dict[str, Any]:
        axis, points = curves[key].split(":")
        rows = []
        for location, value, *slope in map(str.split, points.split(",")):
            is_spared = name == "factor" and axis == "C" and float(location) <= _COAST
            rows.append(
                {
                    "location": float(location),
                    "value": value_of(value, amplifies and not is_spared),
                    "derivative": float(*slope),
                }
            )
        return {"coordinate": coordinates[axis], "points": rows}

    return curve([*curves][-1], is_amplified)


def terrain_functions(folder: str, climate: str) -> dict[str, Any]:
    """The functions in one preset's folder from 1.19 on, by name. `climate` is the folder of its noises."""
    coordinates = {
        "C": f"{climate}/continents",
        "E": f"{climate}/erosion",
        "W": "overworld/ridges",
        "PV": "overworld/ridges_folded",
    }
    ids = {axis: f"minecraft:{name}" for axis, name in coordinates.items()}
    functions = {}
    for name in _SPLINES:
        own = typed("spline", spline=spline(name, ids, folder.endswith("amplified")))
        functions[f"{folder}/{name}"] = _blended(
            name, typed("add", GROUND_LEVEL, own) if name == "offset" else own
        )
    depth, jaggedness, factor = (f"minecraft:{folder}/{name}" for name in ("depth", "jaggedness", "factor"))
    jagged = typed("half_negative", typed("noise", noise="minecraft:jagged", xz_scale=1500.0, y_scale=0.0))
    slope = typed(
        "quarter_negative", typed("mul", typed("add", depth, typed("mul", jaggedness, jagged)), factor)
    )
    return functions | {
        f"{folder}/sloped_cheese": typed(
            "add", typed("mul", 4.0, slope), "minecraft:overworld/base_3d_noise"
        ),
        "overworld/base_3d_noise": typed(
            "old_blended_noise",
            xz_scale=0.25,
            y_scale=0.125,
            xz_factor=80.0,
            y_factor=160.0,
            smear_scale_multiplier=8.0,
        ),
    }


def terrain_shaper(is_amplified: bool) -> dict[str, Any]:
    """The three splines as 1.18 has them in its noise settings."""
    coordinates = {"C": "continents", "E": "erosion", "W": "weirdness", "PV": "ridges"}
    return {name: spline(name, coordinates, is_amplified) for name in _SPLINES}


def shaped(name: str, climate: str) -> dict[str, Any]:
    """The function with which 1.18 reads one spline of its `terrain_shaper`."""
    _, low, high = _SPLINES[name]
    inputs = {
        "continentalness": f"minecraft:{climate}/continents",
        "erosion": f"minecraft:{climate}/erosion",
        "weirdness": "minecraft:overworld/ridges",
    }
    return _blended(
        name, typed("terrain_shaper_spline", spline=name, min_value=low, max_value=high, **inputs)
    )


def _blended(name: str, function: dict[str, Any]) -> dict[str, Any]:
    """Adds the blending with old chunks. It changes no map, but an edit that is saved as a pack needs it."""
    alpha = typed("blend_alpha")
    old = typed("mul", _SPLINES[name][0], typed("add", 1.0, typed("mul", -1.0, alpha)))
    return typed("flat_cache", typed("cache_2d", typed("add", old, typed("mul", function, alpha))))
