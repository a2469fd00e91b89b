"""Noticing that a world's files were saved, added or removed."""

import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

from viewer.analysis.targets.reading import FILE_NAME
from viewer.app.world_identity import real_location
from viewer.engines.registry import engine_for, engines

_PERIOD = 0.08  # seconds between polls
_IDLE_SHARE = 50  # with thousands of tiles, poll less often
_CLOCK_SLACK_NS = 2 * 10**9  # some file systems round times to two seconds

Stamps = dict[Path, tuple[int, int, int, int]]
"""The times, size and inode of each file that exists."""


class FileSnapshot:
    """The state of a world's files just before they are read, so that no later save is missed."""

    def __init__(self, locations: Iterable[str], files: Iterable[Path] = ()) -> None:
        """Take the snapshot, on a worker. `files` are those that an earlier reading used."""
        self._locations = tuple(locations)
        self._time = time.time_ns()
        self._files = set(files)
        self._scripts = _stamps(self._list(_scripts))
        self._members = _stamps(self._list(_members))
        self._known = _stamps(self._files)
        self._opened = False

    def opened(self, files: Iterable[Path]) -> None:
        """Name the files that were read. A pack's other files no longer count. Call from a worker."""
        new = set(files) - self._files
        for file, stamp in _stamps(new).items():
            real = Path(os.path.realpath(file.parent)) / file.name
            if earlier := self._scripts.get(real) or self._members.get(real):
                self._known[file] = earlier
            elif max(stamp[:2]) < self._time - _CLOCK_SLACK_NS:
                self._known[file] = stamp
        # A script that was removed after it was read must count as a change.
        self._known |= {file: self._scripts[file] for file in new & self._scripts.keys()}
        self._files |= new
        self._opened = True

    def stamps_at_read(self) -> Stamps:
        return ({} if self._opened else self._scripts) | self._members | self._known

    def stamps_now(self) -> Stamps:
        scripts = () if self._opened else self._list(_scripts)
        return _stamps({*scripts, *self._list(_members), *self._files})

    def _list(self, find: Callable[[Path], Iterable[Path]]) -> list[Path]:
        found: list[Path] = []
        for name in self._locations:
            with suppress(OSError, ValueError):
                found += find(root) if (root := real_location(name)) else ()
        return found


class FileWatcher:
    """Calls `on_change`, on its own thread, when a world's files have changed and come to rest.

    It polls: the system's notices end when a folder is replaced, and never come from a network drive.
    """

    def __init__(self, on_change: Callable[[], object]) -> None:
        self._on_change = on_change
        self._snapshot = FileSnapshot(())
        self._stop = Event()
        self._thread = Thread(target=self._run, name="watcher", daemon=True)
        self._thread.start()

    def watch(self, snapshot: FileSnapshot) -> None:
        self._snapshot = snapshot

    def close(self) -> None:
        self._stop.set()
        self._thread.join()

    def _run(self) -> None:
        snapshot, known = self._snapshot, self._snapshot.stamps_at_read()
        unsettled, cost = False, 0.0
        while not self._stop.wait(max(_PERIOD, cost * _IDLE_SHARE)):
            if snapshot is not self._snapshot:
                snapshot = self._snapshot
                known, unsettled = snapshot.stamps_at_read(), False
            began = time.thread_time()
            stamps = snapshot.stamps_now()
            cost = time.thread_time() - began
            if unsettled and stamps == known:
                self._on_change()
            known, unsettled = stamps, stamps != known


def _scripts(root: Path) -> Iterator[Path]:
    """Yield the files that a world reads only if it names them, as an OmniGrid pack does its scripts."""
    yield root / FILE_NAME
    if engine := engine_for(root):
        yield from engine.candidates(root)


def _members(root: Path) -> Iterable[Path]:
    """List the files that belong to a world just by lying where they do."""
    if not root.is_dir():
        return (root,)
    possible = (engine,) if (engine := engine_for(root)) else engines()  # an export may be about to fill it
    return [file for each in possible for file in each.members(root)]


def _stamps(files: Iterable[Path]) -> Stamps:
    stamps = {}
    for file in files:
        with suppress(OSError, ValueError):
            status = file.stat()
            # A folder's times change with every draft or picture that is written into it.
            if not stat.S_ISDIR(status.st_mode):
                stamps[file] = status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
    return stamps
