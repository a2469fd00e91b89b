"""What a user can say about a raster."""

import math
from dataclasses import dataclass
from functools import partial

from viewer.core.parsing import parse_float
from viewer.core.placement import MAX_BLOCKS_PER_PIXEL, Placement
from viewer.core.problems import InputError
from viewer.engines.options import Options, flag, option

BYTE_ORDERS = ("little", "big")
RAW_TYPES = ("uint8", "int8", "uint16", "int16", "uint32", "int32", "float16", "float32", "float64")
TILE_ORDERS = (
    "east-south",
    "east-north",
    "west-south",
    "west-north",
    "south-east",
    "north-east",
    "south-west",
    "north-west",
)
ENCODINGS = ("terrain-rgb", "terrarium", "rg16", "gr16", "none")
_SMALLEST_PIXEL, _LARGEST_PIXEL = 1e-6, 1e9  # metres
WRAPS = ("x", "z", "both")
TILE_OPTIONS = {"tile_order", "shared_edges", "tile_overlap", "assemble"}
RAW_OPTIONS = {"raw_size", "raw_type", "byte_order"}
_tile_option = partial(option, needs="a folder of tiles")
_raw_option = partial(option, needs="a raw file")


def _number(text: str) -> float:
    """Read a fill value, which may be NaN or infinite."""
    return float(text) if text.lower().lstrip("+-") in ("nan", "inf", "infinity") else parse_float(text)


@dataclass(frozen=True, kw_only=True)
class RasterOptions(Options):
    """How a raster is read and placed. None leaves a matter to the files."""

    key, title, needs, remembered = "raster", "Rasters", "a raster", True

    origin: tuple[int, int] | None = option(
        None, "North-west block (x z)", "The block at the map's north-west corner.", "X Z", placeholder="0 0"
    )
    """The block at the north-west corner of a lone image, or of tile (0, 0)."""
    blocks_per_pixel: int | None = option(
        None, "Blocks per pixel", "How many blocks wide a pixel is.", "N", placeholder="1"
    )
    flip_x: bool = option(False, "Flip east and west", "Mirror east and west.")
    flip_z: bool = option(False, "Flip north and south", "Mirror north and south.")
    """A flip mirrors the assembled map in place, so it never parts tiles that fit."""
    no_data: float | None = option(
        None,
        "Value that means none",
        "Treat this value as a hole in the map.",
        "VALUE",
        placeholder="none",
        read=_number,
    )
    categorical: bool | None = option(
        None, "Values are ids", "Whether values stand for categories, such as biomes."
    )
    encoding: str | None = option(
        None,
        "Heights packed in colours",
        "How colours hold heights: terrain-rgb, terrarium, rg16, gr16 or none.",
        "NAME",
        ENCODINGS,
    )
    cut_out: bool | None = option(None, "Alpha hides pixels", "Whether fully transparent pixels are holes.")
    height_range: tuple[float, float] | None = option(
        None,
        "Height of black and white (m)",
        "The heights of black and white, in metres.",
        "LOW HIGH",
        placeholder="such as 0 600",
    )
    pixel_size: float | None = option(
        None, "Pixel size (m)", "How many metres wide a pixel is.", "METRES", placeholder="such as 2"
    )
    wrap: str | None = option(
        None,
        "Opposite edges must meet",
        "Which opposite edges must meet: x, z or both.",
        "AXES",
        WRAPS,
        placeholder="no",
    )
    assemble: bool = _tile_option(True, "Join files as tiles", "Whether to join the files as tiles.")
    tile_order: str | None = _tile_option(
        None,
        "Tile indexes grow",
        "Which ways the two numbers in tile names count, such as east-north.",
        "WAYS",
        TILE_ORDERS,
    )
    """Which ways a tile's two indexes grow before any flip, with north at the top of each file."""
    shared_edges: bool | None = _tile_option(
        None, "Tiles share their edges", "Whether neighbouring tiles repeat one row of pixels."
    )
    tile_overlap: int | None = _tile_option(
        None, "Pixels that tiles overlap", "How many pixels neighbouring tiles repeat.", "N"
    )
    raw_size: tuple[int, int] | None = _raw_option(
        None, "Raw width and height", "A raw file's width and height.", "W H"
    )
    raw_type: str | None = _raw_option(
        None, "Raw sample type", "A raw file's kind of number, such as uint16 or float32.", "TYPE", RAW_TYPES
    )
    byte_order: str | None = _raw_option(
        None, "Raw byte order", "A raw file's byte order: little or big.", "ORDER", BYTE_ORDERS
    )

    def __post_init__(self) -> None:
        for each in self.described():
            if (known := each.about.choices) and (value := getattr(self, each.name)) not in (None, *known):
                raise InputError(f"{each.flag} must be one of {', '.join(map(str, known))}, not {value!r}")
        scale = self.blocks_per_pixel
        if scale is not None and not (isinstance(scale, int) and 1 <= scale <= MAX_BLOCKS_PER_PIXEL):
            allowed = f"a whole number from 1 to {MAX_BLOCKS_PER_PIXEL:,}"
            raise InputError(f"--blocks-per-pixel must be {allowed}, not {scale}")
        if (size := self.raw_size) and min(size) < 1:
            raise InputError(f"--raw-size must be at least 1 by 1, not {size[0]} by {size[1]}")
        if self.tile_overlap is not None and not (
            isinstance(self.tile_overlap, int) and self.tile_overlap >= 0
        ):
            raise InputError(f"--tile-overlap must be a whole number, 0 or more, not {self.tile_overlap}")
        if (span := self.height_range) and not 0 < span[1] - span[0] < math.inf:
            raise InputError(
                f"--height-range must run from a lower height to a higher one, not {span[0]:g} to {span[1]:g}"
            )
        if self.pixel_size is not None and not _SMALLEST_PIXEL <= self.pixel_size <= _LARGEST_PIXEL:
            raise InputError(f"--pixel-size must be from 0.000001 to 1,000,000,000, not {self.pixel_size:g}")

    @property
    def overlap(self) -> int | None:
        """The overlap that is asked for by either option."""
        if self.tile_overlap is None and self.shared_edges is not None:
            return int(self.shared_edges)
        return self.tile_overlap

    def reading_flags(self) -> list[str]:
        """List the flags that change how the pixels are read, and not only where they are put."""
        changed = self.changed().items()
        return [flag(name, value) for name, value in changed if name not in ("origin", "blocks_per_pixel")]

    def placed(self, note: Placement) -> Placement:
        """Return a file's own placement, with what these options say in place of what it says."""
        return Placement(
            *(self.origin or (note.x, note.z)),
            self.blocks_per_pixel or note.blocks_per_pixel,
            note.no_data if self.no_data is None else self.no_data,
            note.meaning,
        )


def is_row_first(tile_order: str | None) -> bool:
    return bool(tile_order and tile_order.startswith(("south", "north")))
