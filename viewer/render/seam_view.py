"""How a finding is shown: its marks, its close-up, and the line across it."""

from dataclasses import replace
from fractions import Fraction

from viewer.analysis.seams import Finding, SeamKind
from viewer.core.grid import GridLevel
from viewer.core.layer import Kind
from viewer.core.world import World
from viewer.render.camera import Camera, nearest_zoom
from viewer.render.marks import Mark, Shape
from viewer.render.profile import Block
from viewer.render.state import Ranges, ViewState
from viewer.render.style import Mode

BREAK, CREASE, INTENDED = "#ff5c7a", "#ffc857", "#9fb3c8"
_PIXELS_A_CELL = 6
_REACH = 24  # samples on each side of the border


def finding_color(finding: Finding) -> str:
    return INTENDED if finding.intended else CREASE if finding.crease else BREAK


def finding_marks(finding: Finding, label: str = "", boxed: bool = True) -> list[Mark]:
    """A box around all of it, and a pin at its worst spot."""
    area, color = finding.extent, finding_color(finding)
    box = Mark(Shape.BOX, area.x, area.z, area.x + area.width - 1, area.z + area.height - 1, color=color)
    pin = Mark(Shape.PIN, *finding.place, *finding.place, label, color)
    return [box, pin] if boxed and not finding.whole_grid else [pin]


def finding_line(finding: Finding, cell: int = 1) -> tuple[Block, Block]:
    """Return the ends of a line across the border, at the worst spot. `cell` is the layer's."""
    east, south = (_REACH * cell, 0) if finding.axis == "x" else (0, _REACH * cell)
    return (finding.x - east, finding.z - south), (finding.x + east, finding.z + south)


def finding_view(state: ViewState, world: World, ranges: Ranges, finding: Finding) -> ViewState:
    """The finding's layer at block zoom, with ticks for its grid: lines would cover the seam."""
    layer = world.layer(finding.layer)
    camera = Camera(Fraction(finding.x), Fraction(finding.z), nearest_zoom(layer.cell / _PIXELS_A_CELL))
    # A gradient or curvature view of this very layer is the artist's choice of magnifying glass.
    styles = (replace(style, visible=style.visible and style.layer == layer.name) for style in state.styles)
    state = replace(state, camera=camera, styles=tuple(styles), ticks_only=True, comparison=None)
    is_ground = layer.kind is not Kind.CATEGORY and finding.kind is not SeamKind.MISSING_HALO_IN_NORMALS
    modes = [Mode.COLOR, Mode.SHADE] if is_ground else [Mode.COLOR]
    if not any(style.visible and style.mode in (Mode.GRADIENT, Mode.CURVATURE) for style in state.styles):
        state = state.with_layers(world, ranges, [(layer.name, mode) for mode in modes])
    return state.with_grid(world, _grid_text(finding.level, state, world)) if finding.level else state


def _grid_text(level: GridLevel, state: ViewState, world: World) -> str:
    if level in state.levels(world):
        return level.name
    return f"{level.name}={level.pitch_x}x{level.pitch_z}+{level.offset_x},{level.offset_z}"
