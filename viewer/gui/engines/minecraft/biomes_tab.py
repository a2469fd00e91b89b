"""The Biomes tab: which game this is, what decides the biome under the cursor, and the legend."""

from collections.abc import Iterable
from html import escape

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QLabel, QListWidget, QListWidgetItem, QWidget

from viewer.analysis.coverage import Is, Search, nearest_patch
from viewer.core.layer import Layer
from viewer.core.progress import Progress
from viewer.engines.minecraft.climate.model import AXES, BIOME, BLOCK_BIOME, OVERWORLD, SCALE, ClimateReading
from viewer.engines.minecraft.options import MinecraftOptions
from viewer.engines.minecraft.world import MinecraftWorld
from viewer.engines.minecraft.worldgen.documents import short_id
from viewer.gui.engines.minecraft.page import minecraft_world
from viewer.gui.shell import Shell
from viewer.gui.theme import ink
from viewer.gui.widgets import (
    column,
    line_edit,
    plain_label,
    plain_tip,
    row,
    slider,
    small_button,
    swatch_icon,
)

_ID = Qt.ItemDataRole.UserRole
_BANDS = {"temperature": "T", "humidity": "H", "continentalness": "C", "erosion": "E"}
_DEPTH_STEPS = 100


class BiomesTab(QWidget):
    """Shows the climate under the cursor against the winning box, and a legend that highlights biomes."""

    def __init__(self, shell: Shell, change: QAction, teleport: QAction) -> None:
        super().__init__()
        self._shell, self._session = shell, shell.session
        self._reader, self._seeker = shell.runner(watched=False), shell.runner()
        self.reading: ClimateReading | None = None
        self.game = plain_label(role="faint", wrap=True)
        self.readout = QLabel(textFormat=Qt.TextFormat.RichText)
        self.readout.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.readout.setFixedHeight(12 * (self.fontMetrics().lineSpacing() + 1))
        self.depth_slider, self._depth_text = slider(-20, 130, 10), plain_label()
        self.depth_slider.setToolTip("How deep to look: 0 is the ground, and 1 is about 128 blocks below it")
        self._depth_text.setFixedWidth(32)
        self.depth_slider.valueChanged.connect(self._set_depth)
        self.search = line_edit("Search biomes", picture="mdi6.magnify")
        self.search.setClearButtonEnabled(True)
        self.legend = QListWidget()
        self.legend.setIconSize(QSize(14, 14))
        self.legend.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.legend.setSelectionMode(QListWidget.SelectionMode.MultiSelection)
        self.legend.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.legend.itemSelectionChanged.connect(
            lambda: self.highlight(item.data(_ID) for item in self.legend.selectedItems())
        )
        self.legend.itemDoubleClicked.connect(lambda item: self._seek(item.data(_ID)))
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._highlight_found)

        heading = row(
            self.game,
            small_button("Change…", change.toolTip(), change.trigger, "mdi6.cog-outline"),
            small_button("/tp", teleport.toolTip(), teleport.trigger, "mdi6.content-copy"),
        )
        heading.setStretch(0, 1)
        hint = plain_label("Click to highlight, double click to go there.", "faint")
        depth = row(plain_label("Depth", "faint"), self.depth_slider, self._depth_text)
        self.setLayout(column(heading, depth, self.readout, self.search, self.legend, hint, margin=8))
        session = self._session
        session.watch(lambda: (session.world, session.state.y), self._describe)
        session.watch(
            lambda: self._biomes and (self._biomes.categories, self._biomes.category_colors), self._list
        )
        session.watch(lambda: session.state.highlighted, self._select)
        shell.watch_while_shown(
            self, lambda: (session.world, session.state.y, shell.pointer.subject), self._read
        )
        shell.pointer.moved.connect(lambda: self._read() if self.isVisible() else None)
        shell.escaped.connect(lambda: self.highlight(()))

    def highlight(self, biomes: Iterable[str]) -> None:
        self._session.update(highlighted=tuple(sorted(biomes)))

    @property
    def _world(self) -> MinecraftWorld | None:
        return minecraft_world(self._shell)

    @property
    def _biomes(self) -> Layer | None:
        return world.layers[BIOME] if (world := self._world) else None

    def _describe(self) -> None:
        if world := self._world:
            parts = [part for part in world.variant if not part.startswith("depth")]
            if world.climate.is_slice and self._session.state.y is None:
                parts.append(f"no surface, so the slice at {world.surface_name}")
            self.game.setText(" · ".join(parts))
            depth = self._session.document.loaded.source.options(MinecraftOptions).depth
            by_y = self._session.state.y is not None or world.climate.is_slice
            self._depth_text.setText("by y" if by_y else f"{depth:g}")
            if not self.depth_slider.isSliderDown():
                with QSignalBlocker(self.depth_slider):
                    self.depth_slider.setValue(round(depth * _DEPTH_STEPS))

    def _set_depth(self, position: int) -> None:
        source = self._session.state.source
        self._session.update(y=None)
        self._session.document.reload(source.with_options(depth=position / _DEPTH_STEPS))

    def _list(self) -> None:
        with QSignalBlocker(self.legend):
            self.legend.clear()
            if biomes := self._biomes:
                for title, name, color in sorted(
                    zip(biomes.category_titles, biomes.categories, biomes.category_colors, strict=True)
                ):
                    item = QListWidgetItem(swatch_icon(QColor(*color)), title, self.legend)
                    item.setData(_ID, name)
                    item.setToolTip(plain_tip(name))
        self._filter()
        self._select()

    def _items(self) -> list[QListWidgetItem]:
        return [self.legend.item(index) for index in range(self.legend.count())]

    def _filter(self) -> None:
        words = self.search.text().casefold().split()
        for item in self._items():
            text = f"{item.text()} {short_id(item.data(_ID))}".casefold()
            item.setHidden(not all(word in text for word in words))

    def _highlight_found(self) -> None:
        self.highlight(item.data(_ID) for item in self._items() if self.search.text() and not item.isHidden())
        self._shell.canvas.setFocus()

    def _select(self) -> None:
        with QSignalBlocker(self.legend):
            for item in self._items():
                item.setSelected(item.data(_ID) in self._session.state.highlighted)
        self.legend.viewport().update()

    def _seek(self, biome: str) -> None:
        world, state = self._session.world, self._session.state
        condition = Is(BIOME, biome)
        self.highlight([biome])

        def arrive(search: Search) -> None:
            self._shell.go_to_patch(search)
            if not search.patch:
                self._shell.say(f"{search} For a cave biome, raise the depth.")

        self._seeker.start(
            lambda progress: nearest_patch(world, condition, *state.camera.block, state.y, progress=progress),
            arrive,
        )

    def _read(self) -> None:
        world, block, y = self._world, self._shell.pointer.subject, self._session.state.y
        if world and world.bounds.contains(*block):

            def read(progress: Progress) -> tuple[ClimateReading, object]:
                return world.reading(*block, y), world.probe(*block, y, [BLOCK_BIOME])[BLOCK_BIOME]

            self._reader.start(read, lambda found: self._show(block, *found), interrupt=False)
        elif world:
            self._reader.cancel()
            self.reading = None
            self.readout.setText(f"{block[0]} {block[1]}: outside the world")

    def _show(self, block: tuple[int, int], reading: ClimateReading, own_biome: object) -> None:
        self.reading = reading
        name = escape(short_id(str(own_biome)))
        has_bands = self._world is not None and self._world.dimension == OVERWORLD
        self.readout.setText(f"{block[0]} {block[1]}: {name}<br>{_readout(reading, has_bands)}")


