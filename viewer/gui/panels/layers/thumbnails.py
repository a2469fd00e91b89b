"""Keeps the layer list's thumbnails in step with the map."""

from collections.abc import Callable, Iterable
from functools import partial

from cachetools import LRUCache
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from viewer.core.layer import Layer
from viewer.core.world import Samples
from viewer.gui.panels.layers.rows import LayerRow
from viewer.gui.shell import Shell
from viewer.gui.tasks import Runner, delayed_call
from viewer.render.style import Mode, Style, default_style
from viewer.render.thumbnails import HEIGHT, WIDTH, sample_thumbnails, thumbnail

_REST_MS = 350  # so that a map in motion keeps all the processors


class Thumbnails(QObject):
    """Samples the area in view for the rows that are in sight, once the map has come to rest."""

    changed = Signal()

    def __init__(self, shell: Shell, rows_in_sight: Callable[[], Iterable[LayerRow]]) -> None:
        super().__init__(shell)
        self._shell, self._session, self._rows_in_sight = shell, shell.session, rows_in_sight
        self._sampler = Runner(self)  # its failures are the map's to tell of
        self._samples: Samples = {}
        self._sampled: dict[str, object] = {}  # by layer, what its samples were taken of
        self._images: LRUCache[Style, QImage] = LRUCache(256)
        self.refresh = delayed_call(self, _REST_MS, self._sample)
        session = self._session
        session.watch(lambda: (session.world, session.state.camera, session.state.y), self.refresh.start)
        session.opened.connect(self._forget)

    def image(self, row: LayerRow) -> QImage | None:
        layer = self._session.world.layers.get(row.layer)
        if not layer or not self._samples.keys() >= {layer.name, *layer.channels}:
            return None
        style = row.style or self._usual_style(layer)
        if style not in self._images:
            pixels = thumbnail(layer, style, self._samples)
            self._images[style] = QImage(pixels.data, WIDTH, HEIGHT, QImage.Format.Format_ARGB32).copy()
        return self._images[style]

    def _usual_style(self, layer: Layer) -> Style:
        session = self._session
        value_range = session.document.loaded.ranges.get(layer.name)
        return default_style(layer, Mode.COLOR, value_range, session.state.roles(session.world), ())

    def _sample(self) -> None:
        world, frame = self._session.world, self._shell.canvas.frame
        if frame and frame.done < 1 and not frame.failed and self._shell.canvas.isVisible():
            self.refresh.start()
            return
        area, y = self._shell.canvas.viewport.area, self._session.state.y
        rows = (row for row in self._rows_in_sight() if row.layer in world.layers)
        layers = [world.layers[row.layer] for row in rows if _is_affordable(world.layers[row.layer], row)]
        names = (name for layer in layers for name in (layer.name, *layer.channels))
        subjects: dict[str, object] = {name: (world.layers[name].digest, area, y) for name in names}
        if wanted := {name: each for name, each in subjects.items() if each != self._sampled.get(name)}:
            self._sampler.start(
                lambda _: sample_thumbnails(world, list(wanted), area, y), partial(self._take, wanted)
            )

    def _take(self, subjects: dict[str, object], samples: Samples) -> None:
        self._samples |= samples
        self._sampled |= subjects
        self._images.clear()
        self.changed.emit()

    def _forget(self) -> None:
        self._sampler.cancel()
        self._samples, self._sampled = {}, {}
        self._images.clear()


def _is_affordable(layer: Layer, row: LayerRow) -> bool:
    """Whether to sample a layer. One that is slow or may fail is left alone until the map has sampled it."""
    return row.is_shown or not (layer.chunking or layer.on_demand)
