"""The choice of a remedy, with the knobs that it has."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox, QWidget

from viewer.engines.minecraft.mods.locations import claims_among
from viewer.engines.minecraft.mods.options import MAX_WEIGHT, REGION_SIZES, ModOptions, Remedy
from viewer.engines.source import locate
from viewer.gui.engines.minecraft.page import minecraft_world
from viewer.gui.shell import Shell
from viewer.gui.widgets import check_box, column, combo_box, plain_label, row


def _spin_box(prefix: str, suffix: str, least: int, most: int, tip: str) -> QSpinBox:
    box = QSpinBox(prefix=prefix, suffix=suffix, minimum=least, maximum=most)
    box.setKeyboardTracking(False)
    box.setToolTip(tip)
    box.setMinimumWidth(60)
    return box


class RemedyKnobs(QWidget):
    """The controls for the remedy and its settings."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._session = shell, shell.session
        self.remedy = combo_box("How the mods' biomes get their room")
        self.remedy.addItems([each.label for each in Remedy])
        self.merge = check_box("Merge packs")
        self.merge.setToolTip("Keep the biomes of all packs. Without this, only the top pack's biomes appear")
        self.weight = _spin_box(
            "vanilla ", "", 0, MAX_WEIGHT, "How strongly the game's own biomes compete with the mods'"
        )
        self.floor = _spin_box(
            "floor ", "%", 0, 100, "The share of each climate that the game's own biomes always keep"
        )
        self.floor.setSingleStep(5)
        self.region_size = _spin_box(
            "size ", "", REGION_SIZES[0], REGION_SIZES[-1], "Each step makes the regions twice as wide"
        )
        self.balance = check_box("Balance")
        self.balance.setToolTip("Give exact shares, though a new mod may then move any biome")
        self._warning = plain_label("Regions need a mod in the game.", "caution", wrap=True)
        choice = row(self.remedy, self.merge)
        choice.setStretchFactor(self.remedy, 1)
        self.setLayout(
            column(choice, row(self.weight, self.floor, self.region_size, self.balance), self._warning)
        )
        self.remedy.activated.connect(self._choose)
        self.merge.clicked.connect(lambda on: self._turn(merge=on))
        self.balance.clicked.connect(lambda on: self._turn(balance=on))
        self.weight.valueChanged.connect(lambda value: self._turn(vanilla_weight=value))
        self.floor.valueChanged.connect(lambda value: self._turn(vanilla_floor=value / 100))
        self.region_size.valueChanged.connect(lambda value: self._turn(region_size=value))
        self._wanted = ModOptions()
        session = shell.session
        session.watch(
            lambda: (session.world, session.state.source.options(ModOptions), session.document.refusal),
            self._follow,
        )

    def _choose(self, index: int) -> None:
        """Sets the remedy. Without claims files, only merged packs give it something to work on."""
        remedy, source = list(Remedy)[index], self._session.state.source
        must_merge = remedy is not Remedy.NAIVE and not claims_among(map(locate, source.locations))
        self._turn(remedy=remedy, merge=self._wanted.merge or must_merge)

    def _turn(self, **changes: Any) -> None:
        self._wanted = replace(self._wanted, **changes)
        self._session.document.reload(self._session.state.source.with_options(**vars(self._wanted)))
        self._show()

    def _follow(self) -> None:
        self._wanted = self._session.state.source.options(ModOptions)
        self._show()

    def _show(self) -> None:
        options, world = self._wanted, minecraft_world(self._shell)
        has_floor = options.remedy is Remedy.ALLOCATE and bool(world and world.modding.vanilla_competes)
        self.remedy.setCurrentIndex(list(Remedy).index(options.remedy))
        self.merge.setChecked(options.merge)
        self.balance.setChecked(options.balance)
        for box, value, applies in (
            (self.weight, options.vanilla_weight, has_floor or options.remedy.has_regions),
            (self.floor, round(100 * options.vanilla_floor), has_floor),
            (self.region_size, options.region_size, options.remedy.has_regions),
        ):
            with QSignalBlocker(box):
                box.setValue(value)
            box.setVisible(applies)
        self.balance.setVisible(options.remedy is Remedy.ALLOCATE)
        self._warning.setVisible(options.remedy.has_regions)
