"""The command line's parser and its help."""

from collections.abc import Iterable
from importlib import import_module
from importlib.metadata import version
from typing import Annotated

import typer


def parser(modules: Iterable[str]) -> typer.Typer:
    """Make the parser for the commands in these modules of `viewer.cli`."""
    app = typer.Typer(
        callback=_about,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for module in modules:
        app.command()(getattr(import_module(f"viewer.cli.{module}"), module.rpartition(".")[2]))
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"Seamscope {version('seamscope')}")
        raise typer.Exit


def _about(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """A map viewer for procedural worlds. With no command, `seamscope [WORLD]` opens the window.

    Exit status: 0 fine, 1 findings or missed targets, 2 bad input, 3 a fault in Seamscope itself.
    """
