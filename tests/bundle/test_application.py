"""The built bundle works with no Python, in an empty home folder, and compiles nothing."""

import json
import os
import runpy
import shutil
import sys
import time

import numpy as np
import pypdf
import pytest
import tifffile
from PIL import Image, ImageGrab

from tests.engines.minecraft.saves import writing
from tests.reference import REFERENCE
from tests.worlds import write_pack
from viewer.cli import COMMANDS


@pytest.fixture(autouse=True)
def nothing_fails_or_compiles(bundle, request):
    yield
    assert "ERROR" not in bundle.log()
    assert bool(bundle.compiled()) == ("compiles_its_own" in request.node.name)


def assert_gives_the_engines_numbers(bundle):
    pack = REFERENCE / "omnigrid/masks"
    case = json.loads((pack / "expected.json").read_bytes())["cases"][1]
    found = json.loads(bundle("probe", pack, "--seed", case["seed"], "--at", case["x"], case["z"], "--json"))
    for name in ("temperature", "rainfall", "woods_mask"):
        assert found["values"][name] == pytest.approx(case["fields"][name], abs=1e-9)


def test_it_gives_the_engines_numbers(bundle):
    assert_gives_the_engines_numbers(bundle)


def test_every_command_is_there(bundle):
    listed = bundle("--help")
    assert all(command in listed for command in COMMANDS)


def colours(picture):
    return np.asarray(picture.convert("RGB"), np.uint32) @ np.array([65536, 256, 1], np.uint32)


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS lets no program see the screen unasked")
def test_the_window_shows_a_map(bundle):
    bundle("render", "broad", "--bare", "--out", "map.png")
    with Image.open(bundle.home / "map.png") as drawn:
        land = [colour for colour in np.unique(colours(drawn)) if len(set(int(colour).to_bytes(3))) == 3]

    def share_of_map():
        return np.isin(colours(ImageGrab.grab()), land).mean()

    assert share_of_map() < 0.02
    windowed = bundle.program.with_name("seamscope-window.exe") if sys.platform == "win32" else None
    with bundle.start(program=windowed) as window:
        try:
            deadline = time.monotonic() + 120
            while share_of_map() < 0.1:
                assert window.poll() is None, window.stderr.read()
                assert time.monotonic() < deadline
                time.sleep(0.5)
        finally:
            window.terminate()


def test_it_scans_mends_and_reports_a_tile_set(bundle):
    runpy.run_path(str(REFERENCE / "inputs/export_tiles.py"))["write"](bundle.home / "tiles")
    for file in (bundle.home / "tiles").iterdir():
        if not file.name.startswith("Height"):
            file.unlink()
    (finding,) = json.loads(bundle("seams", "tiles", "--json", status=1))["findings"]
    assert "Height_x2_y1" in json.dumps(finding)
    bundle("mend", "tiles", "--out", "mended")
    bundle("report", "tiles", "--out", "report.pdf", status=1)
    pages = pypdf.PdfReader(bundle.home / "report.pdf").pages
    assert "Height_x2_y1" in "".join(page.extract_text() for page in pages)
    assert any(page.images for page in pages)


def test_it_reports_a_pack_and_the_report_opens_again(bundle):
    bundle("report", "broad", "--size", 600, 400, "--out", "report.html")
    assert "desert" in (bundle.home / "report.html").read_text("utf-8")
    bundle("render", "--view", "report.html", "--out", "again.png")
    bundle("render", "broad", "--3d", 30, 40, "--size", 300, 200, "--out", "3d.png")
    with Image.open(bundle.home / "3d.png") as picture:
        assert len(np.unique(colours(picture))) > 100


def test_it_tunes_a_pack(bundle):
    pack = write_pack(bundle.home / "pack", bog="local FROM = 0.3\nreturn noise2(0.01, 1) - FROM")
    (pack / "seamscope-targets.toml").write_text(
        'version = 1\n[[target]]\nshare = "bog > 0.5"\nmin = "8%"\nmax = "12%"'
    )
    assert "+local FROM" in bundle("tune", pack)


