import os
import stat
import threading

import pytest

from tests.links import make_link
from viewer.core import saving
from viewer.core.files import write_atomically
from viewer.core.paths import DATA
from viewer.core.problems import InputError
from viewer.core.saving import save_copy, save_edits

BEFORE = {"a.lua": "\ufeffa = 1 -- \udce9\r\n", "sub/b.json": "{}", "c.lua": "c"}
AFTER = {**BEFORE, "a.lua": "\ufeffa = 2 -- \udce9\r\n", "sub/b.json": "[]"}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "pack" / "sub").mkdir(parents=True)
    for name, text in BEFORE.items():
        (tmp_path / "pack" / name).write_bytes(text.encode(errors="surrogateescape"))
    return tmp_path / "pack"


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {
        path.relative_to(folder).as_posix(): path.read_bytes().decode(errors="surrogateescape")
        for path in files
    }


def test_only_changed_files_are_written(folder):
    os.utime(folder / "c.lua", (1, 1))
    assert save_edits(folder, BEFORE, AFTER) == ["a.lua", "sub/b.json"]
    assert contents(folder) == AFTER
    assert (folder / "c.lua").stat().st_mtime == 1


@pytest.mark.parametrize("name", ["sub/b.json", "c.lua"])
def test_a_change_on_disk_stops_every_write(folder, name):
    (folder / name).write_text("theirs")
    with pytest.raises(InputError, match=f"{name}: has changed on disk"):
        save_edits(folder, BEFORE, AFTER)
    assert contents(folder) == {**BEFORE, name: "theirs"}


def test_a_failed_write_undoes_the_others(folder, monkeypatch):
    def write(path, content):
        if path.name == "b.json":
            raise InputError("the disk is full")
        write_atomically(path, content)

    monkeypatch.setattr(saving, "write_atomically", write)
    with pytest.raises(InputError, match="full"):
        save_edits(folder, BEFORE, AFTER)
    assert contents(folder) == BEFORE


@pytest.mark.parametrize("name", ["../outside.lua", "link/outside.lua"])
def test_nothing_is_written_outside(folder, tmp_path, name):
    if name.startswith("link"):
        make_link(folder / "link", tmp_path)
    with pytest.raises(InputError, match="outside the pack"):
        save_edits(folder, BEFORE, {name: "x"})
    with pytest.raises(InputError, match="outside the pack"):
        save_copy(folder, {name: "x"}, tmp_path / "copy")
    assert list(tmp_path.iterdir()) == [folder]


def test_a_bundled_pack_is_only_copied():
    with pytest.raises(InputError, match="save a copy"):
        save_edits(DATA / "worlds" / "classic", {}, {})


@pytest.mark.parametrize("exists", [False, True])
def test_a_copy_is_whole_and_writable(folder, tmp_path, exists):
    (folder / "targets.toml").write_text("side")
    (folder / "a.lua").chmod(0o444)
    if exists:
        (tmp_path / "copy").mkdir()
    save_copy(folder, AFTER, tmp_path / "copy")
    assert contents(tmp_path / "copy") == {**AFTER, "targets.toml": "side"}
    assert (tmp_path / "copy" / "a.lua").stat().st_mode & stat.S_IWUSR
    assert contents(folder) == {**BEFORE, "targets.toml": "side"}


def test_a_link_in_a_copy_never_leads_back_to_the_original(folder, tmp_path):
    make_link(folder / "alias.lua", folder / "c.lua")
    save_copy(folder, {"c.lua": "c", "alias.lua": "new"}, tmp_path / "copy")
    assert ((folder / "c.lua").read_text("utf-8"), (tmp_path / "copy" / "alias.lua").read_text("utf-8")) == (
        "c",
        "new",
    )


@pytest.mark.parametrize(
    ("destination", "cause"), [(".", "already exists"), ("pack/sub/new", "inside the pack")]
)
def test_a_copy_overwrites_nothing(folder, tmp_path, destination, cause):
    with pytest.raises(InputError, match=cause):
        save_copy(folder, AFTER, tmp_path / destination)
    assert contents(folder) == BEFORE


@pytest.mark.skipif(os.name != "nt", reason="other systems allow these names")
@pytest.mark.parametrize("name", ["nul", "a?.png", "a|b.png"])
def test_a_name_that_windows_forbids_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="cannot be written"):
        write_atomically(tmp_path / name, b"x")
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name != "nt", reason="other systems replace an open file")
def test_a_save_outlasts_a_brief_reader(tmp_path):
    (file := tmp_path / "a.lua").write_bytes(b"old")
    with file.open("rb") as reader:
        threading.Timer(0.05, reader.close).start()
        write_atomically(file, b"new")
    assert file.read_bytes() == b"new"
