"""Decoded pixels, kept on disk in a file without a name.

A world reads only this copy, so nothing that happens to the user's files can reach it. The copy is mapped,
and its pages are handed back as they are used: they would otherwise count as the program's own memory.
"""

import mmap
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from viewer.core.paths import cache_folder
from viewer.core.problems import InputError
from viewer.engines.raster.formats.image import Pixels

WINDOW_BYTES = 16 << 20
"""The most of the file that one read should span."""
_RESIDENT_BYTES = 64 << 20
_ALIGNMENT = 64


class PixelStore:
    """A temporary file of pixels. It is written on one thread, then sealed, and then read by any."""

    def __init__(self) -> None:
        with _explaining():
            # The system's temporary folder is often memory in disguise.
            cache_folder().mkdir(parents=True, exist_ok=True)
            self._file = tempfile.TemporaryFile(dir=cache_folder())  # noqa: SIM115
        self._touched = 0

    def begin_array(self) -> int:
        """The offset of what is appended next."""
        self.append(np.zeros(_ALIGNMENT - self._file.tell() % _ALIGNMENT, np.uint8))
        return self._file.tell()

    def append(self, pixels: Pixels) -> None:
        with _explaining():
            self._file.write(pixels.data)

    def seal(self) -> None:
        with _explaining():
            self._file.flush()
            self._map = mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ)

    def close(self) -> None:
        """What was sealed stays readable for as long as anything refers to it."""
        with _explaining():
            self._file.close()

    def array(self, offset: int, count: int, channels: int, dtype: np.dtype[Any]) -> Pixels:
        """A view of [pixel, channel]. Whoever reads it calls `touch`."""
        return np.frombuffer(self._map, dtype, count * channels, offset).reshape(count, channels)

    def touch(self, size: int) -> None:
        """Say that this many bytes of the file are about to be read. A count lost in a race is harmless."""
        self._touched += size
        if self._touched > _RESIDENT_BYTES and hasattr(mmap, "MADV_DONTNEED"):
            self._touched = size
            self._map.madvise(mmap.MADV_DONTNEED)

    def take(self, array: Pixels, indexes: NDArray[np.int64]) -> Pixels:
        """`array[indexes]`, one window of the file at a time."""
        taken = np.empty((len(indexes), array.shape[1]), array.dtype)
        windows = (indexes // (WINDOW_BYTES // array.strides[0])).astype(np.int16)
        order = np.argsort(windows, kind="stable")
        for part in np.split(order, np.flatnonzero(np.diff(windows[order])) + 1):
            self.touch(WINDOW_BYTES)
            taken[part] = array.take(indexes[part], axis=0)
        return taken


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = (
            f"cannot hold the decoded raster: {error.strerror}; free some space, or set SEAMSCOPE_CACHE "
            "to another folder"
        )
        raise InputError(cause, str(cache_folder())) from error
