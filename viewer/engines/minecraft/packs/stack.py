"""Packs laid over each other: for each path, the highest pack's file wins whole."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path

from viewer.core.problems import InputError, Problem, did_you_mean
from viewer.engines.minecraft.locations import BUILT_IN, NeedsGameFiles
from viewer.engines.minecraft.packs.files import FUNCTION, NOISE, Pack, TextPack, file_of
from viewer.engines.minecraft.packs.metadata import files_of, formats_of, hidden_by
from viewer.engines.minecraft.packs.versions import Version, version_named
from viewer.engines.minecraft.worldgen.documents import JsonDocument, Value


@dataclass(frozen=True, eq=False)
class PackStack:
    """The packs of a world in their order, and the one that supplies each file."""

    packs: tuple[Pack, ...]
    """Lowest first, from the built-in world up."""
    version: Version
    names: tuple[str, ...]
    """What the user opened, with the packs of a save or folder spelled out."""
    has_game_files: bool
    files: Mapping[str, tuple[Pack, str]]
    """By the path that the game asks for: the pack that answers, and the path there."""
    unread: tuple[Problem, ...] = ()
    unlisted: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The biomes that are defined but in no list, by the folder that defines them."""
    skipped: tuple[Path, ...] = ()
    """What was passed over in folders of packs."""

    def ids(self, kind: str) -> list[str]:
        found = (re.fullmatch(rf"data/([^/]+)/{kind}/(.+)\.json", path) for path in self.files)
        return sorted(f"{parts[1]}:{parts[2]}" for parts in found if parts)

    def every_version(self, path: str) -> list[JsonDocument]:
        """The file as each pack has it, lowest first."""
        paths = [(pack, files_of(pack, self.version).get(path)) for pack in self.packs]
        return [pack.document(own) for pack, own in paths if own]

    def hider_of(self, path: str) -> Pack | None:
        return next((pack for pack in self.packs if hidden_by(pack)(path)), None)

    def is_real(self, path: str) -> bool:
        """Whether a file can be exported. One that only stands in for the game's would break the game."""
        return not isinstance(self.files[path][0], TextPack) or bool(
            re.match(f"data/[^/]+/({NOISE}|{FUNCTION})/", path)
        )

    def watched(self) -> tuple[Path, ...]:
        return tuple(sorted({path for pack in self.packs for path in pack.watched()}))


def layered(packs: Sequence[Pack], version: Version) -> dict[str, tuple[Pack, str]]:
    files: dict[str, tuple[Pack, str]] = {}
    for pack in packs:
        is_hidden = hidden_by(pack)
        files = {path: place for path, place in files.items() if not is_hidden(path)}
        files |= {path: (pack, own) for path, own in files_of(pack, version).items()}
    return files


class Reader:
    """Finds documents by id, with edits in place, and notes which were asked for."""

    def __init__(self, stack: PackStack, edits: Mapping[str, str]) -> None:
        self.stack = stack
        self.read: dict[str, JsonDocument] = {}
        self._edits = edits

    def find(self, kind: str, full_id: str) -> Value | None:
        path = file_of(kind, full_id)
        if path not in self.stack.files:
            return None
        if path not in self.read:
            pack, own = self.stack.files[path]
            is_edited = path in self._edits
            self.read[path] = (
                JsonDocument(pack.name, own, self._edits[path]) if is_edited else pack.document(own)
            )
        return self.read[path].root

    def require(self, kind: str, reference: Value) -> Value:
        full_id = reference.id()
        if found := self.find(kind, full_id):
            return found
        path = file_of(kind, full_id)
        if hider := self.stack.hider_of(path):
            raise reference.error(
                f"{full_id} is missing: the filter of {hider.name} hides {path}", InputError
            )
        if full_id.startswith(f"{BUILT_IN}:") and not self.stack.has_game_files:
            raise reference.error(
                f"needs {path}, which is not built in; put the game's jar (1.19.3 or later) below the pack",
                NeedsGameFiles,
            )
        hint = did_you_mean(full_id, self.stack.ids(kind)[:1000])
        raise reference.error(f"{full_id} is missing: no pack has {path}{hint}", InputError)

    def is_before(self, version: str, value: Value) -> bool:
        """Whether both the game and the value's pack are older than this version.

        A newer pack keeps its own meaning under an older game version, which could not read it at all.
        """
        if self.stack.version.since(version):
            return False
        packs = (pack for pack in self.stack.packs if pack.name == value.document.pack)
        return not any(
            (formats := formats_of(pack)) and formats[0] >= version_named(version).format for pack in packs
        )

    def digest(self, texts: Mapping[str, str]) -> str:
        """A hash of the version and of these texts, by path."""
        lines = sorted((path, text.replace("\r\n", "\n")) for path, text in texts.items())
        return blake2b(b"%a" % ((self.stack.version.format, lines),), digest_size=16).hexdigest()

    def stamp(self) -> bytes:
        """A hash that changes with any file, read or not."""
        stamps = [(path, pack.stamps[own]) for path, (pack, own) in self.stack.files.items()]
        return blake2b(b"%a" % ((stamps, sorted(self._edits.items())),), digest_size=16).digest()
