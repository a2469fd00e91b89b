"""From the command line to the window."""

import gc
from typing import TYPE_CHECKING

from viewer.core.system_libraries import require_qt

if TYPE_CHECKING:
    from viewer.engines.source import Source


def open_window(source: "Source") -> None:
    source = source.absolute()
    require_qt(window=True)
    gc.disable()  # loading makes no garbage, and the window collects at times of its own
    from viewer.gui.app import run

    run(source)
