import pytest

from tests.cli.conftest import seamscope  # noqa: F401 - a fixture
from tests.report.samples import HILLS
from tests.worlds import write_pack


@pytest.fixture
def pack(tmp_path, qapp):
    return write_pack(tmp_path / "private folder" / "it's a pack", hills=HILLS)
