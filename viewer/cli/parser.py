"""The command line's parser."""

from collections.abc import Iterable
from importlib import import_module
from importlib.metadata import version
from typing import Annotated

import typer

from viewer.cli.help import CommandHelp, ProgramHelp


def parser(modules: Iterable[str]) -> typer.Typer:
    """Make the parser for the commands in these modules of `viewer.cli`."""
    app = typer.Typer(
        cls=ProgramHelp,
        callback=_about,
        rich_markup_mode=None,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for module in modules:
        command = getattr(import_module(f"viewer.cli.{module}"), module.rpartition(".")[2])
        app.command(cls=CommandHelp)(command)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"Seamscope {version('seamscope')}")
        raise typer.Exit


def _about(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print Seamscope's version.")
    ] = False,
) -> None:
    """Seamscope is a map viewer for procedural worlds. With no command, it opens the window.

    To learn about a command, add --help after its name. To learn what a WORLD can be, run
    seamscope --help-worlds.

    The exit status is 0 if all is well, 1 if something was found or could not be examined, 2 for bad input,
    and 3 for a fault in Seamscope itself.

        seamscope my-pack
        seamscope seams --help
    """
