import html
import re
import shlex
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from tests.images import pixels_of
from tests.report.samples import HILLS, report_of, request_of, write_tiles
from tests.worlds import write_field, write_pack
from viewer.analysis.seams import scan
from viewer.analysis.targets import evaluate_targets, load_targets
from viewer.engines.source import Source
from viewer.render.camera import Camera
from viewer.render.marks import Mark, Shape
from viewer.render.state import CompareMode, Comparison
from viewer.report.building import collected_report
from viewer.report.figures import FigureRenderer
from viewer.report.files import read_report, read_views, write_report
from viewer.report.model import Entry


def test_each_command_draws_its_shot_again(seamscope, pack, tmp_path, monkeypatch):
    source = Source((str(pack),), "99")
    world = source.open()
    (knob,) = (knob.id for knob in world.knobs().values() if knob.value == 0.75)
    twin = write_pack(tmp_path / "old" / pack.name, hills="return noise2(0.02, 1)")
    far = Camera(Fraction(-(10**30)), Fraction(7, 3), Fraction(1, 4))
    plain = request_of(replace(source, knobs=((knob, 0.25),)), ["hills"], ["chunk"])
    styled = replace(plain.view.state, styles=(replace(plain.view.state.styles[0], colormap="magma"),))
    notes = tuple(Mark(shape, -40, -30, 60, 50, f"a {shape}") for shape in Shape)
    takes = [
        plain,
        plain.showing(styled),
        replace(request_of(source, ["hills"], ["48+8"], camera=far), ratio=1.5),
        request_of(source, ["hills"], notes=notes),
        request_of(source, ["hills"], comparison=Comparison(Source((str(twin),)), "old", split=0.3)),
        request_of(
            source, ["hills"], comparison=Comparison(replace(source, seed="1"), "1", CompareMode.DIFFERENCE)
        ),
        replace(
            request_of(source, ["hills"]),
            view=replace(request_of(source, ["hills"]).view, world=plain.view.world),
            saved=world,
        ),
    ]
    report, images = report_of(*takes)
    monkeypatch.chdir(pack.parent)
    twin.rename(f"{pack.name}-2")
    write_report(report, images, path := pack.parent / "my $report.html")
    commands = list(map(html.unescape, re.findall("<pre>(.*?)</pre>", path.read_text(encoding="utf-8"))))
    assert f"--set {knob}=0.25" in commands[0] and "--view" not in commands[0]
    for command, entry in zip(commands, report.entries, strict=True):
        _, *arguments = shlex.split(command)
        assert seamscope(*arguments) == (0, "", "")
        (tmp_path / "shot.png").write_bytes(images[entry.pictures[0]])
        assert np.array_equal(pixels_of(arguments[-1]), pixels_of(tmp_path / "shot.png")), command


def test_a_changed_pack_and_unsaved_scripts_are_mentioned(seamscope, pack, tmp_path):
    request = request_of(pack, ["hills"])
    saved = request.view.world
    typed = saved.edited({"hills.lua": "function sample(seed) return noise2(0.5, 3) end"})
    edited = replace(request, view=replace(request.view, world=typed), saved=saved)
    write_report(*report_of(request, edited), path := tmp_path / "r.html")
    write_field(pack, "hills", HILLS + " + 1")
    again = ("render", pack, "--view", path, "--out", tmp_path / "m.png")
    assert "has changed since" in seamscope(*again).err
    assert "unsaved script edits" in seamscope(*again, "--shot", 2).err
    assert "no shot 3" in seamscope(*again, "--shot", 3).err


def test_a_renamed_knob_is_skipped_unless_it_is_asked_for(seamscope, pack, tmp_path):
    write_field(pack, "hills", "local GAIN = 0.75\nlocal BASE = 0.625\nreturn GAIN * noise2(0.01, 7) + BASE")
    ids = {knob.value: knob.id for knob in Source((str(pack),)).open().knobs().values()}
    request = request_of(Source((str(pack),), knobs=((ids[0.75], 0.25), (ids[0.625], 0.5))), ["hills"])
    write_report(*report_of(request), path := tmp_path / "r.html")
    write_field(pack, "hills", "local LIFT = 0.75\nlocal BASE = 0.625\nreturn LIFT * noise2(0.01, 7) + BASE")
    again = ("render", pack, "--view", path, "--out", out := tmp_path / "m.png")
    result = seamscope(*again)
    assert result.status == 0 and "has changed" in result.err and f"{ids[0.75]} = 0.25" in result.err
    assert read_views(out)[0][1].view.source.knobs == ((ids[0.625], 0.5),)
    result = seamscope(*again, "--set", f"{ids[0.75]}=0.5")
    assert result.status == 2 and "no knob" in result.err


