"""What a save's level.dat, and from 26.1 its world_gen_settings.dat, say about its world."""

import json
import re
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar

from viewer.core.listing import entries
from viewer.core.problems import InputError
from viewer.engines.minecraft.locations import LEVEL
from viewer.engines.minecraft.packs.files import PRESET, Pack, TextPack, file_of
from viewer.engines.minecraft.packs.versions import NEWEST, VERSIONS
from viewer.engines.minecraft.saves.nbt import read_nbt
from viewer.engines.minecraft.saves.releases import MULTI_NOISE_FROM, release_of

T = TypeVar("T")

SAVED_PRESET = "minecraft:saved"
"""The world preset that stands for the dimensions of a save."""
_SETTINGS = Path("data/minecraft/world_gen_settings.dat")
# Packs that are part of the game, a server or a mod loader, and leave the biomes alone.
_HARMLESS = re.compile(
    r"vanilla|bundle|trade_rebalance|minecart_improvements|redstone_experiments|update_1_21"
    r"|paper|file/bukkit|fabric|fabric-[\w-]+-v\d+|fabric-api(-base)?|mod_data|mod[:/](neo)?forge"
)


@dataclass(frozen=True)
class Level:
    """A save's own records, of any version. Whatever they lack is None or empty."""

    folder: Path
    root: Any
    settings: Any
    """The compound with `seed` and `dimensions`, from 1.16 on."""
    settings_file: Path

    @property
    def seed(self) -> int | None:
        seed = _at(int, self.settings, "seed")
        return _at(int, self.root, "Data", "RandomSeed") if seed is None else seed

    @property
    def data_version(self) -> int | None:
        return _at(int, self.root, "Data", "DataVersion")

    @property
    def is_before_1_18(self) -> bool:
        if self.data_version is None:
            return _at(int, self.root, "Data", "RandomSeed") is not None
        return self.data_version < MULTI_NOISE_FROM

    def dimension_type(self, dimension: str) -> Any:
        """Return a dimension's type: an id, the compound itself, or None."""
        return _at(object, self.settings, "dimensions", dimension, "type")

    def forge_ids(self, *registries: str) -> dict[int, str]:
        """Return the names that mods have added to any of these registries, by their numbers."""
        lists = (
            _at(list, self.root, top, "Registries", name, "ids")
            for top in ("FML", "fml")
            for name in registries
        )
        pairs = ((_at(int, each, "V"), _at(str, each, "K")) for ids in lists for each in ids or ())
        return {v: k for v, k in pairs if v is not None and k and not k.startswith("minecraft:")}


@dataclass(frozen=True)
class Save:
    """The seed, version, dimensions and packs of a saved world from 1.18 on."""

    seed: int
    version: str
    dimensions: Pack
    packs: list[Path]
    """Lowest first."""
    absent: list[str]
    """The enabled packs and mods that are not in the save."""


def read_level(folder: Path, dimension: str) -> Level:
    """Read a save's records. Paper keeps the settings of each dimension in that dimension's folder."""
    root = read_nbt(folder / LEVEL)
    own = folder.joinpath("dimensions", *re.findall(r"[\w-][\w.-]*", dimension))
    for file in (own / _SETTINGS, folder / _SETTINGS):
        if file.is_file():
            return Level(folder, root, _at(dict, read_nbt(file), "data"), file)
    return Level(folder, root, _at(dict, root, "Data", "WorldGenSettings"), folder / LEVEL)


def read_save(folder: Path, dimension: str) -> Save:
    """Read what a stack needs of a save. Raises `InputError` if its seed's world cannot be mapped."""
    level = read_level(folder, dimension)
    name = f"{folder.name}/{level.settings_file.relative_to(folder).as_posix()}"
    seed, dimensions = level.seed, deepcopy(_at(dict, level.settings, "dimensions"))
    if level.is_before_1_18:
        raise InputError("is from before 1.18, when the game placed biomes in another way", name)
    if seed is None or dimensions is None:
        raise InputError("has no seed and dimensions, so it is not a save of 1.18 or later", name)
    for each in dimensions.values():  # 1.18 repeats the world's seed, which must stay free to change
        if _at(int, each, "generator", "seed") == seed:
            del each["generator"]["seed"]
    preset = {file_of(PRESET, SAVED_PRESET): json.dumps({"dimensions": dimensions})}
    enabled = map(str, _at(list, level.root, "Data", "DataPacks", "Enabled") or ())
    paths = {entry: _pack_path(folder, entry) for entry in enabled if not _HARMLESS.fullmatch(entry)}
    return Save(
        seed=seed,
        version=_version(level),
        dimensions=TextPack(name, preset, level.settings_file),
        packs=[path for path in paths.values() if path],
        absent=[entry for entry, path in paths.items() if not path],
    )


def known_version(data_version: int) -> str:
    """Return the version whose generator stands for a data version from 1.18 on."""
    return release if (release := release_of(data_version)) in VERSIONS else NEWEST.name


def _version(level: Level) -> str:
    name = _at(str, level.root, "Data", "Version", "Name") or ""
    return name if name in VERSIONS or level.data_version is None else known_version(level.data_version)


def _at(kind: type[T], value: Any, *keys: str) -> T | None:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, kind) else None


def _pack_path(folder: Path, entry: str) -> Path | None:
    name = entry.removeprefix("file/")
    if name == entry or PureWindowsPath(name).name != name or name in ("", ".."):
        return None
    packs = folder / "datapacks"
    return packs / name if packs.is_dir() and any(path.name == name for path in entries(packs)) else None
