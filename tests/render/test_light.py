"""The movable light: its shadows, its steps, and that it makes no seam of its own."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import viewer
from tests.worlds import FormulaWorld, formula_world
from viewer.core.grid import GridLevel
from viewer.render.camera import Camera, Viewport
from viewer.render.frames import LiveFrames, TileRenderer
from viewer.render.relief.interpolation import APRON, enlarge
from viewer.render.spec import RenderSpec
from viewer.render.state import ViewState
from viewer.render.style import Mode, Style
from viewer.render.view_kinds import Light

SHADED = ViewState(styles=(Style("v", Mode.SHADE),))


def lit(world, light, scale=1, at=(0, 0), size=(300, 300), renderer=None, state=SHADED):
    camera = Camera(Fraction(at[0]), Fraction(at[1]), Fraction(scale))
    spec = RenderSpec(world, replace(state, camera=camera, light=light))
    return (renderer or TileRenderer()).final_frame(spec, Viewport(camera, *size)).pixels


def green(pixels):
    return (pixels >> 8 & 0xFF).astype(int)


def hills(x, z):
    """Repeats every 120 blocks, which no tile does, and has cliffs."""
    x, z = (np.asarray(each % 120, float) * math.tau / 120 for each in (x, z))
    return 9 * np.sin(x) * np.cos(z) + 2 * np.sin(3 * x + 2 * z) + 6.0 * (np.sin(x + 0.1) > 0.6)


@pytest.mark.parametrize("azimuth", [0, 37, 90, 135, 200, 270, 315])
@pytest.mark.parametrize(("scale", "far"), [(1, 0), (2, 120 * 10**38), (Fraction(1, 2), 0)])
def test_a_repeating_land_is_lit_alike_on_and_off_tile_borders(azimuth, scale, far):
    period = int(120 / scale)
    pixels = green(lit(formula_world(hills), Light(azimuth, 8), scale, (far, -far), (period + 40,) * 2))
    assert np.ptp(pixels) > 100
    assert np.abs(pixels[period:] - pixels[:-period]).max() <= 1
    assert np.abs(pixels[:, period:] - pixels[:, :-period]).max() <= 1
    moved = green(
        lit(formula_world(hills), Light(azimuth, 8), scale, (far + 120, 120 - far), (period + 40,) * 2)
    )
    assert np.abs(moved - pixels).max() <= 1


@pytest.mark.parametrize("azimuth", [20, 100, 180, 245, 300])
@pytest.mark.parametrize(("scale", "cell"), [(1, 1), (6, 1), (Fraction(1, 5), 1), (5, 4), (1, 4)])
def test_a_plane_has_one_colour(azimuth, scale, cell):
    world = formula_world(lambda x, z: 0.31 * (x // cell) - 0.17 * (z // cell), cell=cell)
    world = replace(
        world, bounds=replace(world.bounds, x=-(2**200), z=-(2**200), width=2**201, height=2**201)
    )
    assert np.ptp(green(lit(world, Light(azimuth, 40), scale, size=(60, 60)))) <= 1


@pytest.mark.parametrize(("azimuth", "elevation"), [(270, 10), (270, 20), (300, 15), (235, 15)])
def test_a_wall_casts_a_shadow_of_the_length_that_trigonometry_gives(azimuth, elevation):
    # A rise of 1 is all that the measured places see, and is drawn half a pixel high. So the wall has 12.
    world = formula_world(lambda x, z: 24.0 * (x < -20) + (x % 2) * (abs(z) > 1000))
    row = green(lit(world, Light(azimuth, elevation)))[150, 150 - 20 :]
    length = 12 / math.tan(math.radians(elevation)) * abs(math.sin(math.radians(azimuth)))
    assert (row < row[-1] - 1).sum() == pytest.approx(length, abs=1.5)
    assert (green(lit(world, Light(azimuth, elevation, shadows=False)))[150] < row[-1] - 1).sum() == 1


def test_moving_the_light_samples_nothing(monkeypatch):
    world, renderer, viewport = (
        formula_world(hills),
        TileRenderer(),
        Viewport(Camera(scale=Fraction(1)), 300, 300),
    )
    live = LiveFrames(renderer)
    lit(world, Light(), renderer=renderer)
    live.frame(RenderSpec(world, replace(SHADED, light=Light())), viewport)
    lights = [Light(10, 5), Light(130, 12, 3.0), Light(222, 70, shadows=False), Light(270, 20)]
    expected = [lit(world, light) for light in lights]
    for method in ("_sample_grid", "_sample_points"):
        monkeypatch.setattr(FormulaWorld, method, lambda *_: pytest.fail("it sampled"))
    for light, pixels in zip(lights, expected, strict=True):
        frame, jobs = live.frame(RenderSpec(world, replace(SHADED, light=light)), viewport)
        assert frame.done == 1 and not jobs and (frame.pixels == pixels).all()


@pytest.mark.parametrize("budget", [1 << 26, 3 << 20])
def test_the_window_arrives_at_the_picture_that_a_file_gets(monkeypatch, budget):
    monkeypatch.setattr(
        "viewer.render.frames.IMAGE_BUDGET", budget
    )  # the smaller holds fewer tiles than the view needs
    world, renderer, viewport = (
        formula_world(hills),
        TileRenderer(),
        Viewport(Camera(scale=Fraction(1)), 300, 300),
    )
    live, spec = LiveFrames(renderer), RenderSpec(world, replace(SHADED, light=Light(60, 9)))
    frame, jobs = live.frame(spec, viewport)
    for _ in range(60):
        next(iter(jobs.values()), int)()
        frame, jobs = live.frame(spec, viewport)
    assert (frame.pixels == lit(world, Light(60, 9))).all()


def rough_land(seed, side):
    random, frequencies = np.random.default_rng(seed), np.hypot(*np.meshgrid(*[np.fft.fftfreq(side)] * 2))
    spectrum = np.fft.fft2(random.normal(size=(side, side))) * np.exp(-((frequencies * 5) ** 2))
    return np.fft.ifft2(spectrum / (frequencies + 0.01) ** 1.5).real


@pytest.mark.parametrize("scale", [1, 3])
def test_a_step_as_low_as_the_bumps_is_a_line_and_a_clean_land_has_none(scale):
    land = rough_land(scale, 600)
    stepped = land + np.abs(np.diff(land)).mean() * (np.arange(600) >= 300)
    state, columns = ViewState(styles=(Style("height", Mode.SHADE),)), []
    for heights in (land, stepped):
        world = replace(viewer.from_arrays({"height": heights}), grids=(GridLevel("tile", 300, 300),))
        pixels = green(lit(world, Light(90, 15, shadows=False), scale, (300, 300), (150, 150), state=state))
        columns.append(np.median(pixels[:, 1:-1] - (pixels[:, :-2] + pixels[:, 2:]) / 2, axis=0))
    assert np.abs(columns[0]).max() < 25
    assert columns[1].argmin() + 1 == 75 and columns[1].min() < -50


def test_enlarging_keeps_a_step_upright_and_a_slope_smooth():
    places = APRON + np.arange(160) / 8
    rows, columns = np.indices((42, 42)).astype(float)
    curved = 0.4 * columns + 0.01 * columns**2 - 0.2 * rows
    expected = 0.4 * places + 0.01 * places**2 - 0.2 * places[:, np.newaxis]
    assert enlarge(curved, places, places, False) == pytest.approx(expected)
    walled = enlarge(curved + 5 * (columns >= 20), places, places, False)
    assert walled == pytest.approx(expected + 5 * (places >= 19.5), abs=0.02)


def test_gaps_and_infinities_stay_unlit_and_cast_no_shadow():
    heights = np.full((80, 80), 7.0)
    heights[20:30, 20:30], heights[50, 50] = np.nan, np.inf
    world, state = viewer.from_arrays({"height": heights}), ViewState(styles=(Style("height", Mode.SHADE),))
    pixels = lit(world, Light(300, 5), at=(40, 40), size=(80, 80), state=state)
    assert len(np.unique(pixels[np.isfinite(heights)])) == 1 and pixels[25, 25] != pixels[0, 0]
