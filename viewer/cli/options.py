"""The arguments that commands share. Numbers arrive as text, since they may be 1e30 or 3,000."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from viewer.core.parsing import parse_block

if TYPE_CHECKING:
    from viewer.core.world import World
    from viewer.sources.source import Source

Worlds = Annotated[list[str], Argument(metavar="WORLD", help="broad, classic, or the folder of a pack.")]
Seed = Annotated[str | None, Option("--seed", metavar="SEED", help="In place of the world's own.")]
Y = Annotated[str | None, Option("--y", metavar="Y", help="The height for 3D layers. Default: the surface.")]
Json = Annotated[bool, Option("--json", help="Write JSON, with seeds and coordinates as strings.")]


def source_of(worlds: list[str], seed: str | None) -> "Source":
    from viewer.sources.source import Source

    return Source(tuple(worlds), seed)


def height_of(y: str | None) -> int | None:
    return None if y is None else parse_block(y)


def block_in(world: "World", place: tuple[str, str]) -> tuple[int, int]:
    x, z = map(parse_block, place)
    world.require_inside(x, z)
    return x, z
