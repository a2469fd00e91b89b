import json

import numpy as np
import pytest

from viewer.analysis.tuning.weights import BiomeShares, biome_shares, fit_weights, shares_table
from viewer.core.editing import with_knobs
from viewer.engines.omnigrid.world import open_pack
from viewer.engines.registry import bundled_worlds

WIDER = {"HOT_FROM": 0.46, "DRY_BELOW": 0.54, "HOT_SPAN": 0.33, "DRY_SPAN": 0.33}


@pytest.fixture(scope="module")
def widened():
    return with_knobs(
        open_pack(bundled_worlds()["classic"]), {f"desert_mask.{name}": WIDER[name] for name in WIDER}
    )


def shares(world):
    """Counted directly, on a seed that the fit does not use."""
    found = world.reseeded(777).sample(["biome"], -400_000, -400_000, step=3011)["biome"]
    return np.bincount(found.ravel(), minlength=len(world.layers["biome"].categories)) / found.size


@pytest.mark.parametrize("implicit_fallback", [False, True])
def test_fitted_weights_keep_every_share_on_another_seed(widened, implicit_fallback):
    world = widened
    if implicit_fallback:
        biomes = json.loads(world.texts["biomes.json"])["biomes"]
        biomes[0]["terrainMaskField"] = "badlands_mask"
        world = world.edited({"biomes.json": json.dumps({"biomes": biomes})})
    conversion = world.weight_conversion()
    converted = world.edited(conversion.with_weights(fit_weights(world, conversion)))
    assert converted.definition.competition and not (converted.problems or converted.idle_parameters())
    assert shares(converted) == pytest.approx(shares(world), rel=0.04, abs=0.0005)


def test_the_loss_with_the_file_s_weights_is_shown(widened):
    conversion = widened.weight_conversion()
    converted = widened.edited(conversion.texts)
    found = biome_shares(widened, {"file": converted, "same": widened})
    assert found.before == pytest.approx(shares(widened), abs=0.015)
    assert found.after["file"] == pytest.approx(shares(converted), abs=0.015)
    assert "shrinks" in found.worst_loss("file") and not found.worst_loss("same")
    table = shares_table(found, dict.fromkeys(found.after, conversion.weights))
    _, now, file, weight, same, _ = next(row for row in table.rows if row[0] == "Desert")
    assert "(-4" in file and weight == "1.7" and same == now


def test_the_worst_loss_is_the_largest_in_proportion_even_for_a_rare_biome():
    found = BiomeShares(
        ("Rare", "Common", "Rest"), (0.001, 0.1, 0.899), {"x": (0.00012, 0.024, 0.97588)}, None
    )
    assert [sentence.split()[0] for sentence in found.worst_loss("x").split(". ")] == ["Rare", "Common"]
