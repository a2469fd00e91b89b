"""What the layer list holds: the view's stack, top first, and then every layer that is not in it."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from viewer.core.layer import Role
from viewer.core.world import World
from viewer.render.state import ViewState
from viewer.render.style import Mode, Style

ON_THE_MAP, MAIN = "On the map", "Main layers"


class LayerRow(NamedTuple):
    """A heading, or a layer in one mode."""

    title: str
    layer: str = ""
    """The layer's name. A heading has none."""
    style: Style | None = None
    """Its entry in the stack, if it has one."""
    key: int = 0
    """Its number key, or 0."""
    remark: str = ""
    """The layer's own label, where the title is its number key's."""
    is_part: bool = False
    """Whether it is listed under its parent, as a script's local is."""
    unfolded: bool | None = None
    """Whether the rows under it are listed. It is None if there are none."""

    @property
    def mode(self) -> Mode:
        return self.style.mode if self.style else Mode.COLOR

    @property
    def identity(self) -> tuple[str, str]:
        """What stays the same when the row is restyled or moved."""
        return (self.layer, self.mode) if self.layer else ("", self.title)

    @property
    def is_shown(self) -> bool:
        return bool(self.style and self.style.visible)

    def matches(self, search: str) -> bool:
        text = f"{self.title} {self.remark} {self.layer}".casefold()
        return all(word in text for word in search.casefold().split())


def layer_rows(
    world: World, state: ViewState, search: str, flipped: Collection[tuple[str, str]]
) -> list[LayerRow]:
    """List every layer's colours once, and each other entry of the stack.

    Headings start unfolded and layers folded, unless their identity is in `flipped`. A search unfolds all.
    """
    roles = state.roles(world)
    keys = {roles[role]: (key, role) for key, role in reversed(list(enumerate(Role, 1))) if role in roles}
    placed = {style.layer for style in state.styles if style.mode is Mode.COLOR}

    def row_of(name: str, style: Style | None = None) -> LayerRow:
        if name not in world.layers:
            return LayerRow(f"{name} (missing)", name, style)
        if style and style.mode is not Mode.COLOR:
            return LayerRow(style.label(world.layers[name]), name, style)
        key, role = keys.get(name, (0, None))
        label = world.layers[name].label
        if role and role[:4] not in label.casefold():
            return LayerRow(role.capitalize(), name, style, key, remark=label)
        return LayerRow(label, name, style, key)

    def with_parts(row: LayerRow) -> Iterator[LayerRow]:
        own = [part for part in parts[row.layer] if part.matches(search)] if row.mode is Mode.COLOR else []
        unfolded = bool(search.strip()) or row.identity in flipped
        if own or row.matches(search):
            yield row._replace(unfolded=unfolded if own else None)
            yield from own if unfolded else ()

    groups, parts = defaultdict[str, list[LayerRow]](list), defaultdict[str, list[LayerRow]](list)
    groups[ON_THE_MAP] = [row_of(style.layer, style) for style in reversed(state.styles)]
    groups[MAIN] = [row_of(name) for name in sorted(keys.keys() - placed, key=keys.__getitem__)]
    for name, layer in world.layers.items():
        if name in placed or name in keys:
            continue
        if layer.parent in world.layers and not world.layers[layer.parent].parent:
            parts[layer.parent].append(LayerRow(name.removeprefix(f"{layer.parent}."), name, is_part=True))
        else:
            groups[layer.group or "Layers"].append(row_of(name))
    rows = []
    for title, members in groups.items():
        if listed := [each for member in members for each in with_parts(member)]:
            unfolded = bool(search.strip()) or LayerRow(title).identity not in flipped
            rows += [LayerRow(title, unfolded=unfolded), *(listed if unfolded else ())]
    return rows
