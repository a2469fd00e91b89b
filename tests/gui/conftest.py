import pytest

from tests.gui.driver import Driver
from viewer.app import loading
from viewer.app.warm_up import PIXELS, RELIEF, SEAMS, warm_up
from viewer.core.progress import silent
from viewer.engines.minecraft import MinecraftEngine
from viewer.gui.theme import apply_theme
from viewer.render.camera import Camera


@pytest.fixture(scope="session")
def themed(qapp):
    apply_theme(qapp)
    warm_up(silent, PIXELS, RELIEF, SEAMS, *MinecraftEngine.kernels)


@pytest.fixture
def start(qtbot, themed, monkeypatch):
    """Opens a real window on some worlds, as the command would, but a generated one always at the origin."""
    monkeypatch.setattr(loading, "home_camera", Camera.over)
    drivers = []

    def start(*locations):
        drivers.append(Driver(qtbot, *locations))
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.close()
