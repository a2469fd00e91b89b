import json

import numpy as np
import pytest

from viewer.core.editing import KnobKind, with_knobs
from viewer.core.paths import DATA
from viewer.engines.omnigrid.world import open_pack


def converted(world):
    return world.edited(world.weight_conversion().texts)


def biomes(world):
    return world.sample(["biome"], step=400)["biome"]


def test_only_the_weights_change_the_map():
    classic = open_pack(DATA / "worlds" / "classic")
    world = converted(classic)
    assert world.definition.competition and not world.problems and not world.idle_parameters()
    assert world.weight_conversion() is None
    level = with_knobs(
        world, {name: 1 for name, knob in world.knobs().items() if knob.kind is KnobKind.WEIGHT}
    )
    assert np.mean(biomes(level) == biomes(classic)) > 0.95
    assert 0.8 < np.mean(biomes(world) == biomes(classic)) < 1


@pytest.mark.parametrize(("mask", "share"), [(-3, 0), (0, 0), (0.5, 0.75), (1, 1), (4, 1)])
def test_the_fallback_still_gives_way(pack, mask, share):
    pack.add_field("level", f"return {mask}").set("biomes/biomes/1/terrainMaskField", "level")
    world = converted(pack.set("biomes/biomes/1/weight", 3).open())
    assert world.probe(0, 0)["weight:t:heath"] == pytest.approx(share)


def test_an_implicit_fallback_becomes_a_biome(pack):
    before = pack.set("biomes/biomes/0/terrainMaskField", "spots").set("biomes/biomes/0/weight", 2).open()
    after = converted(before)
    assert after.layers["biome"].categories == ("t:meadow", "t:heath", "t:default")
    assert after.definition.competition and not after.problems


def test_one_line_stays_one_line(pack):
    data = pack.set("biomes/biomes/1/weight", 3).files["biomes.json"]
    text = converted(pack.set("biomes", json.dumps(data, separators=(",", ":"))).open()).texts["biomes.json"]
    assert text == json.dumps(json.loads(text), separators=(",", ":"))


def test_a_pack_that_cannot_be_converted_is_told_why(pack):
    conversion = pack.set("biomes/biomes/1/weight", -2).open().weight_conversion()
    assert not conversion.possible and "not above 0" in conversion.explanation


def test_nothing_is_offered_without_weights(pack):
    assert pack.open().weight_conversion() is None
