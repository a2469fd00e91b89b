"""Entries that are kept from one start to the next: the tray's, and the bookmarks.

Each has a folder of its own, and every change is one atomic write in it. So a crash loses nothing,
and several windows can share a store. All of it touches the disk: call from a worker.
"""

import os
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from viewer.core.files import write_atomically, writing
from viewer.core.listing import matching
from viewer.core.paths import settings_folder
from viewer.core.problems import InputError
from viewer.render.recipe import Places, from_json, to_json
from viewer.report.model import MAX_MANIFEST_BYTES, Entry, ImageStore

_ENTRY = "entry.json"


@dataclass(frozen=True, kw_only=True)
class StoredEntry:
    """An entry as it is kept on disk, with its place in the order."""

    version: Literal[1] = 1
    rank: float
    entry: Entry
    places: dict[str, str]
    """Where its worlds are. Only this machine's own store holds that."""


Removed = tuple[str, StoredEntry, ImageStore]
"""All that it takes to put an entry back."""


def new_id() -> str:
    return os.urandom(6).hex()


class EntryStore:
    """An ordered list of entries and their pictures, in a folder of the user's settings."""

    def __init__(self, name: str) -> None:
        self._folder = settings_folder() / name

    def contents(self) -> dict[str, StoredEntry]:
        """Read the entries by id, in order. What cannot be read, such as a newer one, is left alone."""
        found = {}
        for file in matching(self._folder, f"*/{_ENTRY}"):
            with suppress(OSError, InputError):
                found[file.parent.name] = from_json(
                    StoredEntry, file.read_bytes(), MAX_MANIFEST_BYTES, str(file)
                )
        return dict(sorted(found.items(), key=lambda item: (item[1].rank, item[0])))

    def picture_file(self, id: str, name: str) -> Path:
        return self._folder / id / name

    def images(self, contents: dict[str, StoredEntry]) -> ImageStore:
        images: ImageStore = {}
        for id, kept in contents.items():
            try:
                images |= {name: self.picture_file(id, name).read_bytes() for name in kept.entry.pictures}
            except OSError as error:
                raise InputError(
                    f"the picture of {kept.entry.title!r} is lost; retake or remove it"
                ) from error
        return images

    def add(self, entry: Entry, places: Places, images: ImageStore, id: str = "") -> str:
        rank = max([time.time(), *(kept.rank + 1 for kept in self.contents().values())])
        self.put(id := id or new_id(), StoredEntry(rank=rank, entry=entry, places=dict(places)), images)
        return id

    def put(self, id: str, kept: StoredEntry, images: ImageStore) -> None:
        try:
            with writing(self._folder):
                (self._folder / id).mkdir(parents=True, exist_ok=True)
            self._store(id, kept, images)
        except InputError:
            shutil.rmtree(self._folder / id, ignore_errors=True)
            raise

    def take_out(self, id: str) -> Removed | None:
        """Remove an entry and return it, or None if another window has removed it."""
        if not (kept := self.contents().get(id)):
            return None
        images: ImageStore = {}
        with suppress(InputError):  # an entry whose picture is lost can still be removed
            images = self.images({id: kept})
        self.remove([id])
        return id, kept, images

    def change(self, id: str, **fields: Any) -> None:
        """Change some fields of an entry, unless another window has removed it."""
        if kept := self.contents().get(id):
            self._store(id, replace(kept, entry=replace(kept.entry, **fields)), {})

    def retake(self, id: str, taken: Entry, places: Places, images: ImageStore) -> None:
        """Replace an entry's figures, keeping its title and note."""
        if kept := self.contents().get(id):
            entry = replace(kept.entry, figures=taken.figures, raster=taken.raster)
            self._store(id, replace(kept, entry=entry, places=dict(places)), images)
            for name in set(kept.entry.pictures) - set(entry.pictures):
                with suppress(OSError):
                    self.picture_file(id, name).unlink()

    def move(self, id: str, later: bool) -> None:
        """Move an entry by one place. Its rank goes between the next two, so that only it is written."""
        contents = self.contents()
        ids = list(contents)[:: 1 if later else -1]
        if id in ids[:-1]:
            ranks = [contents[other].rank for other in ids[ids.index(id) + 1 :][:2]]
            rank = sum(ranks) / 2 if len(ranks) == 2 else ranks[0] + (1 if later else -1)
            self._store(id, replace(contents[id], rank=rank), {})

    def remove(self, ids: Iterable[str]) -> None:
        for id in ids:
            with writing(self._folder):
                (self._folder / id / _ENTRY).unlink(missing_ok=True)
            shutil.rmtree(self._folder / id, ignore_errors=True)

    def _store(self, id: str, kept: StoredEntry, images: ImageStore) -> None:
        content = to_json(kept).encode()
        from_json(StoredEntry, content, MAX_MANIFEST_BYTES, kept.entry.title)  # or it would vanish unseen
        for name in images.keys() & set(kept.entry.pictures):
            write_atomically(self.picture_file(id, name), images[name])
        write_atomically(self._folder / id / _ENTRY, content)
