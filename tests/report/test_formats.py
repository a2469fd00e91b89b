import errno
import html
import json
import os
import re
from dataclasses import replace
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from pypdf import PdfReader

from tests.images import pixels_of
from tests.report.samples import AWKWARD, report_of, request_of
from tests.worlds import write_pack
from viewer.core.problems import InputError
from viewer.core.table import Bars, Table
from viewer.engines.raster.opening import open_raster
from viewer.engines.source import Source
from viewer.render.marks import Mark, Shape
from viewer.report.entry_store import EntryStore
from viewer.report.files import read_for_recheck, read_report, read_views, write_report
from viewer.report.outline import outline

FIXTURES = Path(__file__).parents[1] / "fixtures"
SUFFIXES = (".html", ".pdf", ".md")


def words_of(path):
    """What a reader sees, by way of other people's parsers."""
    if path.suffix == ".pdf":
        return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())
    text = path.read_text(encoding="utf-8")
    markup = MarkdownIt().enable("table").render(text) if path.suffix == ".md" else text
    assert "<b>" not in markup
    return html.unescape(re.sub(r"<script.*?</script>|<[^>]*>", "", markup, flags=re.DOTALL))


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_text_stays_as_typed_and_the_report_reads_back(pack, tmp_path, suffix):
    request = request_of(pack, notes=(Mark(Shape.TEXT, 0, 0, 0, 0, f"label {AWKWARD}"),))
    table = Table("Shares", ("Name", "Share"), ((f"cell {AWKWARD}", "5%"),))
    report, images = report_of(
        request, title=f"title {AWKWARD}", note=f"note {AWKWARD} end\n# 1. two\n3. three", tables=[table]
    )
    write_report(report, images, path := tmp_path / f"a report (1){suffix}")
    # Which other letters a PDF has depends on the machine's fonts.
    expected = AWKWARD.partition(" 沙")[0] if suffix == ".pdf" else AWKWARD
    words = words_of(path)
    assert all(f"{kind} {expected}" in words for kind in ("title", "note", "cell", "label"))
    assert "# 1. two" in words and "3. three" in words
    assert read_report(path) == (report, images)


def test_the_first_page_names_every_world_and_note(pack):
    notes = (Mark(Shape.ARROW, 0, 0, 9, 9, "this way"), Mark(Shape.BOX, 0, 0, 9, 9, "in here"))
    other = request_of(Source(("classic",), "5"))
    other = replace(
        other, view=replace(other.view, world=replace(other.view.world, variant=("1.0", "edited")))
    )
    first = outline(report_of(request_of(pack, notes=notes), other, title="")[0], "r.html")
    assert (
        first.title == "Report on it's a pack and classic" and "classic (1.0, edited), seed 5" in first.byline
    )
    assert [point.detail for point in first.points] == ["Arrow: “this way”\nBox: “in here”\nIn it's a pack."]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_histograms_are_drawn_where_they_can_be(pack, tmp_path, suffix):
    bars = (Bars(0, 600, (0.75, 0, 0.25), (300,)), Bars(1, 1, ()))
    table = Table("Values", ("Layer", "Histogram"), (("hills", "|█ ▃|"), ("flat", "")), bars=bars)
    write_report(*report_of(request_of(pack), tables=[table]), path := tmp_path / f"r{suffix}")
    words = words_of(path)
    assert ("█" in words, "25%" in words and "400" in words) == (suffix == ".md", suffix != ".md")
    assert read_report(path)[0].entries[0].tables == (table,)


@pytest.mark.parametrize("shape", [Shape.ARROW, Shape.TEXT])
def test_a_label_at_the_top_edge_is_whole(pack, tmp_path, shape):
    def lettering(z):
        """How many pixels have the note's colour, left of any arrow."""
        note = Mark(shape, -60 if shape is Shape.ARROW else -180, z, 100, z + 9, "Lettering", "#ff0000")
        (content,) = report_of(replace(request_of(pack, notes=(note,)), captioned=False))[1].values()
        (tmp_path / "m.png").write_bytes(content)
        pixels = pixels_of(tmp_path / "m.png")[:, :64]
        return ((pixels >> 16 & 255 > 150) & (pixels >> 8 & 255 < 40)).sum()

    assert lettering(-118 if shape is Shape.ARROW else -140) == pytest.approx(lettering(0), rel=0.1) != 0


def test_a_pdf_holds_its_pictures_without_loss(pack, tmp_path):
    write_report(*report_of(request_of(pack, ["hills"])), tmp_path / "r.pdf")
    images = PdfReader(tmp_path / "r.pdf").pages[0]["/Resources"]["/XObject"].values()
    assert [(each["/Filter"], each["/Width"], each["/Height"]) for each in images] == [
        ("/FlateDecode", 200, 120)
    ]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_nothing_private_is_shared(seamscope, tmp_path, suffix):
    scripts = {"typo": 'return 1 "confidential words"', "loud": f"error('see {tmp_path}/notes.txt')"}
    pack, out = write_pack(tmp_path / "private folder" / "pack", **scripts), tmp_path / "out" / f"r{suffix}"
    out.parent.mkdir()
    assert seamscope("report", pack, "--size", 64, 48, "--out", out).status == 1
    report, images = read_report(out)
    assert "typo.lua:2" in words_of(out) and "loud.lua:2" in words_of(out)
    shared = b"".join(
        [*files_under(out.parent).values(), *images.values(), f"{report}{words_of(out)}".encode()]
    )
    assert not re.search(rb"private folder|confidential|" + tmp_path.name.encode(), shared)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(("call", "code"), [("fsync", errno.ENOSPC), ("replace", errno.EACCES)])
