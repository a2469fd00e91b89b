"""Exported maps and tile sets as worlds. Each format's library is imported when a file needs it."""

import re
from collections.abc import Collection, Iterable
from itertools import islice
from pathlib import Path
from types import MappingProxyType

from viewer.core.files import walk_files
from viewer.core.paths import DATA
from viewer.core.problems import InputError
from viewer.core.progress import Progress
from viewer.core.world import World
from viewer.engines.engine import Engine, Location, OpenRequest
from viewer.engines.raster.formats import FORMAT_NAMES, SUFFIXES, suffix_of
from viewer.engines.raster.formats.raw import TYPES_BY_SUFFIX
from viewer.engines.raster.limits import MAX_FILES
from viewer.engines.raster.listing import TILE_FOLDERS, rasters_in
from viewer.engines.raster.names import find_sets, is_raster
from viewer.engines.raster.options import RAW_OPTIONS, TILE_OPTIONS, RasterOptions

TILES_EXAMPLE = "faulty-tiles"

_FILES = re.compile(f".*({'|'.join(map(re.escape, SUFFIXES))})", re.IGNORECASE)


class RasterEngine(Engine):
    """The engine for exported pictures, terrain files and folders of tiles."""

    name = "raster"
    title = f"a raster ({FORMAT_NAMES}) or a folder of tiles"
    priority = -10  # any other world's folder may hold a picture
    patterns = tuple(f"*{suffix}" for suffix in SUFFIXES)
    bundled = MappingProxyType[str, Location]({TILES_EXAMPLE: DATA / "tiles" / TILES_EXAMPLE})
    options = (RasterOptions,)
    reads_exports = True

    def detect(self, location: Path) -> bool:
        return is_raster(location)

    def open(self, request: OpenRequest, progress: Progress) -> World:
        from viewer.engines.raster.opening import open_raster

        return open_raster(request.path, request.options(RasterOptions), progress)

    def members(self, root: Path) -> Iterable[Path]:
        return walk_files(root, _FILES, TILE_FOLDERS)

    def applicable_options(self, request: OpenRequest) -> Collection[str]:
        names = set(super().applicable_options(request))
        path = request.path
        try:
            files = list(islice(rasters_in(path), MAX_FILES)) if path.is_dir() else [path.name]
            if len(files) == 1 and not find_sets(path)[0].tiled:
                names -= TILE_OPTIONS
        except (InputError, OSError):  # opening will say what is wrong
            return names
        return names if TYPES_BY_SUFFIX.keys() & map(suffix_of, files) else names - RAW_OPTIONS
