"""Where compiled kernels are kept: in one folder for each state of their sources."""

import os
import shutil
import time
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryFile

from viewer.compute.jit.processors import chosen_level
from viewer.core.paths import SHIPPED_KERNELS, cache_folder

_SHARED = Path(__file__).parent
_CHECKSUM_SIZE = 16  # bytes
_KEPT_FOLDERS = 8
_KEPT_SECONDS = 24 * 3600


@cache
def folder_for(sources: Path) -> Path:
    """The cache folder for the kernels of one source folder, which may call only each other and `jit`."""
    shared, own = (sorted(each.glob("*.py")) for each in (_SHARED, sources))
    assert shared and own, "without the sources, the code of another release would be taken for this one's"
    content = b"".join(path.read_bytes() for path in shared + own)
    name = f"{sources.parent.name}-{sources.name}-{blake2b(content, digest_size=8).hexdigest()}"
    folder = cache_folder() / "kernels" / name
    with suppress(OSError):
        os.utime(folder)  # marks it as in use
    return folder


def places_to_read(folder: Path) -> list[Path]:
    """Lists a cache folder, after the bundle's folder of the same kernels if there may be one."""
    level = chosen_level()
    return [SHIPPED_KERNELS / level / folder.name, folder] if level else [folder]


def prepare(folder: Path) -> None:
    """Makes a cache folder, and prunes old ones. Raises `OSError` if nothing can be written there."""
    _require_writable(folder)
    with suppress(OSError):
        _prune(folder.parent)


def can_keep() -> bool:
    try:
        _require_writable(cache_folder() / "kernels")
    except OSError:
        return False
    return True


def with_checksum(code: bytes) -> bytes:
    """Puts a checksum before the code, since damaged machine code would crash every start."""
    return blake2b(code, digest_size=_CHECKSUM_SIZE).digest() + code


def without_checksum(stored: bytes) -> bytes | None:
    return stored[_CHECKSUM_SIZE:] if stored == with_checksum(stored[_CHECKSUM_SIZE:]) else None


def _require_writable(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    TemporaryFile(dir=folder).close()


def _prune(parent: Path) -> None:
    """Keeps the folders that were used last, and any that a running program may have started with."""
    for folder in sorted(parent.iterdir(), key=lambda path: path.stat().st_mtime)[:-_KEPT_FOLDERS]:
        if time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
