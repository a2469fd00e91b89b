"""Shading and colour ranges come from a layer's own data, whatever was drawn before."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from imagecodecs import png_encode

from tests.worlds import formula_world
from viewer.core.grid import Area
from viewer.engines.source import Source
from viewer.render.camera import Camera, Viewport
from viewer.render.frames import TileRenderer
from viewer.render.layer_statistics import typical_change, value_ranges
from viewer.render.spec import RenderSpec
from viewer.render.state import ViewState
from viewer.render.style import Mode, Style

NEAR = Area(0, 0, 1000, 1000)
VIEW = Viewport(Camera(Fraction(500), Fraction(500), Fraction(1)), 64, 64)


def slopes(**layer):
    """Rises by 1 a block near the origin, and by 9 elsewhere."""
    return formula_world(lambda x, z: np.where(abs(x) < 2000, x, 9 * x), **layer)


def stored(world):
    return replace(world, bounds=NEAR, finite=True, layers={"v": replace(world.layer("v"), stored=True)})


def pixels(tile_renderer, world, mode):
    return tile_renderer.final_frame(
        RenderSpec(world, ViewState(styles=(Style("v", mode=mode),))), VIEW
    ).pixels


@pytest.mark.parametrize("order", [1, -1])
def test_relief_does_not_depend_on_what_was_opened_before(order):
    whole = slopes(title=f"order {order}")
    for world, rise in [(whole, 9), (stored(whole), 1)][::order]:
        assert typical_change(world, world.layer("v"), 1).rise == rise


def test_an_export_laid_over_a_world_does_not_change_the_world_s_own_shading():
    world = replace(slopes(), home=NEAR)
    assert typical_change(world, world.layer("v"), 1).rise == 9


def test_cached_pixels_are_not_shared_between_worlds_that_draw_equal_values_differently():
    whole, gaps = slopes(), formula_world(lambda x, z: np.array(np.nan))
    for first, second, mode in (
        (whole, stored(whole), Mode.SHADE),
        (gaps, replace(gaps, layers={"v": replace(gaps.layer("v"), has_gaps=True)}), Mode.COLOR),
        (gaps, replace(gaps, bounds=Area(0, 0, 500, 500)), Mode.COLOR),
    ):
        tile_renderer = TileRenderer()
        assert (pixels(tile_renderer, first, mode) != pixels(tile_renderer, second, mode)).any()


def test_a_sparse_layer_is_sampled_where_its_data_lies():
    areas = (Area(0, 0, 256, 256), Area(70_400, 70_400, 64, 64))

    def height(x, z):
        return np.where(((x < 256) & (z < 256)) | ((x >= 70_400) & (z >= 70_400)), 100 + x % 64 * 3, np.nan)

    world = replace(formula_world(height, areas=areas), bounds=Area(0, 0, 70_464, 70_464), finite=True)
    low, high = value_ranges(world, ["v"])["v"]
    assert 50 <= low <= 100 and 289 <= high <= 350
    assert typical_change(world, world.layer("v"), 1).rise == 3


def test_a_far_tile_does_not_change_a_tile_set_s_relief(tmp_path):
    ramp = np.tile(np.arange(64, dtype=np.uint8) * 3, (64, 1))
    for column, row in [*np.ndindex(4, 4), (1100, 1100)]:
        (tmp_path / f"height_{column}_{row}.png").write_bytes(png_encode(ramp))
    world = Source((str(tmp_path),)).open()
    layer = next(iter(world.layers.values()))
    west, east = world.sample([layer.name], 10, 10, 2, 1, precise=True)[layer.name][0]
    assert typical_change(world, layer, 1).rise == pytest.approx(east - west) and east - west != 1
