"""Files as people really save them, and terminals as they really are."""

import json
import os
import signal
import sys

import pytest

from tests.cli.conftest import seamscope  # noqa: F401 - a fixture
from tests.engines.minecraft import packs as game
from tests.engines.omnigrid.packs import Pack
from tests.report.samples import write_tiles
from tests.robustness import samples
from tests.robustness.children import finish, start


def pack(folder):
    Pack(folder).add_field("mixed", "-- Prés salés\nreturn #[[\na\nb]] + noise2(0.1, 1)").write()
    return "probe", folder, "--at", 5, 7, "--json"


def data_pack(folder):
    return "probe", game.write_pack(folder, samples.DATA_PACK), "--at", 500, 7, "--json"


def targets(folder):
    (Pack(folder).write() / "seamscope-targets.toml").write_bytes(samples.TARGETS.encode())
    return "coverage", folder, "--layer", "patch", "--center", 0, 0, "--size", 128, 128, "--json"


def marks(folder):
    mark = '[[intended]]\nlayer = "élevé"\nkind = "step"\nsize = 9\narea = [0, 0, 192, 192]\n'
    (write_tiles(folder, élevé=1) / "seamscope-seams.toml").write_bytes(f"version = 1\n{mark}".encode())
    return "seams", folder, "--json"


def claims(folder):
    (folder / "déserts salés.toml").write_bytes(samples.CLAIMS.encode())
    return "probe", folder, "--json"


def view(folder):
    (folder / "ma vue.seamview").write_bytes((samples.FIXTURES / "view-1.seamview").read_bytes())
    return "render", "--view", folder / "ma vue.seamview", "--bare", "--out", folder / "carte é.png"


@pytest.mark.parametrize("write", [pack, data_pack, targets, marks, claims, view])
def test_a_file_saved_on_windows_in_an_accented_folder_reads_the_same(write, tmp_path, seamscope):  # noqa: F811
    results = []
    for parent, on_windows in (("plain", False), ("Mes créations [2] & 沙漠", True)):
        (folder := tmp_path / parent / "world").mkdir(parents=True)
        arguments = write(folder)
        for file in folder.rglob("*.*") if on_windows else ():
            if file.suffix != ".npy":
                file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
        status, out, errors = seamscope(*arguments)
        assert status in (0, 1), errors
        figures = json.loads(out or "{}")
        figures.pop("problems", None)  # the engine refuses a script with a byte-order mark
        results.append((status, figures, [file.read_bytes() for file in folder.glob("*.png")]))
    assert results[0] == results[1]
    assert any(results[0][1:])


def test_letters_that_the_output_cannot_hold_are_escaped(tmp_path):
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    status, out, errors = finish(start("viewer", "probe", write_tiles(tmp_path, 沙漠é=0), env=env))
    assert (status, errors) == (0, "")
    assert b"\\u6c99\\u6f20\xe9" in out


def test_a_closed_pipe_ends_a_command_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    child = start("viewer", "--version", stdout=writing)
    os.close(writing)
    assert finish(child)[2] == ""


@pytest.mark.skipif(sys.platform == "win32", reason="has no such signal")
def test_ctrl_c_ends_an_export_quietly_and_leaves_no_file(tmp_path, qtbot):
    (folder := tmp_path / "out").mkdir()
    child = start("viewer", "render", "broad", "--size", 2000, 30_000, "--out", folder / "map.png")
    try:
        qtbot.waitUntil(lambda: any(folder.iterdir()), timeout=120_000)
    finally:
        child.send_signal(signal.SIGINT)
        status, _, errors = finish(child)
    assert (status, errors, list(folder.iterdir())) == (130, "", [])
