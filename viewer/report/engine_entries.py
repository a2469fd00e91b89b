"""Drawing the report entries that engines describe."""

from dataclasses import replace
from fractions import Fraction

from viewer.core.progress import Progress
from viewer.engines.report_entries import EntryOutline
from viewer.render.camera import Camera
from viewer.render.loaded_view import LoadedView
from viewer.render.recipe import RenderRequest
from viewer.render.state import ViewState
from viewer.render.style import Mode
from viewer.report.command import with_flags
from viewer.report.figures import FigureRenderer
from viewer.report.model import Entry

_WIDTH, _HEIGHT = 640, 512


def draw_entry(
    renderer: FigureRenderer, request: RenderRequest, outline: EntryOutline, progress: Progress
) -> Entry:
    """Draw an outline's maps. `request` gives the source of their worlds. Call from a worker."""
    figures = []
    for each in outline.maps:
        source = request.view.state.source.with_options(**each.options)
        camera = Camera(scale=Fraction(each.side, _HEIGHT)).at(*each.center)
        state = with_flags(ViewState(source, camera), each.world, [(each.layer, Mode.COLOR)], [])
        own = replace(request, view=LoadedView(each.world, state), width=_WIDTH, height=_HEIGHT, ratio=1.0)
        figures.append(renderer.shot(own, each.title, progress))
    return Entry(outline.title, figures=tuple(figures), tables=outline.tables, remark=outline.remark)
