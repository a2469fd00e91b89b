"""The conflicts of the open world, each leading to its place on the map and in the climate plot."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QMenu, QToolButton, QWidget

from viewer.core.progress import Progress, part
from viewer.engines.minecraft.climate.model import BIOME, CONTESTED, DEPTH, REGION, SCALE, Integers
from viewer.engines.minecraft.mods.boxes import FLAT_AXES, USUAL
from viewer.engines.minecraft.mods.diagnosis import diagnose
from viewer.engines.minecraft.mods.findings import ConflictKind, Diagnosis
from viewer.engines.minecraft.mods.options import Remedy
from viewer.engines.minecraft.mods.report_entries import diagnosis_entry
from viewer.engines.minecraft.mods.shares import ClaimShares, measure_shares
from viewer.engines.minecraft.world import MinecraftWorld
from viewer.gui.engines.minecraft.climate_space import ClimateSpace
from viewer.gui.engines.minecraft.mods.drawing import ClaimEditor
from viewer.gui.engines.minecraft.mods.files import ModFiles
from viewer.gui.engines.minecraft.mods.knobs import RemedyKnobs
from viewer.gui.engines.minecraft.mods.remedies_panel import RemediesPanel
from viewer.gui.engines.minecraft.mods.results import ResultTree
from viewer.gui.engines.minecraft.page import minecraft_world
from viewer.gui.shell import Shell
from viewer.gui.widgets import check_box, column, plain_label, report_button, row, small_button, tile_row
from viewer.render.camera import Camera
from viewer.report.engine_entries import draw_entry

if TYPE_CHECKING:
    from viewer.gui.engines.minecraft.climate_boxes import MarkedBox
    from viewer.gui.engines.minecraft.mods.assembly import ModActions

_CLOSE = Fraction(4)  # blocks a pixel


class ModsTab(QWidget):
    """Looks for conflicts whenever the world changes, and lists them under the remedy's controls."""

    def __init__(self, shell: Shell, space: ClimateSpace, actions: "ModActions") -> None:
        super().__init__()
        self._shell, self._session, self._space = shell, shell.session, space
        self._examiner = shell.runner()
        self.diagnosis: Diagnosis | None = None
        self.marked: MarkedBox | None = None
        self.files, self.remedies = ModFiles(shell, self._explain), RemediesPanel(shell)
        self.drawing = ClaimEditor(shell, space, self.files)
        self.knobs, self.results = RemedyKnobs(shell), ResultTree()
        self.verdict, self.details = plain_label(wrap=True), plain_label(role="faint", wrap=True)
        self.results.itemClicked.connect(self._go_to_selected)
        self.layers = {CONTESTED: check_box("Show contested"), REGION: check_box("Show regions")}
        for name, box in self.layers.items():
            box.clicked.connect(partial(self._toggle, name))
        layers, buttons = row(*self.layers.values(), None), self._buttons(actions)
        layout = column(self.knobs, layers, self.verdict, self.results, self.details, buttons, margin=8)
        layout.setStretchFactor(self.results, 1)
        self.setLayout(layout)
        shell.watch_while_shown(self, lambda: self._session.world, self._diagnose)
        self._session.watch(lambda: (self._session.world, self._session.state.styles), self._show_layers)
        self._session.watch(lambda: self._session.world, self._examiner.cancel)
        space.sliced.connect(self._mark)

    def _buttons(self, actions: "ModActions") -> QHBoxLayout:
        claims, menu = (
            small_button("Claims", "Add, draw or derive claims", picture="mdi6.shape-rectangle-plus"),
            QMenu(self),
        )
        menu.addActions([actions.add, actions.draw, actions.derive])
        claims.setMenu(menu)
        claims.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        compare = small_button("Compare", actions.compare.toolTip(), actions.compare.trigger, "mdi6.compare")
        export = small_button("Export…", actions.export.toolTip(), actions.export.trigger, "mdi6.export")
        self._shell.enable_when(self.remedies.applies, compare, actions.compare)
        self._shell.enable_when(self._has_claims, export, actions.export)
        report = report_button("the findings", self._report)
        return tile_row(claims, compare, export, report)

    def _has_claims(self) -> bool:
        return bool((world := minecraft_world(self._shell)) and world.modding.claims)

    def _explain(self, text: str) -> None:
        self.details.setText(text)
        self.details.setVisible(bool(text))

    def _diagnose(self) -> None:
        if lead := self.results.selected:
            self._session.update(highlighted=tuple({*self._session.state.highlighted} - {*lead.biomes}))
        self.diagnosis = None
        self.results.clear()
        self._explain("")
        self._mark()
        self.verdict.setText("Looking for conflicts…")
        if world := minecraft_world(self._shell):
            self._examiner.start(partial(_examined, world), lambda found: self._show(world, *found))

    def _show(self, world: MinecraftWorld, found: Diagnosis, shares: ClaimShares | None) -> None:
        self.diagnosis = found
        self.results.fill(found, shares.claims if shares else (), world.layer(BIOME))
        self.verdict.setText(f"{found.verdict} {_next_step(world, found, shares)}".strip())

    def _go_to_selected(self) -> None:
        if not (lead := self.results.selected):
            return
        self._explain(lead.text)
        state = self._session.state
        camera = Camera(scale=_CLOSE).at(*lead.place) if lead.place else state.camera
        self._session.set_state(replace(state, camera=camera, highlighted=lead.biomes))
        if lead.place:
            self._session.pin(lead.place)
        if lead.box is not None:
            self._space.come_forward()
            self._space.set_axes(*_telling_axes(lead.box))
        self._mark()

    def _mark(self) -> None:
        lead, plot = self.results.selected, self._space.plot
        if self.marked:
            self.marked.hide()
        if plot and lead and lead.box is not None:
            from viewer.gui.engines.minecraft.climate_boxes import MarkedBox

            if self.marked is None:
                self.marked = MarkedBox()
                plot.addItem(self.marked)
            self.marked.place((lead.box[list(self._space.axes)] / SCALE).tolist())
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
                lambda renderer, request, progress: draw_entry(
                    renderer, request, diagnosis_entry(request.view.world, found), progress
                )
            )


def _examined(world: MinecraftWorld, progress: Progress) -> tuple[Diagnosis, ClaimShares | None]:
    """The world's conflicts and shares. Naive claims are given no shares."""
    setup = world.modding
    if not setup.claims or setup.options.remedy is Remedy.NAIVE:
        return diagnose(world, progress), None
    return diagnose(world, part(progress, 0, 0.5)), measure_shares(world, part(progress, 0.5, 1))


def _next_step(world: MinecraftWorld, found: Diagnosis, shares: ClaimShares | None) -> str:
    kinds, setup = {finding.kind for finding in found.findings}, world.modding
    if ConflictKind.REPLACED in kinds:
        return "Merge the packs to keep the biomes of all."
    if ConflictKind.OVERLAP in kinds and setup.claims and setup.options.remedy is Remedy.NAIVE:
        return "Choose Allocation to share it out."
    return shares.shortfall("Balance") if shares else ""


def _telling_axes(spans: Integers) -> tuple[int, int]:
    """The axes to plot a box on: the first two on which it is narrow; or for a cave, the first and depth."""
    is_narrow = ((spans - USUAL) * [1, -1] > 0).any(axis=1)
    first, second, *_ = np.array(FLAT_AXES)[np.argsort(~is_narrow[FLAT_AXES], kind="stable")].tolist()
    return first, DEPTH if 0 < spans[DEPTH, 0] < SCALE else second
