"""OmniGrid packs: folders of JSON and Lua, lowered into expression graphs."""

import re
from collections.abc import Iterable
from pathlib import Path
from types import MappingProxyType

from viewer.core.files import ANY_FOLDER, walk_files
from viewer.core.listing import matching
from viewer.core.parsing import parse_seed
from viewer.core.paths import DATA
from viewer.core.progress import Progress
from viewer.core.world import World
from viewer.engines.engine import Engine, OpenRequest
from viewer.engines.omnigrid.folder import WORLDGEN, is_pack

_PACK_FILES = re.compile(r".*\.(lua|json)", re.IGNORECASE)


class OmniGridEngine(Engine):
    """Recognises and opens OmniGrid packs."""

    name = "omnigrid"
    title = "an OmniGrid pack (with worldgen.json)"
    priority = 30
    patterns = (WORLDGEN, "*.lua")
    kernels = ("viewer.compute.evaluate", "viewer.compute.kernels", f"{__name__}.kernels")
    bundled = MappingProxyType({name: DATA / "worlds" / name for name in ("broad", "classic")})

    def detect(self, location: Path) -> bool:
        return is_pack(location)

    def open(self, request: OpenRequest, progress: Progress) -> World:
        from viewer.engines.omnigrid.world import open_pack

        return open_pack(request.path, None if request.seed is None else parse_seed(request.seed))

    def root(self, path: Path) -> Path | None:
        if _PACK_FILES.fullmatch(path.name) or any(matching(path, "*.lua")):
            return next(filter(is_pack, (path, *path.parents[:3])), None)
        return None

    def candidates(self, root: Path) -> Iterable[Path]:
        return walk_files(root, _PACK_FILES, ANY_FOLDER)
