"""A report's entries on mod biomes. Slow: call from a worker."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from viewer.core.climate import CONTESTED
from viewer.core.layer import Role
from viewer.core.progress import Progress
from viewer.mods.comparison import SHOWN_SIDE, Outcome, busiest_place, comparison_tables
from viewer.mods.export import NEEDS_A_MOD
from viewer.mods.findings import Diagnosis
from viewer.report.command import with_flags
from viewer.report.model import Entry, Figure
from viewer.report.studio import Studio
from viewer.scene.camera import Camera
from viewer.scene.recipe import Take
from viewer.scene.stage import Stage
from viewer.scene.state import ViewState
from viewer.scene.style import Mode

_SIZE = (640, 512)


def diagnosis_entry(studio: Studio, take: Take, found: Diagnosis, progress: Progress) -> Entry:
    """With maps of the first finding."""
    place = next((each.place for each in found.findings if each.place), (0, 0))
    layers = {"Biomes": take.stage.world.roles[Role.BIOMES]} | (
        {"Contested": CONTESTED} if found.contested else {}
    )
    figures = tuple(_shot(studio, take, place, layer, title, progress) for title, layer in layers.items())
    tables = tuple(found.tables())
    return Entry("Conflicts between biomes", figures=figures, tables=tables, remark=found.verdict)


def comparison_entry(studio: Studio, take: Take, outcomes: Sequence[Outcome], progress: Progress) -> Entry:
    """The same place under each remedy."""
    place, source, figures = busiest_place(outcomes[0].world), take.stage.state.source, []
    for each in outcomes:
        state = ViewState(replace(source, mods=replace(source.mods, remedy=each.remedy)))
        own = replace(take, stage=Stage(each.world, state))
        figures.append(_shot(studio, own, place, each.world.roles[Role.BIOMES], each.remedy.label, progress))
    tables = tuple(comparison_tables(outcomes))
    return Entry("Remedies for mod biomes", figures=tuple(figures), tables=tables, remark=NEEDS_A_MOD)


def _shot(
    studio: Studio, take: Take, place: tuple[int, int], layer: str, title: str, progress: Progress
) -> Figure:
    camera = Camera(scale=Fraction(SHOWN_SIDE, _SIZE[1])).at(*place)
    state = with_flags(ViewState(camera=camera), take.stage.world, [(layer, Mode.COLOR)], [])
    return studio.shot(
        replace(take.showing(state), width=_SIZE[0], height=_SIZE[1], ratio=1.0), title, progress
    )
