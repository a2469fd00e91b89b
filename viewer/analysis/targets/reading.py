"""Finding and reading a pack's targets file."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from viewer.analysis.coverage import Condition, parse_condition
from viewer.analysis.targets.target import Target
from viewer.core.editing import EditableWorld
from viewer.core.files import read_text
from viewer.core.problems import InputError
from viewer.core.toml_files import TomlSection, parse_toml
from viewer.core.world import World

FILE_NAME = "seamscope-targets.toml"
VERSION = 1
MAX_BYTES = 100_000
MAX_TARGETS = 100
MAX_PATCH_SIDE = 10**9

_KEYS = {
    "share": ("within", "against", "min", "max"),
    "patches": ("smaller_than", "min", "max"),
    "none": ("within",),
}
_DECIMAL = r"(\d{1,20}(?:\.\d*)?|\.\d+)"
_BOUND = re.compile(rf"\s*{_DECIMAL}\s*(?:(%)|/\s*{_DECIMAL})?\s*")


def targets_path(world: World) -> Path | None:
    """Where a pack's targets belong, whether or not the file exists. Other worlds have no such place."""
    folder = world.path if isinstance(world, EditableWorld) else None
    return folder / FILE_NAME if folder and folder.is_dir() else None


def own_targets_text(world: World) -> str | None:
    path = targets_path(world)
    if not path or not path.exists():
        return None
    if not path.resolve().is_relative_to(path.parent.resolve()):
        raise InputError("is a link to a place outside the pack", FILE_NAME)
    return read_text(path, MAX_BYTES)


def load_targets(world: World, path: Path | None = None) -> tuple[Target, ...] | None:
    """Read the targets at `path`, or else in the pack's own file. Returns None if there is neither."""
    if path:
        return parse_targets(read_text(path, MAX_BYTES), world, str(path))
    text = own_targets_text(world)
    return None if text is None else parse_targets(text, world)


def unsaved_targets(world: World, edits: Mapping[str, str]) -> tuple[Target, ...] | None:
    """The targets among a world's unsaved texts. None if their file has not been edited."""
    if (text := edits.get(FILE_NAME)) is None:
        return None
    return parse_targets(text, world) if text.strip() else ()


def parse_targets(text: str, world: World, file: str = FILE_NAME) -> tuple[Target, ...]:
    """Parse a targets file. The first fault raises an `InputError` with its line and cause."""
    hint = '; conditions and percentages go in straight quotes, like "5%"'
    content, top = parse_toml(text, file, MAX_BYTES, hint)
    top.allow(content, ("version", "target"))
    top.require_version(content, VERSION, "targets")
    targets: dict[str, Target] = {}
    for entry, section in top.tables(content, "target", MAX_TARGETS):
        target = _target(entry, section, world)
        with section.at("name"):
            if targets.setdefault(target.name, target) is not target:
                raise InputError(f"two targets are named {target.name!r}")
    return tuple(targets.values())


def _target(entry: Mapping[str, Any], section: TomlSection, world: World) -> Target:
    section.allow(
        entry, tuple(dict.fromkeys(["name", *_KEYS, *(key for keys in _KEYS.values() for key in keys)]))
    )
    with section.at("target"):
        if len(kinds := [kind for kind in _KEYS if kind in entry]) != 1:
            raise InputError(f"a target needs exactly one of the keys {', '.join(_KEYS)}")
        if "within" in entry and "against" in entry:
            raise InputError("a target can have 'within' or 'against', but not both")
    (kind,) = kinds
    section.allow(entry, ("name", kind, *_KEYS[kind]))

    def condition(key: str) -> Condition:
        with section.at(key):
            return parse_condition(_text(entry, key), world)

    def bound(key: str) -> float | None:
        with section.at(key):
            return _bound(entry[key], "against" in entry) if key in entry else None

    with section.at("smaller_than"):
        side = _patch_side(entry.get("smaller_than")) if kind == "patches" else None
    low, high = bound("min"), 0.0 if kind == "none" else bound("max")
    with section.at("min"):
        if low is not None and high is not None and low > high:
            raise InputError("'min' is greater than 'max'")
    measured = condition(kind)
    within, against = (condition(key) if key in entry else None for key in ("within", "against"))
    with section.at("name"):
        name = _text(entry, "name") if entry.get("name") else None
    target = Target("", measured, within, against, side, low, high, section.line)
    return replace(target, name=target.measure_text if name is None else name)


def _text(entry: Mapping[str, Any], key: str) -> str:
    if not isinstance(text := entry[key], str):
        raise InputError(f"{key!r} must be text in quotes")
    return " ".join(text.split())


def _patch_side(side: object) -> int:
    if type(side) is not int or not 2 <= side <= MAX_PATCH_SIDE:
        raise InputError(
            f"'patches' needs 'smaller_than', a whole number of blocks from 2 to {MAX_PATCH_SIDE:,}"
        )
    return side


def _bound(written: object, is_ratio: bool) -> float:
    parts = _BOUND.fullmatch(f"{written:.20f}" if isinstance(written, float) else str(written))
    if not parts or not (divisor := 100 if parts[2] else float(parts[3] or 1)):
        raise InputError(f'{written!r} is not a share; write it like "5%", "1/3" or 0.05')
    value = float(parts[1]) / divisor
    if value > 1 and not is_ratio:
        hint = f'; for a percentage write "{value:g}%"' * (divisor == 1 and value <= 100)
        raise InputError(f"a share cannot be {written}, which is more than the whole{hint}")
    return value
