"""The arguments that say which area a picture or an export covers."""

from dataclasses import replace
from typing import Annotated

from typer import Option

from viewer.cli.options import block_in
from viewer.core.parsing import parse_scale
from viewer.core.world import World
from viewer.render.camera import Camera

USUAL_SIZE = (1600, 900)
Center = Annotated[tuple[str, str] | None, Option("--center", metavar="X Z", help="The block in the middle.")]
Size = Annotated[
    tuple[int, int] | None, Option("--size", metavar="W H", help="The width and height, in pixels.")
]
Scale = Annotated[
    str | None, Option("--scale", metavar="BLOCKS", help="How many blocks a pixel covers, such as 16 or 1/8.")
]


def framed(camera: Camera, world: World, center: tuple[str, str] | None, scale: str | None) -> Camera:
    camera = camera.at(*block_in(world, center)) if center else camera
    return replace(camera, scale=parse_scale(scale)) if scale else camera
