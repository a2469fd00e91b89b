"""Taking the pictures of a report. All of it is slow: call from a worker."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from viewer.analysis.seams import Finding
from viewer.core.layer import Role
from viewer.core.png import write_png
from viewer.core.progress import Progress, part, silent
from viewer.core.regions import block_count, clipped, islands
from viewer.core.table import Table
from viewer.core.wording import block_text, counted
from viewer.paint.png import image_pixels, write_picture
from viewer.paint.profile_figure import profile_image
from viewer.report.command import plain_arguments, with_flags
from viewer.report.issues import layer_title, seam_issue
from viewer.report.model import Album, Entry, Figure, Line, picture_name
from viewer.scene.camera import Camera, Viewport
from viewer.scene.frames import Pictures
from viewer.scene.profile import take_profile
from viewer.scene.recipe import Take
from viewer.scene.seam_view import finding_line, finding_marks, finding_view
from viewer.scene.state import ViewState
from viewer.scene.style import Mode
from viewer.scene.survey import value_ranges

OVERVIEW_SIZE = (1280, 720)
_CLOSE_UP_SIZE = (640, 400)
_OVERVIEW_SCALE = Fraction(16)
_MASKS = (Role.TEMPERATURE, Role.RAINFALL, Role.DESERT, Role.BADLANDS, Role.MOUNTAINS)


def placement(take: Take) -> str:
    """Where a raster lies and how it was read, from which a block can be found in its files."""
    world = take.stage.world
    if not (area := world.extent):
        return ""
    cell = min(world.layers[name].cell for name in world.stored_layers or world.layers)
    facts = (
        f"north-west corner at x {block_text(area.x)}, z {block_text(area.z)}",
        f"{area.width // cell:,} × {area.height // cell:,} pixels of {counted(cell, 'block')}",
        "with gaps" * (0 < block_count(world.stored_areas()) < block_count([area])),
        " ".join(take.stage.state.source.raster.reading_flags()),
    )
    return "; ".join(filter(None, facts))


def _out_of_view(take: Take, camera: Camera) -> str:
    """A caption that points to the stored data that an overview leaves out, if there is any."""
    view = Viewport(camera, take.width, take.height).area
    far = [piece[0] for piece in islands(take.stage.world.stored_areas()) if not clipped(piece, view)]
    if not far:
        return ""
    place = f"x {block_text(far[0].x)}, z {block_text(far[0].z)}"
    which = "the largest " * (len(far) > 1)
    return f"Not shown: {counted(len(far), 'distant piece')} of data, {which}at {place}"


@dataclass(frozen=True)
class Studio:
    album: Album = field(default_factory=dict)
    """Gets every picture that is taken."""
    tiles: Pictures = field(default_factory=Pictures)

    def shot(self, take: Take, caption: str = "", progress: Progress = silent) -> Figure:
        stream, recipe = io.BytesIO(), take.recipe()
        write_picture(stream, take, progress, self.tiles)
        return Figure(self._keep(stream), caption, recipe, arguments=plain_arguments(take, recipe))

    def plot(self, take: Take, line: Line, caption: str) -> Figure:
        world, state = take.stage.world, take.stage.state
        profile = take_profile(
            world,
            [world.layer(line.layer)],
            line.start,
            line.end,
            state.levels(world),
            state.y,
            across_seam=True,
        )
        stream, image = io.BytesIO(), profile_image(profile)
        write_png(stream, image.width(), image.height(), [image_pixels(image)], "", "")
        return Figure(self._keep(stream), caption, line=line)

    def view(
        self,
        take: Take,
        title: str,
        note: str = "",
        tables: Sequence[Table] = (),
        progress: Progress = silent,
    ) -> Entry:
        """With its legend, even if the window hides that: the reader has no other key."""
        take = take.showing(replace(take.stage.state, legend=True), take.stage.rival)
        return Entry(title, note, (self.shot(take, "", progress),), tuple(tables), raster=placement(take))

    def finding(self, take: Take, finding: Finding, progress: Progress = silent) -> Entry:
        world, name = take.stage.world, finding.layer
        start = replace(take.stage.state, grids=(), notes=(), legend=True)
        state = finding_view(start, world, value_ranges(world, [name]), finding)
        take = replace(take, width=_CLOSE_UP_SIZE[0], height=_CLOSE_UP_SIZE[1], ratio=1.0)
        grids = state.grids or tuple(level.name for level in world.grids[:1])
        bare = take.showing(replace(state, grids=()))
        ruled = take.showing(
            replace(state, grids=grids, ticks_only=False, notes=tuple(finding_marks(finding)))
        )
        line = Line(name, *finding_line(finding, world.layer(name).cell))
        figures = (
            self.shot(bare, "without the grid", part(progress, 0, 0.8)),
            self.shot(ruled, "with the grid" if grids else "marked", part(progress, 0.8, 1)),
            self.plot(ruled, line, "across the border, at the worst spot"),
        )
        title = f"{finding.kind.capitalize()} in {layer_title(world, name)}"
        return Entry(title, figures=figures, issue=seam_issue(finding, world), raster=placement(take))

    def overview(self, take: Take, progress: Progress = silent) -> list[Entry]:
        """The world as it is first seen, its biomes, and its main masks in small pictures."""
        world = take.stage.world
        camera = (
            Camera.over(world, take.width, take.height) if world.extent else Camera(scale=_OVERVIEW_SCALE)
        )
        state = with_flags(ViewState(camera=camera), world, [], [])
        maps = [self.shot(take.showing(state), _out_of_view(take, camera), part(progress, 0, 0.4))]
        if (biomes := world.roles.get(Role.BIOMES)) and not state.shows(biomes):
            colored = with_flags(ViewState(camera=camera), world, [(biomes, Mode.COLOR)], [])
            maps.append(
                self.shot(take.showing(colored), layer_title(world, biomes), part(progress, 0.4, 0.5))
            )
        entries = [Entry("Overview", figures=tuple(maps), raster=placement(take))]
        names = dict.fromkeys(world.roles[role] for role in _MASKS if role in world.roles)
        # Small enough for two to fit across a page with legends that can still be read.
        small = replace(take, width=-(-take.width * 3 // 8), height=-(-take.height * 5 // 12))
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
        self.album[name := picture_name(content)] = content
        return name
