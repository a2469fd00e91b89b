"""Exported maps and tile sets as worlds. Each format's library is imported when a file needs it."""

from viewer.sources.raster.names import is_raster
from viewer.sources.raster.opening import open_raster
from viewer.sources.raster.options import NeedsOption, RasterOptions
from viewer.sources.raster.world import RasterWorld

__all__ = ["NeedsOption", "RasterOptions", "RasterWorld", "is_raster", "open_raster"]
