"""The conflicts of the open world, each leading to its place on the map and in the climate plot."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QToolButton, QWidget

from viewer.core.climate import CONTESTED, DEPTH, REGION, SCALE, ClimateWorld, Integers
from viewer.core.layer import Role
from viewer.gui.minecraft.climate_space import ClimateSpace
from viewer.gui.mods.drawing import Drawing
from viewer.gui.mods.files import ModFiles
from viewer.gui.mods.knobs import RemedyKnobs
from viewer.gui.mods.remedies_panel import RemediesPanel
from viewer.gui.shell import Shell
from viewer.gui.widgets import check_box, column, plain_label, plain_tip, row, small_button, swatch_icon
from viewer.mods.boxes import FLAT_AXES
from viewer.mods.diagnosis import diagnose
from viewer.mods.findings import Diagnosis, Finding, Kind
from viewer.mods.gaps import USUAL
from viewer.mods.wording import change_text, share_text
from viewer.report.mods import diagnosis_entry
from viewer.scene.camera import Camera

if TYPE_CHECKING:
    from viewer.paint.climate_boxes import MarkedBox

_FINDING = Qt.ItemDataRole.UserRole
_NO_BIOME = (128, 128, 128)
_CLOSE = Fraction(4)  # blocks a pixel


class ModsTab(QWidget):
    def __init__(self, shell: Shell, space: ClimateSpace, comparing: QAction) -> None:
        super().__init__()
        self._shell, self._session, self._space = shell, shell.session, space
        self.files, self.remedies = ModFiles(shell), RemediesPanel(shell)
        self.drawing = Drawing(shell, space, self.files)
        self._doctor = shell.runner()
        self.diagnosis: Diagnosis | None = None
        self.marked: MarkedBox | None = None
        self.knobs = RemedyKnobs(self._session)
        self.verdict, self.details = plain_label(wrap=True), plain_label(role="faint", wrap=True)
        self.list = QListWidget()
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setSpacing(2)
        self.list.itemClicked.connect(self._fly)
        self.layers = {CONTESTED: check_box("Show contested"), REGION: check_box("Show regions")}
        for name, box in self.layers.items():
            box.clicked.connect(partial(self._toggle, name))
        compare = small_button("Compare", comparing.toolTip(), comparing.trigger)
        export = small_button(
            "Export…", "Write the allocation as a data pack, or the regions", self.files.ask_to_export
        )
        report = small_button("To report", "Add the findings to the report", self._report)
        buttons = row(self._claims_button(), compare, export, report, None)
        layout = column(
            self.knobs,
            row(*self.layers.values(), None),
            self.verdict,
            self.list,
            self.details,
            buttons,
            margin=8,
        )
        layout.setStretchFactor(self.list, 1)
        self.setLayout(layout)
        shell.enable_when(self.remedies.applies, compare, comparing)
        shell.watch_while_shown(self, lambda: self._session.world, self._diagnose)
        self._session.watch(lambda: (self._session.world, self._session.state.styles), self._show_layers)
        self._session.watch(lambda: self._session.world, self._doctor.cancel)
        space.sliced.connect(self._mark)

    @property
    def selected(self) -> Finding | None:
        item = self.list.currentItem()
        return item.data(_FINDING) if item else None

    def _claims_button(self) -> QToolButton:
        button, menu = small_button("Claims", "Add, draw or derive claims"), QMenu(self)
        menu.addAction("Add claims files…", self.files.ask_to_add)
        menu.addAction("Draw a claim in the climate plot", self.drawing.begin)
        menu.addAction("Save the packs' changes as claims…", self.files.ask_to_derive)
        button.setMenu(menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return button

    def _diagnose(self) -> None:
        if selected := self.selected:
            self._session.update(highlighted=tuple({*self._session.state.highlighted} - {*selected.biomes}))
        self._show(None)
        if isinstance(world := self._session.world, ClimateWorld):
            self._doctor.start(partial(diagnose, world), self._show)

    def _show(self, found: Diagnosis | None) -> None:
        self.diagnosis = found
        self.list.clear()
        self.details.hide()
        self._mark()
        self.verdict.setText(found.verdict if found else "Looking for conflicts…")
        if not found:
            return
        for title, findings in (
            ("FINDINGS", found.findings),
            ("AREA AGAINST VANILLA", found.changes()),
            ("INFORMATION", found.information),
        ):
            if findings:
                QListWidgetItem(title, self.list).setFlags(Qt.ItemFlag.NoItemFlags)
            for finding in findings:
                item = QListWidgetItem(swatch_icon(self._color(finding)), _summary(finding), self.list)
                item.setData(_FINDING, finding)
                item.setToolTip(plain_tip(finding.text))

    def _color(self, finding: Finding) -> QColor:
        layer = self._session.world.layer(self._session.world.roles[Role.BIOMES])
        colors = dict(zip(layer.categories, layer.category_colors, strict=True))
        modded = sorted(finding.biomes, key=lambda biome: biome.startswith("minecraft:"))
        return QColor(*next(filter(None, map(colors.get, modded)), _NO_BIOME))

    def _fly(self) -> None:
        if not (finding := self.selected):
            return
        self.details.setText(finding.text)
        self.details.show()
        state = self._session.state
        camera = Camera(scale=_CLOSE).at(*finding.place) if finding.place else state.camera
        self._session.set_state(replace(state, camera=camera, highlighted=finding.biomes))
        if finding.place:
            self._session.pin(finding.place)
        if finding.box is not None:
            self._space.come_forward()
            self._space.set_axes(*_telling_axes(finding.box))
        self._mark()

    def _mark(self) -> None:
        finding, plot = self.selected, self._space.plot
        if self.marked:
            self.marked.hide()
        if plot and finding and finding.box is not None:
            from viewer.paint.climate_boxes import MarkedBox

            if self.marked is None:
                self.marked = MarkedBox()
                plot.addItem(self.marked)
            self.marked.place((finding.box[list(self._space.axes)] / SCALE).tolist())
            self.marked.show()

    def _toggle(self, layer: str, *_: bool) -> None:
        self._session.toggle_layer(layer)

    def _show_layers(self) -> None:
        for name, box in self.layers.items():
            box.setVisible(name in self._session.world.layers)
            box.setChecked(self._session.state.shows(name))

    def _report(self) -> None:
        if found := self.diagnosis:
            self._shell.entry_reported.emit(
                lambda studio, take, progress: diagnosis_entry(studio, take, found, progress)
            )


def _summary(finding: Finding) -> str:
    names = [biome.partition(":")[2] for biome in finding.biomes]
    share = share_text(finding.share)
    if finding.kind is Kind.AREA:
        return f"{change_text(finding.share)}  {names[0]}"
    if finding.kind is Kind.OVERLAP and names:
        return f"{' and '.join(names)}\n{share} contested · {' and '.join(dict.fromkeys(finding.packs))}"
    if finding.kind is Kind.REPLACED:
        return f"{finding.packs[0]} loses its list\nto {finding.packs[1]}"
    if finding.kind is Kind.GAP and names:
        return f"gap on {share} of the map\nfilled by {', '.join(names)}"
    return f"{names[0]}\n{finding.kind}" if names else finding.text


def _telling_axes(spans: Integers) -> tuple[int, int]:
    """The first two on which the box is narrow; or for a cave, the first and depth."""
    is_narrow = ((spans - USUAL) * [1, -1] > 0).any(axis=1)
    first, second, *_ = np.array(FLAT_AXES)[np.argsort(~is_narrow[FLAT_AXES], kind="stable")].tolist()
    return first, DEPTH if 0 < spans[DEPTH, 0] < SCALE else second
