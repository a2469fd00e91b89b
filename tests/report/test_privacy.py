"""Shared files name no folder outside the world, and a rewritten report keeps nothing that was withdrawn."""

import json
import shutil

import pytest
from pypdf import PdfReader

from tests.report.private_pack import PRIVATE, SCRIPTS, write_private_pack
from tests.report.samples import HILLS, report_of, request_of, write_tiles
from tests.report.test_formats import FIXTURES, SUFFIXES, files_under, words_of
from tests.worlds import write_pack
from viewer.core.problems import InputError, Problem
from viewer.engines.source import Source
from viewer.report.files import read_for_recheck, read_report, write_report, write_view
from viewer.report.model import Status


@pytest.fixture
def home(tmp_path, qapp):
    (folder := tmp_path / "Some Artist" / "Client Work").mkdir(parents=True)
    return folder


@pytest.fixture
def out(tmp_path):
    (folder := tmp_path / "out").mkdir()
    return folder


def private_words_in(folder):
    """In the bytes of every file, and in what a reader of a report sees or can unpack."""
    texts = []
    for path, content in files_under(folder).items():
        texts.append(content.decode("latin-1"))
        if path.suffix in SUFFIXES:
            texts += [words_of(path), str(read_report(path))]
        if path.suffix == ".pdf":
            texts.append(str(PdfReader(path).metadata))
    return [text[max(found.start() - 60, 0) :][:120] for text in texts for found in PRIVATE.finditer(text)]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_report_names_files_without_their_folders(seamscope, home, out, suffix):
    pack, report = write_private_pack(home / "pack"), out / f"r{suffix}"
    assert seamscope("report", pack, "--size", 64, 48, "--out", report).status == 1
    assert not private_words_in(out)
    words = words_of(report)
    assert all(f"names '{name}', which" in words for name in SCRIPTS.values())
    assert "too steep (plain.lua:2)" in words and "the script raises an error (loud.lua:2)" in words


def test_the_user_sees_paths_and_messages_as_written(home):
    world = Source((str(write_private_pack(home / "pack")),)).open()
    shown = "\n".join(map(str, (*world.problems, *world.common_faults())))
    assert all(path.replace("///", "/") in shown for path in SCRIPTS)
    assert r"cannot open C:\Users\Some Artist" in shown and "see Art Team/notes.txt" in shown


def test_a_syntax_error_quotes_the_script_only_to_the_user(home):
    problem = Source((str(write_pack(home / "pack", typo='return 1 "words"')),)).open().broken["typo"]
    assert "near '\"words\"'" in str(problem) and "words" not in str(problem.shared())


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_recheck_repeats_no_folder_from_an_old_report(seamscope, home, out, suffix):
    earlier, report = FIXTURES / "report-1-paths.md", out / f"r{suffix}"
    assert PRIVATE.search(earlier.read_text(encoding="utf-8"))
    pack = write_pack(home / "pack")
    seamscope("report", pack, "--since", earlier, "--out", report)
    assert not private_words_in(out)
    assert "names 'a.lua', which" in words_of(report)


def test_a_recheck_knows_the_unreadable_scripts_of_an_old_report(seamscope, home, out):
    pack = write_private_pack(home / "pack")
    if not (pack / "Secret Project").is_symlink():
        pytest.skip("symbolic links cannot be made here")
    seamscope("report", pack, "--since", FIXTURES / "report-1-paths.md", "--out", out / "r.html")
    issues = read_report(out / "r.html")[0].issues
    assert not private_words_in(out)
    for text in (*(f"names '{name}'" for name in SCRIPTS.values()), "loud.lua", "patchy.lua", "sand.png"):
        assert [issue.status for issue in issues if text in issue.text] == [Status.STILL], text


def test_a_recheck_reads_the_findings_of_today_unchanged(seamscope, home, out):
    seamscope("report", write_private_pack(home / "pack"), "--size", 64, 48, "--out", out / "r.html")
    assert read_for_recheck(out / "r.html")[0].issues == read_report(out / "r.html")[0].issues


def write_data_pack(folder):
    folder.mkdir()
    (folder / "pack.mcmeta").write_text(json.dumps({"pack": {"pack_format": 61, "description": ""}}))
    return folder


