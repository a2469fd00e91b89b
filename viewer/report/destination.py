"""Checks a file that is about to be written, so that it never replaces what it is made from."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import unquote

from viewer.core.files import real_path, require_replaceable, require_writable_folder, unless_in_use, writing
from viewer.core.listing import entries, matching
from viewer.core.problems import InputError
from viewer.engines.engine import Engine
from viewer.engines.source import Source

_OWN_FILES = "seamscope-*.toml"  # such as targets, which are read but are not among `World.files`
_PICTURE_FOLDER = re.compile(r"\]\(([\w.~%-]+-files)/")


def check_destination(path: Path, sources: Iterable[Source] = (), inputs: Iterable[Path | None] = ()) -> None:
    """Raises `InputError` if the file cannot be written, or if writing it would change an input.

    `inputs` are further files that are read, such as an earlier report or an open world's `files`.
    Files are compared by identity, so links, spelling and letter case make no difference.
    """
    sources = [source for source in sources if source.exists()]
    read = [*filter(None, inputs), *(file for source in sources for file in _named_files(source))]
    target = real_path(path)
    with writing(path):
        if target.exists() and _identity(target) in _identities(read):
            raise InputError(
                "is one of the files being read, and would be lost; choose another name", str(path)
            )
        if any(_would_join(target, source) for source in sources):
            cause = "would become a part of the tiles that are read from that folder; choose another folder"
            raise InputError(cause, str(path))
        require_replaceable(path)
        require_writable_folder(target.parent, path)
        if path.suffix.lower() == ".pdf" and target.exists():  # its viewers lock it: say so before the work
            with unless_in_use(path):
                target.open("r+b").close()
        if path.suffix.lower() == ".md":
            _check_picture_folder(path.with_name(f"{path.stem}-files"), _identities(read))


def _check_picture_folder(folder: Path, read: set[tuple[int, int]]) -> None:
    """Check the folder in which a Markdown report adds files and removes its earlier ones."""
    if os.path.lexists(folder):
        require_writable_folder(folder, folder)
        if any(_identity(file) in read for file in entries(folder)):
            cause = "holds files that are being read, so a report cannot keep its pictures there"
            raise InputError(f"{cause}; choose another name", str(folder))


def _named_files(source: Source) -> Iterator[Path]:
    """Yields the files of a source that are known without opening it."""
    for engine, request in source.requests().items():
        for place in (location for location in request.locations if isinstance(location, Path)):
            yield place
            yield from (
                file for file in matching(place, "*") if _matches(file, (*engine.patterns, _OWN_FILES))
            )
            yield from engine.members(place)


def _would_join(target: Path, source: Source) -> bool:
    """Whether the file would be read as a part of one of the source's folders of exports."""
    return any(
        _matches(target, engine.patterns)
        and _identity(target.parent) in map(_identity, _folders_read(engine, request.path))
        for engine, request in source.requests().items()
        if engine.reads_exports and request.path.is_dir()
    )


def _folders_read(engine: Engine, root: Path) -> set[Path]:
    """Return a world's folder, and the subfolders that hold its files, as those of z/x/y tiles do."""
    holders = {file.parent for file in engine.members(root)}
    return {
        root,
        *(folder for each in holders for folder in (each, *each.parents) if folder.is_relative_to(root)),
    }


def _matches(file: Path, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(file.name.lower(), pattern) for pattern in patterns)


def _identities(files: list[Path]) -> set[tuple[int, int]]:
    pictures = (picture for file in files if file.suffix.lower() == ".md" for picture in _pictures_of(file))
    return set(filter(None, map(_identity, (*files, *pictures))))


def _pictures_of(report: Path) -> Iterator[Path]:
    with suppress(OSError, ValueError):
        text = report.read_text(encoding="utf-8", errors="replace") if report.is_file() else ""
        for name in set(_PICTURE_FOLDER.findall(text)):
            yield from entries(report.with_name(unquote(name)))


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino
