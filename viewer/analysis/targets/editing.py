"""Changing one target in the text of a targets file. Comments and the other targets stay as they are."""

from collections.abc import Mapping

import tomlkit

from viewer.analysis.targets.starter import INTRODUCTION, entry_text

TargetKeys = Mapping[str, str | int]
"""The keys of one target, as they are written."""


def keys_of(text: str, index: int) -> dict[str, str]:
    """Return the keys of one target of a valid file, with their values as text."""
    return {key: str(value) for key, value in tomlkit.parse(text).unwrap()["target"][index].items()}


def with_target(text: str, keys: TargetKeys) -> str:
    """Add a target at the end of a valid file, or of an empty one."""
    document = tomlkit.parse(text if text.strip() else INTRODUCTION)
    if isinstance(targets := document.get("target"), tomlkit.items.Array):  # written inline
        targets.append(dict(keys))
        return document.as_string()
    return f"{document.as_string().rstrip()}\n\n{entry_text(**keys)}"


def with_keys(text: str, index: int, keys: TargetKeys) -> str:
    """Give one target these keys and no others. A key whose value reads the same keeps its spelling."""
    document, old = tomlkit.parse(text), keys_of(text, index)
    table = document.get("target", [])[index]
    for key, value in keys.items():
        if old.get(key) != str(value):
            table[key] = value
    for key in old.keys() - keys.keys():
        del table[key]
    return document.as_string()


def without_target(text: str, index: int) -> str:
    document = tomlkit.parse(text)
    del document.get("target", [])[index]
    return document.as_string()
