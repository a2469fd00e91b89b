"""A recheck never calls "fixed" what it could not examine."""

import numpy as np
import pytest

from tests.worlds import write_field, write_pack
from viewer.report.files import read_report


def statuses_after(seamscope, world, change):
    first, second = world.parent / "1.html", world.parent / "2.html"
    assert seamscope("report", world, "--out", first).status == 1
    earlier = read_report(first)[0].issues
    change()
    seamscope("report", world, "--since", first, "--out", second)
    return {issue.status for issue in read_report(second)[0].issues if any(map(issue.is_like, earlier))}


@pytest.mark.parametrize(("body", "status"), [("return (", "not checked"), ("return 1", "fixed")])
def test_a_fault_in_a_script_that_no_longer_runs(seamscope, tmp_path, body, status):
    pack = write_pack(tmp_path / "p", risky="return math.sqrt(noise2(0.01, 1) + 0.5)")
    assert statuses_after(seamscope, pack, lambda: write_field(pack, "risky", body)) == {status}


@pytest.mark.parametrize(("fate", "status"), [("deleted", "not checked"), ("mended", "fixed")])
def test_a_wall_whose_tile_is_gone(seamscope, tmp_path, fate, status):
    (folder := tmp_path / "tiles").mkdir()
    z, x = np.mgrid[:256, :256]
    land = np.sin(x / 23 + z / 41)
    for j, i in np.ndindex(4, 4):
        tile = land[64 * j : 64 * j + 64, 64 * i : 64 * i + 64]
        np.save(folder / f"h_x{i}_z{j}.npy", tile + 3 * (i == j == 1))
    odd = folder / "h_x1_z1.npy"
    change = odd.unlink if fate == "deleted" else lambda: np.save(odd, land[64:128, 64:128])
    assert statuses_after(seamscope, folder, change) == {status}
