import numpy as np
import pytest

from tests.worlds import formula_world
from viewer.analysis.sampling import sample_in_strips


@pytest.mark.parametrize(("width", "height"), [(1, 1), (5, 16), (7, 33), (3, 200), (70_000, 2)])
def test_strips_join_into_the_whole_area(width, height):
    xs, zs = range(-9, -9 + 3 * width, 3), range(10**30, 10**30 + 3 * height, 3)
    world = formula_world(lambda x, z: x + 1000 * (z - 10**30))
    expected = np.add.outer(3000 * np.arange(height), xs)
    assert np.array_equal(sample_in_strips(world, ["v"], xs, zs, None)["v"], expected)
