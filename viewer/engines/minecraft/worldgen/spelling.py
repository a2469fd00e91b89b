"""The keys and types of density functions, which 26.3 renamed. Code uses the older ones, and reads both."""

from typing import Any

from viewer.engines.minecraft.packs.versions import Version
from viewer.engines.minecraft.worldgen.documents import Value, short_id

NEWER_KEYS = {
    "argument": "input",
    "argument1": "left",
    "argument2": "right",
    "from_y": "from_coordinate",
    "to_y": "to_coordinate",
}
_NEWER_ARGUMENTS = {"constant": "value", **dict.fromkeys(("shift", "shift_a", "shift_b"), "noise")}
_NEWER_TYPES = {
    "shifted_noise": "noise",
    "y_clamped_gradient": "gradient",
    **dict.fromkeys(("flat_cache", "cache_2d", "cache_once"), "cache"),
}


def member(function: Value, key: str) -> Value:
    """A function's member, by its older key. If it has neither, the error names both."""
    newer = _newer_key(function.at("type").text(), key)
    if found := function.get(key) or function.get(newer):
        return found
    raise function.error(f"{function.title} has no {key!r} (from 26.3 on, {newer!r})")


def typed(kind: str, *arguments: Any, **members: Any) -> dict[str, Any]:
    """A function of the game's, or any other typed object, as plain data."""
    keys = ("argument",) if len(arguments) == 1 else ("argument1", "argument2")
    return {"type": f"minecraft:{kind}", **dict(zip(keys, arguments, strict=False)), **members}


def spelled(function: Any, version: Version) -> Any:
    """A function that was written the older way, as this version spells it."""
    if not (version.since("26.3") and isinstance(function, dict) and "type" in function):
        return function
    kind = short_id(function["type"])
    members = {_newer_key(kind, key): spelled(each, version) for key, each in function.items()}
    axis = {"axis": "y"} if kind == "y_clamped_gradient" else {}
    return members | typed(_NEWER_TYPES.get(kind, kind), **axis)


def _newer_key(kind: str, key: str) -> str:
    return _NEWER_ARGUMENTS.get(short_id(kind), "input") if key == "argument" else NEWER_KEYS.get(key, key)
