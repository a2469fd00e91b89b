"""Where the eye is put to look at a finding."""

import numpy as np
import pytest

import viewer
from viewer.render.camera import Viewport
from viewer.render.relief.terrain import HeightField, Projection
from viewer.render.seam_view import terrain_view
from viewer.render.state import ViewState


@pytest.mark.parametrize("slope", [-1.0, 0.0, 1.0])
def test_a_hillside_does_not_hide_the_step_in_3d(slope):
    z, x = np.indices((128, 128))
    land = slope * x + np.sin(x / 9) * np.cos(z / 11) + 1.5 * (x >= 64)
    world = viewer.from_arrays({"height": land})
    finding = viewer.find_seams(world, grid=[64])[0]
    state = terrain_view(ViewState(), world, {"height": (land.min(), land.max())}, finding)
    heights = np.kron(land[48:80, 40:88], np.ones((16, 16))).astype(np.float32) * 16
    seen = Projection(
        HeightField(Viewport(state.camera, 768, 512), heights), state.orbit, state.light, (768, 512)
    )
    (_, near), (_, far) = seen.to_picture(192, 256), seen.to_picture(576, 256)
    assert 45 < state.orbit.turn < 135, "from the low side, which is the west"
    assert near - far > 50, "the ground is seen from above, not edge-on"


def test_a_seam_near_the_edge_of_the_data_opens_in_3d():
    z, x = np.indices((32, 32))
    world = viewer.from_arrays({"height": np.sin(x / 9) * np.cos(z / 11) + 5.0 * (x >= 16)})
    finding = viewer.find_seams(world, grid=[16])[0]
    assert 20 < terrain_view(ViewState(), world, {"height": (0, 6)}, finding).orbit.tilt < 80
