import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.engines.raster.maps import cut, heights, save_tiles, terrain, whole
from viewer.core.shared_edges import EdgeMismatch
from viewer.engines.options import NeedsOption
from viewer.engines.raster.opening import open_raster
from viewer.engines.raster.options import RasterOptions

NPY = "height_x{i}_y{j}.npy"
LOOKS = {
    "smooth": lambda side: terrain(side, side, 1, 3),
    "rough": lambda side: terrain(side, side, 2, 1.5),
    "rounded": lambda side: (terrain(side, side, 3) * 40).round(),
    "islands": lambda side: terrain(side, side, 4).clip(0.55),
}


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize(("pitch", "shared"), [(32, 0), (32, 1), (50, 0), (50, 1), (51, 0)])
def test_clean_sets_come_back_whole(tmp_path, look, pitch, shared):
    field = LOOKS[look](3 * pitch + shared)
    world = open_raster(save_tiles(tmp_path, cut(field, pitch, shared), NPY))
    assert_array_equal(whole(world), field)
    assert (world.grids[0].pitch_x, world.shared_edges) == (pitch, 12 * shared)
    assert not world.edge_mismatches
    assert not world.problems


def test_a_mismatch_is_placed_in_blocks(tmp_path):
    tiles = cut(heights(65, 65) // 2, 32, 1)
    tiles[0, 1][5:9, -1] += np.array([3, 70, 0, 1], np.uint16)
    world = open_raster(save_tiles(tmp_path, tiles), RasterOptions(origin=(-100, 1000), blocks_per_pixel=2))
    assert world.edge_mismatches == (EdgeMismatch("height", "x", -36, 1074, 1082, 70),)


@pytest.mark.parametrize("fault", [1e-4, 0.01, 0.1, 5])
def test_sharing_is_found_when_every_copy_disagrees(tmp_path, fault):
    tiles = cut(terrain(97, 97), 32, 1)
    world = open_raster(
        save_tiles(tmp_path, {(i, j): t + fault * (i + 2 * j) for (i, j), t in tiles.items()}, NPY)
    )
    assert len(world.edge_mismatches) == world.shared_edges == 12
    assert [m.size for m in world.edge_mismatches if m.axis == "z"] == pytest.approx([2 * fault] * 6)


@pytest.mark.parametrize("size", [32, 50])
def test_sea_round_each_tile_is_not_sharing(tmp_path, size):
    field = np.tile(np.pad(heights(size - 2, size - 2), 1), (2, 2))
    field[::size, 1:-1] = field[1:-1, ::size] = 0
    assert_array_equal(whole(open_raster(save_tiles(tmp_path, cut(field, size)))), field)


def test_odd_tiles_that_plainly_abut(tmp_path):
    field = terrain(99, 99, decay=3)
    assert_array_equal(whole(open_raster(save_tiles(tmp_path, cut(field, 33), NPY))), field)


def test_odd_tiles_of_noise_are_a_question(tmp_path):
    save_tiles(tmp_path, cut(np.random.default_rng(0).random((99, 99)), 33), NPY)
    with pytest.raises(NeedsOption, match="--shared-edges or --no-shared-edges"):
        open_raster(tmp_path)


def test_a_duplicated_edge_is_not_hidden(tmp_path):
    save_tiles(tmp_path, cut(heights(94, 94), 31, 1))
    with pytest.raises(NeedsOption, match="--shared-edges or --no-shared-edges"):
        open_raster(tmp_path)
    assert open_raster(tmp_path, RasterOptions(shared_edges=False)).bounds.width == 96
    assert open_raster(tmp_path, RasterOptions(shared_edges=True)).bounds.width == 94


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("shared", [0, 1])
def test_sets_that_are_numbered_from_the_south_are_placed_by_their_edges(tmp_path, look, shared):
    field = LOOKS[look](192 + shared)
    save_tiles(tmp_path, {(i, 2 - j): tile for (i, j), tile in cut(field, 64, shared).items()}, NPY)
    world = open_raster(tmp_path)
    assert_array_equal(whole(world), field)
    assert "--tile-order east-north" in world.problems[0].cause


def test_files_stored_bottom_up(tmp_path):
    field = heights(64, 64)
    save_tiles(tmp_path, {index: tile[::-1] for index, tile in cut(field, 32).items()})
    assert_array_equal(
        whole(open_raster(tmp_path, RasterOptions(tile_order="east-north", flip_z=True))), field
    )


def test_swapped_indexes_stay_for_the_scan_to_see(tmp_path):
    field = heights(96, 96)
    save_tiles(tmp_path, cut(field, 32), "height_{j}_{i}.png")
    assert "--tile-order south-east" in open_raster(tmp_path).problems[0].cause
    assert_array_equal(whole(open_raster(tmp_path, RasterOptions(tile_order="south-east"))), field)


@pytest.mark.parametrize("seed", range(8))
def test_real_seams_are_not_taken_for_a_wrong_order(tmp_path, seed):
    tiles = cut(terrain(64, 64, seed), 32)
    normalised = {index: (tile - tile.min()) / np.ptp(tile) for index, tile in tiles.items()}
    save_tiles(tmp_path, normalised if seed % 2 else dict.fromkeys(tiles, tiles[0, 0]), NPY)
    world = open_raster(tmp_path)
    assert_array_equal(whole(world)[:32, 32:], np.load(tmp_path / "height_x1_y0.npy"))
    assert world.details_at(40, 40) == {"file": "height_x1_y1.npy"}
    assert all("it is assumed" in problem.cause for problem in world.problems)


def test_row_first_names_with_a_short_last_column(tmp_path):
    field = heights(64, 80)
    save_tiles(tmp_path, cut(field, 32), "height_{j}_{i}.png")
    assert_array_equal(whole(open_raster(tmp_path, RasterOptions(tile_order="south-east"))), field)
