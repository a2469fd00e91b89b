"""How an engine describes a report entry of its own, without drawing it. `viewer.report` draws it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from viewer.core.table import Table
from viewer.core.world import World


@dataclass(frozen=True)
class MapOutline:
    """A map of one layer that is yet to be drawn."""

    title: str
    world: World
    layer: str
    center: tuple[int, int]
    side: int
    """The blocks from its top to its bottom."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The options with which `world` was opened, where they differ from those of the report's own."""


@dataclass(frozen=True)
class EntryOutline:
    """A report entry whose maps are yet to be drawn."""

    title: str
    maps: tuple[MapOutline, ...]
    tables: tuple[Table, ...]
    remark: str = ""
