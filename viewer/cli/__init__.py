"""The commands. Each imports its machinery when it runs, so that `--help` loads neither Qt nor Numba."""

import sys
from collections.abc import Sequence
from importlib.metadata import version
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer

from viewer.cli.allocate import allocate
from viewer.cli.check import check
from viewer.cli.conflicts import conflicts
from viewer.cli.coverage import coverage
from viewer.cli.export import export
from viewer.cli.launcher import install_launcher
from viewer.cli.probe import probe
from viewer.cli.render import render
from viewer.cli.report import report
from viewer.cli.seams import seams
from viewer.cli.tune import tune
from viewer.cli.view import view
from viewer.core.problems import InputError, did_you_mean

BAD_INPUT = 2
COMMANDS = {
    command.__name__.replace("_", "-"): command
    for command in (
        view,
        render,
        probe,
        seams,
        coverage,
        check,
        tune,
        conflicts,
        allocate,
        report,
        export,
        install_launcher,
    )
}

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in COMMANDS.values():
    app.command()(_command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"Seamscope {version('seamscope')}")
        raise typer.Exit


@app.callback()
def _about(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """A map viewer for procedural worlds. With no command, `seamscope [WORLD]` opens the window.

    Exit status: 0 fine, 1 findings or missed targets, 2 bad input.
    """


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # a pipe on Windows lacks most letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(_with_command(list(sys.argv[1:] if arguments is None else arguments)), prog_name="seamscope")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        raise SystemExit(BAD_INPUT) from None


def _with_command(arguments: list[str]) -> list[str]:
    first = arguments[0] if arguments else ""
    if first in (*COMMANDS, "-h", "--help", "--version"):
        return arguments
    if (
        first.isalpha()
        and len(first) < 20
        and not Path(first).exists()
        and (hint := did_you_mean(first, COMMANDS))
    ):
        raise InputError(f"there is no command or world {first!r}{hint}")
    return ["view", *arguments]
