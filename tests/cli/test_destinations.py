import os
import shutil

import numpy as np
import pytest

from tests.links import make_link
from tests.worlds import write_pack
from viewer.core.files import write_atomically
from viewer.core.paths import DATA
from viewer.core.problems import InputError
from viewer.engines.source import Source

SMALL = ("--size", 64, 48)


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != "seamscope.log")
    return {file: file.read_bytes() for file in files}


@pytest.fixture
def refused(seamscope, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(cause, *arguments):
        before = contents(tmp_path)
        status, _, err = seamscope(*arguments)
        assert (status, cause in err) == (2, True), err
        assert contents(tmp_path) == before

    return run


@pytest.fixture
def raster(seamscope, tmp_path):
    assert seamscope("export", "broad", "--layer", "height", *SMALL, "--out", tmp_path / "h.png").status == 0
    return tmp_path / "h.png"


@pytest.mark.parametrize("name", ["h.png", "./sub/../h.png", "soft.png", "hard.png", "linked/h.png"])
def test_a_raster_is_not_written_over_under_any_name(refused, raster, tmp_path, name):
    (tmp_path / "sub").mkdir()
    if name in ("soft.png", "linked/h.png"):
        make_link(tmp_path / "soft.png", raster)
        make_link(tmp_path / "linked", tmp_path / "sub/..")
    (tmp_path / "hard.png").hardlink_to(raster)
    refused("being read", "render", "h.png", "--out", name)
    refused("being read", "export", "h.png", "--layer", "h", "--out", name)


def test_a_tile_folder_takes_no_raster_but_takes_other_files(refused, seamscope, tmp_path):
    (tiles := tmp_path / "r-files").mkdir()
    for x in range(2):
        np.save(tiles / f"h_x{x}_y0.npy", np.random.default_rng(x).random((16, 16)))
    refused("being read", "export", tiles, "--layer", "h", "--out", tiles / "h_x1_y0.npy")
    refused("a part of the tiles", "render", tiles, "--out", tiles / "map.PNG")
    refused("keep its pictures", "report", tiles, "--out", "r.md")
    assert seamscope("coverage", tiles, "--csv", tiles / "shares.csv").status == 0
    refused("has no seed", "coverage", tiles, "--seeds", 2)


def test_scripts_targets_and_claims_are_kept(refused, tmp_path):
    pack = write_pack(tmp_path / "pack", bog="return noise2(0.01, 1)")
    make_link(tmp_path / "out.csv", pack / "bog.lua")
    refused("being read", "coverage", pack, "--csv", "out.csv")
    (tmp_path / "t.csv").write_text("version = 1")
    refused("being read", "coverage", pack, "--targets", "t.csv", "--csv", "t.csv")
    (tmp_path / "claims.toml").write_text("version = 1")
    (tmp_path / "c.html").hardlink_to(tmp_path / "claims.toml")
    refused("being read", "conflicts", "claims.toml", "--report", "c.html")


def test_a_saved_view_and_an_earlier_report_are_kept(refused, seamscope, raster):
    assert seamscope("render", raster, *SMALL, "--out", "shot.png").status == 0
    refused("being read", "render", raster, "--view", "shot.png", "--out", "shot.png")
    refused("being read", "render", raster, "--view", "shot.png", "--out", raster)
    assert seamscope("render", raster, *SMALL, "--out", "shot.png").status == 0
    assert seamscope("report", raster, *SMALL, "--out", "r.md").status in (0, 1)
    refused("being read", "report", raster, "--since", "r.md", "--out", "r.md")
    raster.with_name("r.md").rename("renamed.md")
    refused("keep its pictures", "report", raster, "--since", "renamed.md", "--out", "r.md")


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (("render", "broad", "--out"), "a.png"),
        (("export", "broad", "--layer", "height", "--out"), "a.npy"),
        (("report", "broad", "--out"), "a.html"),
        (("coverage", "broad", "--csv"), "a.csv"),
        (("conflicts", "desert-mods", "--report"), "a.md"),
        (("allocate", "desert-mods", "--out"), "a.zip"),
    ],
)
def test_a_bad_destination_is_refused_before_the_world_opens(refused, tmp_path, monkeypatch, command, name):
    monkeypatch.setattr(Source, "open", lambda *_: pytest.fail("the work began"))
    (tmp_path / name).touch(0o444)
    (tmp_path / "folders" / name).mkdir(parents=True)
    is_new = name == "a.zip"
    refused("already exists" if is_new else "it is read-only", *command, name)
    refused("already exists" if is_new else "it is a folder", *command, f"folders/{name}")
    refused("there is no folder", *command, f"missing/{name}")
    if os.name == "posix":
        (tmp_path / "locked").mkdir(0o555)
        refused("is read-only", *command, f"locked/{name}")


def test_a_bad_new_folder_is_refused_before_the_fit(refused, tmp_path, monkeypatch):
    monkeypatch.setattr("viewer.analysis.tuning.tune", lambda *_: pytest.fail("the work began"))
    pack = write_pack(tmp_path / "pack", bog="return noise2(0.01, 1)")
    refused("inside the pack", "tune", pack, "--save-as", pack / "copy")
    refused("already exists", "tune", "classic", "--save-as", pack)
    refused("already exists", "conflicts", "desert-mods", "--derive", pack)


def test_a_read_only_script_is_refused_before_the_fit(refused, tmp_path, monkeypatch):
    monkeypatch.setattr("viewer.analysis.tuning.tune", lambda *_: pytest.fail("the work began"))
    pack = shutil.copytree(DATA / "worlds/classic", tmp_path / "pack")
    (pack / "scripts/desert_mask.lua").chmod(0o444)
    refused("desert_mask.lua: cannot be written: it is read-only", "tune", pack, "--write")


def test_the_writer_itself_spares_a_read_only_file(tmp_path):
    (file := tmp_path / "a").write_bytes(b"old")
    file.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        write_atomically(file, b"new")
    assert contents(tmp_path) == {file: b"old"}
