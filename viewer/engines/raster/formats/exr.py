"""The data window of an OpenEXR file's first part, through the one interface that reads rows on demand."""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import OpenEXR

from viewer.core.problems import InputError
from viewer.engines.raster.formats.image import ALPHA, GREY, RGB, Image, Pixels, bands

_TYPES = (np.uint32, np.float16, np.float32)
_HEADER_BYTES = 1 << 20
_CHANNEL = re.compile(rb"([^\0]+)\0(.).{15}", re.DOTALL)
_STDERR = 2
_stderr_lock = threading.Lock()


def read_header(path: Path) -> Image:
    with path.open("rb") as stream:
        if stream.read(4) != b"v/1\x01":
            raise InputError("is not an EXR file, whatever its name says")
    with _quietly():
        parts = OpenEXR.File(str(path), header_only=True).parts
        header = parts[0].header
        if header["type"] in (OpenEXR.deepscanline, OpenEXR.deeptile):
            raise InputError("is a deep EXR, with many values to a pixel; save it as a flat one")
        full = [channel.name for channel in header["channels"] if channel.xSampling == channel.ySampling == 1]
        with closing(OpenEXR.InputFile(str(path))) as file:
            if not file.isComplete():
                raise InputError("is truncated: some of its rows are missing")
    if not full:
        raise InputError("has subsampled channels; save it with every channel at full size")
    names, types = channel_names(full), _channel_types(path)
    (left, top), (right, bottom) = (corner.tolist() for corner in header["dataWindow"])
    width, height = right - left + 1, bottom - top + 1
    dtype = np.result_type(np.float32, *(types[name] for name in names))

    def decode() -> Iterator[Pixels]:
        with closing(OpenEXR.InputFile(str(path))) as file:
            for rows in bands(height, width * len(names) * dtype.itemsize):
                first, last = top + rows[0], top + rows[-1]
                with _quietly():
                    contents = file.channels(list(names), scanLine1=first, scanLine2=last)
                planes = [
                    np.frombuffer(data, types[name]) for name, data in zip(names, contents, strict=True)
                ]
                yield np.stack(planes, axis=-1).reshape(len(rows), width, -1)

    unread = f"has {len(parts)} parts; only the first is shown" if len(parts) > 1 else ""
    if len(full) < len(types):
        unread = "has subsampled channels; only those at full size are shown"
    return Image(path, width, height, dtype, tuple(names.values()), decode, unread=unread)


def _channel_types(path: Path) -> dict[str, np.dtype[Any]]:
    """Read the channel list. The library gives types only with all pixels, or in a call that can crash."""
    with path.open("rb") as stream:
        _, _, rest = stream.read(_HEADER_BYTES).partition(b"channels\0chlist\0")
    listed = rest[4 : 4 + int.from_bytes(rest[:4], "little")]
    return {name.decode(): np.dtype(_TYPES[code[0]]) for name, code in _CHANNEL.findall(listed)}


def channel_names(stored: list[str]) -> dict[str, str]:
    """From the file's names to those of an `Image`, in the order that it wants."""
    if len(stored) == 1:
        return {stored[0]: GREY[0]}
    for picture in (RGB + ALPHA, RGB, GREY + ALPHA):
        names = {name.upper(): name for name in picture}
        if set(names) <= set(stored) and not set(picture) & set(stored):
            return names | {name: name for name in stored if name not in names}
    return {name: name for name in stored}


@contextmanager
def _quietly() -> Iterator[None]:
    """The library's C code prints each error as well as raising it, and has no switch for that."""
    with _stderr_lock, ExitStack() as restore:
        with suppress(OSError), Path(os.devnull).open("wb") as nowhere:  # a windowed program has no stderr
            saved = os.dup(_STDERR)
            restore.callback(os.close, saved)
            restore.callback(os.dup2, saved, _STDERR)
            os.dup2(nowhere.fileno(), _STDERR)
        yield
