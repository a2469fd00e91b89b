"""Where the edges say little, a set is a question or has a note. It is never misplaced in silence."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.engines.raster.maps import cut, heights, save, save_tiles, terrain, whole
from viewer.analysis.review import review
from viewer.core.problems import Severity
from viewer.engines.options import NeedsOption
from viewer.engines.raster.edges import EdgeFit, measure
from viewer.engines.raster.opening import open_raster
from viewer.engines.raster.options import RasterOptions
from viewer.engines.raster.overlap import find_overlap

COLORS = np.array([[20, 60, 200], [230, 210, 90], [40, 160, 40], [120, 20, 20], [250, 250, 250]], np.uint8)


def from_the_south(tiles):
    last = max(j for _, j in tiles)
    return {(i, last - j): tile for (i, j), tile in tiles.items()}


def biomes(side, cell, seed):
    return COLORS[
        (terrain(side, side, seed) * 4.99).astype(int)[::cell, ::cell].repeat(cell, 0).repeat(cell, 1)
    ]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("columns", "rows"), [(1, 2), (1, 3), (1, 4), (2, 2)])
def test_a_foreign_tile_does_not_silence_the_order(tmp_path, columns, rows, seed):
    tiles = cut(heights(64 * rows, 64 * columns, seed), 64)
    tiles[0, seed % rows] = heights(64, 64, 100 + seed)
    save_tiles(tmp_path, from_the_south(tiles))
    try:
        world = open_raster(tmp_path)
    except NeedsOption as question:
        assert "east-north" in question.choices
    else:
        assert "--tile-order" in world.problems[0].cause


def test_one_sound_joint_of_two_is_a_question(tmp_path):
    tiles = cut(heights(129, 129), 64, 1)
    tiles[0, 0] = heights(65, 65, 9)
    with pytest.raises(NeedsOption) as raised:
        open_raster(save_tiles(tmp_path, from_the_south(tiles)))
    assert raised.value.choices == ("east-north", "east-south")


@pytest.mark.parametrize("seed", range(4))
def test_large_cells_of_categories_are_placed_by_their_edges(tmp_path, seed):
    field = biomes(200, 4, seed)[2:194, 2:194]
    world = open_raster(save_tiles(tmp_path, from_the_south(cut(field, 64))))
    assert world.bounds.width == 192
    assert world.details_at(0, 0) == {"file": "height_x0_y2.png"}


def test_an_overlap_that_large_cells_hide_has_a_note(tmp_path):
    world = open_raster(save_tiles(tmp_path, cut(biomes(200, 8, 0)[2:133, 2:133], 65, 1)))
    assert "--tile-overlap" in world.problems[-1].cause


def test_categories_that_differ_all_along_are_no_copy():
    one = np.array([[0.0] * 32, [0.0] * 24 + [1.0] * 8])
    assert not measure(one, one + 2, is_categorical=True).is_good


def test_an_overlap_that_half_of_the_joints_show_is_a_question():
    copy, spoilt = EdgeFit(1, 1, 2, False, 0.1, False), EdgeFit(8, 1.5, 0, False, 0.1, False)
    with pytest.raises(NeedsOption, match="--tile-overlap 2 or --tile-overlap 0"):
        find_overlap([copy, spoilt] * 2, (66, 66), "h_x0_y0.png")


def test_a_set_that_shows_one_direction_follows_one_that_shows_both(tmp_path):
    field = heights(128, 128)
    mask = (field >> 8).astype(np.uint8)[::2, ::2].copy()
    mask[:2] = mask[-2:] = mask[30:34] = 0
    save_tiles(tmp_path, from_the_south(cut(field, 64)))
    world = open_raster(save_tiles(tmp_path, from_the_south(cut(mask, 32)), "flow_x{i}_y{j}.png"))
    assert_array_equal(whole(world, "flow")[::2, ::2], mask)
    assert [problem.severity for problem in world.problems] == [Severity.NOTE]


@pytest.mark.parametrize("name", ["Terrain_({i}000.00, 0.00, {j}000.00)", "Terrain_{i}_{j}"])
def test_raw_heights_from_unity_line_up_with_their_pictures(tmp_path, name):
    field = heights(129, 129)
    mask = (field[:128, :128] >> 8).astype(np.uint8)
    upturned = {index: tile[::-1] for index, tile in from_the_south(cut(field, 64, 1)).items()}
    save_tiles(tmp_path, upturned, name + "_heightmap.raw")
    save_tiles(tmp_path, from_the_south(cut(mask, 64)), name + "_rock.png")
    world = open_raster(tmp_path)
    assert_array_equal(whole(world, "Terrain_heightmap"), field)
    assert_array_equal(whole(world, "Terrain_rock")[:128, :128], mask)
    assert {problem.severity for problem in world.problems} == {Severity.NOTE}
    assert not world.edge_mismatches
    assert_array_equal(
        whole(open_raster(tmp_path, RasterOptions(flip_z=True)), "Terrain_heightmap"), field[::-1]
    )


def test_positions_with_decimal_commas(tmp_path):
    field = heights(65, 65)
    for (i, j), tile in from_the_south(cut(field, 32, 1)).items():
        save(tmp_path / f"Terrain_({500 * i - 500},0, 0,0, {500 * j},0)_heightmap.png", tile)
    assert_array_equal(whole(open_raster(tmp_path), "Terrain_heightmap"), field)


def test_notes_fail_no_check(tmp_path):
    packed = ((terrain(128, 128) * 2000 + 32768) * 256).astype(int)
    colors = np.dstack([packed >> 16, packed >> 8 & 255, packed & 255]).astype(np.uint8)
    found = review(open_raster(save_tiles(tmp_path, from_the_south(cut(colors, 64)))))
    assert found.passed
    assert len(found.notes) == 2
    assert "packed as terrarium" in found.notes[0].cause
