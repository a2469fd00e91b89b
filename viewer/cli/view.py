"""`seamscope [WORLD]`: the window."""

from functools import partial

from viewer.cli.source_options import takes_source
from viewer.core.system_libraries import require_qt
from viewer.engines.source import Source


@partial(takes_source, warns=False)  # its locations may be saved views, whose worlds are not known yet
def view(source: Source) -> None:
    """Open the window, on the last world unless another is given. This is the default command."""
    source = source.absolute()
    require_qt(window=True)
    from viewer.gui.app import run

    run(source)
