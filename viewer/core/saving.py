"""Writing edited texts back to a pack's folder, or to a copy of it.

Texts are by path within the folder, as in `EditableWorld.texts`. `after` may hold only the edited ones.
"""

import os
import shutil
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from viewer.core.editing import EditableWorld
from viewer.core.files import (
    atomic_stream,
    draft_beside,
    is_read_only,
    move_folder,
    reading,
    real_path,
    require_replaceable,
    require_writable_folder,
    write_atomically,
    writing,
)
from viewer.core.listing import entries, is_empty
from viewer.core.paths import DATA
from viewer.core.problems import InputError


def is_bundled(folder: Path) -> bool:
    """Whether the folder ships with Seamscope, so that its pack can only be saved as a copy."""
    return real_path(folder).is_relative_to(real_path(DATA))


def require_unbundled(destination: Path) -> None:
    if is_bundled(destination):
        raise InputError("is inside the bundled data; choose another place", str(destination))


def check_new_folder(destination: Path, original: Path | None = None) -> None:
    """Raises `InputError` unless a folder can be made there, outside the `original` that it may copy."""
    require_unbundled(destination)
    target = real_path(destination)
    if original and target.is_relative_to(real_path(original)):
        raise InputError("is inside the pack itself; choose another place", str(destination))
    with writing(destination):
        if target.exists():
            if not target.is_dir() or not is_empty(target):
                raise InputError("already exists; choose a new or empty folder", str(destination))
            require_writable_folder(target, destination)
        require_writable_folder(next(filter(Path.exists, target.parents)), destination)


def check_new_pack(destination: Path) -> None:
    """Raises `InputError` unless `save_pack` can write there."""
    if not _is_zip(destination):
        check_new_folder(destination)
    elif os.path.lexists(destination):
        raise InputError("already exists; choose a new name", str(destination))
    else:
        require_unbundled(destination)
        with writing(destination):
            require_writable_folder(real_path(destination).parent, destination)


def own_folder(world: EditableWorld, files: Iterable[str] = ()) -> Path | None:
    """Where these files can be changed in place: not in a bundled world or a zip, nor below a stack's top."""
    folder = world.path
    if not folder or not folder.is_dir() or is_bundled(folder):
        return None
    return folder if all((folder / file).is_file() for file in files if file in world.texts) else None


def check_editable(world: EditableWorld, files: Iterable[str]) -> None:
    """Raises `InputError` if one of these files lies in the world's own folder but cannot be changed."""
    for name in dict.fromkeys(files):
        if folder := own_folder(world, [name]):
            path = _inside(folder, name)
            require_replaceable(path)
            require_writable_folder(path.parent, path)


def save_elsewhere(world: EditableWorld, edits: Mapping[str, str], destination: Path) -> None:
    """Save a copy of a pack with the edits, or just the edits as a pack to lie over it."""
    if world.saves_overlay:
        save_new({**world.overlay_files(), **edits}, destination)
    elif world.path:
        save_copy(world.path, edits, destination)


def save_edits(folder: Path, before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    """Write the edited files and return their names. Writes none if any on disk is not as in `before`."""
    if is_bundled(folder):
        raise InputError("is a bundled world; save a copy of it", folder.name)
    paths = {name: _inside(folder, name) for name in {**before, **after}}
    stored = {name: _stored(name, path) for name, path in paths.items()}
    for name, content in stored.items():
        if content not in ([_encoded(before[name])] if name in before else [None, _encoded(after[name])]):
            raise InputError("has changed on disk since it was read, so nothing was saved", name)
    changed = [name for name, text in after.items() if _encoded(text) != stored[name]]
    for name in changed:
        if stored[name] is not None and is_read_only(paths[name]):
            raise InputError("is read-only, so nothing was saved", name)
        if any(paths[other] == paths[name] and after[other] != after[name] for other in changed):
            raise InputError("is linked to another file with other edits, so nothing was saved", name)
    _write_all({paths[name]: (stored[name], _encoded(after[name])) for name in changed})
    return changed


def save_copy(folder: Path, after: Mapping[str, str], destination: Path) -> None:
    """Copies the whole folder, with the edits, to one that is new or empty. It appears all at once."""
    save_new(after, destination, real_path(folder))


def save_pack(texts: Mapping[str, str], destination: Path) -> None:
    """Write a new zip, if it is named like one, or else a folder. The same texts give the same bytes."""
    if not _is_zip(destination):
        save_new(texts, destination)
    else:
        check_new_pack(destination)
        with atomic_stream(destination) as stream, zipfile.ZipFile(stream, "w") as archive:
            for name, text in texts.items():
                archive.writestr(zipfile.ZipInfo(name), _encoded(text), zipfile.ZIP_DEFLATED)


def save_new(texts: Mapping[str, str], destination: Path, base: Path | None = None) -> None:
    """Writes a folder of these texts, over a copy of `base` if there is one. It appears all at once."""
    check_new_folder(destination, base)
    target = real_path(destination)
    with writing(destination), draft_beside(target) as draft:
        target.parent.mkdir(parents=True, exist_ok=True)
        if base:
            _copy_folder(base, base, draft)
        for name, text in texts.items():
            (path := _inside(draft, name)).parent.mkdir(parents=True, exist_ok=True)
            if _encoded(text) != _stored(name, path):
                path.write_bytes(_encoded(text))
        move_folder(draft, target)


def _is_zip(destination: Path) -> bool:
    return destination.suffix.lower() == ".zip"


def _copy_folder(root: Path, source: Path, target: Path) -> None:
    """Copy a folder without its permissions, so that the copy of an installed pack is writable."""
    target.mkdir()
    for path in entries(source):
        if path.is_symlink():
            linked = _inside(root, path.relative_to(root).as_posix())
            (target / path.name).symlink_to(os.path.relpath(linked, source), linked.is_dir())
        elif path.is_dir():
            _copy_folder(root, path, target / path.name)
        elif path.is_file():
            shutil.copyfile(path, target / path.name)


def _write_all(contents: Mapping[Path, tuple[bytes | None, bytes]]) -> None:
    """Write all the files or none, given their old and new bytes. Half an edit would be another world."""
    written: list[Path] = []
    try:
        for path, (_, new) in contents.items():
            written.append(path)  # first, since Ctrl+C may come just after the write
            write_atomically(path, new)
    except BaseException:
        for path in written:
            with suppress(InputError, OSError):
                if (old := contents[path][0]) is None:
                    path.unlink()
                else:
                    write_atomically(path, old)
        raise


def _inside(folder: Path, name: str) -> Path:
    path = real_path(folder / name)
    if not path.is_relative_to(real_path(folder)):
        raise InputError("leads outside the pack, so nothing was saved", name)
    return path


def _stored(name: str, path: Path) -> bytes | None:
    with reading(name):
        return path.read_bytes() if path.is_file() else None


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