def test_a_failed_write_leaves_the_earlier_report(pack, tmp_path, monkeypatch, suffix, call, code):
    (folder := tmp_path / "out").mkdir()
    write_report(*report_of(request_of(pack)), folder / f"r{suffix}")
    before, real, allowed = files_under(folder), getattr(os, call), iter([True] * (suffix == ".md"))

    def fail(*arguments):
        if not next(allowed, False):  # of Markdown's files, the first still fits
            raise OSError(code, os.strerror(code))
        real(*arguments)

    monkeypatch.setattr(os, call, fail)
    with pytest.raises(InputError, match=f"cannot be written: {os.strerror(code)}"):
        write_report(*report_of(request_of(pack, ["hills"])), folder / f"r{suffix}")
    assert files_under(folder) == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda view: view.update(version=2), "newer Seamscope"),
        (lambda view: view.update(width=10**9), "width"),
        (lambda view: view["view"].update(styles=view["view"]["styles"] * 300), "200 layers"),
        (lambda view: view["view"].update(own_grids=["nonsense"]), "no grid"),
        (lambda view: view["view"]["camera"].update(scale="0"), "camera.scale"),
        (lambda view: view["view"]["notes"][0].update(color="url(x)"), "notes.0.color"),
        (lambda view: view["view"]["source"].update(locations=[]), "needs a world"),
        (lambda view: view.update(padding="x" * 3_000_000), "limit of 2 MB"),
    ],
)
def test_a_bad_recipe_is_refused(tmp_path, change, message):
    view = json.loads((FIXTURES / "view-1.seamview").read_text("utf-8"))
    change(view)
    (path := tmp_path / "v.seamview").write_text(json.dumps(view))
    with pytest.raises(InputError, match=message):
        read_views(path)


@pytest.mark.parametrize("name", ["report-1.html", "report-1.pdf", "picture-1.png", "view-1.seamview"])
def test_a_file_that_was_cut_short_gets_a_message(tmp_path, name):
    (tmp_path / name).write_bytes((FIXTURES / name).read_bytes()[:300])
    with pytest.raises(InputError, match=name):
        read_views(tmp_path / name)


def test_a_recipe_cannot_choose_what_is_read(seamscope, pack, tmp_path):
    view = json.loads((FIXTURES / "view-1.seamview").read_text("utf-8"))
    view["view"]["source"]["locations"] = [str(pack)]
    (path := tmp_path / "v.seamview").write_text(json.dumps(view))
    result = seamscope("render", "--view", path, "--out", tmp_path / "m.png")
    assert result.status == 2 and "say where that world is" in result.err


@pytest.mark.parametrize(
    "name", ["view-1.seamview", "picture-1.png", *(f"report-1{each}" for each in SUFFIXES)]
)
def test_stored_views_still_open(name):
    ((_, recipe),) = read_views(FIXTURES / name)
    view = recipe.view
    assert (recipe.world.name, view.source.seed, view.camera.block) == ("classic", "7", (10**30, -5))
    assert (view.styles[0].layer, view.grids, view.notes[0].label) == ("biome", ("chunk",), "Here")


def test_other_stored_files_still_open(monkeypatch):
    assert [len(read_for_recheck(FIXTURES / f"report-1{suffix}")[1]) for suffix in SUFFIXES] == [1, 1, 1]
    for suffix in (".png", ".tif", ".npy"):  # of x / 8
        world = open_raster(FIXTURES / f"values-1{suffix}")
        assert world.probe(104, -200) == {"values-1": pytest.approx(13, abs=1e-3)}
    monkeypatch.setenv("SEAMSCOPE_SETTINGS", str(FIXTURES))
    assert [kept.entry.title for kept in EntryStore("tray-1").contents().values()] == ["A report"]


def test_two_windows_share_a_shelf(pack):
    report, images = report_of(request_of(pack))
    one, other = EntryStore("tray"), EntryStore("tray")
    a, b, c = (
        store.add(replace(report.entries[0], title=title), {}, images)
        for store, title in ((one, "a"), (other, "b"), (one, "c"))
    )
    other.move(c, later=False)
    one.move(a, later=True)
    assert list(other.contents()) == [c, a, b]
    one.remove([a])
    other.change(a, title="gone")
    other.change(b, title="B")
    assert [kept.entry.title for kept in one.contents().values()] == ["c", "B"]
    assert one.images(one.contents()) == images
