"""The commands. Each imports its machinery when it runs, so that `--help` loads neither Qt nor Numba."""

import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer

from viewer.core.problems import InputError, did_you_mean

BAD_INPUT = 2
COMMANDS = (
    *("view", "render", "probe", "seams", "coverage", "check", "tune"),
    *("conflicts", "allocate", "report", "export", "install-launcher"),
)
"""Each is the function of that name in the module of that name."""


def _app(commands: Iterable[str]) -> typer.Typer:
    app = typer.Typer(
        callback=_about,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in (command.replace("-", "_") for command in commands):
        app.command()(getattr(import_module(f"{__name__}.{name}"), name))
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"Seamscope {version('seamscope')}")
        raise typer.Exit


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
        arguments = _with_command(list(sys.argv[1:] if arguments is None else arguments))
        _app(arguments[:1] if arguments[0] in COMMANDS else COMMANDS)(arguments, prog_name="seamscope")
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
