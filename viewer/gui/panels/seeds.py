"""The seed gallery: seeds ranked by a share near the origin, each with a thumbnail that opens it."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QComboBox, QListView, QListWidget, QListWidgetItem, QWidget

from viewer.analysis.coverage import Condition, parse_condition, percent
from viewer.analysis.coverage.conditions import HALF, Compare, Is
from viewer.analysis.seeds import USUAL_COUNT, USUAL_SIDE, SeedRanking, lattice, rank_seeds
from viewer.core.grid import Area
from viewer.core.layer import Kind, Role
from viewer.core.progress import Progress, part, shared_among
from viewer.core.world import World
from viewer.gui.page import Page
from viewer.gui.shell import Shell
from viewer.gui.widgets import ElidedLabel, column, combo_box, line_edit, push_button, report_button, row
from viewer.render.camera import Camera
from viewer.render.colormaps import category_palette

_THUMBNAIL = 128  # pixels
_SIDES = (1024, USUAL_SIDE, 16_384, 65_536)
_COUNTS = (100, USUAL_COUNT, 10_000, 100_000)
_DIMMED = 0.4  # of the brightness, where the condition does not hold
_PLAIN = (255, 196, 64, 255)  # for a world without biomes
_SEED = Qt.ItemDataRole.UserRole

Thumbnail = NDArray[np.uint8]


def add_seed_gallery(shell: Shell) -> "Page[SeedGallery]":
    """Add the gallery to the bottom panel, for the worlds that have other seeds."""
    page, session = Page(partial(SeedGallery, shell)), shell.session
    action = shell.add_drawer("Seeds", page, "Ctrl+Shift+F", "Find the seeds that have the most of something")
    shell.add_button(action, "", "mdi6.image-search-outline", "world")
    shell.offer_when(lambda: session.world.seed is not None and not session.world.extent, page, action)
    return page


class SeedGallery(QWidget):
    """The search's form, above the thumbnails of the best seeds."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._session, self._searcher = shell, shell.session, shell.runner()
        self.ranking: SeedRanking | None = None
        self.order = _choices("Which seeds come first", {"Most": False, "Least": True}, False)
        self.condition = line_edit(tip="A biome, or a condition such as desert_mask > 0.5 and height > 64")
        sides = {f"in {side:,} blocks": side for side in _SIDES}
        self.side = _choices("The side of the square around the origin", sides, USUAL_SIDE)
        counts = {f"of {count:,} seeds": count for count in _COUNTS}
        self.count = _choices("How many seeds to try, from the present one up", counts, USUAL_COUNT)
        search = shell.guarded(self.search)
        self.condition.returnPressed.connect(search)
        button = push_button("Search", "Try the seeds (Enter)", search, True, "mdi6.magnify")
        self.report = report_button("the ranking", self._report)
        self.caption = ElidedLabel("faint")
        self.thumbnails = QListWidget()
        self.thumbnails.setViewMode(QListView.ViewMode.IconMode)
        self.thumbnails.setMovement(QListView.Movement.Static)
        self.thumbnails.setResizeMode(QListView.ResizeMode.Adjust)
        self.thumbnails.setIconSize(QSize(_THUMBNAIL, _THUMBNAIL))
        self.thumbnails.setSpacing(4)
        self.thumbnails.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.thumbnails.itemClicked.connect(self._open)
        self.thumbnails.itemActivated.connect(self._open)
        form = row(
            self.order, self.condition, self.side, self.count, button, self.report, grow=self.condition
        )
        self.setLayout(column(form, self.caption, self.thumbnails, margin=6, grow=self.thumbnails))
        self._session.watch(lambda: (self._session.world.digest, self._session.world.variant), self._clear)
        self._session.watch(self._suggestion, lambda: self.condition.setPlaceholderText(self._suggestion()))

    def search(self) -> None:
        world, side = self._session.world, self.side.currentData()
        condition = parse_condition(self.condition.text().strip() or self._suggestion(), world)
        area, y = Area(-side // 2, -side // 2, side, side), self._session.state.y
        count, fewest = self.count.currentData(), self.order.currentData()

        def work(progress: Progress) -> tuple[SeedRanking, list[Thumbnail]]:
            ranking = rank_seeds(
                world, condition, area, y, count=count, fewest=fewest, progress=part(progress, 0, 0.9)
            )
            return ranking, _thumbnails(world, ranking, part(progress, 0.9, 1))

        self._searcher.start(work, lambda found: self._show(*found))

    def _suggestion(self) -> str:
        """The highlighted biome, or else the desert, so that Search does something at once."""
        world, highlighted = self._session.world, self._session.state.highlighted
        biomes = world.layers.get(world.roles.get(Role.BIOMES, ""))
        desert = world.layers.get(world.roles.get(Role.DESERT, ""))
        condition: Condition | None = None
        if biomes and biomes.categories:
            deserts = (name for name in biomes.categories if "desert" in name)
            chosen = (name for name in (*highlighted, *deserts) if name in biomes.categories)
            condition = Is(biomes.name, next(chosen, biomes.categories[0]))
        elif desert and desert.kind is not Kind.CATEGORY:
            condition = Compare((desert.name, HALF), (">",))
        return str(condition or "")

    def _clear(self) -> None:
        self._searcher.cancel()
        self.ranking = None
        self.thumbnails.clear()
        self.report.setEnabled(False)
        self.caption.setText("Say what to look for near the origin, and press Search.")

    def _show(self, ranking: SeedRanking, thumbnails: list[Thumbnail]) -> None:
        self._clear()
        self.ranking = ranking
        self.report.setEnabled(bool(ranking.shares))
        self.caption.setText(ranking.caption + " Click one to open it." * bool(ranking.shares))
        for (seed, share), pixels in zip(ranking.shares.items(), thumbnails, strict=True):
            height, width, _ = pixels.shape
            image = QImage(pixels.tobytes(), width, height, 4 * width, QImage.Format.Format_RGBX8888)
            icon = QIcon()
            for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):  # or Qt tints the chosen one
                icon.addPixmap(QPixmap.fromImage(image.copy()), mode)
            item = QListWidgetItem(icon, f"{percent(share)}  ·  {seed}", self.thumbnails)
            item.setData(_SEED, str(seed))
            item.setToolTip(f"Open seed {seed}")

    def _open(self, item: QListWidgetItem) -> None:
        if self.ranking:
            self._session.update(camera=Camera.showing(self.ranking.area, *self._session.map_size))
            self._session.document.reload(replace(self._session.state.source, seed=item.data(_SEED)))

    def _report(self) -> None:
        if self.ranking:
            self._shell.tables_reported.emit("Seeds", [self.ranking.table()])


def _choices(tip: str, values: dict[str, int], chosen: int) -> QComboBox:
    box = combo_box(tip)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    for text, value in values.items():
        box.addItem(text, value)
    box.setCurrentIndex(box.findData(chosen))
    return box


def _thumbnails(world: World, ranking: SeedRanking, progress: Progress) -> list[Thumbnail]:
    """Draw each seed's biomes, dimmed where the condition does not hold."""
    biomes = world.layers.get(world.roles.get(Role.BIOMES, ""))
    layers = [*ranking.condition.layers, *([biomes.name] if biomes else [])]
    sample = world.seed_sampler(layers, *lattice(ranking.area, 2 * _THUMBNAIL), ranking.y)
    thumbnails = []
    for seed, step in shared_among(progress, ranking.shares):
        step(0, "Drawing the best seeds")
        values = sample(seed)
        colors = category_palette(biomes, ())[values[biomes.name]] if biomes else np.array(_PLAIN)
        brightness = np.where(ranking.condition.holds(world, values), 1, _DIMMED)
        thumbnails.append((colors * brightness[..., None]).astype(np.uint8))
    return thumbnails
