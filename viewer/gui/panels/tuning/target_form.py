"""The form for one target."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from viewer.analysis.coverage import Condition, Is
from viewer.analysis.coverage.conditions import Compare, spelled
from viewer.analysis.targets import Target
from viewer.analysis.targets.editing import TargetKeys
from viewer.core.layer import Kind, Layer
from viewer.core.parsing import parse_block, parse_float
from viewer.core.problems import InputError
from viewer.gui.widgets import combo_box, line_edit, plain_label, row

# By the name in the form: the key that holds the condition, and the key that comes with it.
_KINDS = {
    "Share of the world": ("share", ""),
    "Share of some places": ("share", "within"),
    "Ratio to other places": ("share", "against"),
    "Share in small patches": ("patches", "smaller_than"),
    "Must not happen": ("none", ""),
    "Must not happen in some places": ("none", "within"),
}
_SECOND_TITLES = {"within": "Within", "against": "Against"}
_USUAL_PATCH = "512"


class ConditionEdit(QWidget):
    """A layer with a band of its values or one of its categories, or else a formula."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._layers: Mapping[str, Layer] = {}
        self.layer, self.category = _shrinking(combo_box("The layer")), _shrinking(combo_box())
        self.above, self.up_to = _number_box("any"), _number_box("any")
        self.formula = line_edit(
            tip="Such as: desert_mask > 0.1 and (rainfall > 0.6 or biome == core:forest)"
        )
        self._band = (plain_label("above", "faint"), self.above, plain_label("up to", "faint"), self.up_to)
        layout = row(self.layer, *self._band, self.category, self.formula, grow=self.layer)
        layout.setStretchFactor(self.category, 1)
        layout.setStretchFactor(self.formula, 3)
        self.setLayout(layout)
        self.layer.activated.connect(self._choose_layer)
        self.category.activated.connect(self.edited)
        for box in (self.above, self.up_to, self.formula):
            box.editingFinished.connect(self.edited)

    def show_condition(self, condition: Condition, layers: Mapping[str, Layer]) -> None:
        if layers is not self._layers:
            self._layers = layers
            self.layer.clear()
            self.layer.addItem("A formula", "")
            for name, layer in layers.items():
                self.layer.addItem(layer.label, name)
        band = _as_band(condition)
        name = condition.layers[0] if band or isinstance(condition, Is) else ""
        self.layer.setCurrentIndex(self.layer.findData(name))
        self._lay_out()
        for box, text in zip(
            (self.above, self.up_to, self.formula), (*(band or ("", "")), str(condition)), strict=True
        ):
            box.setText(text)
            box.setCursorPosition(0)
        if isinstance(condition, Is):
            self.category.setCurrentIndex(self.category.findData(condition.category))

    def text(self) -> str:
        """Return the condition as a targets file spells it."""
        if not (layer := self._layers.get(self.layer.currentData())):
            return self.formula.text()
        if layer.kind is Kind.CATEGORY:
            return str(Is(layer.name, self.category.currentData() or ""))
        low, high = (
            box.text().strip() and f"{parse_float(box.text()):.12g}" for box in (self.above, self.up_to)
        )
        if not (low or high):
            raise InputError("give a number for “above”, for “up to”, or for both")
        name = spelled(layer.name)
        return (
            f"{low} < {name} <= {high}" if low and high else f"{name} > {low}" if low else f"{name} <= {high}"
        )

    def _choose_layer(self) -> None:
        self._lay_out()
        if not (self.above.text() or self.up_to.text()):
            self.above.setText("0.5")
        if self.layer.currentData():
            self.edited.emit()

    def _lay_out(self) -> None:
        layer = self._layers.get(self.layer.currentData())
        self.formula.setVisible(layer is None)
        self.category.setVisible(bool(layer and layer.kind is Kind.CATEGORY))
        for part in self._band:
            part.setVisible(bool(layer and layer.kind is not Kind.CATEGORY))
        self.category.clear()
        for label, category in zip(layer.category_labels, layer.categories, strict=True) if layer else ():
            self.category.addItem(f"is {label}", category)


