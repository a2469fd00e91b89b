"""An engine that another package adds, with no edit to Seamscope. It is the example of docs/engines.md."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from viewer.report.files import read_views

ROOT = Path(__file__).resolve().parents[2]
pytestmark = pytest.mark.slow


@pytest.fixture
def seamscope(tmp_path):
    """Runs a command in a process where the package is installed."""
    site, info = tmp_path / "site", tmp_path / "site" / "terraces-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: terraces\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[seamscope.engines]\nterraces = terraces:TerraceEngine\n")
    manual = (ROOT / "docs" / "engines.md").read_text(encoding="utf-8")
    (site / "terraces.py").write_text(re.search("```python\n(.*?)```", manual, re.DOTALL)[1], "utf-8")
    (tmp_path / "hills.terrace").write_text("40")

    def run(*arguments):
        paths = {"PYTHONPATH": os.pathsep.join([str(site), str(ROOT)])}
        command = [sys.executable, "-m", "viewer", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=os.environ | paths, capture_output=True, text=True)

    return run


def test_it_is_opened_drawn_scanned_and_reported_with_its_own_option(seamscope, tmp_path):
    world = ("hills.terrace", "--terrace-step", "7")
    assert seamscope("seams", "hills.terrace").returncode == 0
    scanned = seamscope("seams", *world, "--json")
    assert scanned.returncode == 1, scanned.stderr
    assert json.loads(scanned.stdout)["findings"][0]["size"] == pytest.approx(7, abs=1)

    assert seamscope("render", *world, "--size", "200", "100", "--out", "a.png").returncode == 0
    assert [recipe.world.name for _, recipe in read_views(tmp_path / "a.png")] == ["hills"]
    assert seamscope("render", "hills.terrace", "--view", "a.png", "--out", "b.png").returncode == 0
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()  # the option was stored

    assert seamscope("report", *world, "--out", "report.html").returncode == 1
    assert "terrace" in (tmp_path / "report.html").read_text(encoding="utf-8")
