"""Seamscope: a map viewer for procedural worlds. See docs/reference/python.md.

The public names are those of `viewer.api`. It loads on first use, so that the command can take charge of
Ctrl+C before NumPy is imported.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from viewer.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name not in ("__all__", *__dir__()):
            raise AttributeError(f"module 'viewer' has no attribute {name!r}")
        return getattr(import_module("viewer.api"), name)

    def __dir__() -> list[str]:
        return import_module("viewer.api").__all__
