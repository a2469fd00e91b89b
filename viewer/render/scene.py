"""A frame and all that is drawn over it, in pixels and words, ready for the painter."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from viewer.core.formatting import block_text, counted, length_text, round_step, scale_text, short_block_text
from viewer.core.layer import Role
from viewer.core.world import World
from viewer.render.frames import Frame
from viewer.render.grid_lines import GridLines, grid_lines, level_colors
from viewer.render.kernels import Pixels
from viewer.render.legend import LegendEntry, Swatch, layer_entries
from viewer.render.marks import Mark, PlacedMark, place_mark
from viewer.render.relief.terrain import Projection
from viewer.render.spec import FAULT, RenderSpec
from viewer.render.state import ViewState

GRIDS_TITLE = "Grids"
_SCALE_BAR = 140  # logical pixels, at most
_UPDATING, _FAILED = "Updating…", "The red stripes could not be drawn. File > Reload tries again."


class ComparisonSide(NamedTuple):
    """The columns of a picture that show one world of a comparison, with their title."""

    title: str
    left: int
    right: int
    in_corner: bool = False
    """Whether the title keeps out of the way of ticks, in a small picture without labels."""


@dataclass(frozen=True)
class Scene:
    """All that the painter draws: a view's pixels, and the grids, marks, legend and caption over them."""

    pixels: Pixels
    ratio: float
    """Device pixels per logical pixel: how large text and lines are."""
    grids: tuple[GridLines, ...]
    ticks_only: bool
    marks: tuple[PlacedMark, ...]
    legend: tuple[LegendEntry, ...]
    bar_pixels: float
    bar_text: str
    caption: tuple[str, ...]
    sides: tuple[ComparisonSide, ...] = ()
    notice: str = ""
    """Why the window's map is not final. A file's always is."""
    projection: Projection | None = None
    """In a 3D view, the terrain and camera by which the pixels, grids and marks are draped."""


def build_scene(
    world: World,
    spec: RenderSpec,
    state: ViewState,
    frame: Frame,
    ratio: float = 1.0,
    marks: Iterable[Mark] = (),
) -> Scene:
    viewport, levels = frame.viewport, state.levels(world)
    colors = level_colors(levels)
    grids = [
        grid_lines(level, colors[level.name], viewport, ratio)
        for level in levels
        if level.name in state.grids
    ]
    legend = layer_entries(spec, frame.categories) if state.legend else []
    if frame.fault:
        legend.insert(0, LegendEntry("Errors", swatches=(Swatch(f"#{FAULT & 0xFFFFFF:06x}", "no value"),)))
    if grids and state.legend:
        legend.append(LegendEntry(GRIDS_TITLE, swatches=tuple(map(_grid_key, grids))))
    return Scene(
        frame.pixels,
        ratio,
        tuple(grids),
        state.ticks_only,
        tuple(placed for mark in marks if (placed := place_mark(mark, viewport))),
        tuple(legend),
        *_scale_bar(world, viewport.scale, ratio),
        _caption(world, spec, frame),
        notice=_FAILED if frame.failed else _UPDATING if frame.updating else "",
    )


def _scale_bar(world: World, scale: Fraction, ratio: float) -> tuple[float, str]:
    """Return the length in pixels of a round distance, and its label."""
    most = float(scale) * _SCALE_BAR * ratio
    if world.block_metres:
        metres = round_step(most * world.block_metres)
        return metres / world.block_metres / float(scale), length_text(metres)
    blocks = int(Fraction(f"{round_step(max(most, 1)):.0e}"))
    return float(blocks / scale), counted(blocks, "block")


def _grid_key(grid: GridLines) -> Swatch:
    pitches = dict.fromkeys((grid.level.pitch_x, grid.level.pitch_z))
    text = f"{grid.level.title}, {' × '.join(map(short_block_text, pitches))}"
    if not grid.strength:
        text += " (too dense)"
    elif not grid.columns and not grid.rows:
        text += " (none here)"
    return Swatch(grid.color, text)


def _caption(world: World, spec: RenderSpec, frame: Frame) -> tuple[str, ...]:
    camera = frame.viewport.camera
    x, z = camera.block
    place = [f"x {block_text(x)}", f"z {block_text(z)}"]
    if spec.uses_y and (spec.y is not None or world.surface_name):
        place.append(world.surface_name if spec.y is None else f"y {block_text(spec.y)}")
    seed = [] if world.seed is None else [f"seed {world.seed}"]
    relief = spec.relief.layer if spec.relief else world.roles.get(Role.HEIGHT)
    odd_relief = "" if relief == world.roles.get(Role.HEIGHT) else f"relief of {relief}"
    light = f"light from {spec.light.azimuth:.0f}°, {spec.light.elevation:.0f}° high" if spec.light else ""
    return (
        world.name,
        *world.variant,
        *seed,
        *place,
        scale_text(camera.scale),
        *filter(None, (odd_relief, light)),
    )
