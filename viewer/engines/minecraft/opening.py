"""From what the user named to a stack of packs, its version and its seed."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from viewer.core.problems import InputError, warning
from viewer.core.progress import Progress
from viewer.engines.minecraft.locations import (
    METADATA,
    is_archive,
    is_built_in,
    is_pack_folder,
    packs_in,
    resource_folders,
    save_folder,
)
from viewer.engines.minecraft.mods.locations import passed_over
from viewer.engines.minecraft.options import MinecraftOptions
from viewer.engines.minecraft.packs.files import (
    BIOME,
    DIMENSION,
    FUNCTION,
    NOISE,
    PRESET,
    SETTINGS,
    FolderPack,
    Pack,
    archive_packs,
    file_of,
)
from viewer.engines.minecraft.packs.metadata import formats_of, is_too_new, version_of
from viewer.engines.minecraft.packs.mods import checkout_packs, require_offered, with_inner_packs
from viewer.engines.minecraft.packs.stack import PackStack, layered
from viewer.engines.minecraft.packs.unread import text_of, unlisted_biomes, unread_parts
from viewer.engines.minecraft.packs.versions import NEWEST, VERSIONS, Version, version_named
from viewer.engines.minecraft.saves.level import Save, read_save
from viewer.engines.minecraft.worldgen.built_in import built_in_pack
from viewer.engines.minecraft.worldgen.dimension import dimension_id

DEFAULT_SEED = 1337
# Only the game itself has all of these.
_GAME_FILES = [
    file_of(SETTINGS, f"minecraft:{name}")
    for name in ("overworld", "nether", "end", "caves", "floating_islands")
]
_TOO_NEW = (
    f"is for a Minecraft newer than {NEWEST.name}, so what has changed since then is missing from the map"
)
_CLIMATE_FILE = re.compile(rf"/(?:{FUNCTION}|{NOISE}|{SETTINGS}|{DIMENSION}|{PRESET})/")
_NEWER_SPELLING = re.compile(r'"(?:left|base_octave|(?:minecraft:)?(?:cache|gradient|dappled_forest))"')
_MOST_SEARCHED = 50  # files, for the spelling of a pack that states no format
# The versions from which the climate's files mean something else, each with the one before it.
_BREAKS = (("26.1", "1.21.11"), ("26.3", "26.2"))


def open_stack(
    locations: Sequence[str | Path], options: MinecraftOptions, progress: Progress
) -> tuple[PackStack, int]:
    """The stack, and the seed to use if none is given."""
    if not locations:
        raise InputError("name a Minecraft world: minecraft, a data pack, a jar or a save")
    if misplaced := next(filter(is_built_in, locations[1:]), None):
        raise InputError("the built-in world can only be the lowest; name it first", str(misplaced))
    opened: list[list[Pack]] = []
    names: list[str] = []
    skipped: list[Path] = []
    named: set[Path] = set()
    save = None
    for index, location in enumerate(locations):
        progress(0.9 * index / len(locations), f"Opening {Path(location).name}")
        path = Path(os.path.abspath(os.path.expanduser(location)))  # noqa: PTH100, PTH111 - a link keeps its name
        if is_built_in(location):
            opened.append([])
            names.append(str(location))
        elif folder := os.path.exists(path) and save_folder(path):  # noqa: PTH110 - a long name must not raise
            if save:
                raise InputError("give only one save", path.name)
            save = read_save(folder, dimension_id(options.dimension))
            held = [pack for each in save.packs for pack in _packs_at(each)]
            opened.append([save.dimensions, *with_inner_packs(held, options.inner_pack)])
            names += [folder.name, *[each.name for each in save.packs]]
        else:
            opened.append(with_inner_packs(_packs_at(path), options.inner_pack))
            named.add(path)
            inside = [] if is_pack_folder(path) or resource_folders(path) else packs_in(path)
            skipped += passed_over(path, inside) if inside else []
            own = (path.parent if path.name == METADATA else path).name
            names += [each.name for each in inside] if len(inside) > 1 else [own]
    packs = [pack for group in opened for pack in group]
    require_offered(packs, options.inner_pack)
    version = _version(options, locations[0], opened[0], save) or _newest_for(packs, options)
    too_new = [pack for pack in packs if _has_climate(pack) and is_too_new(pack)]
    if too_new and not options.game_version:
        version_of(too_new[0])  # which refuses it, since its files may mean something else
    game = [pack for pack in packs if all(path in pack.stamps for path in _GAME_FILES)]
    packs.insert(0, built_in_pack(version, with_climate=not game))
    stack = PackStack(tuple(packs), version, tuple(names), bool(game), layered(packs, version))
    stack = replace(
        stack,
        unread=(
            *unread_parts(stack, save.absent if save else ()),
            *(warning(_TOO_NEW, pack.name) for pack in too_new),
        ),
        unlisted=unlisted_biomes(stack, game),
        skipped=tuple(path for path in skipped if path not in named),
    )
    return stack, save.seed if save else DEFAULT_SEED


def _packs_at(path: Path) -> list[Pack]:
    try:
        path.stat()
        if is_archive(path):
            return archive_packs(path)
        if is_pack_folder(path):
            root = path.parent if path.is_file() else path
            return [FolderPack(root.name, root)]
        if folders := resource_folders(path):
            return checkout_packs(path, folders)
        if inside := packs_in(path):
            return [pack for each in inside for pack in _packs_at(each)]
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", path.name) from error
    raise InputError(f"is not a data pack (a folder with {METADATA}, a zip or a jar) or a save", path.name)


def _version(
    options: MinecraftOptions, lowest: str | Path, its_packs: list[Pack], save: Save | None
) -> Version | None:
    """The version that was chosen, or that the lowest location gives, if any."""
    if chosen := options.game_version or (str(lowest).partition(":")[2] if is_built_in(lowest) else ""):
        return version_named(chosen)
    own = None
    if not (save and save.dimensions in its_packs):
        own = next(filter(None, map(_version_of_mod, reversed(its_packs))), None)
    return own or (version_named(save.version, save.dimensions.name) if save else None)


def _version_of_mod(pack: Pack) -> Version | None:
    """A pack's version. A mod's format may be a resource pack's, so the version that it needs counts."""
    by_format = version_of(pack)
    needed = version_named(pack.game_version) if pack.game_version in VERSIONS else None
    return max(filter(None, (needed, by_format)), key=lambda version: version.format, default=None)


def _newest_for(packs: list[Pack], options: MinecraftOptions) -> Version:
    """The newest version in which every pack's climate and biome list mean what their author meant."""
    newest = version_named(options.newest_version)
    for first, before in _BREAKS:
        if newest.since(first) and any(_is_older(pack, version_named(first)) for pack in packs):
            return version_named(before)
    return newest


def _is_older(pack: Pack, version: Version) -> bool:
    """Whether the pack has a climate that was written only for versions before this one."""
    paths = [path for path in pack.stamps if _CLIMATE_FILE.search(path)]
    if not paths or (formats := formats_of(pack)):
        return bool(paths) and formats[-1] < version.format
    return not any(_NEWER_SPELLING.search(text_of(pack, path) or "") for path in paths[:_MOST_SEARCHED])


def _has_climate(pack: Pack) -> bool:
    return any("/worldgen/" in path and f"/{BIOME}/" not in path for path in pack.stamps)
