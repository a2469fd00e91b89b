import numpy as np
import pytest

from tests.analysis.seams.tile_faults.cutting import ground
from viewer.analysis.seams.tile_faults.correction import Side
from viewer.engines.raster.mend.blending import MARGIN, blended

SIDE, BAND = 96, 24
INNER = (slice(MARGIN, -MARGIN),) * 2


def surroundings(whole, overlap):
    around = whole.copy()
    around[MARGIN + overlap : -MARGIN - overlap, MARGIN + overlap : -MARGIN - overlap] = np.nan
    return around


@pytest.mark.parametrize("overlap", [0, 1, 3])
def test_a_foreign_tile_meets_its_neighbours_in_height_and_slope_and_keeps_its_middle(overlap):
    whole, foreign = ground(1, SIDE + 2 * MARGIN, SIDE + 2 * MARGIN, 3), ground(2, SIDE, SIDE, 3)
    around = surroundings(whole, overlap)
    result = blended(foreign, around, set(Side), overlap, BAND)
    middle = (slice(BAND + overlap, -BAND - overlap),) * 2
    assert np.array_equal(result[middle], foreign[middle])
    joined = np.where(np.isnan(around), np.pad(result, MARGIN), around)
    for axis in (0, 1):
        natural = max(np.abs(np.diff(each, 2, axis)).max() for each in (whole, foreign))
        assert np.abs(np.diff(joined, 2, axis)).max() < 2 * natural


def test_one_wrong_row_is_not_spread_over_the_band():
    whole = ground(1, SIDE + 2 * MARGIN, SIDE + 2 * MARGIN, 3)
    tile = whole[INNER].copy()
    tile[1:-1, 0] += 0.5
    result = blended(tile, surroundings(whole, 1), {Side.WEST}, 1, BAND)
    assert np.abs(result - whole[INNER]).max() < 0.01


def test_gaps_stay_gaps_and_a_free_side_is_left_alone():
    whole = ground(1, SIDE + 2 * MARGIN, SIDE + 2 * MARGIN, 3)
    tile, around = whole[INNER] + 0.3, np.full_like(whole, np.nan)
    around[:, : MARGIN + 1] = whole[:, : MARGIN + 1]
    tile[40:50, :9] = np.nan
    result = blended(tile, around, {Side.WEST}, 1, BAND)
    assert np.array_equal(np.isnan(result), np.isnan(tile))
    assert np.array_equal(result[:, BAND:], tile[:, BAND:])
    assert np.nanmax(np.abs(result[:, 0] - whole[INNER][:, 0])) < 1e-12
