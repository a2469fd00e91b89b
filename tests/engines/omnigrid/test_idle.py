import pytest

from viewer.core.paths import DATA
from viewer.core.problems import Severity
from viewer.engines.omnigrid.world import open_pack


def test_the_bundled_worlds():
    assert open_pack(DATA / "worlds" / "broad").idle_parameters() == []
    classic = open_pack(DATA / "worlds" / "classic")
    (problem,) = classic.idle_parameters()
    assert "Plains 3.5" in problem.cause and "Desert 1.7" in problem.cause
    assert '"weight": 3.5' in classic.texts[problem.file].splitlines()[problem.line - 1]
    assert problem.severity is Severity.WARNING


@pytest.mark.parametrize(
    ("place", "idle", "harmless"),
    [
        ("biomes/biomes/1/weight", 2, 1.0),
        ("biomes/biomes/1/selection/sharpness", 2, 1),
        ("biomes/biomes/0/temperature", 0, 0.5),
        ("biomes/biomes/0/rainfall", 0.9, 0.5),
        ("biomes/biomes/0/continentalness", 0.9, 0.5),
        ("biomes/biomes/0/resourceId", "t:ore", ""),
        ("biomes/biomes/0/fillerBlock", "t:sand", "t:rock"),
        ("worldgen/passes/0/surfaceOffset", 2, 0),
        ("worldgen/passes/0/maskCondition", {"value": 0.1}, {"op": "gt"}),
        ("worldgen/passes/1/condition", {"op": "lt"}, {}),
        ("worldgen/passes/1/field", "patch", ""),
        ("worldgen/passes/1/biomeDominant", True, False),
        ("worldgen/passes/2/thickness", 3, 1),
    ],
)
def test_a_key_is_idle_unless_it_has_its_default(pack, place, idle, harmless):
    (problem,) = pack.set(place, idle).open().idle_parameters()
    assert f"'{place.rpartition('/')[2]}' is ignored" in problem.cause
    assert pack.set(place, harmless).open().idle_parameters() == []


def test_one_rule_makes_every_weight_act(pack):
    pack.set("biomes/biomes/0/weight", 3).set("biomes/biomes/1/selection/fields", [{"field": "spots"}])
    assert pack.open().idle_parameters() == []
