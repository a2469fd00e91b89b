import numpy as np
import pytest

import viewer
from tests.worlds import write_pack
from viewer.analysis.coverage import parse_condition
from viewer.analysis.seeds import rank_seeds
from viewer.core.progress import Cancelled

AREA = viewer.Area(-100, -60, 200, 120)
GRID = range(-3000, 3000, 250), range(-500, 900, 250)


def assert_samples_as_if_opened(location, layers):
    sample = viewer.open_world(location).seed_sampler(layers, *GRID)
    for seed in (0, 7, -5, 2**63 - 1):
        expected = viewer.open_world(location, seed).sample(layers, -3000, -500, 24, 6, 250)
        np.testing.assert_equal(sample(seed), expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "layers"),
    [("broad", ["biome", "height", "top_block"]), ("minecraft:1.21.4", ["biome", "erosion"])],
)
def test_a_seed_sampler_gives_the_world_opened_with_that_seed(name, layers):
    assert_samples_as_if_opened(name, layers)


@pytest.mark.parametrize(
    ("body", "layer"),
    [
        ("return noise2(0.01, seed % 1000)", "odd"),
        ("return noise2(0.01, 1) + (seed % 2 == 0 and 1 or 0)", "odd"),
        ("local part = seed % 97 return noise2(0.01, 1)", "odd.part"),
        ("return noise2(0.01, noise2(0.001, 1) > 0 and 2 or 3)", "odd"),
    ],
)
def test_a_script_that_uses_its_seed_gets_each_one(tmp_path, body, layer):
    assert_samples_as_if_opened(write_pack(tmp_path / "pack", odd=body), [layer])


@pytest.mark.parametrize("fewest", [False, True])
def test_the_ranking_is_that_of_counting_every_block(tmp_path, fewest):
    pack = write_pack(tmp_path / "pack", odd="return noise2(0.01, 1)")
    shares = {
        seed: (viewer.open_world(pack, seed).sample(["odd"], -100, -60, 200, 120)["odd"] > 0.1).mean()
        for seed in range(50, 80)
    }
    world = viewer.open_world(pack, 50)
    ranking = rank_seeds(world, parse_condition("odd > 0.1", world), AREA, count=30, top=3, fewest=fewest)
    best = sorted(shares, key=shares.get, reverse=not fewest)[:3]
    assert list(ranking.shares.items()) == [(seed, shares[seed]) for seed in best]


def test_a_search_can_be_cancelled_and_needs_a_seed():
    def cancel(done, doing):
        raise Cancelled

    world = viewer.open_world("classic")
    with pytest.raises(Cancelled):
        rank_seeds(world, parse_condition("desert_mask > 0.1", world), AREA, count=10**5, progress=cancel)
    stored = viewer.from_arrays({"height": np.zeros((9, 9))})
    with pytest.raises(viewer.InputError, match="no other seeds"):
        rank_seeds(stored, parse_condition("height > 0", stored), AREA)
