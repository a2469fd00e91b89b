"""How a finding is shown: its marks, its close-up, and the line across it."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np

from viewer.analysis.seams import Finding, SeamKind
from viewer.core.grid import Area, Axis, GridLevel
from viewer.core.layer import Kind
from viewer.core.world import World
from viewer.render.camera import Camera, nearest_zoom
from viewer.render.marks import Mark, Shape
from viewer.render.profile import Block
from viewer.render.state import Ranges, ViewState, first_layers
from viewer.render.style import Mode
from viewer.render.view_kinds import RAKING_ELEVATION, Light, Orbit, ViewKind, clamped

BREAK, CREASE, INTENDED = "#ff5c7a", "#ffc857", "#9fb3c8"
FOUND_GRID = "found"
"""The name under which a discovered grid is shown. Scans leave it out, since no user chose it."""
_PIXELS_A_CELL = 6
_PIXELS_A_CELL_IN_3D = 16
_WALL_RISES = 3  # in 3D, the height that a step is exaggerated to, in commonly steep rises
_EXAGGERATIONS = (1.0, 2.5)  # more would make spikes of the ground around it
_ASIDE, _TILT = 35, 28  # degrees: a wall is seen at an angle, and from low down
_HILLSIDE = 0.45  # the slope at which 3D draws an even hillside, before any exaggeration
_CHUNKS_SIZE, _WIDEST_FOR_CHUNKS = (560, 360), Fraction(4)  # pixels, and blocks a pixel
_REACH = 24  # samples on each side of the border


def finding_color(finding: Finding) -> str:
    return INTENDED if finding.intended else CREASE if finding.crease else BREAK


def finding_marks(finding: Finding, label: str = "", boxed: bool = True) -> list[Mark]:
    """A box around all of it, and a pin at its worst spot."""
    area, color = finding.extent, finding_color(finding)
    box = Mark(Shape.BOX, area.x, area.z, area.x + area.width - 1, area.z + area.height - 1, color=color)
    pin = Mark(Shape.PIN, *finding.place, *finding.place, label, color)
    marks = [box, pin] if boxed and not finding.whole_grid else [pin]
    return [replace(mark, automatic=True) for mark in marks]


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
    state = replace(state, kind=ViewKind.MAP) if state.kind is ViewKind.PANES else state
    if _is_of_whole_chunks(world, finding):
        return _with_level(_over_the_map(state, world, ranges, finding), world, world.grids[0])
    is_ground = layer.kind is not Kind.CATEGORY and finding.kind is not SeamKind.MISSING_HALO_IN_NORMALS
    modes = [Mode.COLOR, Mode.SHADE] if is_ground else [Mode.COLOR]
    if not any(style.visible and style.mode in (Mode.GRADIENT, Mode.CURVATURE) for style in state.styles):
        state = state.with_layers(world, ranges, [(layer.name, mode) for mode in modes])
    return _with_level(state, world, finding.level) if finding.level else state


def _is_of_whole_chunks(world: World, finding: Finding) -> bool:
    layer = world.layer(finding.layer)
    return bool(finding.areas) and (layer.kind is Kind.MASK or layer.cell >= world.grids[0].pitch_x)


def _over_the_map(state: ViewState, world: World, ranges: Ranges, finding: Finding) -> ViewState:
    """Show a finding of whole chunks over the land, and all of it unless that would make them specks."""
    area, (x, z) = finding.extent, finding.place
    sides = 2 * max(x - area.x, area.x + area.width - x), 2 * max(z - area.z, area.z + area.height - z)
    scale = min(Camera.showing(Area(0, 0, *sides), *_CHUNKS_SIZE).scale, _WIDEST_FOR_CHUNKS)
    camera = Camera(Fraction(x), Fraction(z), max(scale, Fraction(1, 3)))
    state = state.with_layers(world, ranges, [*first_layers(world), (finding.layer, Mode.COLOR)])
    # Rose stands out from both land and water.
    styles = (
        replace(style, colormap="rose", opacity=0.6) if style.layer == finding.layer else style
        for style in state.styles
    )
    return replace(state, camera=camera, styles=tuple(styles))


def light_across(light: Light | None, axis: Axis) -> Light:
    """Turn a light so that it rakes across the borders that are crossed along an axis."""
    light = light or Light()
    return replace(
        light, azimuth=270.0 if axis == "x" else 0.0, elevation=min(light.elevation, RAKING_ELEVATION)
    )


def border_axis(state: ViewState, world: World, area: Area) -> Axis | None:
    """Return the axis that crosses the coarsest border in an area, and of those the nearest to the camera.

    Only the grids that are shown count, if any is.
    """
    levels = state.levels(world)
    spans: dict[Axis, tuple[int, int, int]] = {
        "x": (area.x, area.width, state.camera.block[0]),
        "z": (area.z, area.height, state.camera.block[1]),
    }
    for level in reversed([level for level in levels if level.name in state.grids] or levels):
        borders = [
            (abs(border - centre), axis)
            for axis, (start, size, centre) in spans.items()
            for border in (level.border(axis, level.index(axis, centre) + after) for after in (0, 1))
            if start < border < start + size
        ]
        if borders:
            return min(borders)[1]
    return None


def raking_view(state: ViewState, world: World, ranges: Ranges, finding: Finding) -> ViewState:
    """Show a finding as clay under a low light from its higher side, so that a step casts a shadow.

    A seam between categories has no relief, and gets the plain `finding_view`.
    """
    state = finding_view(replace(state, kind=ViewKind.MAP), world, ranges, finding)
    if not has_relief(world, finding):
        return state
    light = Light((_lower_side(world, finding, state.y) + 180) % 360, RAKING_ELEVATION, clay=True)
    return replace(state.with_relief(world, finding.layer), light=light)


def terrain_view(state: ViewState, world: World, ranges: Ranges, finding: Finding) -> ViewState:
    """Show a finding in 3D from its lower side, so that a step faces the eye as a wall.

    Where the ground climbs towards the eye and would hide the step, the eye and the sun are raised.
    """
    state = replace(finding_view(state, world, ranges, finding), kind=ViewKind.TERRAIN)
    if not has_relief(world, finding):
        return state
    layer, side = world.layer(finding.layer), _lower_side(world, finding, state.y)
    exaggeration = round(clamped(_WALL_RISES / (finding.contrast or 1), _EXAGGERATIONS), 1)
    climbs = {way: _climb(world, finding, side + way, state.y) for way in (_ASIDE, -_ASIDE)}
    angles = {way: round(math.degrees(math.atan(_HILLSIDE * exaggeration * climbs[way]))) for way in climbs}
    aside = min(angles, key=angles.__getitem__)
    return replace(
        state.with_relief(world, layer.name),
        camera=replace(state.camera, scale=nearest_zoom(layer.cell / _PIXELS_A_CELL_IN_3D)),
        light=Light((side - aside) % 360, Light.elevation + angles[-aside], clay=True),
        orbit=Orbit((side + 180 + aside) % 360, _TILT + angles[aside], exaggeration),
    )


def has_relief(world: World, finding: Finding) -> bool:
    """Tell whether a finding's layer can be lit as heights."""
    return world.layer(finding.layer).kind is not Kind.CATEGORY and not _is_of_whole_chunks(world, finding)


