import numpy as np
import pytest

import viewer
from tests.analysis.seams.tile_faults.cutting import cut, ground, save, write_export
from viewer.analysis.seams import SeamKind


@pytest.mark.parametrize(("seed", "levelled", "files"), [(5, (2, 1), [("Height_x2_y1.png",)]), (2, None, [])])
def test_a_noise_s_lattice_on_the_tiles_borders_is_no_seam(tmp_path, seed, levelled, files):
    world = viewer.open_world(write_export(tmp_path, seed, levelled))
    assert [found.files for found in viewer.find_seams(world, layers="Height")] == files


def test_a_crease_that_only_the_borders_have_is_found_although_their_copies_agree(tmp_path):
    zigzag = np.abs(np.arange(8 * 64 + 1) / 64 % 2 - 1)
    whole = ground(1, len(zigzag), len(zigzag), 3) + 0.1 * np.add.outer(zigzag, zigzag)
    found = viewer.find_seams(viewer.open_world(save(tmp_path, cut(whole, 64, 1))))
    assert [(each.kind, each.level_name) for each in found] == [(SeamKind.CREASE, "tile")]
