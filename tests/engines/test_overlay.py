from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.engines.raster.maps import cut, save, save_tiles
from viewer.core.grid import Area, GridLevel
from viewer.core.layer import Kind, Layer, Role
from viewer.core.problems import InputError
from viewer.core.world import World
from viewer.engines.overlay import overlay
from viewer.engines.raster.opening import open_raster
from viewer.engines.raster.options import RasterOptions

SAND, SNOW = (200, 180, 90), (250, 250, 255)


@dataclass(frozen=True, kw_only=True, eq=False)
class Slope(World):
    def _sample_grid(self, layers, xs, zs, y, precise):
        return self._sample_points(layers, *np.meshgrid(xs, zs), y)

    def _sample_points(self, layers, xs, zs, y):
        xs, zs = np.array(xs), np.array(zs)
        values = {"height": xs + 100.0 * zs, "biome": (xs >= 2).astype(np.int16)}
        return {layer.name: values[layer.name] for layer in layers}


BASE = Slope(
    name="slope",
    digest="slope",
    seed=7,
    layers={
        "height": Layer("height", "h"),
        "biome": Layer(
            "biome", "b", Kind.CATEGORY, categories=("sand", "snow"), category_colors=(SAND, SNOW)
        ),
    },
    bounds=Area(-1000, -1000, 2000, 2000),
    grids=(GridLevel("chunk", 16, 16),),
    roles={Role.HEIGHT: "height", Role.BIOMES: "biome"},
)


@pytest.mark.parametrize("step", [1, 2, 3, 4, 6, 7])
def test_a_pixel_is_compared_at_its_own_block(tmp_path, step):
    exported = BASE.sample(["height"], -5, 9, 16, 16, 3)["height"]
    exported[8:, 8:] -= 2.5
    save_tiles(tmp_path, cut(exported, 8), "heightmap_x{i}_y{j}.npy")
    world = overlay(BASE, open_raster(tmp_path, RasterOptions(origin=(-5, 9), blocks_per_pixel=3)))
    name = "difference:heightmap"
    assert list(world.layers) == ["height", "biome", "export:heightmap", name]
    assert (world.seed, [level.name for level in world.grids]) == (7, ["chunk", "tile"])
    assert (world.layers[name].value_range, world.layers[name].cell) == ((-2.5, 2.5), 3)
    assert (world.bounds.x + 5) % 3 == (world.bounds.z - 9) % 3 == 0

    xs, zs = np.meshgrid(np.arange(60) * step - 11, np.arange(50) * step + 2)
    inside = (xs >= -5) & (xs < 43) & (zs >= 9) & (zs < 57)
    expected = np.where(inside, np.where((xs >= 19) & (zs >= 33), -2.5, 0), np.nan)
    found = world.sample(world.layers, -11, 2, 60, 50, step)
    assert_array_equal(found[name], expected)
    assert_array_equal(found["height"], xs + 100 * zs)
    assert_array_equal(world.sample_points([name], xs.ravel(), zs.ravel())[name], expected.ravel())


def test_pairs_gain_and_offset(tmp_path):
    exported = (BASE.sample(["height"], 0, 0, 8, 8)["height"] + 64) * 4
    raster = open_raster(save(tmp_path / "out.png", exported.astype(np.uint16)))
    with pytest.raises(InputError, match="matches no layer"):
        overlay(BASE, raster).layer("difference:out")
    world = overlay(BASE, raster, {"out": "height"}, gain=0.25, offset=-64)
    assert_allclose(world.sample(["difference:out"], 0, 0, 8, 8)["difference:out"], 0)
    assert world.digest != overlay(BASE, raster, {"out": "height"}).digest
    with pytest.raises(InputError, match="only one of them is categorical"):
        overlay(BASE, raster, {"out": "biome"})


def test_biomes_are_matched_by_colour(tmp_path):
    picture = np.array([[SAND, SNOW, SNOW, (1, 2, 3)]], np.uint8)
    world = overlay(BASE, open_raster(save(tmp_path / "Biomes.png", picture)))
    found = world.sample(["difference:Biomes"], 0, 0, 5, 1)["difference:Biomes"]
    assert_array_equal(found, [[0, 1, 0, np.nan, np.nan]])


def test_mismatched_edges_follow_their_layer(tmp_path):
    tiles = cut(BASE.sample(["height"], 0, 0, 17, 9)["height"], 8, 1)
    tiles[0, 0][3, -1] += 1
    world = overlay(BASE, open_raster(save_tiles(tmp_path, tiles, "my_height_{i}_{j}.npy")))
    assert [mismatch.layer for mismatch in world.edge_mismatches] == ["export:my_height"]
    assert world.probe(9, 3)["difference:my_height"] == 0


def test_an_export_on_another_scale_is_told_its_gain_and_offset(tmp_path):
    z, x = np.mgrid[:20, :20]
    np.save(tmp_path / "height.npy", (x + 100.0 * z + 64) * 8)
    export = open_raster(tmp_path / "height.npy")
    (hint,) = overlay(BASE, export).problems
    assert "gain of 0.125 and an offset of -64" in hint.cause
    assert not overlay(BASE, export, gain=0.125, offset=-64).problems
