"""What a user can say about a raster, and the question raised when they must."""

from collections.abc import Iterable
from dataclasses import dataclass

from viewer.core.problems import InputError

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
MAX_BLOCKS_PER_PIXEL = 1 << 20


@dataclass(frozen=True, kw_only=True)
class RasterOptions:
    """None leaves a matter to the files. Each field has the command-line flag that `flag` gives."""

    origin: tuple[int, int] | None = None
    """The block at the north-west corner of a lone image, or of tile (0, 0)."""
    blocks_per_pixel: int | None = None
    flip_x: bool = False
    flip_z: bool = False
    """A flip mirrors the assembled map in place, so it never parts tiles that fit."""
    tile_order: str | None = None
    """Which ways a tile's two indexes grow before any flip, with north at the top of each file."""
    byte_order: str | None = None
    no_data: float | None = None
    raw_size: tuple[int, int] | None = None
    """Width and height of each headerless file."""
    raw_type: str | None = None
    shared_edges: bool | None = None
    categorical: bool | None = None

    def __post_init__(self) -> None:
        for option, known in (
            ("byte_order", BYTE_ORDERS),
            ("raw_type", RAW_TYPES),
            ("tile_order", TILE_ORDERS),
        ):
            if (value := getattr(self, option)) not in (None, *known):
                raise InputError(f"{flag(option)} must be one of {', '.join(known)}, not {value!r}")
        scale = self.blocks_per_pixel
        if scale is not None and not (isinstance(scale, int) and 1 <= scale <= MAX_BLOCKS_PER_PIXEL):
            raise InputError(
                f"--blocks-per-pixel must be a whole number from 1 to {MAX_BLOCKS_PER_PIXEL:,}, not {scale}"
            )
        if self.raw_size and min(self.raw_size) < 1:
            raise InputError(
                f"--raw-size must be at least 1 by 1, not {self.raw_size[0]} by {self.raw_size[1]}"
            )

    def reading_flags(self) -> list[str]:
        """Those that change how the pixels are read, and not only where they are put."""
        defaults = vars(RasterOptions(origin=self.origin, blocks_per_pixel=self.blocks_per_pixel))
        return [flag(option, value) for option, value in vars(self).items() if value is not defaults[option]]


def is_row_first(tile_order: str | None) -> bool:
    return bool(tile_order and tile_order.startswith(("south", "north")))


def flag(option: str, value: object = None) -> str:
    """An option as it is typed on the command line, such as "--raw-size 512 256"."""
    name = option.replace("_", "-")
    if value is None or isinstance(value, bool):
        return f"--no-{name}" if value is False else f"--{name}"
    return " ".join([f"--{name}", *map(str, value if isinstance(value, tuple) else [value])])


class NeedsOption(InputError):
    """The files leave something open. `option` is the field of `RasterOptions` that settles it.

    `choices` are values for that field, likeliest first, if any. `reason` names no flag, for dialogs.
    """

    def __init__(self, reason: str, file: str, option: str, choices: Iterable[object] = ()) -> None:
        self.reason, self.option, self.choices = reason, option, tuple(choices)
        examples = " or ".join(flag(option, choice) for choice in self.choices)
        if option == "raw_size":
            examples = "--raw-size W H" + (f", such as {examples}" if examples else "")
        super().__init__(f"{reason}; settle it with {examples}", file)
