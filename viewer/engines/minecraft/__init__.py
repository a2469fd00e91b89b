"""Minecraft 1.18+ worlds: a stack of data packs, lowered into expression graphs, with the biomes of mods."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

from viewer.core.files import walk_files
from viewer.core.paths import DATA
from viewer.core.problems import InputError
from viewer.core.progress import Progress
from viewer.core.world import World
from viewer.engines.engine import Engine, Location, OpenRequest
from viewer.engines.minecraft.climate.model import OVERWORLD
from viewer.engines.minecraft.locations import (
    BUILT_IN,
    LEVEL,
    METADATA,
    is_built_in,
    is_minecraft,
    save_folder,
)
from viewer.engines.minecraft.mods.locations import claims_among, claims_files
from viewer.engines.minecraft.mods.options import ModOptions
from viewer.engines.minecraft.options import MinecraftOptions, seed_of
from viewer.engines.minecraft.saves.folders import REGION_SUFFIX, is_saved, region_files

MODS_EXAMPLE = "desert-mods"

# Paths within a location. Of a data pack, only the folders that can change a map are entered.
_KINDS = r"dimension|worldgen/(noise|noise_settings|density_function|world_preset|multi_noise\w+)"
_GAME_FOLDERS = re.compile(rf"(datapacks/)?([^/]+/){{0,2}}data(/[^/]+(/worldgen|/({_KINDS})(/.+)?)?)?")
_PACK_FOLDERS = re.compile(r"(datapacks/)?[^/]+(/[^/]+)?")  # packs and their overlays
_GAME_FILES = re.compile(
    rf".*data/[^/]+/({_KINDS})/.+\.json|(.+/)?pack\.mcmeta|(datapacks/)?[^/]+\.(?i:zip|jar)|[^/]+\.toml"
)


class MinecraftEngine(Engine):
    """Opens the built-in world, data packs, jars, saves and claims, alone or stacked."""

    name = "minecraft"
    title = (
        "a Minecraft data pack (with pack.mcmeta), jar, save or region file, or a file or folder of claims"
    )
    priority = 20
    patterns = (METADATA, LEVEL, "*.zip", "*.jar", "*.toml", f"*{REGION_SUFFIX}")
    bundled = MappingProxyType[str, Location]({MODS_EXAMPLE: DATA / "mods" / "desert", BUILT_IN: BUILT_IN})
    options = (MinecraftOptions, ModOptions)
    kernels = (
        "viewer.compute.evaluate",
        f"{__name__}.kernels",
        f"{__name__}.worldgen.kernels",
        f"{__name__}.saves.kernels",
    )
    stacks = True

    def detect(self, location: Path) -> bool:
        return is_minecraft(location) or is_saved(location) or bool(claims_files(location))

    def open(self, request: OpenRequest, progress: Progress) -> World:
        """Open the stack of packs. Claims apply to all of it, wherever they stand in it."""
        from viewer.engines.minecraft.world import MinecraftWorld, open_minecraft

        claims, mods = claims_among(request.locations), request.options(ModOptions)
        stack = [location for location in request.locations if location not in claims] or [BUILT_IN]
        seed = None if request.seed is None else seed_of(request.seed)
        options, saves = request.options(MinecraftOptions), [each for each in stack if _is_save(each)]
        options = replace(options, dimension=options.dimension or OVERWORLD) if claims else options
        if len(saves) > 1:
            raise InputError("give only one save", Path(saves[1]).name)
        if saves:
            from viewer.engines.minecraft.saves.opening import open_save

            world = open_save(stack, Path(saves[0]), seed, options, progress)
        else:
            world = open_minecraft(stack, seed, options, progress=progress)
        if not claims and not mods.merge:
            return world
        if not isinstance(world, MinecraftWorld):
            raise InputError("has no biome list that claims could be added to", world.name)
        from viewer.engines.minecraft.mods.remedies import with_claims

        return with_claims(world, claims, mods, progress)

    def is_name(self, location: str) -> bool:
        return is_built_in(location)

    def root(self, path: Path) -> Path | None:
        return path.parent if path.name in (METADATA, LEVEL) else None

    def members(self, root: Path) -> Iterable[Path]:
        yield from walk_files(root, _GAME_FILES, _PACK_FOLDERS, _GAME_FOLDERS)
        yield from region_files(root)

    def applicable_options(self, request: OpenRequest) -> Collection[str]:
        lowest = request.locations[0]
        is_named = request.options(MinecraftOptions).game_version or (
            is_built_in(lowest) and ":" in str(lowest)
        )
        stored = [] if is_named else ["newest_version"]
        if claims_among(request.locations) or request.options(ModOptions).merge:
            return [*stored, *super().applicable_options(request)]
        return [*stored, "merge", *(each.name for each in MinecraftOptions.described())]


def _is_save(location: Location) -> bool:
    """Whether a location is a save or a part of one. A pack's folder may hold a save to test it in."""
    return (
        isinstance(location, Path)
        and is_saved(location)
        and (bool(save_folder(location)) or not is_minecraft(location))
    )
