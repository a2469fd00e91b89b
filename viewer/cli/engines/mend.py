"""`seamscope mend`: a corrected copy of a folder of tiles."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from viewer.app.warm_up import SEAMS, open_ready
from viewer.cli.options import Json
from viewer.cli.source_options import takes_source
from viewer.cli.terminal import print_json, progress_bar, report_problems
from viewer.core.problems import InputError
from viewer.core.progress import part
from viewer.engines.raster.options import RasterOptions
from viewer.engines.source import Source


@takes_source
def mend(
    source: Source,
    out: Annotated[Path, Option(metavar="FOLDER", help="A new or empty folder for the copy.")],
    band: Annotated[
        int | None,
        Option(
            metavar="PIXELS",
            help="Blend this far into a tile, or 0 for no blending. Default: an eighth of the tile.",
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Write a corrected copy of a folder of tiles.

    Your own files are not changed. Exits with 1 if the copy still has seams, or was not fully examined.

        seamscope mend tiles --out tiles-mended
    """
    from viewer.engines.raster.mend.copying import check_folder, write_copy
    from viewer.engines.raster.mend.plan import check_band, plan_mend

    check_band(band)
    if not (len(source.locations) == len(source.exports) == 1 and source.exports[0].is_dir()):
        raise InputError("give one folder of tiles, such as: seamscope mend tiles --out tiles-mended")
    check_folder(out, source.exports[0])
    with progress_bar() as progress:
        world = open_ready(source, part(progress, 0, 0.1), SEAMS)
        plan = plan_mend(world, band, part(progress, 0.1, 0.5))
        result = write_copy(plan, out, source.options(RasterOptions), part(progress, 0.5, 1))
    report_problems(world.problems)
    if json:
        print_json({"world": world.name, **result.to_json()})
    else:
        for change in result.changes:
            print(*change.sentences, sep="\n  ")
        for sentence in result.remaining:
            print(f"Still in the copy: {sentence}")
        print(result.verdict)
    raise Exit(int(not result.is_clean))
