"""Figures, reports and exports of 16 tiles and one that lies far away."""

import json

import numpy as np
import pytest
from scipy import ndimage

import viewer
from viewer.analysis.coverage import Scope, measure_coverage, nearest_patch, parse_condition

SIDE, FAR = 64, 1100


@pytest.fixture
def tiles(tmp_path):
    """The folder, the 16 tiles as one array, and the far tile, which alone has values over 50."""
    noise = ndimage.gaussian_filter(np.random.default_rng(1).normal(size=(5 * SIDE, 4 * SIDE)), 4)
    near, far = noise[SIDE:].astype(np.float32), noise[:SIDE, :SIDE].astype(np.float32)
    far[20:30, 10:20] = 99
    (folder := tmp_path / "tiles").mkdir()
    for x, z in np.ndindex(4, 4):
        np.save(folder / f"height_x{x}_y{z}.npy", near[z * SIDE :, x * SIDE :][:SIDE, :SIDE])
    np.save(folder / f"height_x{FAR}_y{FAR}.npy", far)
    return folder, near, far


def measured(folder, **scope):
    world = viewer.open_world(folder)
    bands = {"high": parse_condition("height > 0.0625", world)}
    return measure_coverage(world, ["height"], bands, scope=Scope(**scope))


def test_shares_and_patches_are_those_of_the_arrays(tiles):
    folder, *arrays = tiles
    found = measured(folder)
    cells = np.concatenate([np.bincount(ndimage.label(each > 0.0625)[0].ravel())[1:] for each in arrays])
    assert found.exact and found.samples == 17 * SIDE**2
    assert [share.estimate.value for share in found.shares] == [cells.sum() / (17 * SIDE**2)]
    (patches,) = found.patches
    assert (patches.step, patches.whole + patches.cut) == (1, len(cells))
    assert patches.largest == np.sqrt(cells.max())


def test_a_sampled_share_weighs_each_piece_by_its_size(tiles):
    folder, *arrays = tiles
    found = measured(folder, samples=2000, patch_side=100)
    truth = sum((each > 0.0625).sum() for each in arrays) / (17 * SIDE**2)
    assert not found.exact and found.samples > 1000
    assert found.shares[0].estimate.value == pytest.approx(truth, abs=0.03)


def test_the_nearest_patch_may_lie_in_the_far_tile(tiles):
    world = viewer.open_world(tiles[0])
    patch = nearest_patch(world, parse_condition("height > 50", world), 0, 0).patch
    assert patch.extent == viewer.Area(FAR * SIDE + 10, FAR * SIDE + 20, 10, 10)
    assert patch.distance == round(np.hypot(patch.extent.x, patch.extent.z))


def test_export_refuses_a_nearly_empty_file_and_names_an_area_that_works(seamscope, tiles, tmp_path):
    command = ("export", tiles[0], "--layer", "height", "--out", out := tmp_path / "out.npy")
    refusal = seamscope(*command)
    assert refusal.status == 2 and "nearly empty" in refusal.err and not out.exists()
    assert seamscope(*command, *refusal.err.split()[-6:]).status == 0
    assert np.array_equal(np.load(out), tiles[1])


def test_a_coarse_export_holds_the_far_tile_too(seamscope, tiles, tmp_path):
    seamscope("export", tiles[0], "--layer", "height", "--scale", SIDE, "--out", tmp_path / "out.npy")
    assert np.isfinite(np.load(tmp_path / "out.npy")).sum() == 17


def test_check_and_reports_list_an_unused_mark_and_the_far_tile(seamscope, tiles, tmp_path):
    mark = 'version = 1\n[[intended]]\nlayer = "hieght"\nkind = "step"\nsize = 3\ngrid = "tile"\n'
    (tiles[0] / "seamscope-seams.toml").write_text(mark)
    problems = json.loads(seamscope("check", tiles[0], "--json").out)["problems"]
    assert any("did you mean 'height'" in problem["cause"] for problem in problems)
    seamscope("report", tiles[0], "--size", 320, 240, "--out", tmp_path / "r.md")
    text = (tmp_path / "r.md").read_text("utf-8")
    assert "this mark is unused" in text and "Not shown: 1 distant piece of data" in text
