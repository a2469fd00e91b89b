"""Minecraft 1.18+ worlds: a stack of data packs, lowered into expression graphs, with the biomes of mods."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

from viewer.core.files import walk_files
from viewer.core.paths import DATA
from viewer.core.progress import Progress
from viewer.core.world import World
from viewer.engines.engine import Engine, Location, OpenRequest
from viewer.engines.minecraft.climate.model import OVERWORLD
from viewer.engines.minecraft.locations import BUILT_IN, LEVEL, METADATA, is_built_in, is_minecraft
from viewer.engines.minecraft.mods.locations import claims_among, claims_files
from viewer.engines.minecraft.mods.options import ModOptions
from viewer.engines.minecraft.options import MinecraftOptions, seed_of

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
    title = "a Minecraft data pack (with pack.mcmeta), jar or save, or a file or folder of claims"
    priority = 20
    patterns = (METADATA, LEVEL, "*.zip", "*.jar", "*.toml")
    bundled = MappingProxyType[str, Location]({MODS_EXAMPLE: DATA / "mods" / "desert", BUILT_IN: BUILT_IN})
    options = (MinecraftOptions, ModOptions)
    kernels = ("viewer.compute.evaluate", f"{__name__}.kernels", f"{__name__}.worldgen.kernels")
    stacks = True

    def detect(self, location: Path) -> bool:
        return is_minecraft(location) or bool(claims_files(location))

    def open(self, request: OpenRequest, progress: Progress) -> World:
        """Open the stack of packs. Claims apply to all of it, wherever they stand in it."""
        from viewer.engines.minecraft.world import open_minecraft

        claims, mods = claims_among(request.locations), request.options(ModOptions)
        stack = [location for location in request.locations if location not in claims] or [BUILT_IN]
        seed = None if request.seed is None else seed_of(request.seed)
        options = request.options(MinecraftOptions)
        options = replace(options, dimension=options.dimension or OVERWORLD) if claims else options
        world = open_minecraft(stack, seed, options, progress=progress)
        if not claims and not mods.merge:
            return world
        from viewer.engines.minecraft.mods.remedies import with_claims

        return with_claims(world, claims, mods, progress)

    def is_name(self, location: str) -> bool:
        return is_built_in(location)

    def root(self, path: Path) -> Path | None:
        return path.parent if path.name in (METADATA, LEVEL) else None

    def members(self, root: Path) -> Iterable[Path]:
        return walk_files(root, _GAME_FILES, _PACK_FOLDERS, _GAME_FOLDERS)

    def applicable_options(self, request: OpenRequest) -> Collection[str]:
        lowest = request.locations[0]
        is_named = request.options(MinecraftOptions).game_version or (
            is_built_in(lowest) and ":" in str(lowest)
        )
        stored = [] if is_named else ["newest_version"]
        if claims_among(request.locations) or request.options(ModOptions).merge:
            return [*stored, *super().applicable_options(request)]
        return [*stored, "merge", *(each.name for each in MinecraftOptions.described())]
