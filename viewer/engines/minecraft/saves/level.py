"""What a save's level.dat says about its world."""

import json
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from viewer.core.problems import InputError
from viewer.engines.minecraft.locations import LEVEL
from viewer.engines.minecraft.packs.files import PRESET, Pack, TextPack, file_of
from viewer.engines.minecraft.saves.nbt import read_nbt

SAVED_PRESET = "minecraft:saved"
"""The world preset that stands for the dimensions of a save."""
# Packs that are part of the game or of a mod loader, and leave the biomes alone.
_HARMLESS = {
    "vanilla",
    "bundle",
    "trade_rebalance",
    "minecart_improvements",
    "redstone_experiments",
    "update_1_21",
}
_HARMLESS |= {"fabric", "mod:forge", "mod:neoforge", "paper", "file/bukkit"}


@dataclass(frozen=True)
class Save:
    """The seed, version, dimensions and packs of a saved world."""

    seed: int
    version: str
    dimensions: Pack
    packs: list[Path]
    """Lowest first."""
    absent: list[str]
    """The enabled packs and mods that are not in the save."""


def read_save(folder: Path) -> Save:
    file = folder / LEVEL
    level = read_nbt(file)

    def field(kind: type, *keys: str) -> Any:
        value = level
        for key in ("Data", *keys):
            value = value.get(key) if isinstance(value, dict) else None
        if not isinstance(value, kind):
            raise InputError(
                f"has no {'.'.join(keys)}, so it is not a save of 1.18 to 1.21.11", f"{folder.name}/{LEVEL}"
            )
        return value

    seed, dimensions = field(int, "WorldGenSettings", "seed"), field(dict, "WorldGenSettings", "dimensions")
    for dimension in dimensions.values():  # 1.18 repeats the world's seed, which must stay free to change
        generator = dimension.get("generator") if isinstance(dimension, dict) else None
        if isinstance(generator, dict) and generator.get("seed") == seed:
            del generator["seed"]
    preset = {file_of(PRESET, SAVED_PRESET): json.dumps({"dimensions": dimensions})}
    enabled = [str(name) for name in field(list, "DataPacks", "Enabled")]
    paths = {name: _pack_path(folder, name) for name in enabled if name not in _HARMLESS}
    return Save(
        seed=seed,
        version=field(str, "Version", "Name"),
        dimensions=TextPack(f"{folder.name}/{LEVEL}", preset, file),
        packs=[path for path in paths.values() if path],
        absent=[name for name, path in paths.items() if not path],
    )


def _pack_path(folder: Path, entry: str) -> Path | None:
    name = entry.removeprefix("file/")
    if name == entry or PureWindowsPath(name).name != name or name in ("", ".."):
        return None
    packs = folder / "datapacks"
    return packs / name if packs.is_dir() and any(path.name == name for path in packs.iterdir()) else None
