"""Which world is meant, as a plain value, and the opening of it. Engines are imported as needed."""

import os
from dataclasses import InitVar, dataclass, field, replace
from pathlib import Path
from typing import Any

from viewer.core.editing import with_knobs
from viewer.core.parsing import parse_seed
from viewer.core.paths import DATA
from viewer.core.problems import InputError, did_you_mean
from viewer.core.progress import Progress, silent
from viewer.core.world import World
from viewer.engines.minecraft import MinecraftOptions, is_built_in, is_minecraft, open_minecraft, seed_of
from viewer.engines.minecraft.mods.locations import claims_files
from viewer.engines.minecraft.mods.options import ModOptions
from viewer.engines.omnigrid.folder import is_pack
from viewer.engines.raster.options import RasterOptions

MODS_EXAMPLE = "desert-mods"
BUNDLED = {name: DATA / "worlds" / name for name in ("broad", "classic")} | {
    MODS_EXAMPLE: DATA / "mods" / "desert"
}
NAMES = (*BUNDLED, "minecraft")
_NO_WORLD = (
    "is not an OmniGrid pack (with worldgen.json), a Minecraft data pack (with pack.mcmeta), jar or save, "
    "a file or folder of claims, a raster or a folder of tiles"
)


@dataclass(frozen=True)
class Pairing:
    """How an export is subtracted from its pack: export × gain + offset − pack."""

    pairs: tuple[tuple[str, str], ...] = ()
    """Layers of the export, each with its layer of the pack, where the names do not tell."""
    gain: float = 1.0
    offset: float = 0.0


OPTION_GROUPS: dict[str, Any] = {
    "raster": RasterOptions,
    "pairing": Pairing,
    "minecraft": MinecraftOptions,
    "mods": ModOptions,
}
"""The fields of a `Source` that hold options, with their types."""


@dataclass(frozen=True)
class Source:
    locations: tuple[str, ...] = ("broad",)
    """Bundled names or paths, lowest first."""
    seed: str | None = None
    """As typed, since each engine reads seeds in its own way. None for the world's own."""
    raster: RasterOptions = field(default_factory=RasterOptions)
    pairing: Pairing = field(default_factory=Pairing)
    minecraft: MinecraftOptions = field(default_factory=MinecraftOptions)
    knobs: tuple[tuple[str, float], ...] = ()
    """Values in place of those in the files, by knob id."""
    mods: ModOptions = field(default_factory=ModOptions)
    given: InitVar[frozenset[str]] = frozenset()
    """Names the options that the user spelt out. `replace` keeps it, but it is not stored or compared."""

    def __post_init__(self, given: frozenset[str] = frozenset()) -> None:  # noqa: RUF033 - for pydantic
        object.__setattr__(self, "given", given)

    def options_set(self, group: str) -> dict[str, Any]:
        """Returns the options of a group that were given, or that differ from their defaults."""
        defaults, given = vars(OPTION_GROUPS[group]()), vars(self).get("given", ())
        options = vars(getattr(self, group))
        return {name: value for name, value in options.items() if name in given or value != defaults[name]}

    def with_options_of(self, other: "Source") -> "Source":
        """Returns this source with each option that `other` sets. All the rest stay as they are."""
        groups = {name: replace(getattr(self, name), **other.options_set(name)) for name in OPTION_GROUPS}
        return replace(self, given=vars(other).get("given", frozenset()), **groups)

    def absolute(self) -> "Source":
        """The same world, whatever the working folder is later."""
        return replace(
            self, locations=tuple(name if is_bundled(name) else str(locate(name)) for name in self.locations)
        )

    @property
    def rasters(self) -> list[Path]:
        paths = (locate(name) for name in self.locations if not is_built_in(name))
        return [path for path in paths if not is_pack(path) and not _is_of_game(path) and _is_raster(path)]

    @property
    def claims(self) -> list[Path]:
        paths = (locate(name) for name in self.locations if not is_built_in(name))
        return [path for path in paths if claims_files(path) and not is_minecraft(path)]

    @property
    def is_minecraft(self) -> bool:
        return any(is_built_in(name) or _is_of_game(locate(name)) for name in self.locations)

    def open(self, progress: Progress = silent) -> World:
        if not self.locations:
            return replace(self, locations=Source().locations).open(progress)
        rasters = self.rasters
        places = (name if is_built_in(name) else locate(name) for name in self.locations)
        others = [place for place in places if place not in rasters]
        if len(rasters) > 1:
            raise InputError("give one raster, or else the folder that holds them all", str(rasters[1]))
        if not rasters:
            return self._open_generated(others, progress)
        from viewer.engines.overlay import overlay
        from viewer.engines.raster.opening import open_raster

        export = open_raster(rasters[0], self.raster, progress)
        if not others:
            return with_knobs(export, dict(self.knobs))
        pairing = self.pairing
        return overlay(
            self._open_generated(others, progress), export, dict(pairing.pairs), pairing.gain, pairing.offset
        )

    def _open_generated(self, places: list[str | Path], progress: Progress) -> World:
        packs = [place for place in places if isinstance(place, Path) and is_pack(place)]
        if strange := next(
            (place for place in places if place not in packs and not _is_of_game(place)), None
        ):
            raise InputError(_NO_WORLD, str(strange))
        world: World
        if not packs:
            world = self._open_game(places, progress)
        elif len(places) > 1:
            raise InputError("is an OmniGrid pack, and only Minecraft worlds can be stacked", packs[0].name)
        else:
            from viewer.engines.omnigrid.world import open_pack

            world = open_pack(packs[0], None if self.seed is None else parse_seed(self.seed))
        return with_knobs(world, dict(self.knobs))

    def _open_game(self, places: list[str | Path], progress: Progress) -> World:
        """Claims apply to the whole stack, wherever they stand in it."""
        claims = self.claims
        stack = [place for place in places if place not in claims] or ["minecraft"]
        seed = None if self.seed is None else seed_of(self.seed)
        world = open_minecraft(stack, seed, self.minecraft, progress=progress)
        if not claims and not self.mods.merge:
            return world
        from viewer.engines.minecraft.mods.remedies import with_claims

        return with_claims(world, claims, self.mods, progress)


def _is_raster(path: Path) -> bool:
    from viewer.engines.raster.names import is_raster

    return is_raster(path)


def _is_of_game(place: str | Path) -> bool:
    return is_minecraft(place) or bool(claims_files(Path(place)))


def is_bundled(location: str) -> bool:
    return location in BUNDLED or is_built_in(location)


def locate(location: str) -> Path:
    """The folder or file of a world. Any of a pack's own files, or its script folder, stands for the pack."""
    if location in BUNDLED:
        return BUNDLED[location]
    path = Path(os.path.abspath(os.path.expanduser(location)))  # noqa: PTH100, PTH111 - a link keeps its name
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name that is too long
        hint = did_you_mean(location, NAMES) or f"; the bundled worlds are {', '.join(NAMES)}"
        raise InputError(f"there is no such file or folder{hint}", location)
    if path.suffix.lower() in (".json", ".lua") or any(path.glob("*.lua")):
        return next(filter(is_pack, (path, *path.parents[:3])), path)
    return path
