"""Lit maps, panes and terrains in a report."""

from dataclasses import replace

import pytest

from viewer.core.progress import silent
from viewer.engines.source import Source
from viewer.render.loaded_view import LoadedView
from viewer.render.recipe import RenderRequest
from viewer.render.state import ViewState
from viewer.render.view_kinds import Light, PaneContent, Panes, ViewKind
from viewer.report.building import collected_report
from viewer.report.command import with_flags
from viewer.report.figures import FigureRenderer
from viewer.report.files import read_report, write_report
from viewer.report.recheck import retake


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"light": Light(80, 9, clay=True)}, "clay, light from 80°"),
        ({"kind": ViewKind.PANES, "panes": Panes(PaneContent.SEEDS, (2**63 - 1,))}, "panes of seeds"),
        ({"kind": ViewKind.TERRAIN}, "3D, looking towards 30°"),
    ],
)
def test_a_shot_is_described_and_retaken_to_the_pixel(qapp, tmp_path, settings, words):
    world, state = Source(("classic",)).open(), ViewState(Source(("classic",)))
    request = RenderRequest(
        LoadedView(world, with_flags(replace(state, **settings), world, [], [])), 240, 160
    )
    renderer = FigureRenderer()
    entry = renderer.view(request, "A view")
    write_report(collected_report("", [entry], request), renderer.images, path := tmp_path / "report.html")
    assert words in path.read_text(encoding="utf-8")
    (stored,) = read_report(path)[0].entries
    assert retake(stored, request.showing(state), FigureRenderer(), silent).pictures == entry.pictures
