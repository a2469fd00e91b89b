import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.worlds import write_pack


@pytest.mark.parametrize("scaling", ["1.0", "1.25", "1.5"])
def test_a_flat_world_is_one_colour_on_the_screen(scaling, tmp_path, themed):
    pack = write_pack(tmp_path / "flat")
    blocks = (
        (pack / "blocks.json")
        .read_text("utf-8")
        .replace('"id": "t:rock"', '"color": "#4080c0", "id": "t:rock"')
    )
    (pack / "blocks.json").write_text(blocks)
    result = subprocess.run(
        [sys.executable, "-m", "tests.gui.hairlines", str(pack)],
        env={**os.environ, "QT_SCALE_FACTOR": scaling},
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert result.stdout.split() == [scaling, "ff4080c0"], result.stderr
