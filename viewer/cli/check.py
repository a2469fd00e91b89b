"""`seamscope check`: all of a world's problems, targets and seams, for CI."""

from dataclasses import asdict, replace
from typing import Annotated

from typer import Exit, Option

from viewer.analysis.review import Review, review
from viewer.analysis.targets import evaluation_json, load_targets
from viewer.app.warm_up import SEAMS, open_ready
from viewer.cli.coverage import TargetsFile
from viewer.cli.options import Json
from viewer.cli.seams import print_scan
from viewer.cli.source_options import takes_source
from viewer.cli.terminal import print_json, print_tables, progress_bar
from viewer.engines.source import Source

_REMEDIES = {
    "unused setting": "Remove the unused settings, or allow them with --allow-idle. "
    "`seamscope tune --convert-weights` makes ignored weights act.",
    "missed target": "`seamscope tune` looks for numbers that meet the targets.",
}


@takes_source
def check(
    source: Source,
    targets: TargetsFile = None,
    allow_idle: Annotated[
        bool, Option("--allow-idle", help="Do not fail on settings that have no effect.")
    ] = False,
    json: Json = False,
) -> None:
    """Check a world for errors, missed targets and seams.

    Exits with 1 if it finds any, if a setting has no effect, or if something could not be examined.

        seamscope check my-pack
    """
    with progress_bar() as progress:
        world = open_ready(source, progress, SEAMS)
        given = load_targets(world, targets) if targets else None
        found = replace(review(world, progress, given), allow_idle=allow_idle)
    if json:
        print_json(
            {
                "world": world.name,
                "seed": None if world.seed is None else str(world.seed),
                "passed": found.passed,
                "verdict": found.verdict,
                "omissions": found.omissions,
                "problems": list(map(asdict, (*found.problems, *found.unread))),
                "notes": list(map(asdict, found.notes)),
                "idle": list(map(asdict, found.idle)),
                "targets": found.targets and evaluation_json(found.targets),
                "seams": found.scan.to_json(),
            }
        )
    else:
        _print_review(found)
        for noun, remedy in _REMEDIES.items():
            if noun in found.faults:
                print(f"\n{remedy}")
        print(f"\n{found.verdict}")
    raise Exit(int(not found.passed))


def _print_review(found: Review) -> None:
    sections = {
        "Problems": found.problems,
        "Looks active, but is not": found.idle,
        "Not read": found.unread,
        "Notes": found.notes,
    }
    for title, problems in sections.items():
        if problems:
            print(title, *(f"  {problem}" for problem in problems), "", sep="\n")
    if found.targets:
        print_tables([found.targets.table()])
    else:
        print(f"{found.targets_remark}\n")
    print_scan(found.scan)
