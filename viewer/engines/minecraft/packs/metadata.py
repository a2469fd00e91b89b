"""What a pack says of itself: its version, its overlays, and the files of lower packs that it hides."""

import re
from collections.abc import Callable

from pydantic_core import SchemaError, SchemaValidator, core_schema

from viewer.core.layer import Rgb
from viewer.core.problems import InputError
from viewer.engines.minecraft.climate.biomes import parse_color
from viewer.engines.minecraft.locations import METADATA
from viewer.engines.minecraft.packs.files import VERSION_FILE, Pack
from viewer.engines.minecraft.packs.versions import (
    NEWEST,
    OLDEST,
    SUPPORTED,
    Version,
    version_named,
    version_of_format,
)
from viewer.engines.minecraft.worldgen.documents import Value

MAX_FILTERS = 1000
COLORS = "seamscope:colors"
"""A section of our own, which the game passes over."""
_LOADER_OVERLAYS = ("fabric:overlays", "neoforge:overlays")
_MOST_FORMAT = 2**31 - 1


def version_of(pack: Pack) -> Version | None:
    """A game jar's own version, or else the one that the pack's format means."""
    if VERSION_FILE in pack.stamps:
        about = pack.document(VERSION_FILE).root
        if isinstance(about.data, dict) and "world_version" in about.data:
            return version_named(about.at("name").text().partition(" /")[0], about.document.file)
    about_pack = _section(pack, "pack")
    stated = about_pack and (about_pack.get("pack_format") or about_pack.get("min_format"))
    if not stated or (number := _major(stated)) < OLDEST.format:
        return None
    if is_too_new(pack):
        raise stated.error(
            f"pack format {number} is newer than Minecraft {NEWEST.name}; {SUPPORTED}. "
            "A later Seamscope may open it"
        )
    return version_of_format(number)


def formats_of(pack: Pack) -> range:
    """The formats that the pack says it is written for. It is empty if the pack does not say."""
    about = _section(pack, "pack")
    keys = ("pack_format", "min_format", "max_format", "supported_formats")
    ends = [end for key in keys if about and (given := about.get(key)) for end in _ends(given, key)]
    return range(min(ends), max(ends) + 1) if ends else range(0)


def is_too_new(pack: Pack) -> bool:
    """Whether the pack suits no version that is known, so that its files may mean something else."""
    return bool((formats := formats_of(pack)) and formats[0] > NEWEST.format)


def files_of(pack: Pack, version: Version) -> dict[str, str]:
    """Maps each path that the game asks for to the pack's path that answers, once overlays are applied."""
    entries = _overlays(pack, "overlays")
    active = [entry.at("directory").text() for entry in entries if version.format in _formats(entry)]
    height = {folder: index for index, folder in enumerate(active)}
    overlaid = [path.partition("/") for path in pack.stamps if path.partition("/")[0] in height]
    return {path: path for path in pack.stamps if path.startswith("data/")} | {
        inner: f"{folder}/{inner}"
        for folder, _, inner in sorted(overlaid, key=lambda parts: height[parts[0]])
    }


def colors_of(pack: Pack) -> dict[str, Rgb]:
    section, colors = _section(pack, COLORS), {}
    for biome, color in (section.members() if section else {}).items():
        if not re.fullmatch("#[0-9a-fA-F]{6}", color.text()):
            raise color.error(f'the colour of {biome} must be written like "#c8552d"')
        colors[biome] = parse_color(color.text()[1:])
    return colors


def declared_overlays(pack: Pack) -> set[str]:
    """The folders of all its overlays, active or not."""
    return _overlay_folders(pack, "overlays", *_LOADER_OVERLAYS)


def conditional_overlays(pack: Pack) -> list[str]:
    """The overlays with world generation that a mod loader turns on or off."""
    folders = _overlay_folders(pack, *_LOADER_OVERLAYS)
    return sorted(folders & {path.partition("/")[0] for path in pack.stamps})


def hidden_by(pack: Pack) -> Callable[[str], bool]:
    """Tells by its path whether the pack hides a file of a lower one."""
    section = _section(pack, "filter")
    rules = section.at("block").items() if section else []
    if len(rules) > MAX_FILTERS:
        raise InputError(f"has more than the limit of {MAX_FILTERS:,} filters", f"{pack.name}/{METADATA}")
    tests = [(_matcher(rule.get("namespace")), _matcher(rule.get("path"))) for rule in rules]

    def is_hidden(path: str) -> bool:
        _, namespace, rest = path.split("/", 2)
        return any(fits_namespace(namespace) and fits_path(rest) for fits_namespace, fits_path in tests)

    return is_hidden


def _overlay_folders(pack: Pack, *keys: str) -> set[str]:
    return {entry.at("directory").text() for key in keys for entry in _overlays(pack, key)}


def _overlays(pack: Pack, key: str) -> list[Value]:
    entries = section.get("entries") if (section := _section(pack, key)) else None
    return entries.items() if entries else []


def _section(pack: Pack, key: str) -> Value | None:
    return pack.document(METADATA).root.get(key) if METADATA in pack.stamps else None


def _major(number: Value) -> int:
    parts = number.items() if isinstance(number.data, list) and number.data else [number]
    return parts[0].integer(0, _MOST_FORMAT)


def _ends(formats: Value, key: str) -> list[int]:
    """The formats that a key gives. Under the keys for one format, a list is a major and a minor number."""
    if not key.endswith("formats"):
        return [_major(formats)]
    if isinstance(formats.data, dict):
        return [_major(formats.at(end)) for end in ("min_inclusive", "max_inclusive")]
    return list(
        map(_major, formats.items() if isinstance(formats.data, list) and formats.data else [formats])
    )


def _formats(overlay: Value) -> range:
    keys = ("min_format", "max_format") if overlay.get("min_format") else ("formats",)
    ends = [end for key in keys for end in _ends(overlay.at(key), key)]
    return range(ends[0], ends[-1] + 1)


def _matcher(pattern: Value | None) -> Callable[[str], bool]:
    """A test for a filter's pattern. pydantic's take linear time, where one of `re` could run for ever."""
    try:
        return SchemaValidator(
            core_schema.str_schema(pattern=pattern.text() if pattern else "")
        ).isinstance_python
    except (SchemaError, UnicodeError):
        assert pattern
        raise pattern.error(
            f"the filter {pattern.data[:60]!r} is no regular expression, or looks around or refers back"
        ) from None
