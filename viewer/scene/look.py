"""A world and the styles that it is drawn in: all that a tile's pixels depend on."""

from hashlib import blake2b

from viewer.core.world import World
from viewer.scene.state import ViewState

BACKGROUND = 0xFF1B1F26
FAULT = 0xFFFF00C8
GRADIENT_COLORMAP = "magma"
CURVATURE_COLORMAP = "below and above"


class Look:
    """Immutable. Looks with equal keys draw equal pixels."""

    def __init__(self, world: World, state: ViewState) -> None:
        self.world = world
        self.styles = tuple(style for style in state.styles if style.visible and style.layer in world.layers)
        names = (name for style in self.styles for name in (style.layer, *world.layers[style.layer].channels))
        self.layers = tuple(world.layers[name] for name in dict.fromkeys(names))
        self.uses_y = any(layer.uses_y for layer in self.layers)
        self.y = state.y if self.uses_y else None
        content = [(layer.digest, layer.cutoffs, layer.category_colors) for layer in self.layers]
        self.key = blake2b(ascii((self.styles, content, self.y)).encode(), digest_size=16).digest()
