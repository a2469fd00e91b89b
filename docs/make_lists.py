"""Writes the manual's lists of commands and keys, from the program itself.

python docs/make_lists.py
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import typer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

from viewer.app.settings import Settings
from viewer.cli import COMMANDS
from viewer.cli.help import WORLDS, Flag, ProgramHelp
from viewer.cli.parser import parser
from viewer.gui import keys
from viewer.gui.shortcuts import BY_HAND
from viewer.gui.views.grid_controls import GRID_KEYS
from viewer.gui.window import MainWindow

FOLDER = Path(__file__).parent / "reference"
_NOTICE = "<!-- Written by docs/make_lists.py. Change the code and run that script. -->"
_USING_COMMANDS = """\
Several Minecraft worlds stack, later over earlier. A raster that follows another world is laid over it.
With a saved view, each option that you give replaces only that option.

| Exit status | Meaning |
|---|---|
| 0 | All is well, though there may be warnings. |
| 1 | Something was found or not examined, or a search found nothing. |
| 2 | The input is bad, or the output cannot be written. |
| 3 | Seamscope itself failed. [The log](window.md#where-things-are-kept) has the details. |
| 129, 130, 143 | The command was stopped. It leaves no half-written file. |

A command replaces an existing file, unless that file is read-only or is being read. Packs and mended tiles
go only to a new or empty folder. Programs can read [the JSON](../formats.md#json-output)."""


def commands_page() -> str:
    program = typer.main.get_command(parser(COMMANDS.values()))
    assert isinstance(program, ProgramHelp)
    helps = program.helps()
    blocks = ["# Commands", _NOTICE, WORLDS, _USING_COMMANDS]
    for name, about in helps.items():
        blocks += [f"## {name}", " ".join(about.paragraphs)]
        blocks += ["\n".join(f"    {line}" for line in about.examples)] if about.examples else []
        blocks += [_options(flag for flags in about.own.values() for flag in flags)] if about.own else []
    blocks += ["## Options for the world", "Every command that opens a world takes these."]
    for title, flags in helps["view"].shared.items():
        blocks += [f"### {title}", _options(flags)]
    return "\n\n".join(blocks) + "\n"


def keys_page() -> str:
    """Needs a `QApplication`, since the keys are read from the window's menus."""
    blocks = ["# Keys and mouse", _NOTICE, "The Mac's key is given where it differs."]
    for title, entries in _shortcuts():
        rows = []
        for own, what in entries:
            on_a_mac = list(dict.fromkeys(keys.as_on_a_mac(f"({key})")[1:-1] for key in own))
            rows.append((_either(own), "" if on_a_mac == own else _either(on_a_mac), what))
        blocks += [f"## {title}", _table(("Key", "Mac", "Action"), rows)]
    return "\n\n".join(blocks) + "\n"


def _shortcuts() -> Iterator[tuple[str, list[tuple[list[str], str]]]]:
    """List the entries of each menu that have keys, as they are on a PC."""
    yield "On the map", [([key], what) for key, what in BY_HAND]
    with patch.object(keys, "IS_MAC", False):
        window = MainWindow(Settings())
    of_a_world = {"Grids": [([key], f"Show the {level} grid") for level, key in GRID_KEYS.items()]}
    for title, menu in window.menus.items():
        entries = [
            (list(map(QKeySequence.toString, action.shortcuts())), action.data())
            for action in menu.actions()
            if action.shortcuts()
        ]
        yield title, [*of_a_world.get(title, ()), *entries]
    window.shut_down()
    window.deleteLater()


def _either(names: list[str]) -> str:
    return " or ".join(f"`{name}`" for name in names)


def _options(flags: Iterable[Flag]) -> str:
    return _table(
        ("Option", "Meaning"),
        ((f"`{flag.usage}`", "Required. " * flag.required + flag.text) for flag in flags),
    )


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    first, *rest = (f"| {' | '.join(row)} |" for row in (headings, *rows))
    return "\n".join([first, "|---" * len(headings) + "|", *rest])


PAGES = {"commands.md": commands_page, "keys.md": keys_page}

if __name__ == "__main__":
    with TemporaryDirectory() as settings:  # so that the window leaves your own alone
        os.environ.update(SEAMSCOPE_SETTINGS=settings, QT_QPA_PLATFORM="offscreen")
        application = QApplication([])
        for name, page in PAGES.items():
            (FOLDER / name).write_text(page(), encoding="utf-8", newline="\n")
