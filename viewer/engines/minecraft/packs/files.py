"""The files of one pack, in a folder, an archive or memory. None is read before it is asked for."""

import io
import os
import re
import zipfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import chain, islice
from pathlib import Path

from viewer.core.listing import is_in_litter, matching
from viewer.core.problems import InputError
from viewer.engines.minecraft.locations import METADATA
from viewer.engines.minecraft.packs.mod_file import MOD_FILES, read_mod_file
from viewer.engines.minecraft.worldgen.documents import JsonDocument

MAX_FILE_MB = 32
MAX_NOISE_MB = 1
MAX_READ_MB = 128
MAX_ARCHIVE_MB = 512
"""With the jars inside it unpacked."""
MAX_FILES = 200_000
MAX_JAR_NESTING = 3

VERSION_FILE = "version.json"
DIMENSION = "dimension"
PRESET = "worldgen/world_preset"
SETTINGS = "worldgen/noise_settings"
FUNCTION = "worldgen/density_function"
NOISE = "worldgen/noise"
BIOME_LIST = "worldgen/multi_noise_biome_source_parameter_list"
BIOME = "worldgen/biome"
BIOME_TAG = "tags/worldgen/biome"
MODIFIER, INJECTOR = "lithostitched/worldgen_modifier", "lithostitched/biome_injector"
TERRABLENDER, BIOLITH = "terrablender/region", "biolith"
UNREAD_LIBRARIES = ("blueprint/modded_biome_slices", "modded_biome_slices")
LIBRARIES = (MODIFIER, INJECTOR, TERRABLENDER, BIOLITH, *UNREAD_LIBRARIES)
"""The folders from which mods' libraries place biomes."""
_KINDS = (DIMENSION, PRESET, SETTINGS, FUNCTION, NOISE, BIOME_LIST, BIOME, BIOME_TAG, *LIBRARIES)

_PART = r"(?!\.\.?/)[\w.-]+"
_DATA_FILE = rf"data/{_PART}/(?:{'|'.join(_KINDS)})/(?:{_PART}/)*[\w.-]+\.json"
_WANTED = re.compile(rf"(?:{_PART}/)?{_DATA_FILE}", re.ASCII)
_INNER_FILE = re.compile(rf"((?:[^/]+/){{1,8}}?){_DATA_FILE}", re.ASCII)
_INNER_ZIP = re.compile(r"(?:data/[^/]+/)?\w*packs/[^/]+\.zip")
_EXPERIMENTS = "data/minecraft/datapacks/"  # the game's own, which are off unless a save enables them
_MOD_FILE_BYTES = 1 << 20
_INNER_JAR = re.compile(r"META-INF/(?:jars|jarjar|versions/[^/]+)/[^/]+\.jar")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)


def file_of(kind: str, full_id: str) -> str:
    namespace, path = full_id.split(":")
    return f"data/{namespace}/{kind}/{path}.json"


def _is_wanted(path: str) -> bool:
    return path in (METADATA, VERSION_FILE) or bool(_WANTED.fullmatch(path))


def _inner_packs(paths: Iterable[str]) -> list[str]:
    """The packs inside a pack that may change biomes. Its overlays are not among them."""
    known = {*paths}
    folders = {parts[1] for path in known if (parts := _INNER_FILE.fullmatch(path)) and BIOME_TAG not in path}
    packs = {folder for folder in folders if folder.count("/") > 1 or folder + METADATA in known}
    packs -= {
        each for each in packs for outer in packs if each != outer and each.startswith(outer)
    }  # overlays
    packs |= {*filter(_INNER_ZIP.fullmatch, known)}
    return sorted(pack.removesuffix("/") for pack in packs if not pack.startswith(_EXPERIMENTS))


