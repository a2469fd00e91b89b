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

_PREFERRED = {".png": "png", ".tif": "tiff", ".tiff": "tiff", ".exr": "exr", ".npy": "npy"}
_READERS = {
    **_PREFERRED,
    **dict.fromkeys((".jpg", ".jpeg", ".tga", ".bmp", ".webp"), "pictures"),
    ".dds": "dds",
    ".pgm": "netpbm",
    ".ppm": "netpbm",
    ".pngraw": "png",
    ".hgt": "hgt",
    ".asc": "ascii_grid",
}
SUFFIXES = (*_READERS, *raw.TYPES_BY_SUFFIX)
PREFERRED_SUFFIXES = (*_PREFERRED, *raw.TYPES_BY_SUFFIX)
"""Beside a file of these formats, one of another is likely a preview or a side file."""
FORMAT_NAMES = (
    "PNG, TIFF, EXR, JPEG, TGA, BMP, WebP, DDS, PGM, PPM, .npy, .hgt, .asc, .raw, .r8, .r16 or .r32"
)

# Without a handler, their complaints would reach stderr beside the message that says the same.
for _library in ("tifffile", "imagecodecs"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


def suffix_of(name: str) -> str:
    """Return a file name's suffix in lower case."""
    return name[name.rfind(".") :].lower() if "." in name else ""


def reader_name(name: str) -> str:
    """Name the module that reads a file."""
    return _READERS.get(suffix_of(name), "raw")


def read_headers(folder: Path, names: Sequence[str], options: RasterOptions) -> Iterator[Image]:
    """Read the headers of one set's files. Those that have none are all given the same layout."""
    layout = None
    modules = {
        suffix: import_module(f"{__name__}.{_READERS[suffix]}")
        for suffix in _READERS.keys() & map(suffix_of, names)
    }
    for name in names:
        with _blaming(name):
            if not (path := folder / name).stat().st_size:
                raise InputError("is empty")
            if module := modules.get(suffix_of(name)):
                image = module.read_header(path)
            else:
                headerless = [
                    folder / each for each in ([] if layout else names) if suffix_of(each) not in modules
                ]
                layout = layout or raw.find_layout(headerless, options)
                image = layout.image(path)
        image.name = name
        yield image


def read_bands(image: Image) -> Iterator[Pixels]:
    """Yield arrays of [row, column, channel], from top to bottom, which together are exactly the image."""
    rows = 0
    with _blaming(image.name):
        for band in image.decode():
            rows += len(band)
            yield band.reshape(len(band), image.width, len(image.channels))
        if rows != image.height:
            raise InputError(f"is damaged: it holds {rows:,} rows where its header promises {image.height:,}")


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if error.problem.file:
            raise
        raise InputError(
            error.problem.cause, name, error.problem.line, detail=error.problem.detail
        ) from error
    except ImportError as error:  # the bundle leaves out the rarest decoders
        cause = (
            "is compressed in a way that cannot be read here; export it with LZW, deflate or no compression"
        )
        raise InputError(cause, name, detail=str(error)) from error
    except Exception as error:  # on damaged files, the decoders raise every kind there is
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"cannot be read: {error.strerror}", name) from error
        raise InputError("is damaged or truncated", name, detail=str(error)) from error
