"""`seamscope [WORLD]`: the window."""

import gc
from typing import TYPE_CHECKING

from viewer.cli.source_options import takes_source
from viewer.core.system_libraries import require_qt

if TYPE_CHECKING:
    from viewer.sources.source import Source


@takes_source
def view(source: "Source") -> None:
    """Open the window, on the last world unless another is given. This is the default command."""
    source = source.absolute()
    require_qt(window=True)
    gc.disable()  # loading makes no garbage, and the window collects at times of its own
    from viewer.gui.app import run

    run(source)
