"""Drawing the pictures of a report. All of it is slow: call from a worker."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from viewer.analysis.seams import Finding
from viewer.core.formatting import block_text, counted
from viewer.core.layer import Role
from viewer.core.png import write_png
from viewer.core.progress import Progress, part, silent
from viewer.core.regions import block_count, clipped, islands
from viewer.core.table import Table
from viewer.render.camera import Camera, Viewport
from viewer.render.frames import TileRenderer
from viewer.render.layer_statistics import value_ranges
from viewer.render.panes import MASK_ROLES
from viewer.render.profile import sample_profile
from viewer.render.qt.png import image_pixels, write_picture
from viewer.render.qt.profile_figure import profile_image
from viewer.render.recipe import RenderRequest
from viewer.render.seam_view import finding_line, finding_marks, finding_view
from viewer.render.state import ViewState
from viewer.render.style import Mode
from viewer.report.command import plain_arguments, with_flags
from viewer.report.issues import layer_title, seam_issue
from viewer.report.model import Entry, Figure, ImageStore, Line, picture_name

OVERVIEW_SIZE = (1280, 720)
_CLOSE_UP_SIZE = (640, 400)
_OVERVIEW_SCALE = Fraction(16)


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


def _out_of_view(request: RenderRequest, camera: Camera) -> str:
    """A caption that points to the stored data that an overview leaves out, if there is any."""
    view = Viewport(camera, request.width, request.height).area
    far = [piece[0] for piece in islands(request.view.world.stored_areas()) if not clipped(piece, view)]
    if not far:
        return ""
    place = f"x {block_text(far[0].x)}, z {block_text(far[0].z)}"
    which = "the largest " * (len(far) > 1)
    return f"Not shown: {counted(len(far), 'distant piece')} of data, {which}at {place}"


@dataclass(frozen=True)
class FigureRenderer:
    """Draws views, findings and profiles as the figures of a report."""

    images: ImageStore = field(default_factory=dict)
    """Receives every picture that is drawn."""
    tiles: TileRenderer = field(default_factory=TileRenderer)

    def shot(self, request: RenderRequest, caption: str = "", progress: Progress = silent) -> Figure:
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
        request = request.showing(replace(request.view.state, legend=True), request.view.baseline)
        return Entry(
            title, note, (self.shot(request, "", progress),), tuple(tables), raster=placement(request)
        )

    def finding(self, request: RenderRequest, finding: Finding, progress: Progress = silent) -> Entry:
        world, name = request.view.world, finding.layer
        start = replace(request.view.state, grids=(), notes=(), legend=True)
        state = finding_view(start, world, value_ranges(world, [name]), finding)
        request = replace(request, width=_CLOSE_UP_SIZE[0], height=_CLOSE_UP_SIZE[1], ratio=1.0)
        grids = state.grids or tuple(level.name for level in world.grids[:1])
        bare = request.showing(replace(state, grids=()))
        ruled = request.showing(
            replace(state, grids=grids, ticks_only=False, notes=tuple(finding_marks(finding)))
        )
        line = Line(name, *finding_line(finding, world.layer(name).cell))
        figures = (
            self.shot(bare, "without the grid", part(progress, 0, 0.8)),
            self.shot(ruled, "with the grid" if grids else "marked", part(progress, 0.8, 1)),
            self.plot(ruled, line, "across the border, at the worst spot"),
        )
        title = finding.kind.capitalize() + f" in {layer_title(world, name)}" * (not finding.areas)
        return Entry(title, figures=figures, issue=seam_issue(finding, world), raster=placement(request))

    def overview(self, request: RenderRequest, progress: Progress = silent) -> list[Entry]:
        """The world as it is first seen, its biomes, and its main masks in small pictures."""
        world = request.view.world
        camera = (
            Camera.over(world, request.width, request.height)
            if world.extent
            else Camera(scale=_OVERVIEW_SCALE)
        )
        state = with_flags(ViewState(camera=camera), world, [], [])
        maps = [self.shot(request.showing(state), _out_of_view(request, camera), part(progress, 0, 0.4))]
        if (biomes := world.roles.get(Role.BIOMES)) and not state.shows(biomes):
            colored = with_flags(ViewState(camera=camera), world, [(biomes, Mode.COLOR)], [])
            maps.append(
                self.shot(request.showing(colored), layer_title(world, biomes), part(progress, 0.4, 0.5))
            )
        entries = [Entry("Overview", figures=tuple(maps), raster=placement(request))]
        names = dict.fromkeys(world.roles[role] for role in MASK_ROLES if role in world.roles)
        # Small enough for two to fit across a page with legends that can still be read.
        small = replace(request, width=-(-request.width * 3 // 8), height=-(-request.height * 5 // 12))
        whole = Camera.over(world, small.width, small.height)
        far = ViewState(camera=whole if world.extent else replace(camera, scale=camera.scale * 5 / 2))
        masks = [
            self.shot(
                small.showing(with_flags(far, world, [(name, Mode.COLOR)], [])),
                layer_title(world, name),
                part(progress, 0.5 + number / 10, 0.6 + number / 10),
            )
            for number, name in enumerate(names)
            if not state.shows(name)
        ]
        return [*entries, Entry("Main masks", figures=tuple(masks))] if masks else entries

    def _keep(self, stream: io.BytesIO) -> str:
        content = stream.getvalue()
        self.images[name := picture_name(content)] = content
        return name
