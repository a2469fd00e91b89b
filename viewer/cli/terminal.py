"""What every command does in the terminal: progress and problems to stderr, figures to stdout."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from typer import Exit

from viewer.cli import BAD_INPUT
from viewer.core.problems import Problem, Severity
from viewer.core.progress import Progress
from viewer.core.table import Table


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show a progress bar on stderr, if that is a terminal."""
    from rich import progress  # here, since the window's start has no use for it
    from rich.console import Console

    columns = (
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
    )
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("Opening")
        yield lambda done, doing: bar.update(task, completed=100 * done, description=doing)


def report_problems(problems: Iterable[Problem]) -> None:
    for problem in dict.fromkeys(problems):
        word = Severity.WARNING if problem.severity is Severity.REFUSED else problem.severity
        print(f"{word}: {problem}", file=sys.stderr)


def warn(cause: str) -> None:
    report_problems([Problem(cause, severity=Severity.WARNING)])


def exit_on_errors(problems: Iterable[Problem]) -> None:
    """Exit with the status for bad input if there are errors, once a command has done what it could."""
    if any(problem.severity is Severity.ERROR for problem in problems):
        raise Exit(BAD_INPUT)


def print_json(content: object) -> None:
    print(json.dumps(content, indent=2, allow_nan=False))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Print plain columns, never wrapped or cut, so that they can be searched and pasted."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def print_tables(tables: Iterable[Table]) -> None:
    for table in tables:
        print(table.title)
        print_table([table.headings, *table.rows])
        print(f"{table.note}\n" if table.note else "")
