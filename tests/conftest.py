import os
from pathlib import Path

import pytest
from hypothesis import settings

from viewer.core.problems import InputError
from viewer.core.system_libraries import require_qt

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

CONFORMANCE = Path(__file__).resolve().parents[2] / "shared" / "conformance"


@pytest.hookimpl(tryfirst=True)  # before the Qt plug-in imports Qt
def pytest_configure():
    try:
        require_qt(window=False)
    except InputError as error:
        raise pytest.UsageError(str(error)) from None


@pytest.fixture(scope="session")
def conformance():
    if not CONFORMANCE.is_dir():
        pytest.skip("the conformance data is not beside this checkout")
    return CONFORMANCE


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("SEAMSCOPE_SETTINGS", str(tmp_path / "settings"))
