import getpass
import os
import signal
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from tests.reference import REFERENCE, SHARED
from viewer.app.warm_up import all_kernels, warm_up
from viewer.core.problems import InputError
from viewer.core.progress import silent
from viewer.core.system_libraries import require_qt

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would hand "ignored" to children
os.environ["QT_QPA_PLATFORM"] = "offscreen"
# Not the user's own cache, but the same at each run, so that the kernels are compiled once.
os.environ.setdefault(
    "SEAMSCOPE_CACHE", str(Path(tempfile.gettempdir(), f"seamscope-tests-{getpass.getuser()}"))
)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

# Left out by `-m "not slow"`, as is any test that is marked `slow` itself.
SLOW = (
    "tests/gui/",
    "tests/robustness/",
    "tests/cli/",
    "tests/docs/test_guides.py",
    "tests/report/",
    "tests/render/test_frames.py",
    "tests/data/test_bundled_worlds.py",
    "tests/compute/test_jit.py",
    "tests/compute/test_precompiled.py",
    "tests/compute/test_evaluate.py::test_a_huge",
    "tests/analysis/seams/",
    "tests/analysis/tuning/",
    "tests/analysis/test_weights.py",
    "tests/engines/minecraft/mods/test_allocation.py",
    "tests/engines/minecraft/mods/test_diagnosis.py",
    "tests/engines/minecraft/mods/test_regions.py",
    "tests/engines/minecraft/test_editing.py",
    "tests/engines/minecraft/test_refusals.py",
    "tests/engines/minecraft/test_unread.py",
    "tests/engines/minecraft/test_seams.py",
    "tests/engines/omnigrid/lua/test_generated.py",
    "tests/engines/omnigrid/lua/test_language.py",
    "tests/engines/omnigrid/lua/test_properties.py",
    "tests/engines/omnigrid/lua/test_refusals.py",
)


@pytest.hookimpl(tryfirst=True)  # before the Qt plug-in imports Qt
def pytest_configure():
    try:
        require_qt(window=False)
    except InputError as error:
        raise pytest.UsageError(str(error)) from None


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """Compile the kernels before the workers start, since each would compile its own."""
    warm_up(silent, *all_kernels())


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(SLOW):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def reference():
    """The committed conformance data."""
    return REFERENCE


@pytest.fixture(scope="session")
def conformance():
    """The conformance data that may not be committed. The test is skipped without it."""
    if not SHARED.is_dir():
        pytest.skip("the game's files, third-party packs and saves are not beside this checkout")
    return SHARED


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("SEAMSCOPE_SETTINGS", str(tmp_path / "settings"))
