"""`seamscope [WORLD]`: the window."""

from typing import TYPE_CHECKING

from viewer.cli.source_options import takes_source
from viewer.cli.window import open_window

if TYPE_CHECKING:
    from viewer.engines.source import Source


@takes_source
def view(source: "Source") -> None:
    """Open the window, on the last world unless another is given. This is the default command."""
    open_window(source)
