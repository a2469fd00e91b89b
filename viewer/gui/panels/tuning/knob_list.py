"""The list of knobs, each with a slider."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QLabel, QLineEdit, QScrollArea, QSizePolicy, QWidget

from viewer.core.editing import Knob
from viewer.core.formatting import counted, round_step
from viewer.core.parsing import parse_float
from viewer.gui.icons import icon
from viewer.gui.shell import Shell
from viewer.gui.widgets import (
    ICON_SIZE,
    check_box,
    column,
    flat_button,
    line_edit,
    menu_text,
    plain_label,
    plain_tip,
    row,
    set_role,
    slider,
    small_button,
)

_STEPS = 400
_MOST_FOUND = 60
_STRONGEST, _MOST_STRONGEST = "Strongest effect first", 12
_BARS = ("mdi6.signal-cellular-1", "mdi6.signal-cellular-2", "mdi6.signal-cellular-3")


class KnobRow(QWidget):
    """One knob's title, value box and slider."""

    turned = Signal(float)
    released = Signal()

    def __init__(
        self, knob: Knob, source: str, guarded: Callable[[Callable[[], object]], Callable[[], None]]
    ) -> None:
        """Make the row for a knob that has its saved value."""
        super().__init__()
        self._knob, self._value = knob, knob.value
        self.chosen = check_box()
        self.chosen.setToolTip("Let Fit turn this knob")
        title = plain_label(knob.title, wrap=True)
        title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        places = ", ".join(dict.fromkeys(f"{spot.file}:{spot.line}" for spot in knob.spots))
        title.setToolTip(plain_tip(f"{knob.group}\n{source}\n{places}\nid {knob.id}"))
        self.typed = QLineEdit(alignment=Qt.AlignmentFlag.AlignRight)
        self.typed.setFixedSize(68, 22)
        self.slider = slider(0, _STEPS, _STEPS // 40)
        self.slider.wheelEvent = lambda event: event.ignore()  # type: ignore[method-assign]
        self._back = flat_button("mdi6.restore", f"Back to {knob.value:g}", lambda: self._set(knob.value))
        self._effect = QLabel()
        self._back.setFixedSize(22, 18)
        top = row(self.chosen, title, self._effect, self.typed, grow=title)
        layout = column(top, row(self.slider, self._back))
        layout.setSpacing(0)
        self.setLayout(layout)
        self.slider.valueChanged.connect(
            guarded(lambda: self.turned.emit(self._value_at(self.slider.value())))
        )
        self.slider.sliderReleased.connect(self.released)
        self.typed.editingFinished.connect(guarded(self._take_typed))

    def show_value(self, value: float) -> None:
        self._value, changed = value, value != self._knob.value
        self.typed.setText(f"{value:.6g}")
        set_role(self.typed, "caution" if changed else "")
        self._back.setEnabled(changed)
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setValue(self._position_of(value))

    def show_effect(self, share: float) -> None:
        """Show how strong the knob is beside the strongest, and which way it acts."""
        bars = icon(_BARS[round(math.sqrt(abs(share)) * (len(_BARS) - 1))], "faint")
        self._effect.setPixmap(bars.pixmap(ICON_SIZE, self.devicePixelRatioF()))
        way = "more" if share > 0 else "less"
        self._effect.setToolTip(
            f"Raising it gives {way} of the layer, with {abs(share):.0%} of the strongest knob's effect"
        )

    def _take_typed(self) -> None:
        text = self.typed.text()
        self.show_value(self._value)  # which stays if the text is refused
        self._set(parse_float(text))

    def _set(self, value: float) -> None:
        if f"{value:.6g}" != f"{self._value:.6g}":
            self.turned.emit(value)
            self.released.emit()

    def _value_at(self, position: int) -> float:
        """Return a round number for a slider position, since it will be written into a script."""
        knob, share = self._knob, position / _STEPS
        if knob.logarithmic:
            value = float(f"{knob.low * (knob.high / knob.low) ** share:.3g}")
        else:
            step = 1.0 if knob.whole else round_step((knob.high - knob.low) / 150)
            value = round((knob.low + share * (knob.high - knob.low)) / step) * step
        return min(max(value, knob.low), knob.high)

    def _position_of(self, value: float) -> int:
        low, high = self._knob.low, self._knob.high
        value = min(max(value, low), high)
        share = (
            math.log(value / low, high / low) if self._knob.logarithmic else (value - low) / (high - low or 1)
        )
        return round(share * _STEPS)


class KnobList(QScrollArea):
    """The knobs by group. A pack has hundreds, so only those of unfolded groups get widgets."""

    turned = Signal(str, float)
    released = Signal()

    def __init__(self, shell: Shell, source_of: Callable[[Knob], str]) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._shell, self._source_of = shell, source_of
        self._knobs: Mapping[str, Knob] = {}
        self._values: Mapping[str, float] = {}
        self._subject = ""
        self._effects: Mapping[str, float] = {}
        self._waiting_effects: Mapping[str, float] | None = None
        self.released.connect(self._take_effects)
        self._unfolded: set[str] = set()
        self.rows: dict[str, KnobRow] = {}
        self.chosen: set[str] = set()
        self.search = line_edit("Search knobs", picture="mdi6.magnify")
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(lambda: self._build(from_top=True))

    def list_knobs(self, knobs: Mapping[str, Knob], subject: str) -> None:
        """List the knobs, with those that shape the subject first and unfolded."""
        if (knobs, subject) == (self._knobs, self._subject):
            return
        renewed = subject != self._subject or not self._unfolded & {
            _STRONGEST,
            *(knob.group for knob in knobs.values()),
        }
        if subject != self._subject:
            self._effects, self._waiting_effects = {}, None
        self._knobs, self._subject = knobs, subject
        self.chosen &= knobs.keys()
        if renewed:
            self._unfolded = set(list(self._groups())[:1])
        self._build(from_top=renewed)

    def rank(self, effects: Mapping[str, float]) -> None:
        """Order the knobs by their effects on the subject, once no knob is being dragged or typed in."""
        self._waiting_effects = effects
        if not any(each.slider.isSliderDown() or each.typed.hasFocus() for each in self.rows.values()):
            self._take_effects()

    def _take_effects(self) -> None:
        effects, self._waiting_effects = self._waiting_effects, None
        if effects is not None and effects != self._effects:
            is_first, self._effects = not self._effects, effects
            self._unfolded |= {_STRONGEST} if is_first else set()
            self._build()

    def show_values(self, values: Mapping[str, float]) -> None:
        """Show the values of the knobs that have been turned."""
        self._values = values
        for name, knob_row in self.rows.items():
            knob_row.show_value(values.get(name, self._knobs[name].value))

    def _groups(self) -> dict[str, list[Knob]]:
        words = self.search.text().casefold().split()
        groups: dict[str, list[Knob]] = {}
        ranked = sorted(self._knobs.values(), key=lambda knob: -abs(self._effects.get(knob.id, 0)))
        for place, knob in enumerate(ranked):
            if all(word in f"{knob.title} {knob.group} {knob.id}".casefold() for word in words):
                is_strong = place < _MOST_STRONGEST and self._effects.get(knob.id) and not words
                groups.setdefault(_STRONGEST if is_strong else knob.group, []).append(knob)
        topic = self._subject.rpartition(":")[2].removesuffix("_mask").replace("_", " ").casefold()

        def distance(group: str) -> tuple[bool, ...]:
            acting = [knob for knob in groups[group] if self._subject in knob.layers]
            own = any(not knob.shapes_climate for knob in acting)
            return group != _STRONGEST, not own, topic not in group.casefold() and own, not acting

        return {group: groups[group] for group in sorted(groups, key=distance)}

    def _build(self, from_top: bool = False) -> None:
        page, scrolled = QWidget(), 0 if from_top else self.verticalScrollBar().value()
        layout = column()
        layout.setContentsMargins(0, 0, 4, 0)
        self.rows, groups = {}, self._groups()
        few = bool(self.search.text().strip()) and sum(map(len, groups.values())) <= _MOST_FOUND
        uses = Counter(knob.title for knob in self._knobs.values() if self._subject in knob.layers)
        for group, knobs in groups.items():
            unfolded = few or group in self._unfolded
            title = self.fontMetrics().elidedText(group, Qt.TextElideMode.ElideRight, 215)
            tip = plain_tip(f"{group}: {counted(len(knobs), 'knob')}")
            arrow = "mdi6.chevron-down" if unfolded else "mdi6.chevron-right"
            heading = small_button(menu_text(title), tip, partial(self._fold, group), arrow)
            set_role(heading, "faint")
            layout.addWidget(heading)
            for knob in knobs if unfolded else ():
                is_unclear = group != knob.group and uses[knob.title] > 1
                titled = replace(knob, title=f"{knob.group}: {knob.title}") if is_unclear else knob
                layout.addWidget(self._add_row(titled))
        if not groups:
            layout.addWidget(plain_label("No knobs.", "faint"))
        layout.addStretch()
        page.setLayout(layout)
        if earlier := self.takeWidget():
            earlier.deleteLater()  # not at once: one of its buttons may be the caller
        self.setWidget(page)
        self.verticalScrollBar().setValue(scrolled)
        self.show_values(self._values)

    def _add_row(self, knob: Knob) -> KnobRow:
        knob_row = self.rows[knob.id] = KnobRow(knob, self._source_of(knob), self._shell.guarded)
        if effect := self._effects.get(knob.id):
            knob_row.show_effect(effect / max(map(abs, self._effects.values())))
        knob_row.turned.connect(partial(self.turned.emit, knob.id))
        knob_row.released.connect(self.released)
        knob_row.typed.returnPressed.connect(self._shell.canvas.setFocus)
        knob_row.chosen.setChecked(knob.id in self.chosen)
        knob_row.chosen.toggled.connect(lambda: self.chosen.symmetric_difference_update({knob.id}))
        return knob_row

    def _fold(self, group: str) -> None:
        self._unfolded ^= {group}
        self._build()
