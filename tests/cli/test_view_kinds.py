"""`render` with a light, in panes and in 3D."""

import shlex

import pytest

from tests.images import pixels_of
from viewer.render.loaded_view import LoadedView
from viewer.render.panes import GUTTER
from viewer.render.recipe import RenderRequest
from viewer.report.command import plain_arguments
from viewer.report.files import read_views

PLACE = "classic --center 300 -200 --scale 8"
KINDS = [
    "--light -60 12 --relief 2 --no-shadows",
    "--light 100 25.5 --clay --grid group",
    "--panes",
    "--panes --layer desert_mask --layer temperature --shade height --light 0 30",
    "--pane-seed 5 --pane-seed -7",
    "--3d 200 40 --exaggeration 2 --grid group",
]


@pytest.fixture
def render(seamscope, tmp_path):
    def render(flags, name="out"):
        result = seamscope("render", *shlex.split(flags), "--out", tmp_path / f"{name}.png")
        assert result.status == 0, result.err
        return pixels_of(tmp_path / f"{name}.png")

    return render


@pytest.mark.parametrize("flags", [*KINDS, "--panes --before broad"])
def test_each_view_reopens_pixel_for_pixel(render, tmp_path, flags):
    first = render(f"{PLACE} --size 420 300 {flags}", "first")
    assert (render(shlex.join(["--view", str(tmp_path / "first.png")])) == first).all()
    assert (render(f"{PLACE} --size 420 300") != first).mean() > 0.3


@pytest.mark.parametrize("flags", KINDS)
def test_a_report_gives_flags_that_draw_the_same(render, tmp_path, flags):
    first = render(f"{PLACE} --size 420 300 {flags}", "first")
    ((_, recipe),) = read_views(tmp_path / "first.png")
    view = recipe.located({})
    request = RenderRequest(LoadedView(view.source.open(), view), 420, 300)
    assert (render(shlex.join(plain_arguments(request, recipe))) == first).all()


@pytest.mark.parametrize(
    ("flags", "alone"),
    [
        ("--panes --layer rainfall --layer biome", ["--layer rainfall", "--layer biome"]),
        ("--seed 3 --pane-seed 9", ["--seed 3", "--seed 9"]),
    ],
)
def test_each_pane_is_the_map_that_it_stands_for(render, flags, alone):
    panes = render(f"{PLACE} --bare --size {400 + GUTTER} 160 {flags}")
    for left, own in zip((0, 200 + GUTTER), alone, strict=True):
        assert (panes[50:, left : left + 200] == render(f"{PLACE} --bare --size 200 160 {own}")[50:]).all()


def test_a_lit_map_drawn_in_bands_is_the_same(render, monkeypatch):
    flags = f"{PLACE} --size 90 1300 --light 10 6"
    whole = render(flags)
    monkeypatch.setattr("viewer.render.qt.png.IN_ONE_PIECE", 1000)
    assert (render(flags) == whole).all()


@pytest.mark.parametrize(
    "flags", ["--3d 0 5", "--3d 0 90", "--panes", "--light 0 90", "--light 0 1 --relief 20"]
)
@pytest.mark.parametrize("size", ["1 1", "3 50"])
def test_the_smallest_pictures_and_the_extreme_angles_are_drawn(render, flags, size):
    assert render(f"{PLACE} --size {size} {flags}").shape == tuple(map(int, size.split()))[::-1]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--light 0 0", "from 1 to 90"),
        ("--light nan 10", "angles in degrees"),
        ("--3d 0 91", "from 5 to 90"),
        ("--3d 0 30 --panes", "not both"),
        ("--exaggeration 2", "needs --3d"),
        ("--relief 0", "from 0.1 to 20"),
        ("--panes --layer biome", "from 2 to 9"),
        ("--pane-seed x", "whole number"),
        ("--3d 0 30 --size 9000 9000", "only a single map"),
    ],
)
def test_bad_flags_are_refused(seamscope, tmp_path, flags, cause):
    result = seamscope("render", "classic", *flags.split(), "--out", tmp_path / "out.png")
    assert result.status == 2 and cause in result.err and not list(tmp_path.glob("*.png"))
