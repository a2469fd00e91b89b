"""The picture of how a tile set was put together, beside the map."""

from functools import partial

from PySide6.QtGui import QAction, QImage, QPixmap
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from viewer.gui.placement_picture import placement_picture, placement_text, tiled_layer
from viewer.gui.shell import Shell
from viewer.gui.tasks import Runner
from viewer.gui.widgets import column, plain_label, row, small_button

_SIZE = (240, 200)


class PlacementView(QWidget):
    """Shows where each file of the open tile set lies. It is hidden for other worlds."""

    def __init__(self, shell: Shell, change: QAction) -> None:
        super().__init__()
        self._session = shell.session
        self._drawer = Runner(self)  # its failures are the map's to tell of
        self.picture, self.summary = QLabel(), plain_label(wrap=True)
        self.picture.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.picture.setMinimumHeight(1)  # so that a small screen need not make room for it
        button = small_button("Change…", change.toolTip(), change.trigger, "mdi6.cog-outline")
        self.setLayout(column(row(plain_label("Tiles", "heading"), None, button), self.summary, self.picture))
        self.hide()
        self._session.watch(lambda: self._session.world, self._draw)

    def _draw(self) -> None:
        world = self._session.world
        if not tiled_layer(world):
            self._drawer.cancel()
            self.hide()
            return
        draw = partial(placement_picture, world, _SIZE, self.devicePixelRatioF())
        self._drawer.start(lambda progress: (placement_text(world), draw(progress)), self._show)

    def _show(self, drawn: tuple[str, QImage]) -> None:
        self.summary.setText(drawn[0])
        self.picture.setPixmap(QPixmap.fromImage(drawn[1]))
        self.show()
