"""What an edit changes, as a patch or as a short list. `after` may hold all files or only the edited ones."""

import json
import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from difflib import unified_diff as diff_lines
from itertools import accumulate
from typing import NamedTuple

_CONTEXT = 40
_LINE = re.compile(r"[^\n]*\n|[^\n]+")  # patches know no other line end
_CLAUSE = re.compile(r"[^,\r\n]*[,\r\n]|[^,\r\n]+")
_WORD = re.compile(r"-?[\w.]+|.", re.DOTALL)


class TextChange(NamedTuple):
    """One replaced stretch, with a little of its line on each side."""

    file: str
    line: int
    lead: str
    old: str
    new: str
    trail: str


def unified_diff(before: Mapping[str, str], after: Mapping[str, str]) -> str:
    """Write a patch for `git apply` or `patch -p1` in the pack's folder. Encode it with "surrogateescape"."""
    lines: list[str] = []
    for file in sorted(after):
        old, new = _LINE.findall(before.get(file, "")), _LINE.findall(after[file])
        lines += diff_lines(
            old, new, _header(f"a/{file}") if file in before else "/dev/null", _header(f"b/{file}")
        )
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def compact_changes(before: Mapping[str, str], after: Mapping[str, str]) -> list[TextChange]:
    """List the changes for people. Unlike a patch, it stays short for a file that is one long line."""
    return [
        _change(file, before.get(file, ""), *stretch)
        for file in sorted(after)
        if after[file] != before.get(file)
        for stretch in _stretches(before.get(file, ""), after[file])
    ]


def _header(path: str) -> str:
    if re.search(r'["\\\t\r\n]', path):
        return json.dumps(path, ensure_ascii=False)
    return f"{path}\t" if " " in path else path


def _stretches(before: str, after: str) -> Iterator[tuple[int, str, str]]:
    """Yield each change as its start in `before`, its old text and its new."""
    old, new = _CLAUSE.findall(before), _CLAUSE.findall(after)
    starts = [0, *accumulate(map(len, old))]
    for tag, first, last, new_first, new_last in SequenceMatcher(None, old, new).get_opcodes():
        if last - first == new_last - new_first:
            pairs = zip(starts[first:last], old[first:last], new[new_first:new_last], strict=True)
            yield from (_trimmed(*pair) for pair in pairs if tag != "equal" and pair[1] != pair[2])
        else:
            yield _trimmed(starts[first], "".join(old[first:last]), "".join(new[new_first:new_last]))


def _trimmed(start: int, before: str, after: str) -> tuple[int, str, str]:
    old, new = _WORD.findall(before), _WORD.findall(after)
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    same = 0
    while same < min(len(old), len(new)) and old[same] == new[same]:
        same += 1
    return start + len("".join(old[:same])), "".join(old[same:]), "".join(new[same:])


def _change(file: str, text: str, start: int, old: str, new: str) -> TextChange:
    stop = start + len(old)
    lead = re.split(r"[\r\n]", text[max(0, start - _CONTEXT - 1) : start])[-1]
    trail = re.split(r"[\r\n]", text[stop : stop + _CONTEXT + 1])[0]
    lead = f"…{lead[1:]}" if len(lead) > _CONTEXT else lead.lstrip()
    trail = f"{trail[:-1]}…" if len(trail) > _CONTEXT else trail
    line = 1 + text.count("\n", 0, start) + text.count("\r", 0, start) - text.count("\r\n", 0, start + 1)
    return TextChange(
        file, line, *(part.encode(errors="replace").decode() for part in (lead, old, new, trail))
    )
