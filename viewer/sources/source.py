"""Which world is meant, as a plain value, and the opening of it."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from viewer.core.paths import DATA
from viewer.core.problems import InputError, did_you_mean
from viewer.core.progress import Progress, silent
from viewer.core.stored import ExactInteger
from viewer.core.world import World

BUNDLED = {name: DATA / "worlds" / name for name in ("broad", "classic")}


@dataclass(frozen=True)
class Source:
    locations: tuple[str, ...] = ("broad",)
    """Bundled names or paths."""
    seed: ExactInteger | None = None
    """None for the world's own."""

    def absolute(self) -> "Source":
        """The same world, whatever the working folder is later."""
        return replace(
            self, locations=tuple(name if name in BUNDLED else str(locate(name)) for name in self.locations)
        )

    def open(self, progress: Progress = silent) -> World:
        from viewer.sources.omnigrid import open_pack

        if len(self.locations) != 1:
            raise InputError(f"give one world, not {len(self.locations)}")
        return open_pack(locate(self.locations[0]), self.seed)


def locate(location: str) -> Path:
    """The folder or file of a world. Any of a pack's own files, or its script folder, stands for the pack."""
    if location in BUNDLED:
        return BUNDLED[location]
    path = Path(os.path.abspath(Path(location).expanduser()))  # noqa: PTH100 - a link keeps its own name
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name that is too long
        hint = did_you_mean(location, BUNDLED) or f"; the bundled worlds are {', '.join(BUNDLED)}"
        raise InputError(f"there is no such file or folder{hint}", location)
    if path.suffix.lower() in (".json", ".lua") or any(path.glob("*.lua")):
        packs = (folder for folder in (path, *path.parents[:3]) if (folder / "worldgen.json").is_file())
        return next(packs, path)
    return path
