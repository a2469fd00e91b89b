import errno
import shlex
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from tests.images import pixels_of
from tests.report.samples import report_of, request_of, write_tiles
from viewer.core.grid import Area
from viewer.core.problems import InputError
from viewer.render.camera import Camera, Viewport
from viewer.render.marks import Mark, Shape
from viewer.render.view_kinds import ViewKind
from viewer.report.building import tray_report
from viewer.report.command import quoted
from viewer.report.destination import check_destination
from viewer.report.figures import FigureRenderer
from viewer.report.files import read_report, write_report
from viewer.report.outline import outline
from viewer.report.overview import pointers_of
from viewer.report.pointers import PointedPlace, pointer_marks
from viewer.report.recheck import recheck


@pytest.mark.slow
def test_a_seam_is_numbered_located_and_left_bare(seamscope, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_tiles(tmp_path / "my tiles", height=2)
    assert seamscope("report", "my tiles", "--size", 400, 300, "--out", "r.pdf").status == 1
    report, images = read_report(Path("r.pdf"))
    seam, sheet = report.entries
    (box,) = report.overview.recipes[0].view.notes
    assert box.label == "1" and Area(box.x, box.z, box.to_x - box.x + 1, box.to_z - box.z + 1).holds(
        Area(96, 64, 32, 32)
    )
    raking, terrain, _ = seam.recipes
    assert raking.view.light.elevation <= 20 and terrain.view.kind is ViewKind.TERRAIN
    assert not any(each.view.notes or each.view.grids or each.captioned for each in (raking, terrain))
    assert sheet.recipes[0].view.kind is ViewKind.BORDERS

    pages = PdfReader("r.pdf").pages
    texts = [page.extract_text().replace("\t", " ") for page in pages]
    first = texts[0]
    assert pages[0].images and "height_x3_y2.npy" in first and "glaring seam" in first
    before, appendix = "\n".join(texts).split("Appendix: commands")
    commands = [line.strip() for line in appendix.splitlines() if "seamscope render" in line]
    assert "seamscope render" not in before
    shots = [figure for entry in report.all_entries for figure in entry.figures if figure.recipe]
    for command, figure in zip(commands, shots, strict=True):
        _, *arguments = shlex.split(command)
        assert seamscope(*arguments) == (0, "", "")
        Path("shot.png").write_bytes(images[figure.picture])
        assert np.array_equal(pixels_of(arguments[-1]), pixels_of("shot.png")), command


def test_the_scans_pins_are_no_notes_and_lie_beneath_them(pack):
    own, pin = Mark(Shape.TEXT, 0, 0, 0, 0, "mine"), Mark(Shape.PIN, 4, 4, 4, 4, "1. wall", automatic=True)
    report, _ = report_of(request_of(pack, notes=(own, pin)))
    arrow, top = report.entries[0].recipes[0].view.notes
    assert (arrow.shape, arrow.label, top) == (Shape.ARROW, "", own)
    assert [point.detail for point in outline(report, "r.html").points] == ["Text: “mine”"]


def test_the_overview_of_a_tray_numbers_the_notes_and_names_those_outside(pack):
    renderer, near = FigureRenderer(), request_of(pack, ["hills"])
    far = request_of(pack, ["hills"], camera=Camera().at(10**20, 0))
    entries = [renderer.view(each, "A view", note) for each, note in ((near, ""), (near, "a"), (far, "b"))]
    (figure,) = tray_report("", entries, near, renderer, lambda *_: None).overview.figures
    assert [mark.label for mark in figure.recipe.view.notes] == ["2"]
    assert "Outside this picture: 3." in figure.caption


def test_arrows_stand_off_and_share_a_label_where_they_crowd():
    view = Viewport(Camera(scale=Fraction(2)), 400, 300)
    places = {"1": (-390, -290), "2": (-388, -290), "3": (390, 290), "4": (5000, 0)}
    marks = pointer_marks([PointedPlace(place, label=label) for label, place in places.items()], view, 1)
    assert [mark.label for mark in marks] == ["", "1, 2", "3"]
    assert all(view.area.contains(mark.x, mark.z) for mark in marks)
    assert all(mark.to_x != x and mark.to_z != z for mark in marks for x, z in places.values())


def test_no_page_but_the_last_is_a_third_empty(pack, tmp_path):
    sizes = [(300, 700), (900, 500), (200, 120), (700, 640), (700, 640), (900, 300), (300, 700)]
    write_report(*report_of(*(request_of(pack, size=size) for size in sizes)), path := tmp_path / "r.pdf")
    *full, _ = PdfReader(path).pages
    assert len(full) >= 3
    for page in full:
        heights = []

        def note(operator, _, matrix, text_matrix, heights=heights):
            if operator in (b"Do", b"Tj"):
                heights.append(matrix[5] + matrix[3] * text_matrix[5] * (operator == b"Tj"))

        page.extract_text(visitor_operand_before=note)
        above_footer = [each for each in heights if each > 45]  # points
        assert min(above_footer) < float(page.mediabox.height) / 3


@pytest.mark.parametrize(
    ("word", "spelling"),
    [
        ("./my-pack", "./my-pack"),
        ("weight:core:desert", "weight:core:desert"),
        ("./it's a pack", '"./it\'s a pack"'),
        ("a,b", '"a,b"'),  # PowerShell's list
        ("@x", '"@x"'),
        ("R&D (50%)", '"R&D (50%)"'),
        ("", '""'),
        ("$HOME's", "'$HOME'\\''s'"),
        ("%PATH%", "'%PATH%'"),
    ],
)
def test_a_word_is_quoted_for_every_shell_that_can_read_it(word, spelling):
    assert quoted(word) == spelling and shlex.split(spelling) == [word]


def test_a_pdf_that_is_open_in_a_viewer_gets_advice(pack, tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    report, images = report_of(request_of(pack))
    write_report(report, images, path := tmp_path / "r.pdf")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(InputError, match="open in another program"):
        write_report(replace(report, title="Later"), images, path)
    assert read_report(path)[0] == report
    with monkeypatch.context() as locked, pytest.raises(InputError, match="open in another program"):
        locked.setattr(Path, "open", refuse)
        check_destination(path)


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows refuses to replace an open file")
def test_a_pdf_that_is_really_held_open_gets_advice_and_stays_whole(pack, tmp_path):
    report, images = report_of(request_of(pack))
    write_report(report, images, path := tmp_path / "r.pdf")
    with path.open("rb"), pytest.raises(InputError, match="open in another program"):
        write_report(replace(report, title="Later"), images, path)
    assert read_report(path)[0] == report and not list(tmp_path.glob(".seamscope-*"))


def test_facts_stay_on_the_page_of_their_picture(pack, tmp_path):
    sizes = [(600, height) for height in (620, 230, 380, 310, 500, 700, 180, 440, 560, 280)]
    write_report(*report_of(*(request_of(pack, size=size) for size in sizes)), path := tmp_path / "r.pdf")
    for page in PdfReader(path).pages:
        pictures = sum(operator == b"Do" for _, operator in page.get_contents().operations)
        words = page.extract_text().split()
        assert words.count("Centre") == words.count("Seed") == pictures


@pytest.mark.slow
def test_a_report_says_how_the_files_were_read(seamscope, tmp_path):
    rows, columns = np.mgrid[:96, :96]
    tenths = (101_000 + 900 * np.sin(rows / 17) * np.cos(columns / 23)).astype(int)
    picture = np.stack([tenths >> 16, tenths >> 8 & 255, tenths & 255], -1).astype(np.uint8)
    Image.fromarray(picture).save(file := tmp_path / "terrain.png")
    seamscope("report", file, "--size", 200, 150, "--out", tmp_path / "r.md")
    _, section = (tmp_path / "r.md").read_text("utf-8").rsplit("How the files were read", 1)
    assert "terrain.png: holds heights packed as terrain-rgb" in section


@pytest.mark.parametrize(
    ("mark", "place"),
    [
        (Mark(Shape.ARROW, -90, 0, 60, 40, "here"), (60, 40)),
        (Mark(Shape.BOX, 20, -40, 40, -20, "here"), (30, -30)),
        (Mark(Shape.PIN, 9000, 0, 9000, 0, "out of the picture"), (0, 0)),
    ],
)
def test_the_overview_points_where_the_author_did(pack, mark, place):
    report, _ = report_of(request_of(pack, notes=(mark,)), note="Look")
    assert [pointer.place for pointer in pointers_of(report)] == [place]


def test_a_page_names_the_section_that_it_continues(pack, tmp_path):
    report, images = report_of(request_of(pack), request_of(pack), title="Cliff", note="A line\n" * 90)
    write_report(report, images, path := tmp_path / "r.pdf")
    texts = [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]
    continued = [text[:18] for text in texts if "Continued" in text]
    assert list(dict.fromkeys(continued)) == ["Continued: 1 Cliff", "Continued: 2 Cliff"]


def test_a_recheck_does_not_draw_the_earlier_seams_on_todays_picture(pack):
    own, box = Mark(Shape.TEXT, 0, 0, 0, 0, "mine"), Mark(Shape.BOX, 4, 4, 40, 40, "1. wall", automatic=True)
    renderer, request = FigureRenderer(), request_of(pack, notes=(own, box))
    earlier = tray_report("", [renderer.view(request, "A view", "")], request, renderer, lambda *_: None)
    entry = recheck(earlier, request_of(pack), renderer).entries[0]
    assert len(entry.before[0].recipe.view.notes) == 2 and entry.recipes[0].view.notes == (own,)
