"""Files that 0.2.0 wrote, with no field at its default, must open with every key and value."""

import json
import shutil
import tomllib
from dataclasses import asdict
from pathlib import Path

import pytest

import viewer
from viewer.analysis.seams.intended import load_marks
from viewer.analysis.targets import parse_targets
from viewer.app.note_store import sync_notes
from viewer.app.settings import load_settings
from viewer.core.paths import settings_folder
from viewer.core.placement import read_note
from viewer.core.stored import as_plain
from viewer.engines.minecraft.mods.claims_file import parse_mod
from viewer.render.recipe import to_json
from viewer.report.entry_store import EntryStore
from viewer.report.files import read_report, read_views, report_format, write_report, write_view

RELEASED = Path(__file__).parent / "fixtures" / "0.2.0"
FAR = 10**40 + 1


def leaves(value, path=()):
    """Every plain value with its place. As text, so that NaN equals itself, and 1 is not true."""
    if isinstance(value, dict | list) and value:
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        return {place: leaf for key, each in pairs for place, leaf in leaves(each, (*path, key)).items()}
    return {path: repr(value)}


def assert_kept(released, written):
    """A later version may add keys."""
    before, after = leaves(released), leaves(written)
    assert before
    assert {place: after.get(place) for place in before} == before


def loaded(path):
    return json.loads(path.read_bytes())


@pytest.mark.parametrize("name", ["view.seamview", "nan.seamview"])
def test_a_view(tmp_path, name):
    ((_, recipe),) = read_views(RELEASED / name)
    write_view(recipe, tmp_path / name)
    assert_kept(loaded(RELEASED / name), loaded(tmp_path / name))


def test_huge_numbers_and_odd_names_are_exact():
    ((_, recipe),) = read_views(RELEASED / "view.seamview")
    options = {each.name: value for each, value in recipe.view.source.options_set().items()}
    assert (options["origin"], options["offset"], recipe.view.y) == ((-FAR, 2**64), -1e300, -FAR)
    assert recipe.stand_ins == ['./dünes <b> & "Co" \\ 砂漠 🌵']


@pytest.mark.parametrize("name", ["report.html", "report.md", "report.pdf"])
def test_a_report(tmp_path, name):
    report, images = read_report(RELEASED / name)
    assert list(images) == report.pictures
    write_report(report, images, again := tmp_path / "again.html")
    assert_kept(*(json.loads(report_format(path).read(path)[0]) for path in (RELEASED / name, again)))


@pytest.mark.parametrize("name", ["tray", "bookmarks"])
def test_a_stored_entry(name):
    shutil.copytree(RELEASED / name, settings_folder() / name)
    ((key, entry),) = (contents := EntryStore(name).contents()).items()
    assert list(EntryStore(name).images(contents)) == list(dict.fromkeys(entry.entry.pictures))
    assert_kept(loaded(RELEASED / name / key / "entry.json"), json.loads(to_json(entry)))


def test_the_settings_whose_notes_move_to_the_note_store():
    settings_folder().mkdir()
    shutil.copy(RELEASED / "settings.json", settings_folder())
    settings = load_settings(warnings := [])
    plain = as_plain(settings)
    for view, stored in zip(settings.recent, plain["recent"], strict=True):
        stored["notes"] = [as_plain(note) for note in sync_notes([], view.source.locations).notes]
    assert_kept(loaded(RELEASED / "settings.json"), plain)
    assert not warnings


def test_a_placement_note():
    placement = read_note((RELEASED / "placement.json").read_text("utf-8"))
    assert_kept(loaded(RELEASED / "placement.json"), json.loads(placement.to_note()))
    assert (placement.x, asdict(placement.meaning)["gain"]) == (-FAR, 0.5)


def test_intended_seams_of_every_kind():
    path = RELEASED / "seamscope-seams.toml"
    marks = [as_plain(mark) for mark in load_marks(path)]
    assert_kept(tomllib.loads(path.read_text("utf-8"))["intended"], marks)


def test_targets():
    text = """version = 1
    [[target]]
    name = "a"
    share = "desert_mask > 0.5"
    within = "height > 3"
    min = "5%"
    max = "1/4"
    [[target]]
    name = "b"
    share = "height > 3"
    against = "desert_mask > 0.5"
    max = 0.5
    [[target]]
    name = "c"
    patches = "desert_mask > 0.5"
    smaller_than = 512
    [[target]]
    name = "d"
    none = "height > 3"
    """
    found = [
        (each.name, each.measure_text, each.low, each.high)
        for each in parse_targets(text, viewer.open_world("broad"))
    ]
    assert found == [
        ("a", "desert_mask > 0.5, within height > 3", 0.05, 0.25),
        ("b", "height > 3, against desert_mask > 0.5", None, 0.5),
        ("c", "desert_mask > 0.5, in patches under 512 × 512", None, None),
        ("d", "height > 3", None, 0),
    ]


def test_claims():
    text = """version = 1
    mod = "Dunes"
    region_weight = 7
    [[claim]]
    biome = "dunes:red"
    color = "#b3261e"
    weight = 3
    replaces = true
    tags = ["warm"]
    humidity = [-1, 0.25]
    continentalness = [0, 1]
    boxes = [{ erosion = [0.5, 1], weirdness = [-0.5, 0] }]
    depth = [0.25, 0.5]
    """
    mod = parse_mod(text, "dunes.toml", [])
    (claim,) = mod.claims
    assert (mod.name, mod.region_weight, claim.biome) == ("Dunes", 7, "dunes:red")
    assert (claim.color, claim.weight, claim.replaces, claim.depth) == ((179, 38, 30), 3, True, (2500, 5000))
    flat = [[2000, 5500], [-10000, 2500], [0, 10000], [5000, 10000], [-5000, 0]]
    assert claim.wish[:, [0, 1, 2, 3, 5]].tolist() == [flat]
