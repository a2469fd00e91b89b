import json
import shlex
import subprocess
import sys

import pytest

import viewer
from tests.images import pixels_of
from tests.worlds import write_pack


def test_help_loads_neither_qt_nor_numba():
    script = "import sys, viewer.cli; print(*sorted({'PySide6', 'numba'} & set(sys.modules)))"
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
        == "\n"
    )


def test_probe_keeps_every_digit(seamscope):
    result = seamscope("probe", "classic", "--at", "-1e30", "-5", "--seed", "-1", "--json")
    report = json.loads(result.out)
    assert (result.status, report["seed"], report["x"], report["z"]) == (
        0,
        str(2**64 - 1),
        str(-(10**30)),
        "-5",
    )
    assert report["values"] == viewer.open_world("classic", seed=2**64 - 1).probe(-(10**30), -5)


def test_render_shows_each_blocks_own_colour(seamscope, tmp_path):
    out = tmp_path / "map.png"
    view = ("--center", -3200, 640, "--size", 300, 200, "--scale", 32)
    assert seamscope("render", "broad", *view, "--layer", "biome", "--bare", "--out", out).status == 0
    world = viewer.open_world("broad")
    biomes = world.sample(["biome"], -3200 - 150 * 32, 640 - 100 * 32, 300, 200, 32)["biome"]
    colors = [
        0xFF000000 | red << 16 | green << 8 | blue
        for red, green, blue in world.layer("biome").category_colors
    ]
    assert pixels_of(out).tolist() == [[colors[index] for index in row] for row in biomes]


@pytest.mark.parametrize("size", [(1, 1), (64, 64), (300, 2000)])
def test_render_fits_its_overlays_to_any_size(seamscope, tmp_path, size):
    options = (
        "--layer",
        "desert_mask",
        "--grid",
        "chunk",
        "--grid",
        "48+8",
        "--scale",
        "1/4",
        "--center",
        7**70,
        0,
    )
    assert seamscope("render", "broad", "--size", *size, *options, "--out", tmp_path / "m.png").status == 0
    assert pixels_of(tmp_path / "m.png").shape == size[::-1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("render", "broad", "--layer", "dessert_mask"), "did you mean 'desert_mask'"),
        (("render", "broad", "--grid", "chunks"), "did you mean 'chunk'"),
        (("render", "broad", "--shade", "biome"), "holds categories"),
        (("render", "broad", "--center", "1e63", "0"), "outside the world"),
        (("render", "broad", "--size", "0", "10"), "--size"),
        (("render", "broad", "--scale", "-2"), "scale"),
        (("render", "clasic"), "did you mean 'classic'"),
        (("rendr", "broad"), "did you mean 'render'"),
    ],
)
def test_bad_input_gets_a_message_and_no_picture(seamscope, tmp_path, arguments, message):
    result = seamscope(*arguments, "--out", tmp_path / "m.png")
    assert result.status == 2 and message in result.err and not list(tmp_path.glob("*.png"))


def test_an_endless_script_is_named_and_the_other_layers_work(seamscope, tmp_path):
    pack = write_pack(tmp_path / "p", stuck="while true do end")
    result = seamscope("probe", pack)
    assert result.status == 2 and "stuck.lua:2" in result.err and "t:rock" in result.out
    assert seamscope("probe", pack, "--layer", "height").status == 0


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are for Linux")
def test_the_launcher_starts_this_installation(seamscope, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert seamscope("install-launcher").status == 0
    entry = dict(
        line.split("=", 1)
        for line in (tmp_path / "applications/seamscope.desktop").read_text("utf-8").splitlines()[1:]
    )
    command = [*shlex.split(entry["Exec"])[:-1], "--version"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout.startswith(
        "Seamscope"
    )
    assert (tmp_path / f"icons/hicolor/scalable/apps/{entry['Icon']}.svg").is_file()
    assert entry["MimeType"].split(";")[0] in (tmp_path / "mime/packages/seamscope.xml").read_text("utf-8")
