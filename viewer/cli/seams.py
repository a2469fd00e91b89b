"""`seamscope seams`: the seam scan."""

from typing import Annotated

from typer import Exit, Option

from viewer.analysis.seams import Scan, scan
from viewer.app.suppressions import intend_seam
from viewer.app.warm_up import SEAMS, open_ready
from viewer.cli.options import Center, Json, Size, Y, area_of, height_of
from viewer.cli.source_options import takes_source
from viewer.cli.terminal import exit_on_errors, print_json, print_tables, progress_bar, report_problems
from viewer.core.problems import InputError
from viewer.engines.source import Source


@takes_source
def seams(
    source: Source,
    grid: Annotated[
        list[str] | None,
        Option(
            metavar="LEVEL",
            help="Test this grid: a name such as chunk, or a spacing in blocks such as 32. Default: look for "
            "any grid.",
        ),
    ] = None,
    layer: Annotated[list[str] | None, Option(metavar="NAME", help="Scan only this layer.")] = None,
    center: Center = None,
    size: Size = None,
    y: Y = None,
    intend: Annotated[
        list[int] | None,
        Option(metavar="NUMBER", help="Mark this finding as intended, so that it no longer fails."),
    ] = None,
    json: Json = False,
) -> None:
    """Find seams, and name the likely cause of each.

    Exits with 1 if a seam is not marked as intended, or if something could not be examined.

        seamscope seams tiles
        seamscope seams my-pack --layer height --grid chunk
    """
    with progress_bar() as progress:
        world = open_ready(source, progress, SEAMS)
        area = area_of(world, center, size)
        found = scan(world, grid, layer, area, height_of(y), progress)
    if grid and not found.findings and not any(found.edges.values()):
        raise InputError(
            f"--grid {grid[0]}: no border has values on both sides, so nothing was tested", world.name
        )
    if unknown := [number for number in intend or () if not 1 <= number <= len(found.findings)]:
        raise InputError(f"--intend {unknown[0]}: there is no such finding among the {len(found.findings)}")
    for finding in [found.findings[number - 1] for number in intend or ()]:
        found = intend_seam(world, found, finding, True)
    report_problems((*world.problems, *found.problems))
    if json:
        print_json(
            {"world": world.name, "seed": None if world.seed is None else str(world.seed), **found.to_json()}
        )
    else:
        print_scan(found)
    if world.broken and not layer:
        exit_on_errors(world.problems)
    raise Exit(int(bool(found.omissions) or any(not finding.intended for finding in found.findings)))


def print_scan(found: Scan) -> None:
    """Print the tickets, then the table, each cause with its remedy once, the notes and the verdict."""
    seams = [(number, finding) for number, finding in enumerate(found.findings, 1) if not finding.intended]
    tickets = [f"{number}. {finding.lead}." for number, finding in seams if finding.blame]
    if tickets:
        print(*tickets, sep="\n", end="\n\n")
    print_tables(found.tables())
    for kind, advice in dict.fromkeys((finding.kind, finding.advice) for _, finding in seams):
        print(f"{kind.capitalize()}: {advice}")
    for note in found.notes:
        print(f"Note: {note}")
    print(found.verdict)
