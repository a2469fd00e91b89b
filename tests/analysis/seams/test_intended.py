from dataclasses import replace

import pytest

from viewer.analysis.seams import Finding, SeamKind
from viewer.analysis.seams.intended import apply_marks, load_marks, mark, marks_file, unmark
from viewer.core.grid import Area, GridLevel
from viewer.core.problems import InputError

FAR = 10**40
WALL = Finding(
    layer="height",
    kind=SeamKind.WALL,
    level=GridLevel("chunk", 16, 16),
    axis="x",
    x=FAR,
    z=5,
    extent=Area(FAR - 1, 0, 34, 34),
    whole_grid=False,
    edges=4,
    size=2.0,
    contrast=9.0,
    confidence=1.0,
)
CREASE = replace(WALL, kind=SeamKind.CREASE, whole_grid=True)


@pytest.fixture
def path(tmp_path):
    return marks_file(tmp_path)


def is_intended(path, finding):
    return apply_marks([finding], load_marks(path))[0].intended


def test_the_file_is_beside_the_world(tmp_path):
    assert marks_file(tmp_path) == tmp_path / "seamscope-seams.toml"
    assert marks_file(tmp_path / "a.png") == tmp_path / "a.png.seams.toml"


def test_a_mark_covers_the_same_seam_and_no_other(path):
    assert not is_intended(path, WALL)
    mark(path, WALL)
    assert is_intended(path, WALL)
    assert is_intended(
        path, replace(WALL, kind=SeamKind.CLIPPED_FEATURE, extent=Area(FAR, 3, 2, 9), level=None)
    )
    for change in (
        {"layer": "rain"},
        {"size": 9.0},
        {"extent": Area(0, 0, 34, 34)},
        {"extent": Area(FAR, 0, 900, 34)},
        {"kind": SeamKind.STEP},
    ):
        assert not is_intended(path, replace(WALL, **change))


def test_a_seam_marked_while_partly_in_view_may_prove_longer(path):
    mark(path, replace(WALL, cut_off=True))
    assert is_intended(path, replace(WALL, extent=Area(FAR, 0, 900, 34)))


def test_a_grids_mark_holds_anywhere_and_under_any_name(path):
    mark(path, CREASE)
    assert is_intended(path, replace(CREASE, extent=Area(0, 0, 9, 9), level=GridLevel("16", 16, 16)))
    assert not is_intended(path, replace(CREASE, level=GridLevel("chunk", 16, 16, 8, 8)))
    assert [found.kind for found in apply_marks([CREASE, WALL], load_marks(path))] == [WALL.kind, CREASE.kind]


def test_marking_a_grown_seam_updates_its_mark(path):
    for size in (2.0, 2.0, 50.0):
        mark(path, replace(WALL, size=size))
    assert [known.size for known in load_marks(path)] == [50]


def test_comments_survive(path):
    mark(path, WALL, note='the "old" quarry\nby the river')
    with path.open("a") as stream:
        stream.write(
            "\n# agreed for the low-poly look\n[[intended]]\n"
            'layer = "height" # all\nkind = "crease"\nsize = 2\ngrid = 16\n'
        )
    unmark(path, WALL)
    assert "# agreed for the low-poly look\n[[intended]]" in path.read_text("utf-8")
    assert "# all" in path.read_text("utf-8")
    assert (is_intended(path, WALL), is_intended(path, CREASE)) == (False, True)
    unmark(path, CREASE)
    mark(path, WALL)
    assert (is_intended(path, WALL), is_intended(path, CREASE)) == (True, False)


def test_a_file_saved_on_windows_reads_the_same(path):
    mark(path, WALL)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    mark(path, CREASE)
    assert is_intended(path, WALL)
    assert is_intended(path, CREASE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 2", ":1: must start with"),
        ("version = 1\n\nsize = = 3", ":3: is not valid TOML"),
        ("version = 1\n[intended]\nsize = 1", "only a version and"),
        ('version = 1\n\n[[intended]]\nlayer = "a"\nkind = "wal"\nsize = 1', ":3: kind"),
        ('version = 1\n[[intended]]\nlayer = "a"\nkind = "wall"\nsize = 1', ":2: .*needs a grid or an area"),
        ('version = 1\n[[intended]]\nlayer = "a"\nkind = "step"\nsize = 1\ngrid = "chunk"', ":2: grid"),
    ],
)
def test_a_broken_file_is_explained_and_left_alone(path, text, message):
    path.write_text(text)
    with pytest.raises(InputError, match=message):
        mark(path, WALL)
    assert path.read_text("utf-8") == text


@pytest.mark.parametrize(
    ("marked", "found"),
    [
        (SeamKind.SIGN_BREAK, SeamKind.MIRROR),
        (SeamKind.STEP, SeamKind.MISSING_HALO),
        (SeamKind.STEP, SeamKind.CRACK),
    ],
)
def test_a_mark_covers_the_special_cases_of_its_kind(path, marked, found):
    mark(path, replace(CREASE, kind=marked))
    assert is_intended(path, replace(CREASE, kind=found))
