"""A replayed edit must give what running the scripts gives."""

import random

import pytest

from tests.engines.omnigrid.packs import field
from viewer.core.editing import with_knobs
from viewer.engines.omnigrid import fields
from viewer.engines.omnigrid.world import open_pack


def assert_same_as_opened(world, edited):
    opened = open_pack(world.folder, world.seed, edited.texts)
    assert (edited.digest, edited.layers, edited.problems) == (opened.digest, opened.layers, opened.problems)


@pytest.mark.parametrize(
    "values",
    [
        {"climate.noise612": 0.0011},
        {"climate.noise612": 0.5},
        {"climate.mountain_mask.1": -0.2},
        {"climate.mountain_mask.1": 0.61, "climate.noise111": 0.0002, "desert_mask.HOT_FROM": 0.4},
        {"climate.noise611": 0.0003, "sandstone.cutoff": 0.3},
    ],
)
def test_shared_knobs(classic, values):
    assert_same_as_opened(classic, with_knobs(classic, values))


def test_no_edited_script_is_run(classic, monkeypatch):
    sources, lower = set(), fields.lower_field
    monkeypatch.setattr(
        fields,
        "lower_field",
        lambda source, *args, **keys: sources.add(source) or lower(source, *args, **keys),
    )
    with_knobs(classic, {"climate.noise612": 0.00071, "desert_mask.HOT_FROM": 0.41, "terrain.COAST": 0.013})
    assert sources and sources <= set(classic.texts.values())


@pytest.mark.parametrize(
    "body",
    [
        "local s = 0.007 if s > 0.008 then return 2 end return noise2(s, 61)",
        "local s = 0.007 return noise2(s, 61) + noise2(s * 2, 62)",
        "local s = 0.007 return noise2(s, 61) + math.sqrt(0.008 - s)",
    ],
)
def test_a_number_that_is_more_than_a_scale(pack, body):
    world = pack.add_field("plain", "return noise2(0.007, 61)").add_field("odd", body).open()
    (knob,) = [knob for knob in world.knobs().values() if knob.value == 0.007]
    assert len(knob.spots) == 2
    assert_same_as_opened(world, with_knobs(world, {knob.id: 0.009}))


@pytest.mark.parametrize("seed", range(4))
def test_many_knobs_at_once(classic, seed):
    chance = random.Random(seed)
    knobs = [
        knob for knob in classic.knobs().values() if knob.spots[0].file.endswith(".lua") and not knob.whole
    ]
    values = {knob.id: chance.choice([knob.high, knob.value * 0.9]) for knob in chance.sample(knobs, 30)}
    assert_same_as_opened(classic, with_knobs(classic, values))


@pytest.mark.parametrize(
    "script",
    [
        "local K = 0.3 assert(K < 0.5) function sample() return K * noise2(0.02, 5) end",
        "local K = 0.3 function sample() assert(K < 0.5) return K * noise2(0.02, 5) end",
        """local K = 0.3 function sample() local n = {noise2(0.02, 5)}
        if K > 0.5 then while n[1] < 20 do n[1] = n[1] + 1 end end return n[1] end""",
        "local K = 0.3 function sample() if K > 0.5 then local late = K return late end return K end",
    ],
)
def test_a_knob_that_changes_what_a_script_does(pack, script):
    pack.files["own.lua"] = script
    world = pack.set("worldgen/fields/4", field("own", "sample", script="own.lua")).open()
    assert_same_as_opened(world, with_knobs(world, {"own.K": 0.7}))
