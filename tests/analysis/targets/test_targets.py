import numpy as np
import pytest

import viewer
from tests.analysis.coverage.arrays import endless, random_cells, raster
from tests.links import make_link
from tests.worlds import write_pack
from viewer.analysis.coverage import QUICK, Scope
from viewer.analysis.targets import bands_of, evaluate_targets, load_targets, parse_targets, starter_text
from viewer.analysis.targets.reading import FILE_NAME
from viewer.core.problems import InputError

WORLD = endless(1, heat=random_cells(11))


def parse(*lines, world=WORLD):
    return parse_targets("\n".join(["version = 1", "[[target]]", *lines]), world)


@pytest.mark.parametrize(
    ("lines", "value", "met"),
    [
        (['share = "heat > 0.9"', 'min = "5%"', "max = 0.2"], 0.1, True),
        (['share = "heat > 0.9"', 'min = "12.5 %"'], 0.1, False),
        (['share = "heat > 0.9"', 'within = "heat > 0.6"', 'max = "1/3"'], 0.25, True),
        (['share = "heat < 0.6"', 'against = "heat > 0.7"', "max = 1.5"], 2, False),
        (['none = "heat > 0.5 and heat < 0.4"'], 0, True),
        (['none = "heat > 0.999"'], 0.001, False),
        (['share = "heat > 0.5"', 'within = "heat > 2"', 'min = "1%"'], np.nan, False),
    ],
)
def test_each_kind_is_measured(lines, value, met):
    (outcome,) = evaluate_targets(WORLD, parse(*lines), Scope(seeds=1)).outcomes
    assert outcome.estimate.value == pytest.approx(value, rel=0.02, abs=2e-4, nan_ok=True)
    assert outcome.met == met


def test_a_forbidden_thing_comes_with_a_place():
    (outcome,) = evaluate_targets(WORLD, parse('none = "heat > 0.999"'), QUICK).outcomes
    assert WORLD.probe(*outcome.example)["heat"] > 0.999


def test_small_patches_are_weighed_by_area():
    values = np.zeros((60, 60))
    values[2:7, 2:7] = values[20:30, 20:30] = 1
    world = raster(values)
    (outcome,) = evaluate_targets(world, parse('patches = "v"', "smaller_than = 10", world=world)).outcomes
    assert (outcome.estimate.value, outcome.verdict) == (25 / 125, "measured")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (['share = "haet > 1"'], ":3: .*did you mean 'heat'"),
        (['share = "heat"', "mx = 1"], ":4: .*did you mean 'max'"),
        (['share = "heat"', "min = 5"], ':4: .*write "5%"'),
        (['share = "heat"', "min = 5%"], ":4: is not valid TOML.*quotes"),
        (['share = "heat"', "min = nan"], ":4: nan is not a share"),
        (['share = "heat"', 'max = "1/0"'], ":4: .*not a share"),
        (['share = "heat"', "min = 0.5", "max = 0.1"], ":4: 'min' is greater"),
        (['share = "heat"', "", "[[target]]", "# a comment", "share = 1"], ":7: .*must be text"),
        (['share = "heat"', "[[target]]", 'share = "heat"'], ":4: two targets"),
        (['none = "heat"', "max = 1"], ":4: the key 'max'"),
        (['patches = "heat"'], ":2: .*smaller_than"),
        (['name = "x"'], ":2: .*exactly one"),
        (["[[targets]]"], ":3: .*did you mean 'target'"),
        (["share = " + "[" * 5000], "nested too deeply"),
    ],
)
def test_faults_have_a_line_and_a_cause(lines, message):
    with pytest.raises(InputError, match=message):
        parse(*lines)


@pytest.mark.parametrize("text", ["", "version = 2"])
def test_the_version_is_required(text):
    with pytest.raises(InputError, match="version"):
        parse_targets(text, WORLD)


def test_the_packs_own_file_is_read_as_windows_saves_it_but_not_through_a_link(tmp_path):
    world = viewer.open_world(write_pack(tmp_path / "pack", heat="return 1"))
    assert load_targets(world) is None
    (tmp_path / "other").write_bytes(
        b'\xef\xbb\xbfversion = 1\r\n[[target]]\r\nname = "Hot"\r\nshare = "heat > 0"\r\n'
    )
    assert list(bands_of(load_targets(world, tmp_path / "other"))) == ["Hot"]
    make_link(world.folder / FILE_NAME, tmp_path / "other")
    with pytest.raises(InputError, match="outside the pack"):
        load_targets(world)


def test_broad_meets_its_targets_and_classic_misses_the_same_ones():
    broad, classic = map(viewer.open_world, ("broad", "classic"))
    assert load_targets(broad) == load_targets(classic)
    assert parse_targets(starter_text(broad), broad) == load_targets(broad)[:5]
    assert not evaluate_targets(broad, load_targets(broad)).missed
    missed = evaluate_targets(classic, load_targets(classic), QUICK).missed
    assert [each.target.goal_text for each in missed] == [
        "5% to 10%",
        "10% to 20%",
        "at most 33.33%",
        "at most 7%",
    ]


def test_the_starter_uses_the_packs_own_names(reference):
    world = viewer.open_world(reference / "omnigrid" / "masks")
    assert parse_targets(starter_text(world), world)[-1].layers == (
        "desert_mask",
        "rainfall",
        "temperature",
        "mountain",
    )


def test_the_starter_of_any_other_layer_keeps_it_as_it_is():
    world = raster(np.eye(10), "my 'odd' map")
    (outcome,) = evaluate_targets(world, parse_targets(starter_text(world), world)).outcomes
    assert outcome.met and 0.05 < outcome.target.low < 0.1 < outcome.target.high < 0.15
