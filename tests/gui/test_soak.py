import subprocess
import sys
from pathlib import Path


def test_a_short_soak_ends_cleanly(themed):
    command = [sys.executable, "-m", "tests.gui.soak", "300"]
    result = subprocess.run(
        command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=900
    )
    assert (result.returncode, result.stdout.splitlines()[:1]) == (0, ["300 steps, 0 faults"]), (
        result.stdout + result.stderr
    )
    assert "Traceback" not in result.stderr
