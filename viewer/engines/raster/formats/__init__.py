"""One reader to a file format. Each gives an `Image`: a checked header, and the pixels in bands."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from viewer.core.problems import InputError
from viewer.engines.raster.formats import raw
from viewer.engines.raster.formats.image import Image, Pixels
from viewer.engines.raster.options import RasterOptions

_READERS = {".png": "png", ".tif": "tiff", ".tiff": "tiff", ".exr": "exr", ".npy": "npy"}
SUFFIXES = (*_READERS, *raw.TYPES_BY_SUFFIX)

# Without a handler, their complaints would reach stderr beside the message that says the same.
for _library in ("tifffile", "imagecodecs"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


def read_headers(paths: Sequence[Path], options: RasterOptions) -> Iterator[Image]:
    """The files of one set. Those that have no header are all given the same layout."""
    layout = None
    for path in paths:
        with _blaming(path):
            if not path.stat().st_size:
                raise InputError("is empty")
            if reader := _READERS.get(path.suffix.lower()):
                image = import_module(f"{__name__}.{reader}").read_header(path)
            else:
                layout = layout or raw.find_layout(
                    [p for p in paths if p.suffix.lower() not in _READERS], options
                )
                image = layout.image(path)
        yield image


def read_bands(image: Image) -> Iterator[Pixels]:
    """Arrays of [row, column, channel], from top to bottom, which together are exactly the image."""
    rows = 0
    with _blaming(image.path):
        for band in image.decode():
            rows += len(band)
            yield band.reshape(len(band), image.width, len(image.channels))
        if rows != image.height:
            raise InputError(f"is damaged: it holds {rows:,} rows where its header promises {image.height:,}")


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if error.problem.file:
            raise
        raise InputError(error.problem.cause, path.name, detail=error.problem.detail) from error
    except Exception as error:  # on damaged files, the decoders raise every kind there is
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"cannot be read: {error.strerror}", path.name) from error
        raise InputError("is damaged or truncated", path.name, detail=str(error)) from error
