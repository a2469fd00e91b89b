import pytest

from viewer.core.paths import DATA
from viewer.engines.omnigrid.world import open_pack


@pytest.mark.parametrize("name", ["broad", "classic"])
def test_scores_give_the_maps_weights(name):
    world = open_pack(DATA / "worlds" / name)
    for x in range(0, 6000, 1500):
        for layer in ("weight:core:plains", "weight:core:desert"):
            own, rivals = world.explain(layer, x, 700).term.terms
            expected = world.probe(x, 700, layers=[layer])[layer]
            assert own.value / (own.value + rivals.value) == pytest.approx(expected, abs=1e-9)


def test_the_rule_that_holds_a_biome_down(pack):
    pack.add_field("level", "return 0.8").add_field("warm", "return 0.3")
    rules = [{"field": "level"}, {"field": "warm", "min": 0.45, "fade": 0.2}]
    pack.set("biomes/biomes/1/terrainMaskField", "level").set("biomes/biomes/1/weight", 2)
    world = pack.set("biomes/biomes/1/selection", {"sharpness": 2, "fields": rules}).open()
    found = world.explain("weight:t:heath", 0, 0)
    assert (found.culprit.name, found.culprit.file) == ("the warm rule", "biomes.json")
    assert found.culprit.value == pytest.approx(0.15625)  # smooth(0.25)
    assert found.sentence.startswith("Heath has 20% of the blend, and Meadow leads with 80%; the warm rule")
    assert (
        world.explain("biome", 0, 0).sentence == "Meadow wins with 80% of the blend, ahead of Heath with 20%."
    )


def test_the_legacy_fallback_gets_the_remainder(pack):
    pack.add_field("level", "return 0.7").set("biomes/biomes/1/terrainMaskField", "level")
    culprit = pack.open().explain("weight:t:meadow", 0, 0).culprit
    assert (culprit.name, culprit.value) == ("what the masks leave", pytest.approx(0.3))


@pytest.mark.parametrize(
    ("level", "block", "enabled"), [(0.6, "t:sand", ["base", "dunes"]), (0.4, "t:rock", ["base"])]
)
def test_the_top_block_lists_the_enabled_passes(pack, level, block, enabled):
    pack.add_field("level", f"return {level}").set("worldgen/passes/1/maskField", "level")
    found = pack.set("worldgen/passes/2/condition", {"value": 5}).open().explain("top_block", 3, 4)
    assert found.term.value == block
    assert [term.name for term in found.term.terms][: len(enabled) + 2] == ["ground", *enabled, "holes"]
    assert f"{enabled[-1]} places it" in found.sentence
