import subprocess
import sys

from viewer.core.paths import DATA


def test_a_first_map_loads_nothing_that_only_tuning_needs():
    code = (
        "import sys, pathlib; from viewer.sources.omnigrid import open_pack;"
        "open_pack(pathlib.Path(sys.argv[1])); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code, DATA / "worlds" / "broad"], text=True)
    assert not [word for word in ("pydantic", "knobs", "explain", "saving", "tomlkit") if word in loaded]
