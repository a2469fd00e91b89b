"""The arguments that commands share. Numbers arrive as text, since they may be 1e30 or 3,000."""

from typing import Annotated

from typer import Option

from viewer.core.grid import Area
from viewer.core.parsing import parse_block
from viewer.core.problems import InputError
from viewer.core.world import World

Y = Annotated[
    str | None, Option("--y", metavar="Y", help="Read 3D layers at this height, not at the surface.")
]
Center = Annotated[
    tuple[str, str] | None, Option("--center", metavar="X Z", help="The block in the middle of the area.")
]
Size = Annotated[
    tuple[str, str] | None, Option("--size", metavar="W H", help="Examine only an area of this many blocks.")
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON, for other programs.")]


def height_of(y: str | None) -> int | None:
    return None if y is None else parse_block(y)


def block_in(world: World, place: tuple[str, str]) -> tuple[int, int]:
    x, z = map(parse_block, place)
    world.require_inside(x, z)
    return x, z


def area_of(world: World, center: tuple[str, str] | None, size: tuple[str, str] | None) -> Area | None:
    if not size:
        if center:
            raise InputError("--center needs --size, the width and height of the area in blocks")
        return None
    (x, z), (width, height) = block_in(world, center) if center else (0, 0), map(parse_block, size)
    return Area(x - width // 2, z - height // 2, width, height)
