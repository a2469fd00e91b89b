"""OmniGrid packs: folders of JSON and Lua, lowered into expression graphs."""

from viewer.sources.omnigrid.folder import is_pack
from viewer.sources.omnigrid.world import PackWorld, open_pack

__all__ = ["PackWorld", "is_pack", "open_pack"]
