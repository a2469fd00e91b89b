import numpy as np

from tests.analysis.seams.tile_faults.cutting import cut, ground, stored
from viewer.analysis.seams import scan
from viewer.engines.raster.opening import open_raster


def test_a_tile_of_noise_is_listed_once(tmp_path):
    for (column, row), tile in cut(ground(2, 385, 385, 2.5), 128, 1).items():
        order = ">u2" if (column, row) == (2, 1) else "<u2"
        np.asarray(stored(tile, "uint16"), order).tofile(tmp_path / f"height_x{column}_y{row}.r16")
    (found,) = scan(open_raster(tmp_path)).findings
    assert found.files == ("height_x2_y1.r16",)
