"""A file's text as an editor shows it, and back. Lines that were not touched keep their every byte."""

import re

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_UNSHOWABLE = re.compile("[\udc80-\udcff\u2028\u2029\0]")
_MARK = "\ufeff"


def shown_text(text: str) -> str:
    return _UNSHOWABLE.sub("\ufffd", re.sub(r"\r\n?", "\n", text.removeprefix(_MARK)))


def typed_text(original: str, typed: str) -> str:
    """`original`, changed as `typed` differs from its `shown_text`."""
    old, new = _LINE.findall(original.removeprefix(_MARK)), _LINE.findall(typed)
    same = 0
    while same < min(len(old), len(new)) and shown_text(old[same]) == new[same]:
        same += 1
    tail = 0
    while tail < min(len(old), len(new)) - same and shown_text(old[-1 - tail]) == new[-1 - tail]:
        tail += 1
    ending = "\r\n" if "\r\n" in original else "\n"
    spelt = {shown_text(line): line for line in old}
    middle = [spelt.get(line) or line.replace("\n", ending) for line in new[same : len(new) - tail]]
    return _MARK * original.startswith(_MARK) + "".join([*old[:same], *middle, *old[len(old) - tail :]])
