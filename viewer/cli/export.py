"""`seamscope export`: a layer's raw values."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Annotated

from typer import Option

from viewer.app.warm_up import open_ready
from viewer.cli.framing import Center, Scale, Size, framed
from viewer.cli.options import Y, height_of
from viewer.cli.source_options import takes_source
from viewer.cli.terminal import progress_bar, report_problems
from viewer.core.formatting import block_text, scale_text
from viewer.core.grid import Area
from viewer.core.parsing import parse_float
from viewer.core.problems import InputError
from viewer.core.regions import block_count, enclosing, islands
from viewer.core.world import World
from viewer.engines.source import Source
from viewer.render.camera import Camera, Viewport
from viewer.render.recipe import checked_size
from viewer.report.destination import check_destination
from viewer.report.raw_export import RawExport, export_values, value_format

_USUAL_SIDE = 1024
# A file of more pixels than this is not written unasked if it would have so many for each that holds data.
_MOST_SPARSE_PIXELS, _MOST_PADDING = 4096**2, 16


@takes_source
def export(
    source: Source,
    layer: Annotated[str, Option(metavar="NAME", help="The layer to save.")],
    out: Annotated[Path, Option(metavar="FILE", help="The file to write: .png (16 bits), .tif or .npy.")],
    center: Center = None,
    size: Size = None,
    scale: Scale = None,
    span: Annotated[
        tuple[str, str] | None,
        Option("--range", metavar="LOW HIGH", help="The values of black and white in a PNG."),
    ] = None,
    y: Y = None,
) -> None:
    """Save one layer's values, such as a height map.

    Without --size, it saves all of a raster, or 1024 by 1024 pixels of any other world.

        seamscope export broad --layer height --size 2048 2048 --out height.tif
    """
    value_format(out)
    check_destination(out, [source])
    with progress_bar() as progress:
        world = open_ready(source, progress)
        check_destination(out, inputs=world.files)
        area = None if size else world.extent
        camera = Camera.showing(area, 1, 1) if area else Camera.over(world, 1, 1)
        camera = framed(replace(camera, scale=Fraction(world.layer(layer).cell)), world, center, scale)
        if area:
            _require_mostly_data(world, area, camera.scale)
        sides = (area.width, area.height) if area else (_USUAL_SIDE * camera.scale,) * 2
        size = checked_size(size or (-(-sides[0] // camera.scale), -(-sides[1] // camera.scale)), "--size")
        values = RawExport(world, layer, Viewport(camera, *size), height_of(y))
        stored = export_values(values, out, span and (parse_float(span[0]), parse_float(span[1])), progress)
    report_problems(world.problems)
    x, z = map(block_text, values.viewport.block_at(0, 0))
    print(f"{out}: {size[0]:,} × {size[1]:,} pixels from x {x}, z {z}, {scale_text(camera.scale)}.\n{stored}")


def _require_mostly_data(world: World, area: Area, scale: Fraction) -> None:
    """Refuse a huge file that would be nearly empty, and say how to export the largest piece."""
    blocks, stored = block_count([area]), world.stored_areas()
    if stored and blocks > max(int(_MOST_SPARSE_PIXELS * scale**2), _MOST_PADDING * block_count(stored)):
        box = enclosing(islands(stored)[0])
        raise InputError(
            f"its data is scattered over {area.width:,} × {area.height:,} blocks, so one file would be "
            "nearly empty; choose an area, such as the largest piece: "
            f"--center {box.x + box.width // 2} {box.z + box.height // 2} "
            f"--size {-(-box.width // scale)} {-(-box.height // scale)}",
            world.name,
        )