class TargetForm(QWidget):
    """The name, the kind, the places and the bounds of one target."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.name, self.kind = line_edit("Its name"), _shrinking(combo_box("What is measured"))
        self.kind.addItems(list(_KINDS))
        self.where, self.second = ConditionEdit(), ConditionEdit()
        self.side, self.low, self.high = _number_box(_USUAL_PATCH), _number_box("any"), _number_box("any")
        for box in (self.low, self.high):
            box.setToolTip("Such as 5%, 1/3 or 0.05")
        self._second_title = plain_label()
        self._patches = row(
            plain_label("smaller than", "faint"), self.side, plain_label("blocks square", "faint"), None
        )
        self._bounds = row(
            plain_label("from", "faint"), self.low, plain_label("to", "faint"), self.high, None
        )
        self._form = QFormLayout(self)
        self._form.setContentsMargins(4, 0, 0, 0)
        self._form.setVerticalSpacing(4)
        self._form.addRow("Name", self.name)
        self._form.addRow("Measure", self.kind)
        self._form.addRow("Where", self.where)
        self._form.addRow(self._second_title, self.second)
        self._form.addRow("Patches", self._patches)
        self._form.addRow("Wanted", self._bounds)
        for signal in (self.kind.activated, self.where.edited, self.second.edited):
            signal.connect(self.edited)
        for box in (self.name, self.side, self.low, self.high):
            box.editingFinished.connect(self.edited)

    def show_target(self, target: Target, keys: Mapping[str, str], layers: Mapping[str, Layer]) -> None:
        """Fill the form from a target, and from its `keys` as the file spells them."""
        self._target, self._keys = target, keys
        fitting = (name for name, (main, second) in _KINDS.items() if main in keys and second in ("", *keys))
        self.kind.setCurrentText(list(fitting)[-1])
        main, second = _KINDS[self.kind.currentText()]
        self.where.show_condition(target.condition, layers)
        self.second.show_condition(target.within or target.against or target.condition, layers)
        for box, key in (
            (self.name, "name"),
            (self.side, "smaller_than"),
            (self.low, "min"),
            (self.high, "max"),
        ):
            box.setText(keys.get(key, ""))
        self._second_title.setText(_SECOND_TITLES.get(second, ""))
        self._form.setRowVisible(self.second, second in _SECOND_TITLES)
        self._form.setRowVisible(self._patches, main == "patches")
        self._form.setRowVisible(self._bounds, main != "none")

    def entered_keys(self) -> TargetKeys:
        """Return the form as a target's keys. A condition that is unchanged keeps its spelling."""
        (main, second), target = _KINDS[self.kind.currentText()], self._target
        keys: dict[str, str | int] = {"name": self.name.text().strip()}
        keys[main] = self._spelling(self.where, target.condition, main)
        if second in _SECOND_TITLES:
            keys[second] = self._spelling(self.second, target.within or target.against, second)
        elif second:
            keys[second] = parse_block(self.side.text().strip() or _USUAL_PATCH)
        if main != "none":
            keys |= {"min": self.low.text().strip(), "max": self.high.text().strip()}
        return {key: value for key, value in keys.items() if value != ""}

    def _spelling(self, edit: ConditionEdit, shown: Condition | None, key: str) -> str:
        return self._keys.get(key, edit.text()) if edit.text() == str(shown) else edit.text()


def _as_band(condition: Condition) -> tuple[str, str] | None:
    """Return the ends of a condition that the form can show as "above" and "up to"."""
    match condition:
        case Compare((str(), float(low)), (">",)):
            return f"{low:.12g}", ""
        case Compare((str(), float(high)), ("<=",)):
            return "", f"{high:.12g}"
        case Compare((float(low), str(), float(high)), ("<", "<=")):
            return f"{low:.12g}", f"{high:.12g}"
    return None


def _number_box(placeholder: str) -> QLineEdit:
    box = line_edit(placeholder)
    box.setFixedWidth(50)
    return box


def _shrinking(box: QComboBox) -> QComboBox:
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(3)
    return box