def write_tiles_and_a_stray(folder):
    (write_tiles(folder, height=1) / "stray.exr").write_bytes(b"v/1\1\2\0\0\0broken")
    return folder


@pytest.mark.parametrize(
    ("write", "layer"),
    [
        (lambda folder: write_pack(folder, hills=HILLS), "hills"),
        (write_tiles_and_a_stray, "height"),
        (write_data_pack, "temperature"),
    ],
    ids=["pack", "tiles", "data pack"],
)
def test_no_file_tells_where_its_world_lies(seamscope, home, out, write, layer):
    world = write(home / "world")
    seamscope("report", world, "--size", 64, 48, "--out", out / "r.html")
    for suffix in (".pdf", ".md"):
        write_report(*read_report(out / "r.html"), out / f"r{suffix}")
    seamscope("render", world, "--size", 64, 48, "--out", out / "shot.png")
    for name in ("values.png", "values.tif", "values.npy"):
        seamscope("export", world, "--layer", layer, "--size", 8, 8, "--scale", 1, "--out", out / name)
    write_view(request_of(world).recipe(), out / "view.seamview")
    assert len(list(out.iterdir())) == 9
    assert not private_words_in(out)


@pytest.mark.parametrize(
    ("file", "shared"),
    [*((path, name) for path, name in SCRIPTS.items() if path[0] not in "OS"), ("lua/a.lua", "lua/a.lua")],
)
def test_a_shared_problem_keeps_only_a_path_inside_the_world(file, shared):
    assert str(Problem("is 1/8", file, 3, detail=file).shared()) == f"{shared}:3: is 1/8"


def test_rewriting_markdown_removes_what_was_withdrawn(pack, out):
    write_report(*report_of(request_of(pack, ["hills"]), note="withdrawn"), out / "r.md")
    write_report(*(wanted := report_of(request_of(pack))), out / "r.md")
    assert sorted(path.suffix for path in (out / "r-files").iterdir()) == [".json", ".png"]
    assert b"withdrawn" not in b"".join(files_under(out).values())
    assert read_report(out / "r.md") == wanted


def test_rewriting_markdown_removes_old_files_but_not_the_users(pack, out):
    folder = shutil.copytree(FIXTURES / "report-1-files", out / "r-files")
    old = set(folder.iterdir())
    own = {folder / name: b"mine" for name in ("notes.txt", "0123456789abcdef.png", "0123456789abcdef.json")}
    own[folder / "copy.png"] = next(folder.glob("*.png")).read_bytes()
    for path, content in own.items():
        path.write_bytes(content)
    write_report(*report_of(request_of(pack)), out / "r.md")
    left = files_under(folder)
    assert own.items() <= left.items() and not old & left.keys()


def test_a_renamed_markdown_report_keeps_its_files(pack, out):
    write_report(*(first := report_of(request_of(pack, ["hills"]))), out / "r.md")
    (out / "r.md").rename(out / "first.md")
    write_report(*report_of(request_of(pack)), out / "r.md")
    assert read_report(out / "first.md") == first


def test_files_that_cannot_be_removed_are_an_error(pack, out, monkeypatch):
    write_report(*report_of(request_of(pack, ["hills"])), out / "r.md")
    wanted = report_of(request_of(pack))

    def refuse(path, missing_ok=False):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(type(out), "unlink", refuse)
    with pytest.raises(InputError, match="cannot be removed: Permission denied"):
        write_report(*wanted, out / "r.md")
    assert read_report(out / "r.md") == wanted


@pytest.mark.parametrize("path", [r"C:\Users\Some Artist", "/home/carol/", "../carol.smith"])
def test_a_script_path_that_ends_in_a_folder_shows_no_name(home, path):
    file = write_pack(home / "pack") / "worldgen.json"
    worldgen = json.loads(file.read_text("utf-8"))
    worldgen["fields"].append({"id": "lost", "dimension": "2d", "script": path})
    file.write_text(json.dumps(worldgen))
    problem = Source((str(file.parent),)).open().broken["lost"]
    assert PRIVATE.search(str(problem)) and not PRIVATE.search(str(problem.shared()))
