"""The card in the map's corner with the controls for the light and for the 3D view."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QFrame, QWidget

from viewer.gui.icons import icon
from viewer.gui.shell import Shell
from viewer.gui.tasks import delayed_call
from viewer.gui.views.light_dial import LightDial
from viewer.gui.widgets import (
    ElidedLabel,
    action_button,
    check_box,
    column,
    combo_box,
    flat_button,
    holder,
    plain_label,
    row,
    slider,
)
from viewer.render.style import Mode, modes_for
from viewer.render.view_kinds import FACTORS, Light, ViewKind, clamped

_WIDTH, _INSET = 196, 10
_NOTCHES = 8  # of a slider, to each doubling
_NO_RELIEF = "nothing (flat)"


class _FactorSlider(QWidget):
    """A titled slider for a factor, on which each doubling takes the same room."""

    def __init__(self, title: str, tip: str, change: Callable[[float], object]) -> None:
        super().__init__(toolTip=tip)
        lowest, highest = (round(math.log2(limit) * _NOTCHES) for limit in FACTORS)
        self.slider = slider(lowest, highest, _NOTCHES)
        self.slider.valueChanged.connect(
            lambda at: change(clamped(float(f"{2 ** (at / _NOTCHES):.2g}"), FACTORS))
        )
        name, self._figure = plain_label(title), ElidedLabel("faint")
        name.setFixedWidth(44)
        self._figure.setSizePolicy(name.sizePolicy())
        self._figure.setFixedWidth(34)
        self._figure.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(row(name, self.slider, self._figure, grow=self.slider))

    def show_factor(self, factor: float) -> None:
        self._figure.setText(f"×{factor:g}")
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(math.log2(factor) * _NOTCHES))


class LightCard(QFrame):
    """Shown while the light is on, and in 3D. It lies over the map, and so is in no picture of it."""

    def __init__(self, shell: Shell, across: QAction) -> None:
        super().__init__(shell.canvas.parentWidget())
        self.setObjectName("map_card")
        self._canvas, self._session = shell.canvas, shell.session
        self.dial, self._angles = LightDial(), ElidedLabel("faint")
        self.dial.moved.connect(self._set_light)
        self.shadows, self.clay = check_box("Shadows"), check_box("Clay")
        self.shadows.setToolTip("Let the heights cast shadows")
        self.clay.setToolTip("Show the relief alone, in one neutral colour")
        self.shadows.clicked.connect(lambda on: self._change_light(shadows=on))
        self.clay.clicked.connect(lambda on: self._change_light(clay=on))
        self.strength = _FactorSlider(
            "Relief", "How strong the shading is", lambda to: self._change_light(strength=to)
        )
        self.exaggeration = _FactorSlider("Height", "How tall the heights are drawn", self._exaggerate)
        self.layer = combo_box("The layer whose values are taken as heights")
        self.layer.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.layer.activated.connect(self._choose_layer)
        self._body = holder(
            column(
                row(None, self.dial, None),
                row(self.shadows, None, self.clay),
                self.strength,
                self.exaggeration,
                row(plain_label("Layer"), self.layer, grow=self.layer),
                action_button(across, "mdi6.weather-sunset", "Across the border"),
            )
        )
        self._fold = flat_button(
            "mdi6.chevron-up", "Fold these controls away, or unfold them", self._toggle_fold
        )
        heading = row(plain_label("Light"), self._angles, self._fold, grow=self._angles)
        self.setLayout(column(heading, self._body, margin=8))
        self.setFixedWidth(_WIDTH)
        self.setAutoFillBackground(True)  # so that Qt need not paint it again with every frame of the map
        self._place_soon = delayed_call(self, 0, self._place)  # once the banners have been laid out
        self._canvas.installEventFilter(self)
        session = self._session
        session.watch(lambda: session.world.layers, self._list_layers)
        session.watch(lambda: (session.state.light, session.state.orbit, session.spec.relief), self._refresh)
        session.watch(lambda: (session.state.kind, bool(session.state.light), session.is_open), self._place)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move, QEvent.Type.LayoutRequest):
            self._place_soon.start()
        return False

    @property
    def _light(self) -> Light:
        return self._session.state.light or Light()

    def _set_light(self, light: Light) -> None:
        self._session.update(light=light)

    def _change_light(self, **changes: Any) -> None:
        self._set_light(replace(self._light, **changes))

    def _exaggerate(self, factor: float) -> None:
        self._session.update(orbit=replace(self._session.state.orbit, exaggeration=factor))

    def _choose_layer(self) -> None:
        self._session.set_state(
            self._session.state.with_relief(self._session.world, self.layer.currentData())
        )

    def _list_layers(self) -> None:
        self.layer.clear()
        self.layer.setPlaceholderText(_NO_RELIEF)
        for name, layer in self._session.world.layers.items():
            if Mode.SHADE in modes_for(layer):
                self.layer.addItem(layer.label, name)
        self._refresh()

    def _refresh(self) -> None:
        state, light, relief = self._session.state, self._light, self._session.spec.relief
        self.dial.show_light(light, state.orbit.turn if state.kind is ViewKind.TERRAIN else 0)
        self._angles.setText(f"{light.azimuth:.0f}°, {light.elevation:.0f}° high")
        self.shadows.setChecked(light.shadows)
        self.clay.setChecked(light.clay)
        self.strength.show_factor(light.strength)
        self.exaggeration.show_factor(state.orbit.exaggeration)
        self.layer.setCurrentIndex(self.layer.findData(relief.layer) if relief else -1)

    def _toggle_fold(self) -> None:
        self._body.setHidden(not self._body.isHidden())
        self._fold.setIcon(icon("mdi6.chevron-down" if self._body.isHidden() else "mdi6.chevron-up"))
        self._place()

    def _place(self) -> None:
        state = self._session.state
        self.exaggeration.setVisible(state.kind is ViewKind.TERRAIN)
        self.setVisible(self._session.is_open and state.is_lit)
        banners = self._canvas.findChildren(QFrame, options=Qt.FindChildOption.FindDirectChildrenOnly)
        top = max((each.geometry().bottom() for each in banners if each.isVisible()), default=0)
        self.adjustSize()
        self.move(self._canvas.geometry().topRight() + QPoint(-_WIDTH - _INSET, top + _INSET))
        self.raise_()
        self._refresh()
