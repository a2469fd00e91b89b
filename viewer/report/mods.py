"""A report's entries on mod biomes. Slow: call from a worker."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from viewer.core.layer import Role
from viewer.core.progress import Progress
from viewer.engines.minecraft.climate.model import CONTESTED
from viewer.engines.minecraft.mods.comparison import (
    SHOWN_SIDE,
    RemedyResult,
    busiest_place,
    comparison_tables,
)
from viewer.engines.minecraft.mods.export import NEEDS_A_MOD
from viewer.engines.minecraft.mods.findings import Diagnosis
from viewer.render.camera import Camera
from viewer.render.loaded_view import LoadedView
from viewer.render.recipe import RenderRequest
from viewer.render.state import ViewState
from viewer.render.style import Mode
from viewer.report.command import with_flags
from viewer.report.figures import FigureRenderer
from viewer.report.model import Entry, Figure

_SIZE = (640, 512)


def diagnosis_entry(
    renderer: FigureRenderer, request: RenderRequest, found: Diagnosis, progress: Progress
) -> Entry:
    """With maps of the first finding."""
    place = next((each.place for each in found.findings if each.place), (0, 0))
    layers = {"Biomes": request.view.world.roles[Role.BIOMES]} | (
        {"Contested": CONTESTED} if found.contested else {}
    )
    figures = tuple(
        _shot(renderer, request, place, layer, title, progress) for title, layer in layers.items()
    )
    tables = tuple(found.tables())
    return Entry("Conflicts between biomes", figures=figures, tables=tables, remark=found.verdict)


def comparison_entry(
    renderer: FigureRenderer, request: RenderRequest, outcomes: Sequence[RemedyResult], progress: Progress
) -> Entry:
    """The same place under each remedy."""
    place, source, figures = busiest_place(outcomes[0].world), request.view.state.source, []
    for each in outcomes:
        state = ViewState(replace(source, mods=replace(source.mods, remedy=each.remedy)))
        own = replace(request, view=LoadedView(each.world, state))
        figures.append(
            _shot(renderer, own, place, each.world.roles[Role.BIOMES], each.remedy.label, progress)
        )
    tables = tuple(comparison_tables(outcomes))
    return Entry("Remedies for mod biomes", figures=tuple(figures), tables=tables, remark=NEEDS_A_MOD)


def _shot(
    renderer: FigureRenderer,
    request: RenderRequest,
    place: tuple[int, int],
    layer: str,
    title: str,
    progress: Progress,
) -> Figure:
    camera = Camera(scale=Fraction(SHOWN_SIDE, _SIZE[1])).at(*place)
    state = with_flags(ViewState(camera=camera), request.view.world, [(layer, Mode.COLOR)], [])
    return renderer.shot(
        replace(request.showing(state), width=_SIZE[0], height=_SIZE[1], ratio=1.0), title, progress
    )
