"""Reading a user's file within a limit, and writing one so that it is always whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from viewer.core.problems import InputError


def draft_beside(target: Path) -> Path:
    """A fresh name in the same folder, so that renaming it to `target` is one step."""
    return target.with_name(f".seamscope-{os.urandom(6).hex()}.tmp")


@contextmanager
def atomic_stream(path: Path) -> Iterator[BinaryIO]:
    """What is written replaces the file in one step. On any failure the earlier file stays as it was."""
    target = path.resolve()  # write through a link, not over it
    draft = draft_beside(target)
    try:
        with writing(path):
            with draft.open("xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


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


def read_text(path: Path, max_bytes: int) -> str:
    try:
        if not path.is_file():
            raise InputError("is not a file" if path.exists() else "there is no such file", str(path))
        if path.stat().st_size > max_bytes:
            raise InputError(f"is larger than the limit of {max_bytes:,} bytes", str(path))
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", str(path)) from error
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text; save it as UTF-8", str(path)) from None
