import json
from functools import cache

import pytest

from viewer.core.layer import Role
from viewer.engines.omnigrid.world import open_pack

PACKS = ["masks", "competition", "lua"]


def cases(folder):
    """Each as a world, a position and the engine's value for each layer."""
    world_of = cache(lambda seed: open_pack(folder, seed))
    found = json.loads((folder / "expected.json").read_text(encoding="utf-8"))["cases"]
    assert len(found) == 150
    for case in found:
        weights = case["weights"]
        expected = {
            **case["fields"],
            **{f"weight:{biome}": weight for biome, weight in weights.items()},
            "height": case["height"],
        }
        expected = {name: pytest.approx(value, rel=1e-9, abs=1e-9) for name, value in expected.items()}
        expected.update(top_block=case["top_block"], top_y=case["top_y"], biome=max(weights, key=weights.get))
        x, z, y = (int(case[axis]) for axis in "xzy")
        yield world_of(int(case["seed"])), x, z, y, expected


@pytest.mark.parametrize("name", PACKS)
def test_probe_gives_the_engines_values(reference, name):
    for world, x, z, y, engine in cases(reference / "omnigrid" / name):
        found = world.probe(x, z, y)
        assert {layer: found[layer] for layer in engine} == engine, (world.seed, x, z, y)


@pytest.mark.parametrize("name", PACKS)
def test_sample_gives_the_engines_values(reference, name):
    for world, x, z, y, engine in cases(reference / "omnigrid" / name):
        found = {}
        for layer, values in world.sample(engine, x - 33, z - 15, 20, 9, 3, y, precise=True).items():
            categories = world.layers[layer].categories
            found[layer] = categories[values[5, 11]] if categories else values[5, 11]
        assert found == engine, (world.seed, x, z, y)


@pytest.mark.parametrize("name", PACKS)
def test_packs_that_the_engine_loads_have_no_problems(reference, name):
    world = open_pack(reference / "omnigrid" / name)
    assert not world.problems
    assert not world.broken


@pytest.mark.parametrize(
    ("name", "layers"),
    [
        ("masks", ["temperature", "rainfall", "desert_mask", "badlands_mask", "mountain"]),
        ("competition", ["heat", "wet", "weight:demo:erg", "weight:demo:mesa", "uplift"]),
    ],
)
def test_roles(reference, name, layers):
    roles = open_pack(reference / "omnigrid" / name).roles
    assert roles == dict(zip(Role, [*layers, "biome", "height", "top_block"], strict=True))
