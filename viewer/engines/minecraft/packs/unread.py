"""The parts of a stack that may change its biomes in the game, but that the map does not follow."""

import re
from collections.abc import Collection, Iterator, Sequence

from viewer.core.problems import InputError, Problem, Severity, file_name, shared_path
from viewer.engines.minecraft.climate.vanilla import LISTS, vanilla_list
from viewer.engines.minecraft.locations import LEVEL
from viewer.engines.minecraft.mods.formatting import some
from viewer.engines.minecraft.mods.modding import Modding
from viewer.engines.minecraft.packs.files import (
    BIOLITH,
    BIOME,
    DIMENSION,
    INJECTOR,
    PRESET,
    TERRABLENDER,
    UNREAD_LIBRARIES,
    Pack,
)
from viewer.engines.minecraft.packs.metadata import conditional_overlays, files_of
from viewer.engines.minecraft.packs.mods import is_enabled_as, offered_by
from viewer.engines.minecraft.packs.stack import PackStack

_BIOME_FILE = re.compile(rf"data/([^/]+)/{BIOME}/(.+)\.json")
_LIST_FILE = re.compile(rf"data/[^/]+/(?:{DIMENSION}|{PRESET}|{INJECTOR}|{BIOLITH}|{TERRABLENDER})/")
_LIBRARY_FOLDER = re.compile(rf"data/[^/]+/({'|'.join(UNREAD_LIBRARIES)})(?=/)")
_QUOTED_ID = re.compile(r'"([\w.-]+:[\w./-]+)"')
_PLACED_BY_THE_GAME = {
    f"minecraft:{name}"
    for name in ("the_end", "end_barrens", "end_highlands", "end_midlands", "small_end_islands", "the_void")
}


def unread_parts(stack: PackStack, enabled: Sequence[str]) -> Iterator[Problem]:
    """The inner packs, overlays and library files that are left out, and what a save lacks.

    `enabled` names the packs and mods that a save has switched on but does not hold.
    """
    for entry in enabled:
        if not any(is_enabled_as(pack, entry) for pack in stack.packs):
            cause = f"is enabled in {LEVEL} but is not in the save, so the map lacks it unless you add it"
            yield _warning(cause, file_name(entry) or "a pack without a name")
    for pack in stack.packs:
        for folder in conditional_overlays(pack):
            cause = "is an overlay that depends on the mods and settings of the game, and is left out"
            yield _warning(cause, f"{pack.name}/{folder}")
        for path in offered_by(pack):
            if not (pack.is_chosen_from or path in pack.switched_on):
                cause = (
                    "is an inner pack that may be on; choose it under Minecraft packs, or with --inner-pack"
                )
                yield _warning(cause, f"{pack.name}/{shared_path(path)}")
    folders = dict.fromkeys(
        f"{pack.name}/{found[0]}"
        for path, (pack, _) in stack.files.items()
        if (found := _LIBRARY_FOLDER.match(path))
    )
    for folder in folders:
        yield _warning("changes biomes through a mod's library, which the map does not follow", folder)


def unlisted_biomes(stack: PackStack, game: Collection[Pack]) -> dict[str, list[str]]:
    """The biomes that packs define but no dimension names, by folder. `game` are the game's own packs."""
    folders = {
        f"{found[1]}:{found[2]}": f"{pack.name}/data/{found[1]}/{BIOME}"
        for path, (pack, _) in stack.files.items()
        if (found := _BIOME_FILE.fullmatch(path)) and not (pack in game and found[1] == "minecraft")
    }
    if not folders:
        return {}
    listed = _PLACED_BY_THE_GAME.union(*(vanilla_list(name, stack.version).biome_ids for name in LISTS))
    for pack in stack.packs:
        for path, own in files_of(pack, stack.version).items():
            if _LIST_FILE.match(path):
                listed.update(_QUOTED_ID.findall(text_of(pack, own) or ""))
    unlisted: dict[str, list[str]] = {}
    for biome in sorted(folders.keys() - listed):
        unlisted.setdefault(folders[biome], []).append(biome)
    return unlisted


def unread_in(stack: PackStack, modding: Modding, mapped: Collection[str]) -> tuple[Problem, ...]:
    """All that a world leaves out. The `mapped` biomes are in its list, perhaps through claims."""
    found = list(stack.unread)
    for folder, biomes in stack.unlisted.items():
        if missing := [biome for biome in biomes if biome not in mapped]:
            cause = f"defines biomes that are in no list, which a mod's code may place: {some(missing)}"
            found.append(_warning(cause, folder))
    if skipped := dict.fromkeys([*stack.skipped, *modding.skipped]):
        opened = {path.resolve() for path in (*modding.files, *(pack.origin for pack in stack.packs)) if path}
        cause = "may hold a pack or claims, but was passed over; to open it, name it too"
        found += [_warning(cause, path.name) for path in skipped if path.resolve() not in opened]
    return tuple(found)


def text_of(pack: Pack, path: str) -> str | None:
    """The text of a file that the map does not need, and whose faults therefore must not stop it."""
    try:
        return pack.document(path).text
    except InputError:
        return None


def _warning(cause: str, file: str) -> Problem:
    return Problem(cause, file, severity=Severity.WARNING)
