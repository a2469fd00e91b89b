import numpy as np
import pytest

import viewer
from tests.analysis.seams.tile_faults.cutting import cut, ground, save, stored
from viewer.analysis.seams import SeamKind
from viewer.render.profile import sample_profile
from viewer.render.seam_view import finding_line

PITCH = 64


def tiles_of(seed, overlap):
    tiles = cut(ground(seed, 4 * PITCH + overlap, 4 * PITCH + overlap, 2.5), PITCH, overlap)
    return {place: stored(tile, "uint16") for place, tile in tiles.items()}


def opened(folder, tiles, *under):
    return viewer.open_world([*under, save(folder, tiles)])


@pytest.mark.parametrize("overlap", [0, 1])
def test_each_faulty_file_has_one_finding_even_beside_another(tmp_path, overlap):
    tiles = tiles_of(1, overlap)
    tiles[1, 1], tiles[2, 1], tiles[1, 2] = tiles[1, 1] + 3000, tiles[2, 1].T, tiles_of(2, overlap)[1, 2]
    found = {each.files: each for each in viewer.find_seams(opened(tmp_path, tiles))}
    assert set(found) == {("h_x1_y1.npy",), ("h_x2_y1.npy",), ("h_x1_y2.npy",)}
    raised = found["h_x1_y1.npy",]
    assert raised.kind in ([SeamKind.EDGE_MISMATCH] if overlap else [SeamKind.STEP, SeamKind.WALL])
    assert (raised.size, raised.level_name) == (pytest.approx(3000, rel=0.02), "tile")
    assert found["h_x2_y1.npy",].kind is SeamKind.TRANSPOSED
    assert found["h_x1_y2.npy",].lead.startswith("h_x1_y2.npy does not fit its neighbours")


def test_a_set_of_own_ranges_is_one_finding(reference):
    (found,) = viewer.find_seams(
        viewer.open_world(reference / "rasters" / "lague-29-local-range", shared_edges=True)
    )
    assert "each have their own range of values" in found.lead
    assert (found.whole_grid, len(found.files)) == (True, 8)


def test_a_fault_outside_the_area_is_not_reported(tmp_path):
    tiles = tiles_of(1, 1)
    tiles[0, 0], tiles[3, 3] = tiles[0, 0] + 30, tiles[3, 3] + 30
    found = viewer.find_seams(opened(tmp_path, tiles), area=(0, 0, 128, 128))
    assert [each.lead for each in found] == ["h_x0_y0.npy is 30 higher than its neighbours"]


def test_files_are_named_in_an_export_over_its_pack(tmp_path):
    tiles = tiles_of(1, 1)
    tiles[1, 1] += 30
    (found,) = viewer.find_seams(opened(tmp_path, tiles, "broad"), layers="export:h")
    assert found.lead == "h_x1_y1.npy is 30 higher than its neighbours"


def test_a_wall_that_was_marked_as_intended_covers_the_named_fault(tmp_path):
    tiles = tiles_of(1, 0)
    tiles[1, 1] += 3000
    mark = 'layer = "h"\nkind = "wall"\nsize = 3000\narea = [63, 63, 66, 66]'
    (tmp_path / "seamscope-seams.toml").write_text(f"version = 1\n[[intended]]\n{mark}")
    assert [each.intended for each in viewer.find_seams(opened(tmp_path, tiles))] == [True]


@pytest.mark.parametrize("overlap", [0, 1])
@pytest.mark.parametrize("axis", [0, 1])
def test_the_profile_shows_a_small_step_on_a_steep_slope(tmp_path, axis, overlap):
    along = np.arange(3 * PITCH + overlap, dtype=float)
    hill = np.add.outer(200 * along + 0.3 * along**2, 150 * along + 300 * np.sin(along / 30))
    tiles = cut(hill.T if axis else hill, PITCH, overlap)
    tiles[1, 1] += 39
    world = viewer.open_world(save(tmp_path, tiles), shared_edges=bool(overlap))
    found = viewer.find_seams(world)[0]
    profile = sample_profile(world, [world.layers["h"]], *finding_line(found), [], across_seam=True)
    before, after = profile.tile_curves
    faulty, sound = (before, after) if before.file == "h_x1_y1.npy" else (after, before)
    assert faulty.file == "h_x1_y1.npy" and np.ptp(profile.values["h"]) > 5000
    assert faulty.values - sound.values == pytest.approx(39, abs=1)
    assert (before.distances[-1], after.distances[0]) == (0.5 if overlap else -0.5, 0.5)


@pytest.mark.parametrize("slope", [-40, 40])
def test_the_worst_spot_is_never_a_corner_that_other_tiles_share(tmp_path, slope):
    """On a slope, a flipped tile is furthest off at its corners."""
    land = ground(1, 4 * PITCH + 1, 4 * PITCH + 1, 2.5)
    land = 200 * land / land.std() + slope * np.arange(len(land))[:, None]
    tiles = cut(land, PITCH, 1)
    world = opened(tmp_path, tiles | {(1, 1): tiles[1, 1][::-1]})
    (found,) = viewer.find_seams(world)
    assert (found.z if found.axis == "x" else found.x) % PITCH
    (x0, z0), (x1, z1) = finding_line(found)
    across = world.sample([found.layer], x0, z0, x1 - x0 + 1, z1 - z0 + 1)[found.layer].ravel()
    assert np.abs(np.diff(across)).max() > 0.8 * found.size
