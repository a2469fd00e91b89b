"""What an engine is: one object that recognises a kind of world and opens it. See docs/engines.md."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import TypeVar

from viewer.core.progress import Progress
from viewer.core.world import World
from viewer.engines.options import Options

Location = str | Path
"""A file or folder that exists, or a name that an engine takes for its own, such as "minecraft:1.18"."""

Group = TypeVar("Group", bound=Options)


@dataclass(frozen=True)
class OpenRequest:
    """What one engine is asked to open."""

    locations: tuple[Location, ...]
    """Lowest first. There is just one, unless the engine `stacks`."""
    seed: str | None = None
    """As typed, since each engine reads seeds in its own way. None for the world's own."""
    groups: frozenset[Options] = frozenset()

    @property
    def path(self) -> Path:
        return Path(self.locations[0])

    def options(self, kind: type[Group]) -> Group:
        return next((group for group in self.groups if isinstance(group, kind)), None) or kind()


class Engine(ABC):
    """One kind of world. Every start imports it, so its module imports the heavy parts only in `open`."""

    name: str
    title: str
    """What it opens, for messages: "a raster or a folder of tiles"."""
    priority: int = 0
    """Of the engines that detect a location, the one with the highest opens it."""
    patterns: tuple[str, ...] = ()
    """The files that it reads, such as "*.png". The file dialog offers them, and none is ever overwritten."""
    bundled: Mapping[str, Location] = MappingProxyType({})
    """The worlds that come with it, by name."""
    options: tuple[type[Options], ...] = ()
    kernels: tuple[str, ...] = ()
    """Modules with `is_compiled` and `warm_up`, whose kernels must be ready before it opens a world."""
    stacks: bool = False
    """Whether it opens several locations as one world."""
    reads_exports: bool = False
    """Whether its worlds are stored values without a seed, which can be laid over another engine's world."""
    transient: bool = False
    """Whether its worlds last only as long as the process. Settings, notes and recovery pass them over."""

    @abstractmethod
    def detect(self, location: Path) -> bool:
        """Whether the file or folder is one of its worlds. A damaged one is, so that `open` can say why."""

    @abstractmethod
    def open(self, request: OpenRequest, progress: Progress) -> World:
        """Read the world, on a worker. Raises `InputError` for bad input."""

    def is_name(self, location: str) -> bool:
        """Whether the text names one of its worlds that has no files."""
        return False

    def root(self, path: Path) -> Path | None:
        """Return the world that a file is a part of, as a script is of its pack, or None."""
        return None

    def members(self, root: Path) -> Iterable[Path]:
        """Return the files that belong to a world just by lying in its folder. New ones cause a reload."""
        return ()

    def candidates(self, root: Path) -> Iterable[Path]:
        """Return the files that a world reads only if it names them. They are watched while it opens."""
        return ()

    def applicable_options(self, request: OpenRequest) -> Collection[str]:
        """Return the names of the options that have an effect on these files."""
        return [each.name for group in self.options for each in group.described()]
