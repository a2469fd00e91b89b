"""Drawing the pictures of a report. All of it is slow: call from a worker."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from viewer.analysis.seams import Finding, SeamKind
from viewer.app.warm_up import RELIEF, warm_up
from viewer.core.formatting import block_text, counted, length_text
from viewer.core.grid import Area
from viewer.core.png import write_png
from viewer.core.progress import Progress, part, silent
from viewer.core.regions import block_count
from viewer.core.table import Table
from viewer.render.camera import Camera, Viewport
from viewer.render.frames import TileRenderer
from viewer.render.layer_statistics import value_ranges
from viewer.render.profile import sample_profile
from viewer.render.qt.png import image_pixels, write_picture
from viewer.render.qt.profile_figure import profile_image
from viewer.render.recipe import RenderRequest
from viewer.render.seam_view import finding_line, finding_view, has_relief, raking_view, terrain_view
from viewer.render.state import ViewState
from viewer.render.style import Mode
from viewer.render.view_kinds import ViewKind
from viewer.report.command import plain_arguments, with_flags
from viewer.report.issues import layer_title, seam_issue
from viewer.report.model import Entry, Figure, ImageStore, Issue, Line, picture_name
from viewer.report.pointers import PointedPlace, beside_notes, pointer_marks

OVERVIEW_SIZE = (1280, 720)
_CLOSE_UP_SIZE = (640, 520)
_LOCATOR_SIDE = 360
_LOCATOR_CELLS = 256  # the least that a locator shows of a world without edges
_SMALL_RATIO = 1.25  # of the pictures that a page shows at half their size


def placement(request: RenderRequest) -> str:
    """Where a raster lies and how it was read, from which a block can be found in its files."""
    world = request.view.world
    if not (area := world.extent) or not (
        world.finite or any(each.file for each in world.layers.values() if each.stored)
    ):
        return ""
    cell = min((layer.cell for layer in world.layers.values() if layer.stored), default=1)
    facts = (
        f"north-west corner at x {block_text(area.x)}, z {block_text(area.z)}",
        f"{area.width // cell:,} × {area.height // cell:,} pixels of {counted(cell, 'block')}",
        "with gaps" * (0 < block_count(world.stored_areas()) < block_count([area])),
        " ".join(world.read_with),
    )
    return "; ".join(filter(None, facts))


def _width_text(request: RenderRequest) -> str:
    """Say how much ground a picture spans, in place of a scale bar, which could cover a seam."""
    blocks, metres = request.viewport.area.width, request.view.world.block_metres
    return f"{length_text(blocks * metres) if metres else counted(blocks, 'block')} across"


def _close_ups(request: RenderRequest, finding: Finding) -> list[tuple[RenderRequest, str]]:
    """Choose the two views that show a seam best, with their captions. Nothing is drawn over them."""
    world, start = request.view.world, request.view.state
    ranges, layer = value_ranges(world, [finding.layer]), world.layer(finding.layer)
    state = finding_view(start, world, ranges, finding)
    plain = request.showing(replace(state, grids=()))
    if not has_relief(world, finding):
        keyed = replace(request.showing(state), captioned=True)
        return [(plain, f"Close-up, {_width_text(plain)}"), (keyed, "The same with its legend")]
    raked = replace(raking_view(start, world, ranges, finding), grids=())
    assert raked.light
    side = raked.light.side
    lit = request.showing(raked), f"{layer.label} in low light from the {side}, {_width_text(plain)}"
    if picture := _picture_of(request, finding):  # whose colours say more than a channel does in 3D
        colored = with_flags(ViewState(camera=state.camera, y=state.y), world, [(picture, Mode.COLOR)], [])
        return [(request.showing(colored), f"{world.layer(picture).label} in its own colours"), lit]
    if finding.kind is SeamKind.MISSING_HALO_IN_NORMALS:  # the layer is a shading, which has no shape
        return [(plain, f"Close-up, {_width_text(plain)}"), lit]
    terrain = replace(terrain_view(start, world, ranges, finding), grids=())
    return [lit, (request.showing(terrain), "In 3D, exaggerated, with sheer steps in brown")]


def _picture_of(request: RenderRequest, finding: Finding) -> str:
    """Name the colour picture that a finding lies in, if it does."""
    layers = request.view.world.layers
    own = (layers.get(name) for name in (finding.layer, layers[finding.layer].parent))
    return next((layer.name for layer in own if layer and layer.picture), "")


def _locator(request: RenderRequest, finding: Finding, issue: Issue) -> RenderRequest:
    """Show all of a raster, or else the surroundings of a seam, with a mark that points at the seam."""
    world, pointer = request.view.world, PointedPlace.at_seam(issue)
    camera = Camera.over(world, _LOCATOR_SIDE, _LOCATOR_SIDE)
    view = Viewport(camera, _LOCATOR_SIDE, _LOCATOR_SIDE)
    if not (world.extent and view.area.contains(*finding.place)):
        area = pointer.extent or Area(*finding.place, 1, 1)
        margin = max(area.width, area.height, _LOCATOR_CELLS * world.layer(finding.layer).cell) // 2
        around = Area(area.x - margin, area.z - margin, area.width + 2 * margin, area.height + 2 * margin)
        view = replace(view, camera=Camera.showing(around, _LOCATOR_SIDE, _LOCATOR_SIDE))
    state = finding_view(request.view.state, world, value_ranges(world, [finding.layer]), finding)
    if picture := _picture_of(request, finding):
        state = with_flags(replace(state, styles=()), world, [(picture, Mode.COLOR)], [])
    marks = pointer_marks([pointer], view, request.ratio)
    state = replace(state, camera=view.camera, grids=(), notes=marks)
    return replace(request.showing(state), width=_LOCATOR_SIDE, height=_LOCATOR_SIDE)


@dataclass(frozen=True)
class FigureRenderer:
    """Draws views, findings and profiles as the figures of a report."""

    images: ImageStore = field(default_factory=dict)
    """Receives every picture that is drawn."""
    tiles: TileRenderer = field(default_factory=TileRenderer)

    def shot(self, request: RenderRequest, caption: str = "", progress: Progress = silent) -> Figure:
        if request.view.state.is_lit:
            warm_up(progress, RELIEF)
        stream, recipe = io.BytesIO(), request.recipe()
        write_picture(stream, request, progress, self.tiles)
        return Figure(self._keep(stream), caption, recipe, arguments=plain_arguments(request, recipe))

    def plot(self, request: RenderRequest, line: Line, caption: str) -> Figure:
        world, state = request.view.world, request.view.state
        layers, levels = [world.layer(line.layer)], state.levels(world)
        profile = sample_profile(world, layers, line.start, line.end, levels, state.y, across_seam=True)
        stream, image = io.BytesIO(), profile_image(profile)
        write_png(stream, image.width(), image.height(), [image_pixels(image)], "", "")
        return Figure(self._keep(stream), caption, line=line)

    def view(
        self,
        request: RenderRequest,
        title: str,
        note: str = "",
        tables: Sequence[Table] = (),
        progress: Progress = silent,
    ) -> Entry:
        """Make an entry of a view. It has its legend even if the window hides that, for the reader."""
        state = request.view.state
        notes = beside_notes(state.notes, request.viewport, request.ratio)
        request = request.showing(replace(state, legend=True, notes=notes), request.view.baseline)
        return Entry(
            title, note, (self.shot(request, "", progress),), tuple(tables), raster=placement(request)
        )

    def finding(self, request: RenderRequest, finding: Finding, progress: Progress = silent) -> Entry:
        """Make an entry of a seam: two close-ups, a locator and a profile."""
        world, name, issue = request.view.world, finding.layer, seam_issue(finding, request.view.world)
        start = replace(
            request.view.state, kind=ViewKind.MAP, light=None, grids=(), notes=(), outline="", legend=True
        )
        width, height = _CLOSE_UP_SIZE
        request = replace(
            request.showing(start), width=width, height=height, ratio=_SMALL_RATIO, captioned=False
        )
        shots = [
            self.shot(each, caption, part(progress, 0.4 * number, 0.4 * (number + 1)))
            for number, (each, caption) in enumerate(_close_ups(request, finding))
        ]
        locator = _locator(request, finding, issue)
        where = self.shot(locator, f"Where it is, {_width_text(locator)}", part(progress, 0.8, 1))
        line = Line(name, *finding_line(finding, world.layer(name).cell))
        profile = self.plot(locator, line, "Profile across the border, at the worst spot")
        figures = (*shots, replace(where, is_locator=True), profile)
        title = finding.kind.capitalize() + f" in {layer_title(world, name)}" * (not finding.areas)
        return Entry(title, figures=figures, issue=issue, raster=placement(request))

    def _keep(self, stream: io.BytesIO) -> str:
        content = stream.getvalue()
        self.images[name := picture_name(content)] = content
        return name
