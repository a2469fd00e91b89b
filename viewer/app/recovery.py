"""Recovery copies of unsaved edits, for after a crash, a kill or a hang-up. Call from a worker.

A window holds the lock of the copy that it writes. A copy whose lock is free was left behind.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, Protocol

from pydantic import Field

from viewer.app.user_files import read_user_file, user_files, write_user_file
from viewer.core.files import writing
from viewer.core.paths import settings_folder
from viewer.core.problems import InputError
from viewer.engines.source import Source

_LATEST_TIME = 2**34  # seconds; later dates cannot be shown on every system


@dataclass(frozen=True, kw_only=True)
class RecoveryCopy:
    """The unsaved edits of one window, as they are stored for after a crash."""

    version: Literal[1] = 1
    source: Source
    name: str
    """The world's name."""
    time: Annotated[float, Field(ge=0, le=_LATEST_TIME)]
    """When the last edit was made, in seconds since 1970."""
    edits: dict[str, str]
    originals: dict[str, str]
    """The text that each edit was made from, by which a later change on disk is known as a conflict."""


class FileLock(Protocol):
    """A lock between processes that becomes free when its holder dies."""

    def tryLock(self, timeout: int, /) -> bool: ...

    def unlock(self) -> None: ...


class RecoveryStore:
    """Writes this window's recovery copy, and finds the copies that other windows left behind."""

    def __init__(self, make_lock: Callable[[str], FileLock]) -> None:
        self._folder = settings_folder() / "recovery"
        self._make_lock = make_lock
        self._held: dict[str, FileLock] = {}

    def write(self, id: str, copy: RecoveryCopy) -> None:
        with writing(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
        self._lock(id)  # where locks do not work, a copy is still better than none
        write_user_file(self._path(id), copy)

    def remove(self, id: str) -> None:
        """Remove a copy that this window has written or claimed."""
        if self._path(id).exists():
            with writing(self._path(id)):
                self._path(id).unlink()
        self.release(id)

    def release(self, id: str) -> None:
        """Leave a copy behind, for any window to offer."""
        if lock := self._held.pop(id, None):
            lock.unlock()

    def release_all(self, but: str = "") -> None:
        for id in self._held.copy().keys() - {but}:
            self.release(id)

    def claim(self, id: str) -> RecoveryCopy:
        """Take over a copy that was left behind, and return it as it is now."""
        if self._lock(id) and (copy := read_user_file(RecoveryCopy, self._path(id), [], repair=False)):
            return copy
        self.release(id)
        raise InputError("another window has restored or discarded these changes")

    def left_behind(self, warnings: list[str]) -> dict[str, RecoveryCopy]:
        """Return the copies that no running window holds, by id, latest first."""
        found = {}
        for path in user_files(self._folder):
            with self._if_free(path.stem) as free:
                try:
                    if free and (copy := read_user_file(RecoveryCopy, path, warnings, repair=False)):
                        found[path.stem] = copy
                except InputError as error:
                    warnings.append(str(error))
        return dict(sorted(found.items(), key=lambda item: -item[1].time))

    @contextmanager
    def _if_free(self, id: str) -> Iterator[bool]:
        free = id not in self._held and self._lock(id)
        try:
            yield free
        finally:
            if free:
                self.release(id)

    def _lock(self, id: str) -> bool:
        if id not in self._held and (lock := self._make_lock(str(self._folder / f"{id}.lock"))).tryLock(0):
            self._held[id] = lock
        return id in self._held

    def _path(self, id: str) -> Path:
        return self._folder / f"{id}.json"
