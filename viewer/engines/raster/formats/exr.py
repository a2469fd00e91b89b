"""The data window of an OpenEXR file's first part, through the one interface that reads rows on demand."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import numpy as np
import OpenEXR

from viewer.core.problems import InputError
from viewer.engines.raster.formats.image import ALPHA, GREY, RGB, Image, Pixels, bands

_TYPES = (np.uint32, np.float16, np.float32)
_STDERR = 2
_stderr_lock = threading.Lock()


def read_header(path: Path) -> Image:
    with path.open("rb") as stream:
        if stream.read(4) != b"v/1\x01":
            raise InputError("is not an EXR file, whatever its name says")
    with _quietly():
        # These go first: they raise on a name that is not UTF-8, where `InputFile.header` would crash.
        parts = OpenEXR.File(str(path), header_only=True).parts
        names = _channel_names([channel.name for channel in parts[0].header["channels"]])
        with closing(OpenEXR.InputFile(str(path))) as file:
            header, complete = file.header(), file.isComplete()
    if not complete:
        raise InputError("is truncated: some of its rows are missing")
    if any((channel.xSampling, channel.ySampling) != (1, 1) for channel in header["channels"].values()):
        raise InputError("has subsampled channels; save it with every channel at full size")
    types = {name: np.dtype(_TYPES[channel.type.v]) for name, channel in header["channels"].items()}
    window = header["dataWindow"]
    width, height = window.max.x - window.min.x + 1, window.max.y - window.min.y + 1
    dtype = np.result_type(np.float32, *types.values())

    def decode() -> Iterator[Pixels]:
        with closing(OpenEXR.InputFile(str(path))) as file:
            for rows in bands(height, width * len(names) * dtype.itemsize):
                first, last = window.min.y + rows[0], window.min.y + rows[-1]
                with _quietly():
                    contents = file.channels(list(names), scanLine1=first, scanLine2=last)
                planes = [
                    np.frombuffer(data, types[name]) for name, data in zip(names, contents, strict=True)
                ]
                yield np.stack(planes, axis=-1).reshape(len(rows), width, -1)

    unread = f"has {len(parts)} parts; only the first is shown" if len(parts) > 1 else ""
    return Image(path, width, height, dtype, tuple(names.values()), decode, unread=unread)


def _channel_names(stored: list[str]) -> dict[str, str]:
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
