"""`seamscope report`: a full report, or the recheck of an earlier one."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from viewer.cli.source_options import takes_source, warn_of_unused_options
from viewer.cli.terminal import progress_bar
from viewer.core.system_libraries import require_qt

if TYPE_CHECKING:
    from viewer.sources.source import Source


@takes_source
def report(
    source: "Source",
    out: Annotated[Path, Option(metavar="FILE", help="Ending in .html, .pdf or .md.")],
    since: Annotated[
        Path | None, Option(metavar="EARLIER", help="Retake this report's shots, and say what was fixed.")
    ] = None,
    title: Annotated[str, Option(metavar="TEXT", help="In place of the usual one.")] = "",
    size: Annotated[tuple[int, int] | None, Option(metavar="W H", help="Of the overview, in pixels.")] = None,
) -> None:
    """Write a report on a world's maps, coverage, targets, problems and seams, without a display."""
    require_qt(window=False)
    from viewer.paint.headless import start_headless
    from viewer.report.destination import check_destination
    from viewer.report.files import read_for_recheck, report_format, write_report
    from viewer.report.making import full_report
    from viewer.report.outline import outline
    from viewer.report.recheck import recheck
    from viewer.report.studio import OVERVIEW_SIZE, Studio
    from viewer.scene.recipe import Take, checked_size
    from viewer.scene.stage import Stage
    from viewer.scene.state import ViewState
    from viewer.scene.warm_up import SEAMS, open_ready

    report_format(out)  # a wrong name is refused before the work, not after it
    size, given = checked_size(size or OVERVIEW_SIZE, "--size", 4096), source.absolute()
    earlier, album = read_for_recheck(since) if since else (None, {})
    source = replace(earlier.subject.source_for(given), knobs=given.knobs) if earlier else given
    if not given.locations:
        warn_of_unused_options(replace(given, locations=source.locations))
    check_destination(out, [source], [since])
    with progress_bar() as progress:
        world = open_ready(source, progress, SEAMS)
        check_destination(out, inputs=world.files)
        take, studio = Take(Stage(world, ViewState(source)), *size), Studio(album)
        start_headless()
        if earlier:
            made = recheck(earlier, take, studio, progress, keep_seeds=given.seed is None)
        else:
            made = full_report("", [], take, studio, progress)
        write_report(replace(made, title=title or made.title), album, out)
    print(f"{out}: {outline(made, out.name).verdict}")
    raise Exit(int(any(issue.is_open for issue in made.issues)))
