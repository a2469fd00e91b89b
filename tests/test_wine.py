"""The commands give the same results on Windows. SEAMSCOPE_WINE names the `wpy` of `.ci/wine-setup`."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from pypdf import PdfReader

import viewer
from tests.cli.conftest import seamscope  # noqa: F401 - a fixture
from tests.images import pixels_of
from tests.reference import REFERENCE
from tests.report.samples import write_tiles
from viewer.report.files import read_report

pytestmark = pytest.mark.skipif("SEAMSCOPE_WINE" not in os.environ, reason=".ci/windows runs these")
ROOT = Path(__file__).parents[1]
TILES = "Zoë's 地图 & more"
# Gives a line to cmd.exe, with this Python and its package in place of the program.
IN_CMD = """
import pathlib, subprocess, sys
line = pathlib.Path("command.txt").read_text("utf-8").removeprefix("seamscope")
sys.exit(subprocess.call(f"{sys.executable} -m viewer{line}", shell=True))
"""


@pytest.fixture
def windows(tmp_path, monkeypatch):
    """Run Windows Python in the test's folder, and return all that it prints."""
    monkeypatch.chdir(tmp_path)
    python = Path(os.environ["SEAMSCOPE_WINE"])
    variables = os.environ | {"PYTHONPATH": f"Z:{ROOT}", "SEAMSCOPE_CACHE": f"Z:{python.parent}/cache"}

    def run(*arguments, status=0, start=("-m", "viewer")):
        child = subprocess.run([python, *start, *map(str, arguments)], env=variables, capture_output=True)
        assert child.returncode == status, child.stdout
        return child.stdout.decode("cp1252")

    return run


def json_in(output):
    return json.loads(output[output.index("{") :])  # progress comes first


def test_a_probe_gives_the_engines_numbers(windows):
    pack = shutil.copytree(REFERENCE / "omnigrid/masks", "pack")
    case = json.loads(Path(pack, "expected.json").read_bytes())["cases"][-1]
    found = json_in(windows("probe", pack, "--seed", case["seed"], "--at", case["x"], case["z"], "--json"))
    for name in ("temperature", "rainfall", "woods_mask"):
        assert found["values"][name] == pytest.approx(case["fields"][name], abs=1e-9)


def test_a_far_probe_is_as_here(windows):
    found = json_in(windows("probe", "broad", "--at", 10**30, -5678, "--json"))["values"]
    assert found == pytest.approx(viewer.open_world("broad").probe(10**30, -5678), abs=1e-8)


def test_a_render_has_the_same_pixels_as_here(windows, seamscope):  # noqa: F811
    command = "render", "broad", "--bare", "--size", 300, 200, "--out"
    windows(*command, "windows.png")
    assert seamscope(*command, "here.png").status == 0
    assert len(np.unique(pixels_of("here.png"))) > 100
    assert np.array_equal(pixels_of("windows.png"), pixels_of("here.png"))


def test_a_scan_blames_the_raised_tile(windows, tmp_path):
    write_tiles(tmp_path / TILES, height=2)
    (finding,) = json_in(windows("seams", TILES, "--json", status=1))["findings"]
    assert finding["files"][0] == "height_x3_y2.npy"


def test_a_report_has_chinese_letters_and_its_command_runs_in_cmd(windows, tmp_path):
    write_tiles(tmp_path / TILES, height=2)
    windows("report", TILES, "--size", 400, 300, "--out", "r.pdf", status=1)
    texts = [page.extract_text().replace("\t", " ") for page in PdfReader("r.pdf").pages]
    assert "height_x3_y2.npy" in texts[0] and "地图" in texts[0]  # an empty box is no letter

    command = "".join(texts).split("seamscope render")[1].split("shot-1.png")[0]
    Path("command.txt").write_text(f"seamscope render{command}shot-1.png".replace("\n", ""), "utf-8")
    windows(start=("-c", IN_CMD))
    report, images = read_report(Path("r.pdf"))
    Path("in-report.png").write_bytes(images[report.overview.figures[0].picture])
    assert np.array_equal(pixels_of("shot-1.png"), pixels_of("in-report.png"))


def test_numpy_can_multiply_matrices_as_large_as_a_scans(windows):
    """Some releases overwrite the stack on some processors, and only on Windows."""
    code = "import numpy as np; square = np.ones((512, 512)); print((square @ square).min())"
    assert float(windows(start=("-c", code))) == 512
