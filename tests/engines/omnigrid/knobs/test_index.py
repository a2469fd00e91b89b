"""Turning knobs."""

import json
import math
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.engines.omnigrid.packs import SCRIPT, Pack, step
from viewer.core.editing import differs_only_by_knobs, knob_changes, with_knobs
from viewer.core.problems import InputError
from viewer.engines.omnigrid.knobs.spelling import decimal, rounded

FORMULAS = {
    "return 0.5-7": lambda v: 0.5 - v,
    "return 0.5 - -7": lambda v: 0.5 - v,
    "return-7": lambda v: v,
    "return - -7": lambda v: -v,
    "return -7^2": lambda v: -(v**2),
    "return 7 ^ 2": lambda v: v**2,
    "return 1.5^-7": lambda v: 1.5**v,
    "return - --[[why]] 7": lambda v: -v,
    "return 0x7 * 0.25": lambda v: v / 4,
}


def gated(name, value):
    keys = {"surfaceField": "surface_height", "maskField": "spots", "maskCondition": {"value": value}}
    return step(name, "surface_layer", **keys)


@pytest.mark.parametrize("body", FORMULAS)
@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(values=st.lists(st.integers(-40, 40).map(lambda n: n / 8), min_size=2, max_size=2))
def test_any_value_keeps_the_meaning(tmp_path, body, values):
    first = world = Pack(tmp_path / "pack").add_field("own", body).open()
    (name,) = [knob.id for knob in world.knobs().values() if abs(knob.value) == 7]
    for value in values:
        world = with_knobs(world, {name: value})
        assert world.probe(0, 0, layers=["own"])["own"] == pytest.approx(FORMULAS[body](value))
        assert world.knobs()[name].value == value
    assert with_knobs(world, {name: first.knobs()[name].value}).texts == first.texts


@given(st.floats(allow_nan=False, allow_infinity=False), st.booleans())
def test_numbers_read_back(value, as_integer):
    assert json.loads(decimal(value, as_integer=as_integer)) == value
    assert rounded(value) == pytest.approx(value, rel=5e-6)


def test_only_the_number_changes(pack):
    script = b"\xef\xbb\xbf-- caf\xe9 \xc3\xa9\r\nlocal A, B = 0.50, 3\r\n" + SCRIPT.encode().replace(
        b"6 + 9", b"A + B"
    )
    world = pack.set("fields.lua", script).open()
    (text,) = world.turned({"fields.A": 0.1 + 0.2, "fields.B": 4.0}).values()
    assert text.encode(errors="surrogateescape") == script.replace(b"0.50, 3", b"0.3, 4")
    assert world.turned({"fields.A": 0.5}) == {}
    (spot,) = with_knobs(world, {"fields.A": 0.12345}).knobs()["fields.B"].spots
    assert (spot.line, world.turned({"fields.A": 0.12345})["fields.lua"][spot.start : spot.stop]) == (2, "3")


@pytest.mark.parametrize(
    ("layout", "newline"),
    [({"indent": 2}, "\n"), ({"indent": "\t"}, "\r\n"), ({}, ""), ({"separators": (",", ":")}, "")],
)
def test_an_omitted_default_is_inserted_in_the_files_style(pack, layout, newline):
    data = pack.files["biomes.json"]
    world = pack.set("biomes", json.dumps(data, **layout).replace("\n", newline)).open()
    data["biomes"][1]["weight"] = 2.5
    assert world.turned({"heath.weight": 2.5}) == {
        "biomes.json": json.dumps(data, **layout).replace("\n", newline)
    }


def test_omitted_objects_are_inserted(pack):
    values = {"dunes.cutoff": 0.25, "heath.heightOffset": -3, "heath.ridgeAmplitude": 2, "heath.weight": 4}
    before = pack.open()
    after = with_knobs(before, values)
    assert json.loads(after.texts["worldgen.json"])["passes"][1]["maskCondition"] == {"value": 0.25}
    assert json.loads(after.texts["biomes.json"])["biomes"][1]["terrain"] == {
        "heightOffset": -3,
        "ridgeAmplitude": 2,
    }
    assert not after.problems
    assert knob_changes(before, after) == values


def test_legacy_weights_say_that_they_do_nothing(pack):
    weight = pack.open().knobs()["heath.weight"]
    assert (weight.title, weight.layers) == ("Heath weight", frozenset())
    assert "ignores" in weight.group
    knobs = pack.set("biomes/biomes/1/selection/fields", [{"field": "spots", "min": 0.2}]).open().knobs()
    assert "biome" in knobs["heath.weight"].layers and "ignores" not in knobs["heath.weight"].group
    assert knobs["heath.spots.min"].title == "Heath: spots from"


def test_equal_cutoffs_are_one_knob_but_do_not_become_one(pack):
    for index, (name, value) in enumerate([("a", 0.1), ("b", 0.1), ("c", 0.3)], 3):
        pack.set(f"worldgen/passes/{index}", gated(name, value))
    world = pack.open()
    assert world.knobs()["a.cutoff"].title == "a, b: spots above"
    equal = with_knobs(world, {"c.cutoff": 0.1}).reseeded(9)
    assert list(equal.knobs()) == list(world.knobs())
    parted = with_knobs(equal, {"a.cutoff": 0.7})
    assert [step.mask_condition.value for step in parted.definition.passes[3:]] == [0.7, 0.7, 0.1]


def test_ids_survive_comments_and_spacing(classic):
    texts = {
        name: f"-- 0.3\n\n{text}".replace(" * ", "*")
        for name, text in classic.texts.items()
        if ".lua" in name
    }
    retyped = classic.edited(texts)
    assert list(retyped.knobs()) == list(classic.knobs())
    assert knob_changes(classic, retyped) == {}
    assert not differs_only_by_knobs(classic, retyped)


def test_a_typed_number_is_a_knob_change_and_a_formula_is_not(classic):
    file = "scripts/desert_mask.lua"
    typed = classic.edited({file: classic.texts[file].replace("0.56, 0.38", "0.4, 0.38")})
    assert knob_changes(classic, typed) == {"desert_mask.HOT_FROM": 0.4}
    assert differs_only_by_knobs(classic, typed)
    assert not differs_only_by_knobs(
        classic, typed.edited({file: typed.texts[file].replace("hot * dry", "hot")})
    )


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("heath.wieght", 1, "did you mean 'heath.weight'"),
        ("heath.weight", 0, "greater than 0"),
        ("heath.weight", math.nan, "finite"),
        ("fields.noise2", 1.5, "and 1"),
        ("heath.detailAmplitude", -1, "detailAmplitude"),
        ("heath.spots.min", 1.5, "below 'min'"),
    ],
)
def test_refusals(pack, name, value, cause):
    world = pack.set("biomes/biomes/1/selection/fields", [{"field": "spots"}]).open()
    with pytest.raises(InputError, match=cause):
        world.turned({name: value})


def test_both_ends_of_every_slider_are_accepted(classic):
    for knob in classic.knobs().values():
        assert knob.low <= knob.value <= knob.high and knob.low < knob.high
        assert classic.turned({knob.id: knob.low}) or classic.turned({knob.id: knob.high})
        assert classic.turned({knob.id: knob.high}) or knob.high == knob.value


def test_edits_and_seeds_never_read_the_disk_again(pack):
    world = pack.open()
    shutil.rmtree(pack.folder)
    other = with_knobs(world, {"dunes.cutoff": 0.2}).reseeded(8)
    assert (other.seed, other.texts["fields.lua"], other.problems) == (8, SCRIPT, ())
    assert other.edited({}).seed == 8
    assert other.layers["patch"].digest != world.layers["patch"].digest
