from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.worlds import formula_world
from viewer.core.grid import GridLevel
from viewer.render.camera import ZOOMS, Camera, Viewport
from viewer.render.grid_lines import grid_lines
from viewer.render.marks import Mark, Shape, place_mark
from viewer.render.profile import sample_profile

CHUNK = GridLevel("chunk", 16, 16)
places = st.integers(-(10**60), 10**60).map(Fraction)


@given(places, st.sampled_from([zoom for zoom in ZOOMS if zoom <= 3]))
def test_a_grid_line_is_on_the_first_pixel_of_its_cell(x, scale):
    viewport = Viewport(Camera(x, x, scale), 700, 10)
    chunks = [viewport.block_at(column, 0)[0] // 16 for column in range(700)]
    changes = [column for column in range(1, 700) if chunks[column] != chunks[column - 1]]
    assert [column for column in grid_lines(CHUNK, "", viewport, 1.0).columns if column > 0] == changes


def test_a_grid_fades_out_as_it_gets_dense():
    lines = [grid_lines(CHUNK, "", Viewport(Camera(scale=Fraction(s)), 99, 99), 1.0) for s in (0.25, 1, 2, 4)]
    assert 1 == lines[0].strength > lines[1].strength > lines[2].strength > lines[3].strength == 0
    assert not lines[3].columns


@given(places, st.sampled_from(ZOOMS), st.sampled_from(ZOOMS), st.integers(-400, 400))
def test_zooming_keeps_the_place_under_the_cursor(x, before, after, right):
    camera = Camera(x, x, before)
    blocks = [
        Viewport(each, 800, 2).block_at(400 + right, 1)[0] for each in (camera, camera.zoomed(after, right))
    ]
    assert abs(blocks[0] - blocks[1]) <= max(before, after, 1)


def test_a_line_from_afar_crosses_the_view_where_it_should():
    viewport = Viewport(Camera(scale=Fraction(1)), 100, 100)
    placed = place_mark(Mark(Shape.LINE, -(10**50), 7 - 10**50, 10**50, 7 + 10**50), viewport)
    assert [y - x for x, y in (placed.start, placed.end)] == [7, 7]
    assert place_mark(Mark(Shape.BOX, 10**40, 0, 10**41, 5), viewport) is None


def test_a_profile_marks_borders_between_their_blocks():
    world, far = formula_world(lambda x, z: x % 16), 256 * 10**30
    profile = sample_profile(world, [world.layer("v")], (far + 20, 0), (far - 3, 0), world.grids)
    assert profile.values["v"].tolist() == [x % 16 for x in range(20, -4, -1)]
    marked = {borders.level: sorted(borders.distances) for borders in profile.borders}
    assert marked == {"chunk": pytest.approx([4.5, 20.5]), "group": pytest.approx([20.5])}


@pytest.mark.parametrize("end", [(100, 37), (-13, 90), (50_001, -20_000)])
def test_a_slanted_profile_of_a_plane_has_no_steps(end):
    world = formula_world(lambda x, z: x + 10 * z)
    rises = np.diff(sample_profile(world, [world.layer("v")], (0, 0), end, ()).values["v"])
    assert rises == pytest.approx(rises[0])
