import pytest

from viewer.core.paths import DATA
from viewer.engines.omnigrid.world import open_pack


@pytest.fixture(scope="session")
def classic():
    return open_pack(DATA / "worlds" / "classic")
