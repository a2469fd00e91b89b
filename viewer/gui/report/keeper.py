"""A shelf as the window sees it. Changes are made on workers, in the order in which they were asked for."""

from collections.abc import Callable
from threading import Event

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QImage, QPixmap

from viewer.core.progress import Progress
from viewer.gui.shell import Shell
from viewer.report.shelf import Kept, Shelf

THUMBNAIL = QSize(64, 40)


class Keeper(QObject):
    changed = Signal()
    _listed = Signal(object, object)

    def __init__(self, shell: Shell, name: str) -> None:
        super().__init__(shell)
        self.shelf = Shelf(name)
        self.contents: dict[str, Kept] = {}
        self._shell = shell
        self._thumbnails: dict[str, QImage] = {}
        self._latest = Event()
        self._latest.set()
        self._reader = shell.runner(watched=False)
        self._listed.connect(self._show)
        shell.installEventFilter(self)
        self.refresh()

    def run(self, work: Callable[[Progress], object], done: Callable[[], object] = lambda: None) -> None:
        """`contents` is up to date by the time that `done` is called."""
        earlier, self._latest = self._latest, (finished := Event())

        def in_turn(progress: Progress) -> None:
            earlier.wait()
            try:
                work(progress)
                self._listed.emit(*self._read())
            finally:
                finished.set()

        self._shell.run_once(in_turn, lambda _: done())

    def refresh(self) -> None:
        """Unless a change is under way, which ends with a newer listing."""
        if (latest := self._latest).is_set():
            self._reader.start(
                lambda _: self._read(), lambda read: self._show(*read) if latest is self._latest else None
            )

    def icon(self, kept: Kept) -> QIcon:
        image = self._thumbnails.get(kept.entry.pictures[0]) if kept.entry.pictures else None
        return QIcon(QPixmap.fromImage(image)) if image else QIcon()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate and self._shell.isVisible():
            self.refresh()  # another window may have changed the shelf
        return False

    def _read(self) -> tuple[dict[str, Kept], dict[str, QImage]]:
        contents = self.shelf.contents()
        return contents, {
            name: self._thumbnails.get(name) or _thumbnail(QImage(str(self.shelf.picture_file(id, name))))
            for id, kept in contents.items()
            for name in kept.entry.pictures[:1]
        }

    def _show(self, contents: dict[str, Kept], thumbnails: dict[str, QImage]) -> None:
        self._thumbnails = thumbnails
        if list(contents.items()) != list(self.contents.items()):
            self.contents = contents
            self.changed.emit()


def _thumbnail(image: QImage) -> QImage:
    """The middle, with pixels enough for a dense screen."""
    if image.isNull():
        return image
    size = THUMBNAIL * 2
    fit = Qt.AspectRatioMode.KeepAspectRatioByExpanding
    image = image.scaled(size, fit, Qt.TransformationMode.SmoothTransformation)
    spare = (image.size() - size) / 2
    return image.copy(spare.width(), spare.height(), size.width(), size.height())
