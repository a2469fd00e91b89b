"""Noticing that a world's files were saved, added or removed."""

import os
import re
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from threading import Event, Thread

from viewer.analysis.targets_file import FILE_NAME
from viewer.app.world_identity import real_location
from viewer.engines.minecraft.locations import is_built_in, is_minecraft
from viewer.engines.omnigrid.folder import is_pack

_PERIOD = 0.08  # seconds between looks
_IDLE_SHARE = 50  # with thousands of tiles, look less often
_CLOCK_SLACK_NS = 2 * 10**9  # some file systems round times to two seconds
_MAX_FOLDERS = 5000  # so that a pack in a home folder does not walk the whole disk
_OWN_FILES = re.compile(r"(\.|seamscope-).*|.*\.seams\.toml")  # drafts, pictures and intended seams

# Paths within a location. Of a data pack, only the folders that can change a map are entered.
_ANY = re.compile(".*", re.DOTALL)
_PACK_FILES = re.compile(r".*\.(lua|json)", re.IGNORECASE)
_KINDS = r"dimension|worldgen/(noise|noise_settings|density_function|world_preset|multi_noise\w+)"
_GAME_FOLDERS = re.compile(rf"(datapacks/)?([^/]+/){{0,2}}data(/[^/]+(/worldgen|/({_KINDS})(/.+)?)?)?")
_PACK_FOLDERS = re.compile(r"(datapacks/)?[^/]+(/[^/]+)?")  # packs and their overlays
_GAME_FILES = re.compile(
    rf".*data/[^/]+/({_KINDS})/.+\.json|(.+/)?pack\.mcmeta|(datapacks/)?[^/]+\.(?i:zip|jar)|[^/]+\.toml"
)

Stamps = dict[Path, tuple[int, int, int, int]]
"""The times, size and inode of each file that exists."""


class Snapshot:
    """The state of a world's files just before they are read, so that no later save is missed."""

    def __init__(self, locations: Iterable[str], files: Iterable[Path] = ()) -> None:
        """Call from a worker. `files` are those that an earlier reading used."""
        self._locations = [name for name in locations if not is_built_in(name)]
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

    def then(self) -> Stamps:
        return ({} if self._opened else self._scripts) | self._members | self._known

    def now(self) -> Stamps:
        scripts = () if self._opened else self._list(_scripts)
        return _stamps({*scripts, *self._list(_members), *self._files})

    def _list(self, find: Callable[[Path], Iterable[Path]]) -> list[Path]:
        found: list[Path] = []
        for name in self._locations:
            with suppress(OSError, ValueError):
                found += find(real_location(name))
        return found


class Watcher:
    """It polls: the system's notices end when a folder is replaced, and never come from a network drive.

    `on_change` runs on the watcher's thread, once the files have stopped changing.
    """

    def __init__(self, on_change: Callable[[], object]) -> None:
        self._on_change = on_change
        self._snapshot = Snapshot(())
        self._stop = Event()
        self._thread = Thread(target=self._run, name="watcher", daemon=True)
        self._thread.start()

    def watch(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def close(self) -> None:
        self._stop.set()
        self._thread.join()

    def _run(self) -> None:
        snapshot, known = self._snapshot, self._snapshot.then()
        unsettled, cost = False, 0.0
        while not self._stop.wait(max(_PERIOD, cost * _IDLE_SHARE)):
            if snapshot is not self._snapshot:
                snapshot = self._snapshot
                known, unsettled = snapshot.then(), False
            began = time.thread_time()
            stamps = snapshot.now()
            cost = time.thread_time() - began
            if unsettled and stamps == known:
                self._on_change()
            known, unsettled = stamps, stamps != known


def _scripts(root: Path) -> Iterator[Path]:
    """Yield the files that a world reads only if it names them, as an OmniGrid pack does its scripts."""
    yield root / FILE_NAME
    if is_pack(root):
        yield from _walk(root, _PACK_FILES, _ANY)


def _members(root: Path) -> Iterable[Path]:
    """List the files that belong to a world just by lying where they do."""
    if not root.is_dir():
        return (root,)
    if is_pack(root):
        return ()
    if is_minecraft(root):
        return _walk(root, _GAME_FILES, _PACK_FOLDERS, _GAME_FOLDERS)
    from viewer.engines.raster.formats import SUFFIXES

    suffixes = "|".join(map(re.escape, (*SUFFIXES, ".toml")))
    return _walk(root, re.compile(f".*({suffixes})", re.IGNORECASE))


def _walk(root: Path, files: re.Pattern[str], *folders: re.Pattern[str]) -> Iterator[Path]:
    for parent, inner, names in islice(os.walk(root, followlinks=_ANY not in folders), _MAX_FOLDERS):
        folder = Path(parent)
        prefix = "".join(f"{part}/" for part in folder.relative_to(root).parts)
        visible = (name for name in inner if not name.startswith("."))
        inner[:] = sorted(name for name in visible if any(each.fullmatch(prefix + name) for each in folders))
        yield from (
            folder / name
            for name in names
            if not _OWN_FILES.fullmatch(name) and files.fullmatch(prefix + name)
        )


def _stamps(files: Iterable[Path]) -> Stamps:
    stamps = {}
    for file in files:
        with suppress(OSError, ValueError):
            status = file.stat()
            # A folder's times change with every draft or picture that is written into it.
            if not stat.S_ISDIR(status.st_mode):
                stamps[file] = status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
    return stamps
