"""The pictures of a whole world: the first page's overview, the biomes and masks, and the border sheet."""

from dataclasses import replace

from viewer.app.home import home_camera
from viewer.core.formatting import block_text, counted, in_words
from viewer.core.layer import Role
from viewer.core.progress import Progress, part, silent
from viewer.core.regions import clipped, islands
from viewer.render.border_sheet import plan_sheet
from viewer.render.camera import Camera, Viewport, nearest_zoom
from viewer.render.marks import Shape
from viewer.render.panes import MASK_ROLES, SHEET_COLUMNS
from viewer.render.recipe import RenderRequest
from viewer.render.state import ViewState
from viewer.render.style import Mode
from viewer.render.view_kinds import ViewKind
from viewer.report.command import with_flags
from viewer.report.figures import FigureRenderer, placement
from viewer.report.model import Entry, Figure, Report
from viewer.report.pointers import PointedPlace, pointer_marks

_LOGICAL_WIDTH = 850  # of a picture that fills a page's width and whose lettering can still be read
_MOST_UNNUMBERED = 40  # marks; more would hide the map
_SHORT_SHEET_COLUMNS = 3
_SHEET_KEY = (
    "Each close-up is centred on a place where two borders of a grid cross, and is named after the "
    "cell that begins there. Ticks show where the borders run, so a seam is a line between two ticks."
)


def pointers_of(report: Report) -> list[PointedPlace]:
    """List the places of a report's own world and seed, each labelled with the number of its section."""
    own, pointers = report.subject.view.source, []
    for number, entry in enumerate(report.entries, 1):
        sources = {(each.view.source.locations, each.view.source.seed) for each in entry.recipes}
        if sources != {(own.locations, own.seed)}:
            continue
        if entry.issue and entry.issue.seam:
            pointers.append(PointedPlace.at_seam(entry.issue, str(number)))
        elif entry.words:
            pointers.append(PointedPlace(_noted_place(entry), label=str(number)))
    pictured = [entry.issue for entry in report.entries]
    rest = [issue for issue in report.issues if issue.seam and issue.is_open and issue not in pictured]
    return [*pointers, *map(PointedPlace.at_seam, rest[:_MOST_UNNUMBERED])]


def _noted_place(entry: Entry) -> tuple[int, int]:
    """Return what the author's first mark in a view points at, or else the view's centre."""
    recipe = entry.recipes[0]
    area = Viewport(recipe.view.camera, recipe.width, recipe.height).area
    places = (
        (mark.to_x, mark.to_z)
        if mark.shape is Shape.ARROW
        else ((mark.x + mark.to_x) // 2, (mark.z + mark.to_z) // 2)
        for mark in recipe.view.notes
        if not mark.automatic
    )
    return next((place for place in places if area.contains(*place)), recipe.view.camera.block)


def with_overview(
    report: Report, request: RenderRequest, renderer: FigureRenderer, progress: Progress = silent
) -> Report:
    """Give a report its first picture: the world as it is first seen, with numbers on the findings."""
    world, pointers, request = request.view.world, pointers_of(report), _lettered(request)
    view = Viewport(home_camera(world, request.width, request.height), request.width, request.height)
    if pointers and not world.extent and not any(view.area.contains(*each.place) for each in pointers):
        view = replace(view, camera=view.camera.at(*pointers[0].place))
    marks = pointer_marks(pointers, view, request.ratio)
    state = with_flags(ViewState(camera=view.camera, notes=marks), world, [], [])
    outside = [each.label for each in pointers if each.label and not view.area.contains(*each.place)]
    caption = (
        "Each number is a section of this report." * any(mark.label for mark in marks),
        f"Outside this picture: {in_words(outside)}." if outside else "",
        _distant_data(request, view),
    )
    figure = renderer.shot(request.showing(state), " ".join(filter(None, caption)), progress)
    return replace(report, overview=Entry("Overview", figures=(figure,), raster=placement(request)))


def world_maps(request: RenderRequest, renderer: FigureRenderer, progress: Progress = silent) -> list[Entry]:
    """Draw the biomes, and the main masks in small pictures, except what the overview shows."""
    world, entries = request.view.world, []
    home = home_camera(world, request.width, request.height)
    usual = with_flags(ViewState(), world, [], [])

    def shot(request: RenderRequest, camera: Camera, name: str, progress: Progress) -> Figure:
        state = with_flags(ViewState(camera=camera), world, [(name, Mode.COLOR)], [])
        return renderer.shot(request.showing(state), world.layer(name).label, progress)

    if (biomes := world.roles.get(Role.BIOMES)) and not usual.shows(biomes):
        figure = shot(_lettered(request), home, biomes, part(progress, 0, 0.5))
        entries.append(Entry("Biomes", figures=(replace(figure, caption=""),)))
    # Small enough for two to fit across a page with legends that can still be read.
    small = replace(request, width=-(-request.width * 3 // 8), height=-(-request.height // 2))
    far = replace(home, scale=nearest_zoom(float(home.scale) * request.width / small.width))
    camera = Camera.over(world, small.width, small.height) if world.extent else far
    masks = dict.fromkeys(world.roles[role] for role in MASK_ROLES if role in world.roles)
    figures = tuple(
        shot(small, camera, name, part(progress, 0.5 + number / 10, 0.6 + number / 10))
        for number, name in enumerate(masks)
        if not usual.shows(name)
    )
    return [*entries, Entry("Main masks", figures=figures)] if figures else entries


def border_sheet(
    request: RenderRequest, renderer: FigureRenderer, progress: Progress = silent
) -> list[Entry]:
    """Draw the border sheet, unless the world has no borders or is made slowly, chunk by chunk."""
    world = request.view.world
    state = with_flags(ViewState(kind=ViewKind.BORDERS), world, [], [])
    is_slow = any(layer.chunking for layer in world.layers.values())
    if is_slow or not (count := len(plan_sheet(world, state))):
        return []
    columns = SHEET_COLUMNS if count > 2 * _SHORT_SHEET_COLUMNS else _SHORT_SHEET_COLUMNS
    rows = -(-count // columns)
    sheet = replace(request, height=max(rows * request.width * 3 // (4 * columns), 1))
    figure = renderer.shot(_lettered(sheet).showing(state), "", progress)
    return [Entry("Border sheet", figures=(figure,), remark=_SHEET_KEY)]


def _lettered(request: RenderRequest) -> RenderRequest:
    """Enlarge the lettering of a picture that a page shrinks."""
    return replace(request, ratio=max(round(2 * request.width / _LOGICAL_WIDTH) / 2, 1.0))


def _distant_data(request: RenderRequest, view: Viewport) -> str:
    """Point to the stored data that an overview leaves out, if there is any."""
    far = [piece[0] for piece in islands(request.view.world.stored_areas()) if not clipped(piece, view.area)]
    if not far:
        return ""
    place = "the largest " * (len(far) > 1) + f"at x {block_text(far[0].x)}, z {block_text(far[0].z)}"
    return f"Not shown: {counted(len(far), 'distant piece')} of data, {place}."
