"""Writing a user's file so that it is always whole."""

import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

from viewer.core.problems import InputError


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file in one step. On any failure the earlier file stays as it was."""
    target = path.resolve()  # write through a link, not over it
    draft = target.with_name(f".seamscope-{uuid.uuid4().hex[:12]}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror or error}", str(path)) from error
    finally:
        with suppress(OSError):
            draft.unlink()
