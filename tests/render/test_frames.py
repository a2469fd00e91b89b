import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.worlds import formula_world
from viewer.core.layer import Cutoff, Kind
from viewer.render.camera import ZOOMS, Camera, Viewport
from viewer.render.colormaps import COLORMAPS, ramp
from viewer.render.frames import LiveFrames, TileRenderer
from viewer.render.spec import BACKGROUND, FAULT, RenderSpec
from viewer.render.state import ViewState
from viewer.render.style import Mode, Style

GREY = Style("v", colormap="grey", low=0, high=255)
STRIPES = formula_world(lambda x, z: (7 * x + 13 * z) % 251)
places = st.integers(-2000, 2000) | st.integers(-(10**60), 10**60)


def look_of(world, *styles):
    return RenderSpec(world, ViewState(styles=styles))


def draw(world, *styles, x=0, scale=1, size=(600, 300)):
    viewport = Viewport(Camera(Fraction(x), Fraction(0), Fraction(scale)), *size)
    return TileRenderer().final_frame(look_of(world, *styles), viewport)


def settle(frames, spec, viewport):
    while True:
        frame, jobs = frames.frame(spec, viewport)
        if frame.done == 1:
            return frame
        next(iter(jobs.values()))()


@settings(max_examples=25)
@given(places, places, st.sampled_from(ZOOMS) | st.just(Fraction(10**30)))
def test_each_pixel_shows_the_block_that_the_cursor_names(x, z, scale):
    viewport = Viewport(Camera(Fraction(x), Fraction(z), scale), 300, 9)
    grey = TileRenderer().final_frame(look_of(STRIPES, GREY), viewport).pixels & 0xFF
    blocks = [[viewport.block_at(column, row) for column in range(300)] for row in range(9)]
    assert grey.tolist() == [[(7 * x + 13 * z) % 251 for x, z in row] for row in blocks]
    assert blocks[4][150][0] == math.floor(x // scale * scale)


@pytest.mark.parametrize("cell", [1, 4])
@pytest.mark.parametrize("scale", [Fraction(1, 7), 1, 3, 6])
@pytest.mark.parametrize("mode", [Mode.SHADE, Mode.GRADIENT, Mode.CURVATURE])
def test_an_even_slope_is_one_colour_across_tiles_and_cells(mode, scale, cell):
    slope = formula_world(lambda x, z: 3 * (x // cell) + z // cell, cell=cell)
    colors = np.unique(draw(slope, Style("v", mode), scale=scale).pixels)
    assert len(colors) == 1 and colors[0] != BACKGROUND


def test_a_step_on_a_tile_edge_is_not_hidden():
    stepped = formula_world(lambda x, z: x + 50 * (x >= 256))
    for mode in (Mode.SHADE, Mode.GRADIENT, Mode.CURVATURE):
        row = draw(stepped, Style("v", mode), x=256).pixels[0]
        assert 300 in np.flatnonzero(row != row[0]) and (row != row[0]).sum() <= 2


def test_contours_and_outlines_are_thin_at_any_zoom_and_lie_at_their_value():
    world = formula_world(lambda x, z: x + 0.5, cutoffs=(Cutoff(4, math.inf, ("sand",)),))
    lines = draw(world, Style("v", Mode.CONTOURS, interval=5), scale=Fraction(1, 32)).pixels[0]
    assert np.flatnonzero(lines != BACKGROUND).tolist() == [300 - 160, 300, 300 + 160]
    outline = draw(world, Style("v", opacity=0, cutoffs=True), scale=Fraction(1, 32)).pixels[0]
    assert np.flatnonzero(outline != BACKGROUND).tolist() == [300 + 127, 300 + 128]


def test_layers_blend_in_order_and_masks_vanish_at_zero():
    world = formula_world(lambda x, z: 1.0 * (x >= 0))
    white, black = (
        Style("v", colormap="grey", low=-2, high=-1),
        Style("v", opacity=0.25, colormap="grey", low=5, high=6),
    )
    assert draw(world, white, black).pixels[0, 0] & 0xFF == round(255 * 0.75)
    assert draw(world, black, white).pixels[0, 0] == 0xFFFFFFFF
    masked = draw(world, white, Style("v", colormap="amber", fade_in=True)).pixels
    assert (masked[0, 299], masked[0, 300]) == (0xFFFFFFFF, 0xFFC43C00)


def test_a_failed_sample_is_drawn_as_an_error_but_absent_data_is_not():
    def holed(x, z):
        return np.where(x > 9, np.nan, 1.0) + 0 * z

    frame = draw(formula_world(holed), GREY)
    assert FAULT in frame.pixels[:, 310:] and FAULT not in frame.pixels[:, :310] and frame.fault[0] > 9
    frame = draw(formula_world(holed, has_gaps=True), GREY)
    assert (frame.pixels[:, 310:] == BACKGROUND).all() and frame.fault is None


def test_previews_come_first_then_fine_tiles_from_the_centre():
    _, jobs = LiveFrames(TileRenderer()).frame(
        look_of(STRIPES, GREY), Viewport(Camera(scale=Fraction(1)), 1500, 1000)
    )
    tiles = [tile for _, tile in jobs]
    assert [tile.scale for tile in tiles[:5]] == [4, 4, 4, 4, 1]
    distances = [math.hypot(tile.column + 0.5, tile.row + 0.5) for tile in tiles if tile.scale == 1]
    assert distances == sorted(distances) and len(distances) == 24


def test_no_frame_is_blank_after_a_zoom_or_a_change_of_style_and_the_last_is_exact():
    tile_renderer, spec = TileRenderer(), look_of(STRIPES, GREY)
    frames, camera = LiveFrames(tile_renderer), Camera(scale=Fraction(4))
    settle(frames, spec, Viewport(camera, 400, 300))
    closer = Viewport(camera.zoomed(Fraction(1, 2), 50, 20), 400, 300)
    for next_look in (spec, look_of(STRIPES, Style("v", high=255))):
        frame, _ = frames.frame(next_look, closer)
        assert frame.done == 0 and not np.isin(frame.pixels, (0, BACKGROUND)).any()
        assert (
            settle(frames, next_look, closer).pixels == TileRenderer().final_frame(next_look, closer).pixels
        ).all()


def test_recolouring_samples_nothing():
    calls = []
    world = formula_world(lambda x, z: calls.append(1) or x + z)
    tile_renderer, viewport = TileRenderer(), Viewport(Camera(), 100, 100)
    tile_renderer.final_frame(look_of(world, GREY), viewport)
    before = len(calls)
    tile_renderer.final_frame(look_of(world, Style("v", opacity=0.5)), viewport)
    assert len(calls) == before > 0


@pytest.mark.parametrize("name", COLORMAPS)
def test_every_colour_map_loads_opaque_and_fades_from_nothing(name):
    assert (ramp(name) >> 24 == 255).all()
    assert (ramp(name, True)[[0, -1]] >> 24).tolist() == [0, 255]


def test_a_prepared_view_starts_as_a_sketch_in_the_right_place_and_ends_exact():
    spec, tile_renderer = (
        look_of(formula_world(lambda x, z: (x // 64 * 40 + z // 64 * 7) % 251), GREY),
        TileRenderer(),
    )
    viewport = Viewport(Camera(Fraction(10**30), Fraction(-70), Fraction(2)), 600, 300)
    tile_renderer.prepare(spec, viewport, 60)
    first, _ = LiveFrames(tile_renderer).frame(spec, viewport)
    assert first.done == 0
    assert (
        first.pixels == TileRenderer().final_frame(spec, viewport).pixels
    ).all()  # its squares are that coarse
    tile_renderer.prepare(fine := look_of(STRIPES, GREY), viewport, 60)
    farther = Viewport(Camera(Fraction(10**30), Fraction(-70), Fraction(8)), 150, 75)
    assert (
        tile_renderer.final_frame(fine, farther).pixels == TileRenderer().final_frame(fine, farther).pixels
    ).all()


def test_the_legend_counts_only_what_is_in_view():
    world = formula_world(
        lambda x, z: (x >= 100) * 1 + (x >= 200) + 0 * z,
        kind=Kind.CATEGORY,
        categories=("west", "middle", "east"),
        category_colors=((9, 9, 9),) * 3,
    )
    frame = draw(world, Style("v"), x=-100, size=(480, 600))  # x from -340 to 139
    assert frame.categories["v"] == {0: 440 * 600, 1: 40 * 600}


def test_shading_shows_before_a_slow_layer_is_sampled(monkeypatch):
    hills = formula_world(lambda x, z: (x * x + z * z) % 997)
    slow = replace(hills.layers["v"], name="slow", digest="slow", slow=True)
    world = replace(hills, layers={**hills.layers, "slow": slow})
    asked, sample = set(), type(world)._sample_grid

    def noting(self, layers, *rest):
        asked.update(layer.name for layer in layers)
        return sample(self, layers, *rest)

    monkeypatch.setattr(type(world), "_sample_grid", noting)
    spec = look_of(world, replace(GREY, layer="slow"), Style("v", Mode.SHADE))
    frames, viewport = LiveFrames(TileRenderer()), Viewport(Camera(), 300, 200)
    frame, jobs = frames.frame(spec, viewport)
    while (frame.pixels == BACKGROUND).any():
        next(iter(jobs.values()))()
        frame, jobs = frames.frame(spec, viewport)
    assert asked == {"v"} and frame.done == 0 and len(np.unique(frame.pixels)) > 10
    final = TileRenderer().final_frame(spec, viewport)
    assert np.array_equal(settle(frames, spec, viewport).pixels, final.pixels)
