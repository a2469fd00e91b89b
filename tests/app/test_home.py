from dataclasses import replace

import numpy as np
import pytest

from tests.worlds import FormulaWorld, formula_world
from viewer.app.home import feature_size, home_camera
from viewer.core.layer import Kind, Role
from viewer.render.camera import Camera, Viewport


def waves(length):
    world = formula_world(lambda x, z: np.sin(2 * np.pi * x.astype(float) / length))
    return replace(world, roles={Role.TEMPERATURE: "v"})


@pytest.mark.parametrize("length", [900, 70_000])
def test_the_size_of_features_is_measured(length):
    # A sine's mean change over d is (4/π) sin(πd/L), and between unrelated places it is 8/π².
    assert feature_size(waves(length)) == pytest.approx(length * np.arcsin(1 / np.pi) / np.pi, rel=0.3)


def test_a_world_with_a_slow_climate_opens_from_far_enough_to_see_it_change():
    area = Viewport(home_camera(waves(200_000), 1200, 800), 1200, 800).area
    assert 100_000 < area.width < 600_000


class Shore(FormulaWorld):
    def _sample_points(self, layers, xs, zs, y):
        return {"v": (np.array(xs) > 9000).astype(np.int16)}


@pytest.mark.parametrize("wet", ["core:water", "minecraft:deep_ocean", "demo:sea"])
def test_a_world_opens_on_land(wet):
    plain = formula_world(None, kind=Kind.CATEGORY, categories=(wet, "core:seasonal_forest"))
    world = Shore(**vars(plain) | {"roles": {Role.BIOMES: "v"}})
    area = Viewport(home_camera(world, 1200, 800), 1200, 800).area
    assert area.x < 9000 < area.x + area.width / 2, "the nearest view that is mostly land has the coast"


@pytest.mark.parametrize("value", [1.0, np.nan])
def test_a_featureless_world_opens_at_the_origin(value):
    world = replace(formula_world(lambda x, z: value), roles={Role.HEIGHT: "v"})
    assert home_camera(world, 1200, 800) == Camera()