def test_a_recheck_of_a_pack_that_was_tuned_and_saved_under_another_name(seamscope, pack, tmp_path):
    write_pack(pack, hills=HILLS, loud="error('no')")
    source = Source((str(pack),))
    (knob,) = (knob.id for knob in source.open().knobs().values() if knob.value == 0.75)
    tuned = request_of(
        replace(source, knobs=((knob, 0.25),)), ["hills"], comparison=Comparison(source, "as saved")
    )
    report, images = report_of(tuned, title="")
    write_report(report, images, first := tmp_path / "r.html")
    assert "divides a comparison" in first.read_text(encoding="utf-8")
    write_field(mine := pack.rename(tmp_path / "mine"), "hills", HILLS.replace("0.75", "0.25"))
    result = seamscope("report", mine, "--since", first, "--out", second := tmp_path / "re.md")
    text, (entry,) = second.read_text(encoding="utf-8"), read_report(second)[0].entries
    assert text.startswith("# Recheck of mine") and "mine is the same as it's a pack as it was then" in text
    assert "2 not checked before" in result.out and "are now in the pack" in text  # its error, and its layer
    assert entry.before[0].recipe.view.comparison and not entry.recipes[0].view.comparison


def statuses(path):
    return {issue.key or issue.seam.layer: issue.status for issue in read_report(path)[0].issues}


@pytest.mark.parametrize("collected", [False, True])
def test_a_recheck_marks_each_missed_target(seamscope, pack, tmp_path, collected):
    def aim(*names):
        rules = (f'[[target]]\nname = "{name}"\nshare = "{name} > 0.5"\nmin = "90%"\n' for name in names)
        (pack / "seamscope-targets.toml").write_text("version = 1\n" + "".join(rules))

    write_pack(pack, a="return 0", b="return 0", c="return 1", d="return 0")
    aim("a", "b", "c", "d")
    first, second = tmp_path / "first.pdf", tmp_path / "second.md"
    if collected:
        world = (request := request_of(pack)).view.world
        table = evaluate_targets(world, load_targets(world, None)).table()
        write_report(collected_report("", [Entry("Targets", tables=(table,))], request), {}, first)
    else:
        assert seamscope("report", pack, "--size", 64, 48, "--seed", 5, "--out", first).status == 1
    write_pack(pack, a="return 1", b="return 0", c="return 0", d="return 0")
    aim("a", "b", "c")
    assert seamscope("report", pack, "--since", first, "--out", second).status == 1
    assert statuses(second) == {"a": "fixed", "b": "still there", "c": "new", "d": "not checked"}
    assert read_report(second)[0].subject.view.source.seed == ("0" if collected else "5")


def test_a_recheck_retakes_each_seam(seamscope, tmp_path):
    tiles, first, second = (
        write_tiles(tmp_path / "t", a=2, b=2, c=0),
        tmp_path / "1.html",
        tmp_path / "2.html",
    )
    assert seamscope("report", tiles, "--size", 64, 48, "--out", first).status == 1
    write_tiles(tiles, a=0, b=1, c=2)
    assert (
        "1 fixed, 1 still there and 1 new"
        in seamscope("report", tiles, "--since", first, "--out", second).out
    )
    assert statuses(second) == {"a": "fixed", "b": "still there", "c": "new"}
    earlier, later = (
        next(entry for entry in read_report(path)[0].entries if entry.issue and entry.issue.seam.layer == "a")
        for path in (first, second)
    )
    assert [figure.is_locator for figure in later.figures] == [False, False, True, False]
    assert len(set(later.pictures)) == 8 and later.pictures[:4] == earlier.pictures
    write_tiles(tiles, b=0, c=0)
    assert seamscope("report", tiles, "--since", second, "--out", first).status == 0
    assert statuses(first) == {"b": "fixed", "c": "fixed"}


def test_a_seam_that_a_review_does_not_see_is_sought_again(seamscope, tmp_path, monkeypatch):
    tiles, renderer = write_tiles(tmp_path / "t", a=2, b=2), FigureRenderer()
    request = request_of(tiles)
    entries = [renderer.finding(request, finding) for finding in scan(request.view.world).findings]
    write_report(collected_report("", entries, request), renderer.images, first := tmp_path / "1.html")
    for tile in tiles.glob("b_*"):
        tile.unlink()
    blind = replace(scan(request.view.world), findings=())
    monkeypatch.setattr("viewer.analysis.review.scan", lambda *_, **__: blind)
    seamscope("report", tiles, "--since", first, "--out", second := tmp_path / "2.html")
    assert statuses(second) == {"a": "still there", "b": "not checked"}


def test_a_report_says_where_a_raster_lies_and_how_far_a_seam_reaches(seamscope, tmp_path):
    z, x = np.mgrid[:192, :256]
    np.save(tmp_path / "land.npy", np.sin(x / 23 + z / 41) + 3 * ((x // 64 == 1) & (z // 64 == 1)))
    options = ("--origin", "-1000", "40", "--blocks-per-pixel", "2", "--no-data", "99")
    assert seamscope("report", tmp_path / "land.npy", *options, "--out", tmp_path / "r.html")[0] == 1
    text = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "north-west corner at x -1,000, z 40; 256 × 192 pixels of 2 blocks; --no-data 99" in text
    assert "x -874 to -743, z 166 to 297" in text


def test_a_map_of_numbered_ids_is_drawn_in_as_many_colours(seamscope, tmp_path):
    np.save(tmp_path / "ids.npy", np.arange(40).reshape(5, 8).repeat(8, 0).repeat(8, 1))
    flags = ("--categorical", "--size", "64", "40", "--bare", "--out", tmp_path / "ids.png")
    assert seamscope("render", tmp_path / "ids.npy", *flags) == (0, "", "")
    assert len(np.unique(pixels_of(tmp_path / "ids.png").reshape(64 * 40, -1), axis=0)) == 40
