"""The commands. Only the chosen one's module is imported, and none imports Qt or Numba until it runs."""

import signal
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NoReturn

from viewer.app.log import LOG, failure_text, log_file, logging_to_file
from viewer.cli.interrupts import SIGNALLED, stopping_on_signals
from viewer.cli.streams import OutputError, guarded_streams
from viewer.core.problems import InputError, did_you_mean

BAD_INPUT, INTERNAL_ERROR = 2, 3
COMMANDS = {
    **{name: name for name in ("view", "render", "probe", "seams", "coverage", "seeds", "check", "tune")},
    "mend": "engines.mend",
    "chunks": "engines.chunks",
    "conflicts": "engines.conflicts",
    "allocate": "engines.allocate",
    "report": "report",
    "export": "export",
    "install-launcher": "install_launcher",
}
"""Each command with its module in `viewer.cli`, whose function of the same name runs it."""


def main(arguments: Sequence[str] | None = None) -> None:
    try:
        _run_guarded(list(sys.argv[1:] if arguments is None else arguments))
    except KeyboardInterrupt:  # before the command's own handlers are in place
        raise SystemExit(SIGNALLED + signal.SIGINT) from None


def _run_guarded(words: list[str]) -> None:
    with guarded_streams(), logging_to_file(words[0] if words and words[0] in COMMANDS else "seamscope"):
        try:
            command, *rest = _with_command(words)
            with nullcontext() if command == "view" else stopping_on_signals():  # the window has its own way
                try:
                    _run(command, *rest)
                finally:
                    sys.stdout.flush()
        except InputError as error:
            _fail(str(error), BAD_INPUT)
        except OutputError as error:
            _fail("" if error.is_closed_pipe else str(error), BAD_INPUT)
        except Exception as error:
            LOG.exception("The command failed")
            _fail(f"{failure_text(error)} (the log is {log_file()})", INTERNAL_ERROR)


def _fail(message: str, status: int) -> NoReturn:
    if message:
        print(f"error: {message}", file=sys.stderr)
    raise SystemExit(status) from None


def _run(command: str, *arguments: str) -> None:
    from viewer.cli.parser import parser  # here, so that Ctrl+C and the log cover its imports

    modules = [COMMANDS[command]] if command in COMMANDS else COMMANDS.values()
    parser(modules)([command, *arguments], prog_name="seamscope")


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