def _readout(reading: ClimateReading, has_bands: bool) -> str:
    """Each value beside its band and the winning box's range, marked if the value lies outside it."""
    faint, caution = ink("faint"), ink("caution")

    def line(name: str, value: str, band: str, span: str, color: str = faint) -> str:
        return (
            f"<tr><td style='color: {faint}'>{name}</td><td align='right'>{value}&nbsp;</td>"
            f"<td nowrap style='color: {ink('link')}'>{escape(band) * has_bands}</td>"
            f"<td nowrap align='right' style='color: {color}'>{span}</td></tr>"
        )

    offset = reading.parameters.offsets[reading.winner] / SCALE
    lines = [line("", "", "", f"its box{f', offset {offset:g}' * bool(offset)}")]
    for axis, value, (low, high) in zip(
        AXES, reading.point, reading.parameters.boxes[reading.winner], strict=True
    ):
        span = "…".join(dict.fromkeys(f"{round(end / SCALE, 2):g}" for end in (low, high)))
        letter = _BANDS.get(axis, "")
        band = reading.bands.get(letter, "")
        band = letter + band if band.isdigit() else band
        lines.append(
            line(
                axis.replace("continentalness", "continents"),
                f"{value / SCALE:.4f}",
                band,
                span,
                faint if low <= value <= high else caution,
            )
        )
    lines.append(line("PV", f"{reading.peaks_and_valleys:.4f}", reading.bands["PV"], ""))
    runner_up = "" if reading.runner_up is None else escape(reading.parameters.biome(reading.runner_up))
    if reading.tied:
        verdict = f"<span style='color: {caution}'>Tied with {runner_up}</span>"
    else:
        lead = f"Next: {runner_up}, by {reading.margin:.4f}" if runner_up else ""
        verdict = f"<span style='color: {faint}'>{lead}</span>"
    cell = f"<span style='color: {faint}'>Cell:</span> {escape(reading.biome)}"
    return f"{cell}<br>{verdict}<table width='100%' cellspacing='0'>{''.join(lines)}</table>"
