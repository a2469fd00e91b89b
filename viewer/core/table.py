"""Figures as text, ready for a terminal, a panel, a report or a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from viewer.core.files import write_atomically
from viewer.core.stored import Items

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d[\d,]*(\.\d+)?(e[+-]?\d+)?%?")


@dataclass(frozen=True)
class Bars:
    """A histogram: the shares of equal bins from `low` to `high`."""

    low: float
    high: float
    shares: Items[float]
    cutoffs: Items[float] = ()


@dataclass(frozen=True)
class Table:
    """A titled table of figures. Every string is plain text, and may come from a pack."""

    title: str
    headings: Items[str]
    rows: Items[Items[str]]
    note: str = ""
    bars: Items[Bars] = ()
    """For each row, what its last cell sketches in characters. Where plots can be drawn, they replace it."""


def csv_text(tables: Iterable[Table]) -> str:
    """Write each table as its title, headings, rows and note, with an empty line before the next."""
    stream = io.StringIO()
    writer = csv.writer(stream)
    for table in tables:
        gap = [()] if stream.tell() else []
        note = [(table.note,)] if table.note else []
        for row in (*gap, (table.title,), table.headings, *table.rows, *note):
            writer.writerow(map(_inert, row))
    return stream.getvalue()


def write_csv(path: Path, tables: Iterable[Table]) -> None:
    write_atomically(path, csv_text(tables).encode("utf-8-sig", "replace"))  # Excel needs the mark


def _inert(cell: str) -> str:
    """Escape a cell with an apostrophe, so that a spreadsheet does not run it as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
