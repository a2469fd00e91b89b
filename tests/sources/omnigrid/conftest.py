import pytest

from tests.sources.omnigrid.packs import Pack


@pytest.fixture
def pack(tmp_path):
    return Pack(tmp_path / "pack")
