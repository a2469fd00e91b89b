"""`seamscope render`: a picture without a display."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from viewer.app.stale_knobs import without_stale_knobs
from viewer.app.warm_up import RELIEF, open_baseline, open_ready
from viewer.cli.framing import USUAL_SIZE, Center, Scale, Size, framed
from viewer.cli.options import Y, height_of
from viewer.cli.source_options import takes_source, warn_of_unused_options
from viewer.cli.terminal import exit_on_errors, progress_bar, report_problems, warn
from viewer.cli.view_options import (
    Borders,
    Clay,
    Exaggeration,
    InPanes,
    LightAngles,
    OrbitAngles,
    PaneSeeds,
    Relief,
    Shadows,
    as_border_sheet,
    require_panes,
    with_kind,
    with_lighting,
)
from viewer.core.files import atomic_stream
from viewer.core.formatting import counted
from viewer.core.problems import InputError
from viewer.core.system_libraries import require_qt
from viewer.engines.source import Source
from viewer.render.camera import Camera
from viewer.render.loaded_view import LoadedView
from viewer.render.recipe import Recipe, RenderRequest, checked_size
from viewer.render.state import Comparison, ViewState
from viewer.render.style import Mode
from viewer.report.command import with_flags
from viewer.report.destination import check_destination
from viewer.report.files import read_views

Names = list[str] | None


@takes_source
def render(
    source: Source,
    out: Annotated[Path, Option(metavar="FILE.png", help="The picture to write.")],
    center: Center = None,
    size: Size = None,
    scale: Scale = None,
    layer: Annotated[
        Names, Option(metavar="NAME", help="Draw this layer, over those before it. Default: the shaded map.")
    ] = None,
    shade: Annotated[
        Names, Option(metavar="NAME", help="Shade hills, with this layer as the heights.")
    ] = None,
    contours: Annotated[Names, Option(metavar="NAME", help="Draw this layer's contour lines.")] = None,
    grid: Annotated[
        Names, Option(metavar="LEVEL", help="Draw this grid: a name such as chunk, or a spacing in blocks.")
    ] = None,
    ticks: Annotated[bool, Option("--ticks", help="Mark the grids with ticks, not lines.")] = False,
    bare: Annotated[bool, Option("--bare", help="Leave out the legend, scale bar and caption.")] = False,
    y: Y = None,
    light: LightAngles = None,
    relief: Relief = None,
    shadows: Shadows = None,
    clay: Clay = None,
    panes: InPanes = False,
    pane_seeds: PaneSeeds = None,
    borders: Borders = False,
    orbit: OrbitAngles = None,
    exaggeration: Exaggeration = None,
    view: Annotated[
        Path | None, Option(metavar="FILE", help="Start from a saved picture, view or report.")
    ] = None,
    shot: Annotated[int, Option(metavar="N", help="Draw this shot of the report. Default: 1.")] = 1,
    before: Annotated[
        Names, Option(metavar="WORLD", help="The world to compare with, for --panes or a saved comparison.")
    ] = None,
) -> None:
    """Save a picture of a world, without opening the window.

    The picture is 1600 by 900 pixels unless you give --size.

        seamscope render broad --layer desert_mask --grid group --out map.png
        seamscope render tiles --light 315 15 --clay --out low-sun.png
    """
    if out.suffix.lower() != ".png":
        raise InputError("the picture is a PNG, so its name must end in .png", str(out))
    if not view and ((before and not panes) or shot != 1):
        raise InputError("--shot and --before need --view, the file that holds the shot")
    if borders and (panes or pane_seeds or orbit):
        raise InputError("--borders cannot be combined with --panes or --3d")
    require_qt(window=False)
    from viewer.render.qt.headless import start_headless
    from viewer.render.qt.png import write_picture

    recipe = _recipe(view, shot) if view else None
    state = _located(recipe, source.absolute(), before or []) if recipe else ViewState(source.absolute())
    if before and not recipe:
        other = replace(source, locations=tuple(before), knobs=()).absolute()
        state = replace(state, comparison=Comparison(other, Path(before[-1]).name))
    state = with_lighting(
        with_kind(state, panes, pane_seeds, orbit, exaggeration), light, relief, shadows, clay
    )
    if not source.locations:
        warn_of_unused_options(replace(source, locations=state.source.locations))
    sources = [state.source, *([state.comparison.source] if state.comparison else [])]
    check_destination(out, sources, [view])
    if ticks and not (grid or state.grids):
        warn("--ticks has no effect without --grid")
    size = checked_size(size or ((recipe.width, recipe.height) if recipe else USUAL_SIZE), "--size")
    asked = {Mode.COLOR: layer, Mode.SHADE: shade, Mode.CONTOURS: contours}
    with progress_bar() as progress:
        state, skipped = without_stale_knobs(state, progress, dict(source.knobs)) if recipe else (state, [])
        world = open_ready(state.source, progress, *[RELIEF] * state.is_lit)
        if state.comparison and not recipe and world.seed is not None:  # or everything would differ
            other = replace(state.comparison.source, seed=str(world.seed))
            state = replace(state, comparison=replace(state.comparison, source=other))
        baseline = open_baseline(state, progress)
        check_destination(out, inputs=[*world.files, *(baseline.files if baseline else ())])
        state = replace(
            state,
            styles=() if layer else state.styles,
            y=state.y if y is None else height_of(y),
            ticks_only=ticks or state.ticks_only,
        )
        layers = [(name, mode) for mode, names in asked.items() for name in names or ()]
        state = with_flags(state, world, layers, grid or [])
        if panes or pane_seeds:
            require_panes(world, state)
        state = as_border_sheet(world, state) if borders else state
        layout = LoadedView(world, state, baseline).layout(*size)
        camera = state.camera if recipe else Camera.over(world, layout.width, layout.height)
        state = replace(state, camera=framed(camera, world, center, scale))
        request = RenderRequest(LoadedView(world, state, baseline), *size, captioned=not bare)
        if recipe:
            request = replace(request, ratio=recipe.ratio, captioned=recipe.captioned and not bare)
        start_headless()
        with atomic_stream(out) as stream:
            fault = write_picture(stream, request, progress)

    if state.is_lit and not state.relief_layer(world):
        warn(f"{world.name} has no heights, so it is drawn flat; --shade NAME takes a layer as its relief")
    faults = world.faults_at(*fault, state.y) if fault else []
    report_problems(
        [*(recipe.differences(request.view) if recipe else ()), *skipped, *world.problems, *faults]
    )
    exit_on_errors(faults if layer else [*faults, *world.problems])


def _recipe(file: Path, shot: int) -> Recipe:
    views = read_views(file)
    if not 1 <= shot <= len(views):
        raise InputError(f"has {counted(len(views), 'shot')}, so there is no shot {shot}", str(file))
    return views[shot - 1][1]


def _located(recipe: Recipe, given: Source, before: list[str]) -> ViewState:
    """Give a saved view its worlds. Naming one on the command line is the agreement to read it."""
    source = recipe.source_for(given)
    others = [name for name in recipe.stand_ins if name not in recipe.view.source.locations]
    if len(before) != len(others):
        names = " and ".join(repr(name.removeprefix("./")) for name in others) or "no other pack"
        raise InputError(
            f"the view compares its world with {names}; give --before once for each, with its path"
        )
    baselines = dict(zip(others, replace(given, locations=tuple(before)).absolute().locations, strict=True))
    return replace(recipe.located(recipe.places_for(source.locations) | baselines), source=source)
