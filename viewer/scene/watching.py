"""Noticing that a world's files were saved."""

from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

_QUIET_MS = 60  # an editor's save is several changes in a row


class Watcher:
    """Watches folders, not files, since most editors save by renaming. `on_change` runs on its own thread."""

    def __init__(self, on_change: Callable[[], object]) -> None:
        self._on_change = on_change
        self._files: frozenset[Path] = frozenset()
        self._folders: dict[Path, int] = {}
        self._stop = Event()
        self._threads: list[Thread] = []

    def watch(self, files: Collection[Path]) -> None:
        self._files = frozenset(files)
        folders = {}
        for folder in {file.parent for file in files}:
            with suppress(OSError):
                folders[folder] = folder.stat().st_ino  # a folder that was replaced needs a new watch
        if folders != self._folders:
            self._stop.set()
            self._folders, self._stop = folders, Event()
            if folders:
                thread = Thread(
                    target=self._run, args=(list(folders), self._stop), name="watcher", daemon=True
                )
                self._threads = [*filter(Thread.is_alive, self._threads), thread]
                thread.start()

    def close(self) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def _run(self, folders: list[Path], stop: Event) -> None:
        from watchfiles import watch

        with suppress(OSError):  # the folder has gone, or the system has no watches left: F5 still reloads
            for changes in watch(
                *folders, watch_filter=None, step=_QUIET_MS, stop_event=stop, recursive=False
            ):
                if any(Path(path) in self._files or Path(path) in folders for _, path in changes):
                    self._on_change()
