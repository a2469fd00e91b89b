"""Where the shipped files and the user's own files are."""

import os
import sys
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries data/, docs/ and resources/ inside the package; a checkout has them beside it.
_SHIPPED = _PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent
DATA = _SHIPPED / "data"
RESOURCES = _SHIPPED / "resources"
MANUAL = _SHIPPED / "docs"
SHIPPED_KERNELS = _SHIPPED / "compiled"
"""Only the bundle has this, with one folder for each level of processor."""
IS_BUNDLE: bool = getattr(sys, "frozen", False)


def cache_folder() -> Path:
    return Path(os.environ.get("SEAMSCOPE_CACHE") or platformdirs.user_cache_path("seamscope"))


def settings_folder() -> Path:
    return Path(os.environ.get("SEAMSCOPE_SETTINGS") or platformdirs.user_config_path("seamscope"))


def log_folder() -> Path:
    return Path(os.environ.get("SEAMSCOPE_SETTINGS") or platformdirs.user_log_path("seamscope"))
