import pytest

from tests.engines.omnigrid.packs import Pack


@pytest.fixture
def pack(tmp_path):
    return Pack(tmp_path / "pack")
