"""The start of the bundle's programs. It is the only file of this package that is shipped."""

import os
import sys

from viewer.__main__ import main
from viewer.compute.jit.processors import level_variables, usable_levels
from viewer.core.paths import SHIPPED_KERNELS


def use_shipped_kernels() -> None:
    """Choose the fastest shipped kernels that this processor runs. With none, it compiles its own."""
    if levels := [level for level in usable_levels() if (SHIPPED_KERNELS / level).is_dir()]:
        os.environ.update(level_variables(levels[0]))


def restore_environment() -> None:
    """Undo PyInstaller's variables, or a browser or editor that is opened would load our libraries."""
    for name in ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so a child of this program sets them again for itself


if __name__ == "__main__":
    use_shipped_kernels()
    restore_environment()
    main()
