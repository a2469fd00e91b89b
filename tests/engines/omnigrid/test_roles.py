import pytest

from tests.engines.omnigrid.packs import biome
from viewer.core.layer import Kind, Role

NOISE = "return noise2(0.01, 5)"


@pytest.mark.parametrize(
    ("names", "role", "expected"),
    [
        (["Temp"], Role.TEMPERATURE, "Temp"),
        (["heat", "baseTemperature"], Role.TEMPERATURE, "baseTemperature"),
        (["temple", "attempt"], Role.TEMPERATURE, None),
        (["rain_forest_mask", "terrain"], Role.RAINFALL, None),
        (["climate:moisture"], Role.RAINFALL, "climate:moisture"),
        (["desert_high_mountains_mask", "desert_depth", "hot_desert"], Role.DESERT, "hot_desert"),
        (["desert_high_mountains_mask", "high_mountains_mask"], Role.MOUNTAINS, "high_mountains_mask"),
        (["high_mountains_mask", "peaks", "mountainness"], Role.MOUNTAINS, "mountainness"),
        (["mesas"], Role.BADLANDS, "mesas"),
    ],
)
def test_fields_are_found_by_name(pack, names, role, expected):
    for name in names:
        pack.add_field(name, NOISE)
    assert pack.open().roles.get(role) == expected


def test_a_constant_is_passed_over(pack):
    pack.add_field("temperature", "return 0.5").add_field("heat", NOISE)
    assert pack.open().roles[Role.TEMPERATURE] == "heat"


def test_climate_that_exists_only_as_locals_is_the_version_most_repeated(pack):
    climate = "local temp = noise2(0.01, {})\nlocal rain, mountainness = noise2(0.01, 2), noise2(0.01, 3)\n"
    for name, salt in ("high_mountains_mask", 9), ("desert_mask", 1), ("badlands_mask", 1):
        pack.add_field(name, climate.format(salt) + "return temp * rain * mountainness")
    assert list(pack.open().roles.values())[:5] == [
        *("desert_mask.temp", "high_mountains_mask.rain", "desert_mask", "badlands_mask"),
        "high_mountains_mask.mountainness",
    ]


@pytest.mark.parametrize("name", ["desert", "hot_desert", "sahara"])
def test_a_biome_that_gates_passes_is_shown_by_its_weight(pack, name):
    pack.add_field("desert_mask", NOISE).set("biomes/biomes/2", biome(name, terrainMaskField="desert_mask"))
    assert pack.open().roles[Role.DESERT] == "desert_mask"
    assert pack.set("worldgen/passes/1/biome", f"t:{name}").open().roles[Role.DESERT] == f"weight:t:{name}"


def test_climate_is_no_mask_even_where_it_gates_a_pass(pack):
    world = pack.add_field("heat", NOISE).set("worldgen/passes/1/maskField", "heat").open()
    assert world.layers["heat"].kind is Kind.VALUE