class Pack(ABC):
    """The files of one data pack that may matter to a map."""

    def __init__(self, name: str, stamps: Mapping[str, object], origin: Path | None = None) -> None:
        self.name = name
        self.stamps = stamps
        """For each file that may matter to a map, by its path: something that changes when it does."""
        self.origin = origin
        self.inner_packs: list[str] = []
        """The paths of the packs inside it, which only a mod's code can switch on."""
        self.switched_on: list[str] = []
        """Those of `inner_packs` that are in the stack."""
        self.is_chosen_from = False
        """Whether the user has said which of `inner_packs` are on, so that the others are known to be off."""
        self.mod_id = ""
        self.game_version = ""
        """The least version that a mod says it needs."""
        self._documents: dict[str, JsonDocument] = {}
        self._bytes_read = 0

    def document(self, path: str) -> JsonDocument:
        """One file. It is read once, so that the worlds made from one opening agree."""
        if path not in self._documents:
            most = MAX_NOISE_MB if f"/{NOISE}/" in path else MAX_FILE_MB
            content = self._read(path, most << 20)
            if len(content) > most << 20:
                raise self._error(f"is larger than the limit of {most} MB", path)
            if self._bytes_read + len(content) > MAX_READ_MB << 20:
                raise self._error(f"brings the pack's files past the limit of {MAX_READ_MB} MB", path)
            self._bytes_read += len(content)
            self._documents[path] = JsonDocument(self.name, path, content.decode("utf-8", "surrogateescape"))
        return self._documents[path]

    def watched(self) -> list[Path]:
        return [self.origin] if self.origin else []

    def inner(self, path: str) -> "Pack":
        """Open one of `inner_packs` that is a zip. Packs of each kind open their own folders."""
        name, reader = f"{self.name}/{path}", _ArchiveReader(self.origin or Path())
        reader.admit(len(content := self._read(path, MAX_ARCHIVE_MB << 20)), name)
        return reader.packs(name, content, MAX_JAR_NESTING)[-1]

    def _read_mod_file(self, path: str) -> None:
        self.mod_id, self.game_version = read_mod_file(path, self._read(path, _MOD_FILE_BYTES))

    @abstractmethod
    def _read(self, path: str, limit: int) -> bytes:
        """A file's bytes, up to one past the limit."""

    def _error(self, cause: str, path: str) -> InputError:
        return InputError(cause, f"{self.name}/{path}")


class TextPack(Pack):
    """A pack whose files are texts in memory."""

    def __init__(self, name: str, texts: Mapping[str, str], origin: Path | None = None) -> None:
        super().__init__(name, texts, origin)
        self._texts = texts

    def _read(self, path: str, limit: int) -> bytes:
        return self._texts[path].encode()


class FolderPack(Pack):
    """A pack in a folder, whose links may not lead outside it."""

    def __init__(self, name: str, root: Path, *, is_template: bool = False) -> None:
        """In a mod's sources, which are a template, pack.mcmeta may have gaps for the build to fill."""
        self.root = Path(os.path.realpath(root))
        patterns = [f"{overlay}data/*/{kind}/**/*.json" for overlay in ("", "*/") for kind in _KINDS]
        stamps, find = {}, partial(matching, self.root)
        for file in chain.from_iterable(map(find, (METADATA, VERSION_FILE, *patterns))):
            if _is_wanted(path := file.relative_to(self.root).as_posix()):
                status = file.lstat()
                stamps[path] = (str(file), status.st_size, status.st_mtime_ns)
            if len(stamps) > MAX_FILES:
                raise InputError(f"holds more than the limit of {MAX_FILES:,} files", name)
        super().__init__(name, stamps, self.root)
        if about := next((path for path in MOD_FILES if (self.root / path).is_file()), None):
            self._read_mod_file(about)
        if is_template and METADATA in stamps and b"${" in self._read(METADATA, _MOD_FILE_BYTES):
            del stamps[METADATA]
        folders = chain.from_iterable(map(find, ("*/*/data", "data/*/datapacks/*/data")))
        inner = chain(
            (
                file
                for folder in folders
                for kind in _KINDS
                for file in matching(folder, f"*/{kind}/**/*.json")
            ),
            *map(find, (f"*/{METADATA}", "*packs/*.zip")),
        )
        paths = (file.relative_to(self.root).as_posix() for file in islice(inner, MAX_FILES))
        self.inner_packs = _inner_packs([*stamps, *paths])

    def watched(self) -> list[Path]:
        return [self.root / path for path in (METADATA, *self.stamps)]

    def inner(self, path: str) -> Pack:
        if path.endswith(".zip"):
            return super().inner(path)
        if not (self.root / path).resolve().is_relative_to(self.root):
            raise self._error("is a link to a place outside the pack", path)
        return FolderPack(f"{self.name}/{path}", self.root / path)

    def _read(self, path: str, limit: int) -> bytes:
        file = Path(os.path.realpath(self.root / path))
        if not file.is_relative_to(self.root):
            raise self._error("is a link to a place outside the pack", path)
        if not file.is_file():
            raise self._error("is not a regular file", path)
        try:
            with file.open("rb") as stream:
                return stream.read(min(limit, file.stat().st_size) + 1)
        except OSError as error:
            raise self._error(f"cannot be read: {error.strerror or error}", path) from error