def test_it_maps_minecraft_and_makes_room_for_mods(bundle):
    case = json.loads((REFERENCE / "minecraft/expected-vanilla.json").read_bytes())["cases"][0]
    place = "--seed", case["seed"], "--at", case["x"], case["z"], "--y", case["y"]
    assert (
        json.loads(bundle("probe", "minecraft:1.21.4", *place, "--json"))["values"]["biome"] == case["biome"]
    )
    bundle("allocate", "desert-mods", "--out", "room.zip")
    assert (bundle.home / "room.zip").stat().st_size


def test_it_finds_a_foreign_chunk_in_a_save(bundle):
    chunks = {
        at: writing.chunk(*at, writing.columns(writing.hills(*at, 15 * (at == (-2, 1))), 80), writing.V1_16)
        for at in writing.square(7, -4)
    }
    writing.write_regions(bundle.home / "save/region", chunks)
    bundle("chunks", writing.write_level(bundle.home / "save", version=writing.V1_16), "--out", "chunks.csv")
    assert (bundle.home / "chunks.csv").read_text("utf-8").split() == ["-1;0;-2;1"]


def test_it_reads_every_raster_format(bundle):
    (folder := bundle.home / "maps").mkdir()
    values = np.full((32, 32), 200, np.uint8)
    for name in ("lzw", "deflate", "packbits", "lzma", "zstd", "lerc", "jpeg", "jpeg2000", "png"):
        tifffile.imwrite(folder / f"{name}-packed.tif", values, compression=name)
    tifffile.imwrite(folder / "predicted.tif", values.astype("f4"), compression="deflate", predictor=True)
    found = json.loads(bundle("probe", folder, "--at", 3, 3, "--json"))["values"]
    assert len(found) == len(list(folder.iterdir())) and set(found.values()) <= {200, 200 / 255}
    for case in json.loads((REFERENCE / "rasters/cases.json").read_bytes()):
        if case["case"].startswith(("format-", "exr-alpha")):
            bundle("seams", REFERENCE / "rasters" / case["path"], *case["args"], status=case["want_exit"])


def test_a_decoder_that_is_left_out_is_named(bundle):
    tifffile.imwrite(bundle.home / "rare.tif", np.zeros((32, 32), np.uint8), compression="jpegxl")
    assert "rare.tif: is compressed in a way" in bundle("seams", "rare.tif", status=2)


def test_with_damaged_kernels_it_compiles_its_own(bundle, tmp_path):
    home = bundle.program.parents[2 if sys.platform == "darwin" else 0]
    link = shutil.copy if sys.platform == "win32" else os.link
    copy = shutil.copytree(home, tmp_path / home.name, symlinks=True, copy_function=link)
    damaged = [file for file in copy.rglob("compiled/*/*/look_up-*") if not file.is_symlink()]
    assert damaged
    for file in damaged:
        file.unlink()
        file.write_bytes(b"damaged")
    bundle.program = copy / bundle.program.relative_to(home)
    assert_gives_the_engines_numbers(bundle)


@pytest.mark.skipif(sys.platform != "linux", reason="the launcher is for Linux")
def test_the_launcher_gives_a_command_but_replaces_no_other(bundle):
    (link := bundle.home / ".local/bin/seamscope").parent.mkdir(parents=True)
    link.write_text("another")
    assert "left as it is" in bundle("install-launcher") and link.read_text() == "another"
    link.unlink()
    link.symlink_to("moved")
    bundle("install-launcher")
    entry = (bundle.home / ".local/share/applications/seamscope.desktop").read_text("utf-8")
    assert f'Exec="{bundle.program}" %F' in entry
    bundle.program = link
    assert_gives_the_engines_numbers(bundle)


def test_it_carries_its_licence_notices(bundle):
    (file, *_) = bundle.program.parents[1 if sys.platform == "darwin" else 0].rglob("Licences.txt")
    text = file.read_text("utf-8")
    assert all(words in text for words in ("LESSER GENERAL PUBLIC", "SIL Open Font", "LLVM", "NumPy", "Lua"))
