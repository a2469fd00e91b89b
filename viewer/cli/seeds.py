"""`seamscope seeds`: seeds ranked by a share."""

from typing import Annotated

from typer import Exit, Option

from viewer.analysis.coverage import parse_condition
from viewer.analysis.seeds import USUAL_COUNT, USUAL_SIDE, USUAL_TOP, rank_seeds
from viewer.app.warm_up import open_ready
from viewer.cli.options import Center, Json, Y, area_of, height_of
from viewer.cli.source_options import takes_source
from viewer.cli.terminal import print_json, print_tables, progress_bar, report_problems
from viewer.engines.source import Source


@takes_source
def seeds(
    source: Source,
    where: Annotated[str, Option(metavar="CONDITION", help="What to look for.")],
    count: Annotated[
        int,
        Option(metavar="N", help=f"Try this many seeds, counting up from --seed. Default: {USUAL_COUNT}."),
    ] = USUAL_COUNT,
    top: Annotated[int, Option(metavar="N", help=f"List this many. Default: {USUAL_TOP}.")] = USUAL_TOP,
    fewest: Annotated[bool, Option("--fewest", help="List the seeds with the least of it first.")] = False,
    center: Center = None,
    size: Annotated[
        tuple[str, str], Option(metavar="W H", help=f"The area, in blocks. Default: {USUAL_SIDE} each way.")
    ] = (
        str(USUAL_SIDE),
        str(USUAL_SIDE),
    ),
    y: Y = None,
    json: Json = False,
) -> None:
    """Find the seeds with the most of something near the origin.

    Exits with 1 if no seed has any.

        seamscope seeds minecraft --where "biome == badlands"
    """
    with progress_bar() as progress:
        world = open_ready(source, progress)
        condition, area = parse_condition(where, world), area_of(world, center, size)
        assert area
        ranking = rank_seeds(
            world, condition, area, height_of(y), count=count, top=top, fewest=fewest, progress=progress
        )
    report_problems(world.problems)
    if json:
        print_json(ranking.to_json())
    elif ranking.shares:
        print_tables([ranking.table()])
    else:
        print(ranking.caption)
    raise Exit(int(not ranking.shares))
