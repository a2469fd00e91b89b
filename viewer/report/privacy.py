"""Keeping this machine's folders, and with them the user's name, out of messages that are shared."""

import re
from dataclasses import replace
from pathlib import Path, PurePath

from viewer.core.problems import Problem
from viewer.core.table import Table
from viewer.scene.recipe import Take

_FOLDERS = re.compile(r"""(?<![^\s'"(=])(?:[A-Za-z]:[\\/]|\\\\|~?/)(?:[^\s/\\'"]+[/\\])+""")
_QUOTED_SCRIPT = re.compile(r" near '.*", re.DOTALL)  # as Lua ends a syntax error


def shared_problem(problem: Problem, take: Take) -> Problem:
    """A message may also quote a path from a pack's own files, so all that looks like one is cut short."""
    file, cause = (_FOLDERS.sub("", _relative(text, take)) for text in (problem.file, problem.cause))
    return replace(problem, file=file, cause=_QUOTED_SCRIPT.sub("", cause))


def shared_table(table: Table, take: Take) -> Table:
    rows = tuple(tuple(_relative(cell, take) for cell in row) for row in table.rows)
    return replace(table, title=_relative(table.title, take), rows=rows, note=_relative(table.note, take))


def _relative(text: str, take: Take) -> str:
    folders = {PurePath(location).parent for location in take.places.values()} | {Path.home()}
    for folder in sorted(folders, key=lambda folder: -len(folder.parts)):
        if len(folder.parts) > 1:
            text = re.sub(rf"(?<![\w.]){re.escape(str(folder))}(?:[/\\]|(?![\w.-]))", "", text)
    return text
