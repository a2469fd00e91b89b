"""The smooth picture of a 3D view, which a worker draws once the view has come to rest."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from viewer.gui.tasks import delayed_call
from viewer.render.tiles.scheduler import Jobs

_REST_MS = 120


class Refiner:
    """Holds the refined picture of one state of a view, and says when to ask for that of another."""

    def __init__(self, widget: QWidget) -> None:
        self._rest = delayed_call(widget, _REST_MS, widget.update)
        self._wanted: Hashable = None
        self._drawn: tuple[Hashable, QImage] | None = None

    def picture(self, key: Hashable, draw: Callable[[], QImage]) -> tuple[QImage | None, Jobs]:
        """Return the picture with this key, or else the job that draws it, once the key stops changing."""
        if (drawn := self._drawn) and drawn[0] == key:
            return drawn[1], {}
        if key != self._wanted:
            self._wanted = key
            self._rest.start()
        return None, {} if self._rest.isActive() else {key: partial(self._draw, key, draw)}

    def _draw(self, key: Hashable, draw: Callable[[], QImage]) -> None:
        image = draw()
        if key == self._wanted:
            self._drawn = key, image
