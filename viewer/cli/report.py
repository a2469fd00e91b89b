"""`seamscope report`: a full report, or the recheck of an earlier one."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from viewer.app.warm_up import SEAMS, open_ready
from viewer.cli.source_options import takes_source, warn_of_unused_options
from viewer.cli.terminal import progress_bar
from viewer.core.system_libraries import require_qt
from viewer.engines.source import Source
from viewer.render.loaded_view import LoadedView
from viewer.render.recipe import RenderRequest, checked_size
from viewer.render.state import ViewState
from viewer.report.destination import check_destination
from viewer.report.files import read_for_recheck, report_format, write_report
from viewer.report.outline import outline


@takes_source
def report(
    source: Source,
    out: Annotated[Path, Option(metavar="FILE", help="The report to write: .html, .pdf or .md.")],
    since: Annotated[
        Path | None, Option(metavar="FILE", help="Compare with this earlier report, and say what was fixed.")
    ] = None,
    title: Annotated[str, Option(metavar="TEXT", help="The report's title.")] = "",
    size: Annotated[
        tuple[int, int] | None, Option(metavar="W H", help="The size of the overview map, in pixels.")
    ] = None,
) -> None:
    """Write a report with a world's maps, problems and seams.

    The exit status is the same as that of check.

        seamscope report my-pack --out report.html
        seamscope report my-pack --since report.html --out recheck.pdf
    """
    require_qt(window=False)
    from viewer.render.qt.headless import start_headless
    from viewer.report.building import full_report
    from viewer.report.figures import OVERVIEW_SIZE, FigureRenderer
    from viewer.report.recheck import recheck

    report_format(out)  # a wrong name is refused before the work, not after it
    size, given = checked_size(size or OVERVIEW_SIZE, "--size", 4096), source.absolute()
    earlier, images = read_for_recheck(since) if since else (None, {})
    source = replace(earlier.subject.source_for(given), knobs=given.knobs) if earlier else given
    if not given.locations:
        warn_of_unused_options(replace(given, locations=source.locations))
    check_destination(out, [source], [since])
    with progress_bar() as progress:
        world = open_ready(source, progress, SEAMS)
        check_destination(out, inputs=world.files)
        request, renderer = RenderRequest(LoadedView(world, ViewState(source)), *size), FigureRenderer(images)
        start_headless()
        if earlier:
            made = recheck(earlier, request, renderer, progress, keep_seeds=given.seed is None)
        else:
            made = full_report("", [], request, renderer, progress)
        write_report(replace(made, title=title or made.title), images, out)
    print(f"{out}: {outline(made, out.name).verdict}")
    raise Exit(int(any(issue.is_open for issue in made.issues)))
