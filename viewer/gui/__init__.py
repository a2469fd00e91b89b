"""The window."""

import builtins

import PySide6.QtCore  # noqa: F401 - it installs the hook

# PySide reads the source of every module that is imported after it, for `__feature__`, which we do not use.
builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
