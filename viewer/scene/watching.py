"""Noticing that a world's files were saved."""

import time
from collections.abc import Callable, Collection
from pathlib import Path
from threading import Event, Thread

_PERIOD = 0.08  # seconds between looks
_IDLE_SHARE = 50  # with thousands of tiles, look less often

Stamp = tuple[int, int, int] | None


class Watcher:
    """It polls: the system's notices end when a folder is replaced, and never come from a network drive.

    `on_change` runs on the watcher's thread, once the files have stopped changing.
    """

    def __init__(self, on_change: Callable[[], object]) -> None:
        self._on_change = on_change
        self._files: Collection[Path] = ()
        self._stop = Event()
        self._thread = Thread(target=self._run, name="watcher", daemon=True)
        self._thread.start()

    def watch(self, files: Collection[Path]) -> None:
        self._files = files

    def close(self) -> None:
        self._stop.set()
        self._thread.join()

    def _run(self) -> None:
        known: dict[Path, Stamp] = {}
        unsettled, cost = False, 0.0
        while not self._stop.wait(max(_PERIOD, cost * _IDLE_SHARE)):
            began = time.thread_time()
            stamps = {file: _stamp(file) for file in self._files}
            cost = time.thread_time() - began
            changed = any(known.get(file, stamp) != stamp for file, stamp in stamps.items())
            if unsettled and not changed:
                self._on_change()
            known, unsettled = stamps, changed


def _stamp(file: Path) -> Stamp:
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