def _lower_side(world: World, finding: Finding, y: int | None) -> float:
    """Return the bearing of the side that the step leads down to. It samples four blocks."""
    cell = world.layer(finding.layer).cell
    east, south = (cell, 0) if finding.axis == "x" else (0, cell)
    xs, zs = (
        [start + step * way for step in (-2, -1, 0, 1)]
        for start, way in zip(finding.place, (east, south), strict=True)
    )
    before, own, after = np.diff(world.sample_points([finding.layer], xs, zs, y)[finding.layer])
    rising = 270.0 if finding.axis == "x" else 0.0
    return (rising + 180) % 360 if own < (before + after) / 2 else rising


def _climb(world: World, finding: Finding, bearing: float, y: int | None) -> float:
    """Return how much the ground around a finding rises towards a bearing, from 0 to 1 of its relief."""
    reach = _REACH * world.layer(finding.layer).cell
    ring = [math.radians(bearing + turn) for turn in range(0, 360, 45)]
    xs = [finding.x + round(reach * math.sin(angle)) for angle in ring]
    zs = [finding.z - round(reach * math.cos(angle)) for angle in ring]
    heights = world.sample_points([finding.layer], xs, zs, y)[finding.layer].astype(float)
    rise = heights[0] - heights[len(ring) // 2]
    return float(rise / np.ptp(heights[np.isfinite(heights)])) if 0 < rise < math.inf else 0.0


def _with_level(state: ViewState, world: World, level: GridLevel) -> ViewState:
    """Show a finding's grid. One that the scan discovered takes the place of the last such."""
    if level in state.levels(world):
        return state.with_grid(world, level.name)
    others = tuple(text for text in state.own_grids if not text.startswith(f"{FOUND_GRID}="))
    text = f"{FOUND_GRID}={level.pitch_x}x{level.pitch_z}+{level.offset_x},{level.offset_z}"
    return replace(state, own_grids=others).with_grid(world, text)
