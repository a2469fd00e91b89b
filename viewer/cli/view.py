"""`seamscope [WORLD]`: the window."""

from typing import Annotated

from typer import Argument

from viewer.cli.options import Seed, source_of
from viewer.core.system_libraries import require_qt


def view(
    worlds: Annotated[
        list[str] | None, Argument(metavar="[WORLD]", help="Default: the last one, or broad.")
    ] = None,
    seed: Seed = None,
) -> None:
    """Open the window (the default command)."""
    source = source_of(worlds or [], seed).absolute()
    require_qt(window=True)
    from viewer.gui.app import run

    run(source)
