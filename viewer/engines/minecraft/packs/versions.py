"""The game's versions, and the data pack format of each. Behaviour is chosen by format."""

import re
from typing import NamedTuple

from viewer.core.problems import InputError

_FORMATS = {
    8: "1.18 1.18.1",
    9: "1.18.2",
    10: "1.19 1.19.1 1.19.2 1.19.3",
    12: "1.19.4",
    15: "1.20 1.20.1",
    18: "1.20.2",
    26: "1.20.3 1.20.4",
    41: "1.20.5 1.20.6",
    48: "1.21 1.21.1",
    57: "1.21.2 1.21.3",
    61: "1.21.4",
    71: "1.21.5",
    80: "1.21.6",
    81: "1.21.7 1.21.8",
    88: "1.21.9 1.21.10",
    94: "1.21.11",
    101: "26.1 26.1.1 26.1.2",
    107: "26.2",
    121: "26.3",
}


class Version(NamedTuple):
    """A release of the game, with its data pack format."""

    name: str
    format: int

    def since(self, name: str) -> bool:
        return self.format >= _BY_NAME[name].format


_BY_NAME = {name: Version(name, number) for number, names in _FORMATS.items() for name in names.split()}
VERSIONS = tuple(_BY_NAME)
"""Oldest first."""
OLDEST, NEWEST = _BY_NAME[VERSIONS[0]], _BY_NAME[VERSIONS[-1]]
SUPPORTED = f"Seamscope knows {OLDEST.name} to {NEWEST.name}"


def version_named(text: str, file: str = "") -> Version:
    """The version of this name. A pre-release counts as its release, as does a hotfix not listed."""
    name = re.sub(r"(\.0)?([- ](pre|rc|release).*)?$", "", text.strip(), flags=re.IGNORECASE)
    if name not in _BY_NAME and (hotfix := re.fullmatch(r"(\d\d\.\d+)\.\d+", name)):
        name = hotfix[1]
    if name not in _BY_NAME:
        raise InputError(f"Minecraft {text[:40]!r} is not supported; {SUPPORTED}", file)
    return _BY_NAME[name]


def version_of_format(number: int) -> Version:
    """The last version that has this format, or else the last before it."""
    return [version for version in _BY_NAME.values() if version.format <= max(number, OLDEST.format)][-1]
