"""Reading a user's file within a limit, and writing one so that it is always whole."""

import os
import re
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from viewer.core.listing import is_hidden, is_litter
from viewer.core.problems import InputError

ANY_FOLDER = re.compile(".*", re.DOTALL)
_MAX_FOLDERS = 5000  # so that a pack in a home folder does not walk the whole disk
_OWN_FILES = re.compile(r"seamscope-.*|.*\.seams\.toml")  # pictures and intended seams
_WRITE_BITS = 0o222
_RETRIES, _RETRY_SECONDS = 10, 0.03  # outlasts a brief reader, such as the file watcher
_drafts: set[Path] = set()


@contextmanager
def draft_beside(target: Path) -> Iterator[Path]:
    """Gives a fresh name in the same folder, so that renaming it to `target` is one step.

    A file or folder that still has that name at the end is removed.
    """
    _drafts.add(draft := target.with_name(f".seamscope-{os.urandom(6).hex()}.tmp"))
    try:
        yield draft
    finally:
        _remove(draft)
        _drafts.discard(draft)


def move_folder(draft: Path, target: Path) -> None:
    """Rename a finished folder to one that is new or empty. What a file manager left in that is kept."""
    if target.exists():
        for path in list(target.iterdir()):
            if is_litter(path.name):
                path.rename(draft / path.name)
        if not target.stat().st_mode & stat.S_IWRITE:  # as Windows marks a folder with a desktop.ini
            target.chmod(stat.S_IRWXU)
        target.rmdir()
    draft.rename(target)


def remove_drafts() -> None:
    """Removes what is half written, for a process that is about to end without unwinding."""
    for draft in _drafts.copy():
        _remove(draft)


def _remove(draft: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(draft) if draft.is_dir() else draft.unlink()


def real_path(path: Path) -> Path:
    """Follow every link in a path. Unlike `Path.resolve`, it does not raise on a loop."""
    try:
        return Path(os.path.realpath(path))
    except OSError:  # on Windows, for the name of a device, such as CON
        return path.absolute()


def is_read_only(path: Path) -> bool:
    """Whether an existing file or folder is protected. Its mode counts even for root."""
    if os.name == "nt" and path.is_dir():  # there the flag marks special folders, such as Pictures
        return False
    return not (path.stat().st_mode & _WRITE_BITS and os.access(path, os.W_OK))


def require_replaceable(path: Path) -> None:
    """Raises `InputError` unless the path is free, or is an ordinary file that may be written."""
    if not os.path.lexists(target := real_path(path)):
        return
    if not target.is_file():
        raise InputError(
            f"cannot be written: it is {'a folder' if target.is_dir() else 'no file'}", str(path)
        )
    if is_read_only(target):
        raise InputError("cannot be written: it is read-only", str(path))


def require_writable_folder(folder: Path, destination: Path) -> None:
    """Raises an `InputError` about `destination` unless files can be made in the folder."""
    if not folder.is_dir():
        raise InputError(f"cannot be written: there is no folder {folder}", str(destination))
    if is_read_only(folder):
        raise InputError(f"cannot be written: the folder {folder} is read-only", str(destination))


@contextmanager
def atomic_stream(path: Path) -> Iterator[BinaryIO]:
    """Open a stream whose content replaces the file in one step. On a failure the earlier file stays."""
    target = real_path(path)  # write through a link, not over it
    with writing(path), draft_beside(target) as draft:
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        require_replaceable(path)  # a rename ignores the permissions of the file that it replaces
        if target.exists():
            shutil.copymode(target, draft)
        with unless_in_use(path):
            replace_file(draft, target)


def replace_file(draft: Path, target: Path) -> None:
    """Rename a file over another. Windows refuses while anything reads that, even a virus scanner."""
    for _ in range(_RETRIES):
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(_RETRY_SECONDS)
    draft.replace(target)


@contextmanager
def unless_in_use(path: Path) -> Iterator[None]:
    """Explain a refusal to replace a writable file. Windows refuses while another program has it open."""
    try:
        yield
    except PermissionError as error:
        advice = "If it is open in another program, such as a PDF viewer, close it or choose another name"
        raise InputError(f"cannot be written: {error.strerror}. {advice}", str(path)) from error


def write_atomically(path: Path, content: bytes) -> None:
    with atomic_stream(path) as stream:
        stream.write(content)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a full disk or a missing permission into an `InputError`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror or error}", str(path)) from error


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turns a missing file or permission into an `InputError` about the file of that name."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", name) from error


def read_text(path: Path, max_bytes: int) -> str:
    with reading(str(path)):
        if not path.is_file():
            raise InputError("is not a file" if path.exists() else "there is no such file", str(path))
        if path.stat().st_size > max_bytes:
            raise InputError(f"is larger than the limit of {max_bytes:,} bytes", str(path))
        try:
            return path.read_text("utf-8-sig")
        except UnicodeDecodeError:
            raise InputError("is not UTF-8 text; save it as UTF-8", str(path)) from None


def walk_files(root: Path, files: re.Pattern[str], *folders: re.Pattern[str]) -> Iterator[Path]:
    """Yield the files whose path within `root` matches, entering only the folders whose path matches.

    Hidden files and Seamscope's own are left out.
    """
    for parent, inner, names in islice(os.walk(root, followlinks=ANY_FOLDER not in folders), _MAX_FOLDERS):
        folder = Path(parent)
        prefix = "".join(f"{part}/" for part in folder.relative_to(root).parts)
        visible = (name for name in inner if not is_hidden(name))
        inner[:] = sorted(name for name in visible if any(each.fullmatch(prefix + name) for each in folders))
        wanted = (name for name in names if files.fullmatch(prefix + name) and not is_hidden(name))
        yield from (folder / name for name in wanted if not _OWN_FILES.fullmatch(name))
