"""`seamscope [WORLD]`: the window."""

from functools import partial

from viewer.cli.source_options import takes_source
from viewer.core.system_libraries import require_qt
from viewer.engines.source import Source


@partial(takes_source, warns=False)  # its locations may be saved views, whose worlds are not known yet
def view(source: Source) -> None:
    """Open the window.

    You can leave out the word "view". With no world, the last one opens. A saved view, picture or report
    opens too.

        seamscope my-pack
        seamscope minecraft --seed glacier
    """
    source = source.absolute()
    require_qt(window=True)
    from viewer.gui.app import run

    run(source)
