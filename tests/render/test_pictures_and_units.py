"""Colour pictures, splat maps and metres, as they are drawn."""

from fractions import Fraction

import numpy as np

import viewer
from tests.engines.raster.maps import heights, save
from viewer.render.camera import Camera, Viewport
from viewer.render.colormaps import SPLAT_COLORS
from viewer.render.frames import TileRenderer
from viewer.render.layer_statistics import value_ranges
from viewer.render.loaded_view import LoadedView
from viewer.render.profile import sample_profile
from viewer.render.state import ViewState
from viewer.render.style import Mode

VIEW = Viewport(Camera(Fraction(32), Fraction(32), Fraction(1)), 64, 64)


def scene_of(world, *names):
    ranges = value_ranges(world, names)
    state = ViewState(camera=VIEW.camera).with_layers(world, ranges, [(name, Mode.COLOR) for name in names])
    view = LoadedView(world, state)
    return view.scene(view.final_frames(VIEW, TileRenderer()))


def channels(scene):
    return np.dstack([scene.pixels >> shift & 255 for shift in (16, 8, 0)])


def test_a_dull_picture_keeps_its_colours_over_another_layer(tmp_path):
    colors = np.dstack([60 + (heights(64, 64, seed) >> 10) for seed in range(3)]).astype(np.uint8)
    save(tmp_path / "albedo.png", colors)
    save(tmp_path / "height.png", heights(64, 64))
    assert (channels(scene_of(viewer.open_world(tmp_path), "height", "albedo")) == colors).all()


def test_each_weight_of_a_splat_map_has_its_colour(tmp_path):
    weights = (255 * np.eye(4, dtype=np.uint8)).repeat(16, axis=0)[None].repeat(64, axis=0)
    scene = scene_of(viewer.open_world(save(tmp_path / "a.png", weights)), "a")
    assert list(map(tuple, channels(scene)[5, ::16])) == list(SPLAT_COLORS)
    assert len(scene.legend[0].swatches) == 4


def test_the_legend_the_scale_bar_and_profiles_read_in_metres(tmp_path):
    world = viewer.open_world(save(tmp_path / "a.png", heights(64, 64)), height_range=(0, 600), pixel_size=30)
    scene = scene_of(world, "a")
    assert scene.legend[0].ends == ("0 m", "600 m")
    assert float(scene.bar_text.removesuffix(" m")) == round(30 * scene.bar_pixels)
    assert sample_profile(world, [world.layers["a"]], (0, 0), (40, 30), ()).caption.startswith("1500 m from")
