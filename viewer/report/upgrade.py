"""Removes folders from the findings in reports of version 0.2.0, so that a recheck does not repeat them.

Those findings are stored as finished sentences. Each is given today's wording, by which a recheck knows it.
"""

import re
from ast import literal_eval
from contextlib import suppress
from dataclasses import replace

from viewer.core.problems import SCRIPT_ERROR, has_folders, pack_file_name, shared_path
from viewer.report.model import Issue, Topic

_STRING = r"""'(?:[^'\\]|\\.){0,4000}'|"(?:[^"\\]|\\.){0,4000}\""""
_QUOTED = re.compile(rf"(?<=[ \[])({_STRING})(?=(, which )?)")
_VALUE = re.compile(r'(?<=, not )["\[{].{0,60}?…|(?<= is ignored \().*(?=\): )')  # cut short, or not quoted
_SCRIPT_KEY = re.compile(r"(.{1,1000}?\.lua): (.{1,400}?)(, as at x #,? z #)?", re.DOTALL)
_SCRIPT_TEXT_END = r"(, as at x -?\d+, z -?\d+)? \({}(:\d+)?\)\Z"
_LUA_MESSAGE = "attempt to "  # Lua's own errors may quote an operator such as //


def without_folders(issue: Issue) -> Issue:
    """The finding without the paths that it quotes. One that is worded as today stays as it is."""
    if issue.topic not in (Topic.ERROR, Topic.WARNING):
        return issue
    script = _SCRIPT_KEY.fullmatch(issue.key)
    if script and has_folders(script[2]) and not issue.text.startswith(_LUA_MESSAGE):
        end = re.search(_SCRIPT_TEXT_END.format(re.escape(script[1])), issue.text)
        return replace(
            issue,
            text=SCRIPT_ERROR + (end[0] if end else ""),
            key=f"{script[1]}: {SCRIPT_ERROR}{script[3] or ''}",
        )
    return replace(issue, text=_reworded(issue.text), key=_reworded(issue.key))


def _reworded(text: str) -> str:
    text = _VALUE.sub(lambda value: "a path" if has_folders(value[0]) else value[0], text)
    return _QUOTED.sub(_requoted, text)


def _requoted(match: re.Match[str]) -> str:
    literal, names_file = match.groups()
    with suppress(SyntaxError, ValueError):
        path = literal_eval(literal)
        if (shown := pack_file_name(path) if names_file else shared_path(path)) != path:
            return repr(shown) if names_file or literal[0] == "'" else f'"{shown}"'
    return literal
