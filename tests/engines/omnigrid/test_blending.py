import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.engines.omnigrid.packs import biome
from viewer.engines.omnigrid.names import weight_layer


def rival(name, rng):
    """Few distinct weights and wide plateaus, so that ties are common."""
    rules = [
        {
            "field": field,
            "min": rng.uniform(-0.2, 0.5),
            "max": rng.uniform(0.6, 1.2),
            "fade": rng.choice([0, 0.2]),
        }
        for field in rng.choice(["patch", "spots"], rng.integers(1, 3), replace=False)
    ]
    selection = {"sharpness": rng.choice([0.7, 1, 2.6, 40]), "fields": rules}
    return biome(name, weight=rng.choice([1e-13, 0.5, 1, 2]), selection=selection)


@pytest.mark.parametrize("seed", range(20))
def test_the_biome_is_the_first_of_the_largest_weights(pack, seed):
    rng = np.random.default_rng(seed)
    biomes = [rival(f"b{number}", rng) for number in range(6)]
    for masked in biomes[:2] + biomes[3:]:
        masked["terrainMaskField"] = rng.choice(["patch", "spots", "surface_height"])
    pack.files["biomes.json"]["biomes"] = biomes
    world = pack.open()
    weights = world.sample([weight_layer(each["id"]) for each in biomes], 0, 0, 64, 64, 3, precise=True)
    assert_array_equal(
        world.sample(["biome"], 0, 0, 64, 64, 3)["biome"], np.argmax([*weights.values()], axis=0)
    )
