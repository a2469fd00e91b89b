import pytest

from tests.worlds import write_pack
from viewer import open_world
from viewer.analysis.tuning.effects import knob_effects

BODY = "local UP, DOWN, FAINT = 0.5, 0.5, 0.5\nreturn UP * 3 - DOWN + FAINT / 100 + noise2(0.01, 1)"


def test_effects_have_the_size_and_sign_of_each_knob_s_part(tmp_path):
    world = open_world(write_pack(tmp_path, mask=BODY, other="local FAR = 0.5\nreturn FAR"))
    effects = knob_effects(world, world.knobs().values(), "mask")
    knob = world.knobs()["mask.UP"]
    step = (knob.high - knob.low) / 10
    found = [effects.pop(f"mask.{name}") for name in ("UP", "DOWN", "FAINT")]
    assert found == pytest.approx([3 * step, -step, step / 100])
    assert "other.FAR" not in effects
