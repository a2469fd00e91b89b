"""The user's notes on the map, stored in one file to a world. Call from a worker.

Windows store changes and not whole lists, so two windows on one world keep each other's notes.
"""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from viewer.app.user_files import read_user_file, user_files, write_user_file
from viewer.app.world_identity import world_places
from viewer.core.paths import settings_folder
from viewer.core.problems import InputError
from viewer.core.stored import Items
from viewer.render.marks import Mark


@dataclass(frozen=True, kw_only=True)
class NoteFile:
    """The stored notes of one world."""

    version: Literal[1] = 1
    places: Items[str]
    notes: Items[Mark] = ()

    def applies_to(self, places: tuple[str, ...]) -> bool:
        """Return whether one world is a part of the other, as a pack is of a stack or of an overlay."""
        return set(self.places) <= set(places) or set(self.places) >= set(places)


@dataclass(frozen=True)
class NoteChange:
    """A world's notes as one window had them before and after a change."""

    locations: Items[str]
    before: Items[Mark]
    after: Items[Mark]


@dataclass
class SyncResult:
    """The outcome of storing note changes: the world's notes now, and what went wrong."""

    notes: Items[Mark] = ()
    """The notes of the world that was asked for, with the changes, even if those were not written."""
    warnings: list[str] = field(default_factory=list)
    error: InputError | None = None
    """Why the changes were not written."""


def sync_notes(changes: Sequence[NoteChange], locations: tuple[str, ...] = ()) -> SyncResult:
    """Store the changes, and read the notes of the world at these locations."""
    result, stored, unreadable = SyncResult(), dict[Path, NoteFile](), dict[Path, InputError]()
    for path in user_files(settings_folder() / "notes"):
        try:
            if file := read_user_file(NoteFile, path, result.warnings):
                stored[path] = file
        except InputError as error:
            unreadable[path] = error
    files, places = dict(stored), world_places(locations)
    for change in changes:
        _apply(change, files)
    result.error = unreadable.get(_path(places))
    for path, file in files.items():
        try:
            if path in unreadable:
                raise unreadable[path]
            if file != stored.get(path):
                write_user_file(path, file)
        except InputError as error:
            result.error = error
    result.notes = tuple(_notes_of(places, files).elements()) if places else ()
    return result


def in_known_order(notes: Sequence[Mark], known: Sequence[Mark]) -> tuple[Mark, ...]:
    """Return the notes with the known ones first and in their order, so that a list does not jump."""
    left, ordered = Counter(notes), []
    for note in known:
        if left[note]:
            left[note] -= 1
            ordered.append(note)
    return (*ordered, *left.elements())


def _apply(change: NoteChange, files: dict[Path, NoteFile]) -> None:
    """Make one change. An edited note stays with the world that it was drawn on."""
    places, before, after = world_places(change.locations), Counter(change.before), Counter(change.after)
    removed, added = list((before - after).elements()), list((after - before).elements())
    instead = added if len(removed) == len(added) == 1 else []
    for note in removed:
        for path, file in files.items():
            if file.applies_to(places) and note in file.notes:
                at = file.notes.index(note)
                files[path] = replace(file, notes=(*file.notes[:at], *instead, *file.notes[at + 1 :]))
    if missing := Counter({note: after[note] for note in added}) - _notes_of(places, files):
        own = files.get(_path(places), NoteFile(places=places))
        files[_path(places)] = replace(own, notes=(*own.notes, *missing.elements()))


def _notes_of(places: tuple[str, ...], files: dict[Path, NoteFile]) -> Counter[Mark]:
    notes = Counter[Mark]()
    for file in files.values():
        if file.applies_to(places):
            notes |= Counter(file.notes)
    return notes


def _path(places: tuple[str, ...]) -> Path:
    digest = hashlib.sha256("\0".join(places).encode(errors="surrogatepass")).hexdigest()
    return settings_folder() / "notes" / f"{digest[:16]}.json"
