"""Pixels that are written as text, with white space between them and lines of any length."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from viewer.core.problems import InputError
from viewer.engines.raster.formats.image import Pixels

_PIECE_BYTES = 1 << 20
_LONGEST_NUMBER = 400
_END_MARKS = b"\x1a\0"  # some DOS programs close a file with one


def text_bands(path: Path, offset: int, height: int, row_values: int) -> Iterator[Pixels]:
    """Yield bands of float64 rows. A comma is a decimal point, as programs in many countries write it."""
    waiting, rows, unfinished = np.empty(0), 0, b""
    with path.open("rb") as stream:
        stream.seek(offset)
        while (piece := stream.read(_PIECE_BYTES)) or unfinished:
            words = (text := unfinished + piece.rstrip(_END_MARKS).replace(b",", b".")).split()
            unfinished = words.pop() if piece and words and not text[-1:].isspace() else b""
            if len(unfinished) > _LONGEST_NUMBER:
                raise _no_number(path, offset, unfinished)
            waiting = np.concatenate([waiting, _numbers(path, offset, words)])
            if len(waiting) > (height - rows) * row_values:
                raise InputError(
                    f"holds more than the {height * row_values:,} numbers that its header promises"
                )
            if count := len(waiting) // row_values:
                yield waiting[: count * row_values].reshape(count, row_values)
                waiting, rows = waiting[count * row_values :], rows + count
    if rows < height:
        raise InputError(f"is truncated: it ends in row {rows + 1:,} of {height:,}")


def _numbers(path: Path, offset: int, words: list[bytes]) -> Pixels:
    remaining = iter(words)
    try:
        return np.fromiter(map(float, remaining), np.float64, len(words))
    except ValueError:
        raise _no_number(path, offset, words[-1 - len(list(remaining))]) from None


def _no_number(path: Path, offset: int, word: bytes) -> InputError:
    """Make the error for a word that is no number, with the first line that holds it."""
    pattern, line = re.compile(rb"(?<!\S)" + re.escape(word[:_LONGEST_NUMBER]) + rb"(?!\S)"), 1
    with path.open("rb") as stream:
        line += stream.read(offset).count(b"\n")
        while (text := stream.readline(_PIECE_BYTES)) and not pattern.search(text.replace(b",", b".")):
            line += text.count(b"\n")
    return InputError(f"{word[:20].decode(errors='replace')!r} is not a number", line=line if text else None)
