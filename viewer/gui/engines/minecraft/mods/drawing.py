"""Drawing a claim as a box in the climate plot."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QSpinBox, QWidget

from viewer.core.problems import InputError
from viewer.engines.minecraft.climate.model import DEPTH, SCALE
from viewer.engines.minecraft.mods.boxes import REACH, box, box_text, common, has_room
from viewer.engines.minecraft.mods.claims import USUAL_WEIGHT, Claim
from viewer.engines.minecraft.mods.claims_file import biome_id
from viewer.engines.minecraft.mods.options import MAX_WEIGHT
from viewer.engines.minecraft.mods.tags import TAGS
from viewer.gui.engines.minecraft.climate_space import ClimateSpace
from viewer.gui.engines.minecraft.mods.files import CLAIMS_FILTER, ModFiles
from viewer.gui.shell import Shell
from viewer.gui.widgets import ElidedLabel, check_box, line_edit, push_button, row, small_button

if TYPE_CHECKING:
    from viewer.gui.engines.minecraft.climate_boxes import DrawnBox

_FIRST_REACH = 2500  # of a new box, to each side of the climate at the cursor
_ROUNDING = 100


class ClaimEditor(QWidget):
    """The bar above the plot for drawing a claim. Its box keeps its ranges on the axes that are not shown."""

    def __init__(self, shell: Shell, space: ClimateSpace, files: ModFiles) -> None:
        super().__init__()
        self._shell, self._space, self._files = shell, space, files
        self.box: DrawnBox | None = None
        self._spans, self._is_new = box(), False
        self.biome = line_edit("mymod:my_biome", "The biome's id")
        self.biome.setFixedWidth(170)
        self.weight = QSpinBox(prefix="weight ", minimum=1, maximum=MAX_WEIGHT, value=USUAL_WEIGHT)
        self.on_land = check_box("Land only")
        self.on_land.setChecked(True)
        self._ranges = ElidedLabel("faint")
        save = push_button("Save…", "Add it to a claims file", shell.guarded(self._ask_to_save), primary=True)
        bar = row(
            self.biome,
            self.weight,
            self.on_land,
            self._ranges,
            save,
            small_button("×", "Stop drawing", self.stop),
        )
        bar.setStretchFactor(self._ranges, 1)
        self.setLayout(bar)
        space.add_bar(self)
        self.hide()
        space.sliced.connect(self._place)
        shell.session.opened.connect(self.stop)

    def begin(self) -> None:
        self._spans, self._is_new = box(), True
        self.show()
        self._space.come_forward()
        self._shell.say("Drag the box and its corners. Choose other axes to narrow those too.")
        self._place()

    def stop(self) -> None:
        self.hide()
        if self.box:
            self.box.hide()

    @property
    def claim(self) -> Claim:
        low, high = self._spans[DEPTH].tolist()
        wish = common(
            self._spans, box(continentalness=TAGS["land"][1][0]) if self.on_land.isChecked() else box()
        )
        wish[DEPTH] = -REACH, REACH
        if not has_room(wish):
            raise InputError("the box holds no climate; widen it, or allow more than land")
        return Claim(
            biome_id(self.biome.text()), wish[None], self.weight.value(), (low, high) if low > 0 else None
        )

    def save(self, path: Path) -> None:
        self._files.save_claim(self.claim, path, self.stop)

    def _ask_to_save(self) -> None:
        name, adds = f"{self.claim.biome.partition(':')[0]}.toml", QFileDialog.Option.DontConfirmOverwrite
        suggested = str(Path.home() / name)
        path, _ = QFileDialog.getSaveFileName(
            self, "Add the claim to", suggested, CLAIMS_FILTER, options=adds
        )
        if path:
            self.save(Path(path if path.lower().endswith(".toml") else f"{path}.toml"))

    def _place(self) -> None:
        if self.isHidden() or not (plot := self._space.plot):
            return
        from viewer.gui.engines.minecraft.climate_boxes import DrawnBox

        if self.box is None:
            self.box = DrawnBox()
            self.box.sigRegionChangeFinished.connect(self._take)
            plot.addItem(self.box)
        axes = list(self._space.axes)
        if self._is_new:
            self._is_new = False
            for axis in axes:
                middle = min(max(round(self._space.point[axis], -2), -SCALE), SCALE)
                self._spans[axis] = middle - _FIRST_REACH, middle + _FIRST_REACH
        if not self.box.isMoving and not any(handle.isMoving for handle in self.box.getHandles()):
            self.box.place((self._spans[axes] / SCALE).tolist())
        self.box.show()
        self._ranges.setText(box_text(self._spans, box()))

    def _take(self) -> None:
        """Reads the dragged box. An end at the plot's edge is an open one."""
        assert self.box
        for axis, ends in zip(self._space.axes, self.box.spans, strict=True):
            low, high = (round(end * SCALE / _ROUNDING) * _ROUNDING for end in ends)
            self._spans[axis] = (-REACH if low < -1.2 * SCALE else low, REACH if high > 1.2 * SCALE else high)
        self._ranges.setText(box_text(self._spans, box()))
