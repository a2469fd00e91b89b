import csv
import json

import numpy as np
import pytest

from tests.worlds import write_pack


@pytest.fixture
def pack(tmp_path):
    return write_pack(tmp_path / "pack", a_mask="return 0.5 + 0.5 * noise2(0.01, 1)")


def test_json_and_csv_hold_the_same_bands(seamscope, pack, tmp_path):
    (pack / "seamscope-targets.toml").write_text(
        'version = 1\n[[target]]\nname = "=low"\nshare = "a_mask < 0.5"'
    )
    status, out, _ = seamscope(
        "coverage",
        pack,
        "--json",
        "--csv",
        tmp_path / "out.csv",
        "--seed",
        2**63,
        "--seeds",
        2,
        "--band",
        "all=a_mask >= 0",
        "--overlap",
        "a_mask",
        "a_mask < 0.5",
        "--no-patches",
    )
    found = json.loads(out)
    shares = {share["title"]: share["estimate"]["value"] for share in found["shares"]}
    assert (status, found["ground"]["seeds"]) == (0, [str(2**63), "42"])
    assert (shares["=low"], shares["all"]) == (pytest.approx(0.5, abs=0.005), 1)
    assert found["overlaps"][0]["both"]["value"] == 0
    rows = [row[:2] for row in csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())]
    assert ["'=low", f"{shares['=low']:.1%}"] in rows


def test_an_area_is_labelled_as_such(seamscope, pack):
    status, out, _ = seamscope("coverage", pack, "--center", "-1e30", 0, "--size", 200, 100)
    assert status == 0 and "This area only: 200 × 100 blocks" in out and "Every block was counted" in out


def test_a_raster_is_measured_whole(seamscope, tmp_path):
    np.save(tmp_path / "depth.npy", np.arange(100.0).reshape(10, 10))
    _, out, _ = seamscope("coverage", tmp_path / "depth.npy", "--band", "depth >= 75", "--json")
    assert json.loads(out)["shares"][-1]["estimate"] == {"value": 0.25, "error": 0, "by_seed": [0.25]}


def test_nearest(seamscope, pack):
    assert "nearest patch" in seamscope("coverage", pack, "--nearest", "a_mask > 0.9").out
    status, out, _ = seamscope("coverage", pack, "--nearest", "a_mask > 2")
    assert status == 1 and "within 1,048,576 blocks" in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--layer", "a_msk"], "did you mean"),
        (["--band", "x=a_mask >"], "expected"),
        (["--center", 1, 1], "needs --size"),
        (["--size", 0, 5], "empty"),
        (["--seeds", 0], "number of seeds"),
        (["--targets", "absent.toml"], "no such file"),
    ],
)
def test_bad_input(seamscope, pack, arguments, cause):
    status, _, err = seamscope("coverage", pack, *arguments)
    assert status == 2 and cause in err
