"""Finding a save's dimensions and region files, from whichever of its folders or files the user names."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from viewer.core.files import read_text, reading
from viewer.core.listing import entries, matching
from viewer.core.problems import InputError
from viewer.engines.minecraft.locations import LEVEL

OVERWORLD, NETHER, END = "minecraft:overworld", "minecraft:the_nether", "minecraft:the_end"
REGION_SUFFIX = ".mca"
REGION_NAME = re.compile(r"r\.(0|-?[1-9]\d{0,7})\.(0|-?[1-9]\d{0,7})\.mca")
_OTHER_FORMATS = {
    ".mcr": "the McRegion format from before 1.2; open the world once in a later game to convert it",
    ".linear": "the Linear format of some servers; convert them to .mca",
}
_NUMBERED = {"DIM0": OVERWORLD, "DIM-1": NETHER, "DIM1": END}
_BUKKIT_SUFFIXES = ("_nether", "_the_end")
_DEEPEST = 4  # folders in the path of a dimension's id
_MAX_PROPERTIES_BYTES = 1 << 20


@dataclass(frozen=True)
class SavedDimension:
    """Where the chunks of one dimension lie."""

    id: str
    root: Path
    """The folder of its save, which file names are given from. It may have no level.dat."""
    regions: Path
    """Its folder of region files, or the one file that the user named."""

    @property
    def level_folder(self) -> Path | None:
        return self.root if (self.root / LEVEL).is_file() else None

    def file_name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def files(self) -> list[Path]:
        if self.regions.is_file():
            return [self.regions]
        with reading(self.regions.name):
            return [path for path in entries(self.regions) if REGION_NAME.fullmatch(path.name)]


def is_saved(path: Path) -> bool:
    """Whether the path is a save, a folder of saves, or a save's dimension, region folder or region file."""
    suffixes = (REGION_SUFFIX, *_OTHER_FORMATS)
    if not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises for a folder that may not be entered
        return path.suffix.lower() in suffixes
    has_regions = (
        any(matching(folder, f"r.*.*{end}")) for folder in (path, path / "region") for end in suffixes
    )
    with suppress(OSError):
        return (path / LEVEL).is_file() or any(has_regions) or bool(_saves_in(path) or _dimensions_of(path))
    return False


def save_root(path: Path) -> Path:
    """Return the save that a server's folder stands for. Any other path stays as it is."""
    if (path / LEVEL).is_file() or not (saves := _saves_in(path)):
        return path
    mains = [save for save in saves if not save.name.endswith(_BUKKIT_SUFFIXES)] or saves
    if named := [save for save in saves if save.name == _level_name(path)] or mains * (len(mains) == 1):
        return named[0]
    raise InputError(f"holds several saves; open one of them, such as {mains[0].name}", path.name)


def dimensions_at(path: Path) -> dict[str, SavedDimension]:
    """Return the dimensions that have region files, by id. A part of a save has only its own."""
    path = save_root(path)
    if path.is_file() or _has_regions(path):
        found = [_dimension_of(path)]
    elif (own := _dimension_of(path / "region")).root != path and _has_regions(own.regions):
        found = [own]
    else:
        siblings = (path.with_name(path.name + suffix) for suffix in _BUKKIT_SUFFIXES if path.name)
        # A server that is now Bukkit no longer uses the Nether and End in the save's own folder.
        found = [
            *_dimensions_of(path),
            *(d for s in siblings for d in _dimensions_of(s) if d.id != OVERWORLD),
        ]
    if not found:
        _refuse_other_formats(path)
    return {dimension.id: dimension for dimension in found}


def region_files(path: Path) -> Iterator[Path]:
    """Yield the region files of every dimension at a path, for watching."""
    with suppress(InputError):
        for dimension in dimensions_at(path).values():
            yield from dimension.files()


def _saves_in(folder: Path) -> list[Path]:
    return sorted(file.parent for file in matching(folder, f"[!.]*/{LEVEL}"))


def _level_name(server: Path) -> str:
    with suppress(InputError):
        properties = read_text(server / "server.properties", _MAX_PROPERTIES_BYTES)
        if found := re.search(r"^\s*level-name\s*=(.*)", properties, re.MULTILINE):
            return found[1].strip()
    return "world"


def _has_regions(folder: Path) -> bool:
    return any(REGION_NAME.fullmatch(path.name) for path in matching(folder, f"r.*{REGION_SUFFIX}"))


def _dimensions_of(save: Path) -> list[SavedDimension]:
    """List a save's own dimensions. Of two with one id, the later is in the newer layout."""
    patterns = ["region", "DIM*/region", *(f"dimensions/*{'/*' * n}/region" for n in range(1, _DEEPEST))]
    folders = (folder for pattern in patterns for folder in sorted(matching(save, pattern)))
    found = (_dimension_of(folder) for folder in folders if _has_regions(folder))
    return [dimension for dimension in found if dimension.root == save]


def _dimension_of(regions: Path) -> SavedDimension:
    """Tell the dimension and the save from where a region folder or file lies."""
    folder = regions.parent if regions.is_file() else regions
    if folder.name in ("entities", "poi"):
        raise InputError("holds no terrain; open the folder 'region' beside it", folder.name)
    if regions.is_file() and regions.suffix.lower() != REGION_SUFFIX:
        _refuse_other_formats(regions)
    if folder.name != "region":
        return SavedDimension(OVERWORLD, folder, regions)
    home = folder.parent
    if not (home / LEVEL).is_file():
        for above in home.parents[1:_DEEPEST]:
            if above.name == "dimensions":
                namespace, *parts = home.relative_to(above).parts
                return SavedDimension(f"{namespace}:{'/'.join(parts)}", above.parent, regions)
        if home.name.startswith("DIM"):
            return SavedDimension(_NUMBERED.get(home.name, home.name), home.parent, regions)
    return SavedDimension(OVERWORLD, home, regions)


def _refuse_other_formats(path: Path) -> None:
    if (path / "db").is_dir():
        raise InputError("is a save of Bedrock Edition; only those of Java Edition can be read", path.name)
    folders = (path, path / "region", path / "dimensions" / "minecraft" / "overworld" / "region")
    for suffix, cause in _OTHER_FORMATS.items():
        if path.suffix.lower() == suffix or any(any(matching(folder, f"r.*{suffix}")) for folder in folders):
            raise InputError(f"has its chunks in {suffix} files, {cause}", path.name)


def dimension_title(id: str) -> str:
    """Return a dimension's name for people, such as "the nether"."""
    return id.removeprefix("minecraft:").replace("_", " ")
