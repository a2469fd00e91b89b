import pytest

import viewer


@pytest.mark.parametrize("seed", [1337, 42])
def test_the_built_in_world_scans_clean(built_in, seed):
    assert viewer.find_seams(built_in.reseeded(seed)) == []


@pytest.mark.parametrize("y", [None, 20])
def test_vanilla_scans_clean(vanilla, y):
    names = [name for name, layer in vanilla.layers.items() if not (layer.on_demand or layer.parent)]
    assert viewer.find_seams(vanilla, layers=names, y=y) == []
