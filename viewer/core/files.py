"""Writing a user's file so that it is always whole."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from viewer.core.problems import InputError


@contextmanager
def atomic_stream(path: Path) -> Iterator[BinaryIO]:
    """What is written replaces the file in one step. On any failure the earlier file stays as it was."""
    target = path.resolve()  # write through a link, not over it
    draft = target.with_name(f".seamscope-{uuid.uuid4().hex[:12]}.tmp")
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
