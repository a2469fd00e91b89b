import os

import pytest

from tests.engines.omnigrid.packs import DELETE, SCRIPT, field
from tests.links import make_link
from viewer.core.problems import InputError
from viewer.engines.omnigrid.folder import is_pack
from viewer.engines.omnigrid.world import open_pack


def cause_for_script(pack, script):
    world = pack.set("worldgen/fields/2/script", script).open()
    assert all(path.is_relative_to(world.folder) for path in world.files)
    assert str(world.broken["spots"]).startswith("worldgen.json:")
    return world.broken["spots"].cause


def test_a_pack_is_known_even_without_its_main_file(pack, tmp_path):
    assert is_pack(pack.set("worldgen", DELETE).write())
    assert not is_pack(tmp_path)
    with pytest.raises(InputError, match="is not a folder"):
        open_pack(tmp_path / "nowhere")


def test_scripts_stay_inside_the_pack(pack, tmp_path):
    outside = tmp_path / "outside.lua"
    outside.write_text(SCRIPT)
    for script in (
        "../outside.lua",
        "a/../../outside.lua",
        str(outside),
        "C:/x.lua",
    ):
        assert "outside the pack" in cause_for_script(pack, script)


def test_the_stage_file_stays_inside_the_pack(pack, tmp_path):
    (tmp_path / "stage.json").write_text('{"stages": [{"id": "main", "order": 1}]}')
    with pytest.raises(InputError, match=r"worldgen.json:\d+: 'stageRegistry' .* outside the pack"):
        pack.set("worldgen/stageRegistry", "../stage.json").open()


def test_links_do_not_lead_outside_the_pack(pack, tmp_path):
    (outside := tmp_path / "outside.lua").write_text(SCRIPT)
    make_link(pack.write() / "link.lua", outside)
    make_link(pack.folder / "up", tmp_path)
    for script in ("link.lua", "up/outside.lua"):
        assert "outside the pack" in cause_for_script(pack, script)


def test_links_to_and_within_the_pack_are_followed(pack, tmp_path):
    make_link(pack.set("worldgen/fields/2/script", "link.lua").write() / "link.lua", "fields.lua")
    make_link(tmp_path / "shortcut", pack.folder)
    assert not open_pack(tmp_path / "shortcut").problems


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_only_regular_files_are_read(pack):
    os.mkfifo(pack.write() / "pipe.lua")
    make_link(pack.folder / "loop.lua", "loop.lua")
    assert "not a regular file" in cause_for_script(pack, "pipe.lua")
    assert "not a regular file" in cause_for_script(pack, ".")
    assert "cannot be read" in cause_for_script(pack, "loop.lua")


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("stage", " " * (4 * 2**20 + 1)),
        ("stage", "[" * 100_000),
        ("worldgen/fields", [field(f"f{index}") for index in range(1001)]),
    ],
    ids=["size", "nesting", "count"],
)
def test_limits(pack, place, value):
    with pytest.raises(InputError, match="limit"):
        pack.set(place, value).open()


def test_edits_stand_in_for_files_and_change_only_the_layers_that_use_them(pack):
    saved = pack.open()
    edit = SCRIPT.replace("0.03", "0.04")
    edited = pack.open(edits={"fields.lua": edit})
    changed = {name for name, layer in edited.layers.items() if layer.digest != saved.layers[name].digest}
    assert changed == {"spots", "top_block", "top_y"}
    assert edited.texts["fields.lua"] == edit
    assert edited.digest != saved.digest
    assert (pack.folder / "fields.lua").read_text("utf-8") == SCRIPT
    assert {path.name for path in edited.files} == set(pack.files)


def test_scripts_share_one_time_limit(pack, monkeypatch):
    monkeypatch.setattr("viewer.engines.omnigrid.fields.MAX_SECONDS", 0)
    world = pack.open()
    assert "limit" in world.broken["patch"].cause
    assert world.probe(0, 0) == {}
