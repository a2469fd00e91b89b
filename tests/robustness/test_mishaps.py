import json
import os

import pytest

from tests.robustness.children import output_of
from viewer.core.paths import cache_folder, settings_folder


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_kill_while_saving_leaves_the_old_or_the_new_file(tmp_path):
    files = [tmp_path / name for name in ("a.lua", "a.seamview", "a.html", "a.md")]
    left = json.loads(output_of("tests.robustness.killed_saves", *files))
    assert len(left) == len(files)
    assert {version for versions in left.values() for version in versions} == {0, 1}


def assert_shows_a_map(**options):
    world, colors, *_ = output_of("tests.robustness.first_map", **options).split()
    assert (world, int(colors) > 20) == ("broad", True)


def test_the_window_starts_with_a_damaged_layout_and_shelves():
    for name in ("tray/cut/entry.json", "bookmarks/cut/entry.json", "tray/odd/entry.json/file"):
        (file := settings_folder() / name).parent.mkdir(parents=True)
        file.write_bytes(b'{"version": 1, "ra\0\xff')
    layout = {"geometry": "AdnQywADAAD/////", "panels": "AAAA/wAAAAD9f////w==", "picture_folder": "\0"}
    (settings_folder() / "settings.json").write_text(json.dumps(layout))
    assert_shows_a_map()


def test_the_window_starts_with_a_home_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    homes = dict.fromkeys(
        ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "SEAMSCOPE_SETTINGS"), str(tmp_path / "file/a")
    )
    # The kernels stay where they are, since compiling them takes long.
    assert_shows_a_map(env=os.environ | homes | {"SEAMSCOPE_CACHE": str(cache_folder())})
