"""`seamscope render`: a picture without a display."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from viewer.cli.options import Y, block_in, height_of
from viewer.cli.source_options import takes_source
from viewer.cli.terminal import progress_bar, report_problems
from viewer.core.parsing import parse_scale
from viewer.core.problems import InputError, Severity
from viewer.core.system_libraries import require_qt

if TYPE_CHECKING:
    from viewer.core.world import World
    from viewer.scene.state import ViewState
    from viewer.sources.source import Source

MAX_SIDE = 8192
Names = list[str] | None


@takes_source
def render(
    source: "Source",
    out: Annotated[Path, Option(metavar="FILE.png", help="The picture to write.")],
    center: Annotated[tuple[str, str] | None, Option(metavar="X Z", help="The block in the middle.")] = None,
    size: Annotated[tuple[int, int], Option(metavar="W H", help="In pixels.")] = (1600, 900),
    scale: Annotated[str | None, Option(metavar="BLOCKS", help="Blocks a pixel, such as 16 or 1/8.")] = None,
    layer: Annotated[
        Names, Option(metavar="NAME", help="Repeats, bottom first. Default: the shaded map.")
    ] = None,
    shade: Annotated[Names, Option(metavar="NAME", help="Hill shading from this layer.")] = None,
    contours: Annotated[Names, Option(metavar="NAME", help="Contours of this layer.")] = None,
    grid: Annotated[
        Names, Option(metavar="LEVEL", help="A level's name, or a pitch in blocks. Repeats.")
    ] = None,
    ticks: Annotated[bool, Option("--ticks", help="Mark the grids with ticks, not lines.")] = False,
    bare: Annotated[bool, Option("--bare", help="Leave out the legend, scale bar and caption.")] = False,
    y: Y = None,
) -> None:
    """Draw a map to a PNG file, without a display."""
    if out.suffix.lower() != ".png":
        raise InputError("the picture is a PNG, so its name must end in .png", str(out))
    if not 1 <= min(size) <= max(size) <= MAX_SIDE:
        raise InputError(f"--size must be from 1 to {MAX_SIDE} pixels each way, not {size[0]} {size[1]}")
    require_qt(window=False)
    from viewer.paint.headless import start_headless
    from viewer.paint.map import scene_image
    from viewer.paint.png import save_png
    from viewer.scene.camera import Camera, Viewport
    from viewer.scene.frames import Pictures
    from viewer.scene.stage import Stage
    from viewer.scene.state import ViewState
    from viewer.scene.warm_up import warm_up

    with progress_bar() as progress:
        world = source.open(progress)
        camera = Camera.over(world, *size)
        camera = camera.at(*block_in(world, center)) if center else camera
        camera = replace(camera, scale=parse_scale(scale)) if scale else camera
        state = ViewState(source, camera, y=height_of(y), ticks_only=ticks)
        for text in grid or []:
            state = state.with_grid(world, text)
        warm_up(progress)
        state = _with_layers(state, world, layer or [], shade or [], contours or [])
        stage = Stage(world, state)
        frames = stage.final_frames(Viewport(camera, *size), Pictures(), progress)
        start_headless()
        save_png(scene_image(stage.scene(frames), captioned=not bare), out)

    faults = world.faults_at(*frames[-1].fault, state.y) if frames[-1].fault else []
    report_problems([*world.problems, *faults])
    if faults or (not layer and any(problem.severity is Severity.ERROR for problem in world.problems)):
        raise Exit(2)


def _with_layers(
    state: "ViewState", world: "World", colored: list[str], shaded: list[str], contoured: list[str]
) -> "ViewState":
    from viewer.scene.state import first_layers
    from viewer.scene.style import Mode
    from viewer.scene.survey import value_ranges

    wanted = [(name, Mode.COLOR) for name in colored] or first_layers(world)
    wanted += [(name, Mode.SHADE) for name in shaded] + [(name, Mode.CONTOURS) for name in contoured]
    return state.with_layers(world, value_ranges(world, [name for name, _ in wanted]), wanted)
