"""What `broad`'s deserts are like on the ground. Their shares are tested with the bundled worlds."""

import numpy as np
import pytest
from scipy import ndimage

import viewer

SEEDS = [1337, 42, 2**63 + 7]
SCRIPT = "scripts/desert_mask.lua"


def wide(world, *layers):
    return world.sample(layers, -500_000, -500_000, 300, 300, 3331).values()


@pytest.mark.parametrize("seed", SEEDS)
def test_deserts_are_contiguous(seed):
    def patch_of_the_median_block(name):
        mask = viewer.open_world(name, seed=seed).sample(["desert_mask"], 0, 0, 512, 512, 128)["desert_mask"]
        labels, _ = ndimage.label(mask > 0.1)
        return np.median(np.bincount(labels.ravel())[labels[labels > 0]]) * 128**2

    assert patch_of_the_median_block("broad") > max(1024**2, 3 * patch_of_the_median_block("classic"))


@pytest.mark.parametrize("seed", SEEDS)
def test_desert_and_desert_high_mountains_keep_apart(seed):
    world = viewer.open_world("broad", seed=seed)
    desert, peaks, relief = wide(world, "desert_mask", "desert_high_mountains_mask", "mountain_mask")
    assert (peaks > 0.5).any() and not ((desert > 0.5) & (peaks > 0.5)).any()
    assert relief[desert > 0.5].max() < relief[peaks > 0.5].min()


@pytest.mark.parametrize("seed", SEEDS)
def test_the_script_alone_brings_classic_into_the_bands(seed):
    classic = viewer.open_world("classic", seed=seed)
    (desert,) = wide(classic.edited({SCRIPT: viewer.open_world("broad").texts[SCRIPT]}), "desert_mask")
    assert 0.05 < np.mean(desert > 0.5) < 0.10 < np.mean((desert > 0.1) & (desert <= 0.5)) < 0.20