class _ArchivePack(Pack):
    def __init__(self, name: str, archive: zipfile.ZipFile, origin: Path, prefix: str = "") -> None:
        files = _files_in(archive)
        self._archive, self._prefix = archive, prefix or _wrapping_folder(list(files))
        inside = {
            path.removeprefix(self._prefix): (entry.file_size, entry.CRC)
            for path, entry in files.items()
            if path.startswith(self._prefix)
        }
        wanted = filter(_is_wanted, inside)
        super().__init__(name, {path: inside[path] for path in wanted}, origin)
        self.is_pack = any(path == METADATA or path.startswith("data/") for path in inside)
        self.inner_packs = _inner_packs(inside)
        if about := next((path for path in MOD_FILES if path in inside), None):
            self._read_mod_file(about)

    def inner(self, path: str) -> Pack:
        if path.endswith(".zip") or not self.origin:
            return super().inner(path)
        return _ArchivePack(f"{self.name}/{path}", self._archive, self.origin, f"{self._prefix}{path}/")

    def _read(self, path: str, limit: int) -> bytes:
        return _unpack(self._archive, self._prefix + path, limit, f"{self.name}/{path}")


def _files_in(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    return {entry.filename: entry for entry in archive.infolist() if not is_in_litter(entry.filename)}


def _wrapping_folder(names: list[str]) -> str:
    if any(name in (METADATA, *MOD_FILES) or name.startswith("data/") for name in names):
        return ""
    wrapped = [name for name in names if name.partition("/")[2] == METADATA]
    return wrapped[0].removesuffix(METADATA) if len(wrapped) == 1 else ""


def _unpack(archive: zipfile.ZipFile, path: str, limit: int, file: str) -> bytes:
    entry = archive.getinfo(path)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("is compressed in a way that the game cannot read; zip it with Deflate", file)
    try:
        with archive.open(entry) as stream:
            return stream.read(limit + 1)
    except _ZIP_FAULTS as error:
        raise InputError("cannot be unpacked", file, detail=str(error)) from error


def archive_packs(path: Path) -> list[Pack]:
    """The packs of the jars inside a zip or jar, and then its own. All are held in memory, still packed."""
    reader = _ArchiveReader(path)
    try:
        reader.admit(path.stat().st_size, path.name)
        packs = reader.packs(path.name, path.read_bytes(), 0)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", path.name) from error
    if path.suffix.lower() == ".zip" and not any(pack.is_pack for pack in packs):
        raise InputError(
            f"is not a data pack: it has neither {METADATA} nor data/ at its top. "
            "If it holds a save, tiles or an OmniGrid pack, unpack it first",
            path.name,
        )
    return [pack for pack in packs if pack.stamps or pack.inner_packs or pack.mod_id]


class _ArchiveReader:
    def __init__(self, origin: Path) -> None:
        self._origin = origin
        self._bytes = self._files = 0

    def admit(self, size: int, name: str) -> None:
        self._bytes += size
        if self._bytes > MAX_ARCHIVE_MB << 20:
            raise InputError(f"takes the archive past the limit of {MAX_ARCHIVE_MB} MB", name)

    def packs(self, name: str, content: bytes, depth: int) -> list[_ArchivePack]:
        if depth > MAX_JAR_NESTING:
            raise InputError(f"is nested deeper than the limit of {MAX_JAR_NESTING} jars", name)
        self._files += content.count(b"PK\1\2")  # the mark of an entry, counted before any is parsed
        if self._files > MAX_FILES:
            raise InputError(f"holds more than the limit of {MAX_FILES:,} files", name)
        try:
            archive = zipfile.ZipFile(io.BytesIO(content))
        except _ZIP_FAULTS as error:
            raise InputError("is not a whole zip or jar; download it again", name) from error
        packs = []
        for path in sorted(filter(_INNER_JAR.fullmatch, _files_in(archive))):
            inner, size = f"{name}/{path}", archive.getinfo(path).file_size
            self.admit(size, inner)
            packs += self.packs(inner, _unpack(archive, path, size, inner), depth + 1)
        return [*packs, _ArchivePack(name, archive, self._origin)]
