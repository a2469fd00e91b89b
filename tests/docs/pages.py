"""Reads the commands and controls that a guide names."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
GUIDES = {page.stem: page for page in ROOT.glob("docs/guides/*.md")}
_FENCED = re.compile(r"^ *```\w*\n(.*?)^ *```", re.MULTILINE | re.DOTALL)


def commands(page):
    return [line for block in _FENCED.findall(page.read_text("utf-8")) for line in block.splitlines()]


def prose(page):
    return _FENCED.sub("", page.read_text("utf-8"))


def controls(page):
    """The names in bold. That of a menu's entry is its whole path, such as "Help > See a seam"."""
    return {" ".join(name.split()) for name in re.findall(r"\*\*([^*]+)\*\*", prose(page))}
