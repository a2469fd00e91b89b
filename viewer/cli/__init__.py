"""The commands. Each imports its machinery when it runs, so that `--help` is quick."""

import sys
from collections.abc import Sequence
from io import TextIOWrapper
from pathlib import Path

from viewer.core.problems import InputError, did_you_mean

BAD_INPUT = 2
COMMANDS = (
    *("view", "render", "probe", "seams", "coverage", "check", "tune"),
    *("conflicts", "allocate", "report", "export", "install-launcher"),
)


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # a pipe on Windows lacks most letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _run(*_with_command(list(sys.argv[1:] if arguments is None else arguments)))
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        raise SystemExit(BAD_INPUT) from None


def _run(command: str, *arguments: str) -> None:
    # The usual start has nothing to parse, and the parser would add an eighth to its time.
    if command == "view" and not any(argument.startswith("-") for argument in arguments):
        from viewer.cli.window import open_window
        from viewer.sources.source import Source

        open_window(Source(arguments))
    else:
        from viewer.cli.parser import parser

        parser([command] if command in COMMANDS else COMMANDS)([command, *arguments], prog_name="seamscope")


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
