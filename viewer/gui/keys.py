"""Keys and their names on each platform. The code spells them as a PC keyboard does."""

import re
import sys
from collections.abc import Iterable

IS_MAC = sys.platform == "darwin"
# A Mac needs Fn for the first of these, and keeps Cmd+M for itself. Qt's Ctrl is the Command key there.
_ON_A_MAC = {
    **{f"{shift}F{key}": f"Ctrl+Alt+{shift}{key % 10}" for key in range(2, 11) for shift in ("", "Shift+")},
    "F1": "?",
    "F12": "P",
    "Del": "Backspace",
    "Ins": "Shift+A",
    "Home": "Ctrl+0",
    "Ctrl+M": "Ctrl+Shift+M",
}
_TAKEN_ON_A_MAC = {"Ctrl+M"}
_MAC_MODIFIERS = {"Alt": "⌥", "Shift": "⇧", "Ctrl": "⌘"}  # in the order that Apple writes them
_MAC_NAMES = {"Backspace": "⌫", "Left": "←", "Right": "→", "Up": "↑", "Down": "↓"}
_KEY_NAME = re.compile(r"\b(?:(?:Ctrl|Alt|Shift)\+)+(?:\w+|\S)|\b(?:F\d\d?|Del|Ins)\b|(?<=\()Home(?=\))")


def platform_keys(keys: Iterable[str]) -> list[str]:
    """Return an action's keys on this platform. On a Mac, one that needs no Fn key comes first."""
    own = [key for key in keys if key]
    if not IS_MAC:
        return own
    usable = (key for key in own if key not in _TAKEN_ON_A_MAC)
    return list(dict.fromkeys([*(_ON_A_MAC.get(key, key) for key in own), *usable]))


def hint(text: str) -> str:
    """Return one of the program's own sentences, with the keys in it named as this platform names them."""
    return as_on_a_mac(text) if IS_MAC else text


def as_on_a_mac(text: str) -> str:
    """Return a text with each key in it replaced by the one that does its job on a Mac."""
    return _KEY_NAME.sub(_mac_name, text)


def _mac_name(found: re.Match[str]) -> str:
    *modifiers, key = re.split(r"(?<=\w)\+", _ON_A_MAC.get(found[0], found[0]))
    signs = "".join(sign for name, sign in _MAC_MODIFIERS.items() if name in modifiers)
    return signs + (_MAC_NAMES.get(key, key) if key[0].isupper() or not key.isalpha() else f"-{key}")
