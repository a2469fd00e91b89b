"""What a user can say about a raster."""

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
TILE_OPTIONS = {"tile_order", "shared_edges"}
RAW_OPTIONS = {"raw_size", "raw_type", "byte_order"}
_tile_option = partial(option, needs="a folder of tiles")
_raw_option = partial(option, needs="a headerless raster")


def _number(text: str) -> float:
    """Read a fill value, which may be NaN or infinite."""
    return float(text) if text.lower().lstrip("+-") in ("nan", "inf", "infinity") else parse_float(text)


@dataclass(frozen=True, kw_only=True)
class RasterOptions(Options):
    """How a raster is read and placed. None leaves a matter to the files."""

    key, title, needs, remembered = "raster", "Rasters", "a raster", True

    origin: tuple[int, int] | None = option(
        None, "North-west block (x z)", "The north-west block.", "X Z", placeholder="0 0"
    )
    """The block at the north-west corner of a lone image, or of tile (0, 0)."""
    blocks_per_pixel: int | None = option(
        None, "Blocks per pixel", "The side of a pixel.", "N", placeholder="1"
    )
    flip_x: bool = option(False, "Flip east and west", "Mirror east and west.")
    flip_z: bool = option(False, "Flip north and south", "Mirror north and south.")
    """A flip mirrors the assembled map in place, so it never parts tiles that fit."""
    no_data: float | None = option(
        None, "Value that means none", "A value that means none.", "VALUE", placeholder="none", read=_number
    )
    categorical: bool | None = option(None, "Values are ids", "Whether the values are ids.")
    tile_order: str | None = _tile_option(
        None, "Tile indexes grow", "How tile indexes grow, such as east-north.", "WAYS", TILE_ORDERS
    )
    """Which ways a tile's two indexes grow before any flip, with north at the top of each file."""
    shared_edges: bool | None = _tile_option(
        None, "Tiles share their edges", "Whether tiles repeat their neighbours' edges."
    )
    raw_size: tuple[int, int] | None = _raw_option(
        None, "Raw width and height", "The width and height of a headerless file.", "W H"
    )
    raw_type: str | None = _raw_option(
        None, "Raw sample type", "Such as uint16 or float32.", "TYPE", RAW_TYPES
    )
    byte_order: str | None = _raw_option(None, "Raw byte order", "little or big.", "ORDER", BYTE_ORDERS)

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

    def reading_flags(self) -> list[str]:
        """Those that change how the pixels are read, and not only where they are put."""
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
