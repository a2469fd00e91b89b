"""The changes that the layer list makes to a view's stack."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

from viewer.core.layer import Kind
from viewer.gui.panels.layers.rows import LayerRow
from viewer.gui.shell import Shell
from viewer.render.layer_statistics import range_in
from viewer.render.style import Mode, Style


class LayerStack:
    """Shows, hides, moves and restyles the entries of the session's stack."""

    def __init__(self, shell: Shell) -> None:
        self._shell, self._session = shell, shell.session
        self._measurer = shell.runner(watched=False)
        self._before_solo: tuple[tuple[Style, ...], set[tuple[str, Mode]]] = ((), set())

    def entry(self, name: str, mode: Mode) -> Style | None:
        return next((each for each in self._styles if (each.layer, each.mode) == (name, mode)), None)

    def toggle(self, row: LayerRow) -> None:
        self.toggle_mode(row.layer, row.mode)

    def toggle_mode(self, name: str, mode: Mode) -> None:
        """Hide a layer's entry, or show it. One that would stay covered is raised."""
        style = self.entry(name, mode)
        if style and (style.visible or self._shows_in_place(style)):
            self.put(replace(style, visible=not style.visible))
        else:
            self._session.show_layer(name, mode)

    def solo(self, row: LayerRow) -> None:
        """Show one entry alone. Asked again, it brings back what was shown before."""
        alone, shown = self._before_solo
        if self._styles == alone and row.is_shown:
            self._set(replace(each, visible=(each.layer, each.mode) in shown) for each in self._styles)
            return
        if self._styles != alone:
            shown = {(each.layer, each.mode) for each in self._styles if each.visible}
        self._session.show_layer(row.layer, row.mode, alone=True)
        self._before_solo = self._styles, shown

    def is_solo(self, row: LayerRow) -> bool:
        return row.is_shown and self._styles == self._before_solo[0]

    def put(self, style: Style, gesture: Hashable = None) -> None:
        """Replace the entry that has this style's layer and mode."""
        old = self.entry(style.layer, style.mode)
        self._set((style if each is old else each for each in self._styles), gesture)

    def remove(self, row: LayerRow) -> None:
        self._set(each for each in self._styles if each != row.style)

    def move(self, row: LayerRow, up: int, gesture: Hashable = None) -> None:
        styles = list(self._styles)
        if row.style in styles and 0 <= (place := styles.index(row.style) + up) < len(styles):
            styles.insert(place, styles.pop(place - up))
            self._set(styles, gesture)

    def move_to(self, row: LayerRow, other: LayerRow, gesture: Hashable = None) -> None:
        self.move(row, self._styles.index(other.style) - self._styles.index(row.style), gesture)

    def can_fit(self, row: LayerRow) -> bool:
        layer = self._session.world.layers.get(row.layer)
        return bool(layer and row.style and row.mode is Mode.COLOR and layer.kind is not Kind.CATEGORY)

    def fit_range(self, row: LayerRow) -> None:
        """Spread a layer's colours over the values that are in view."""
        world, area, y = self._session.world, self._shell.canvas.viewport.area, self._session.state.y

        def adopt(ends: tuple[float, float] | None) -> None:
            if not ends:
                self._shell.say(f"{row.title} has no values in view.")
            elif style := self.entry(row.layer, Mode.COLOR):
                self.put(replace(style, low=ends[0], high=ends[1]))

        if self.can_fit(row):
            self._measurer.start(lambda _: range_in(world, row.layer, area, y), adopt)

    @property
    def _styles(self) -> tuple[Style, ...]:
        return self._session.state.styles

    def _set(self, styles: Iterable[Style], gesture: Hashable = None) -> None:
        self._session.set_state(replace(self._session.state, styles=tuple(styles)), gesture)

    def _shows_in_place(self, style: Style) -> bool:
        """Whether a hidden entry needs only to be made visible. A missing layer can go nowhere else."""
        above = self._styles[self._styles.index(style) + 1 :]
        return style.layer not in self._session.world.layers or not any(each.covers for each in above)
