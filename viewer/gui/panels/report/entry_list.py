"""An entry store as the window sees it. Changes are made on workers, in the order of asking."""

from collections.abc import Callable
from threading import Event

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QImage, QPixmap

from viewer.core.progress import Progress
from viewer.gui.shell import Shell
from viewer.report.entry_store import EntryStore, Removed, StoredEntry
from viewer.report.model import Entry

THUMBNAIL = QSize(64, 40)


class EntryListModel(QObject):
    """The entries of the tray or of the bookmarks, with their thumbnails."""

    changed = Signal()
    _listed = Signal(object, object)
    _given_up = Signal(str)

    def __init__(self, shell: Shell, name: str) -> None:
        super().__init__(shell)
        self.store = EntryStore(name)
        self.contents: dict[str, StoredEntry] = {}
        self.coming: dict[str, str] = {}
        """The titles of entries that are still being drawn, by id."""
        self.removed: list[Removed] = []
        """What can be put back, the latest last. Only the queued work changes it."""
        self._shell = shell
        self._thumbnails: dict[str, QImage] = {}
        self._latest = Event()
        self._latest.set()
        self._reader = shell.runner(watched=False)
        self._listed.connect(self._show)
        self._given_up.connect(self._forget)
        shell.installEventFilter(self)
        self.refresh()

    def run(self, work: Callable[[Progress], object], done: Callable[[], object] = lambda: None) -> None:
        """Queue a change. `contents` is up to date by the time that `done` is called."""
        earlier, self._latest = self._latest, (finished := Event())

        def in_turn(progress: Progress) -> None:
            earlier.wait()
            try:
                work(progress)
                self._listed.emit(*self._read())
            finally:
                finished.set()

        self._shell.run_once(in_turn, lambda _: done())

    def expect(
        self, id: str, title: str, add: Callable[[Progress], object], done: Callable[[], object]
    ) -> None:
        """Queue a new entry, and list it at once, so that it can be named while it is drawn."""

        def attempt(progress: Progress) -> None:
            try:
                add(progress)
            except BaseException:
                self._given_up.emit(id)
                raise

        self.coming[id] = title
        self.run(attempt, done)
        self.changed.emit()

    def remove(self, id: str) -> None:
        self.run(lambda _: self.removed.extend(filter(None, [self.store.take_out(id)])), self.changed.emit)

    def undo_removal(self) -> None:
        def put_back(progress: Progress) -> None:
            if self.removed:
                self.store.put(*self.removed[-1])
                self.removed.pop()

        self.run(put_back, self.changed.emit)

    def empty(self) -> None:
        """Remove every entry, with no way back."""
        ids = list(self.contents)

        def remove_all(progress: Progress) -> None:
            self.store.remove(ids)
            self.removed.clear()

        self.run(remove_all, self.changed.emit)

    def refresh(self) -> None:
        """Read the store again, unless a change is under way, which ends with a newer listing."""
        if (latest := self._latest).is_set():
            self._reader.start(
                lambda _: self._read(), lambda read: self._show(*read) if latest is self._latest else None
            )

    def icon(self, entry: Entry) -> QIcon:
        image = self._thumbnails.get(entry.pictures[0]) if entry.pictures else None
        return QIcon(QPixmap.fromImage(image)) if image else QIcon()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate and self._shell.isVisible():
            self.refresh()  # another window may have changed the store
        return False

    def _forget(self, id: str) -> None:
        self.coming.pop(id, None)
        self.changed.emit()

    def _read(self) -> tuple[dict[str, StoredEntry], dict[str, QImage]]:
        contents = self.store.contents()
        return contents, {
            name: self._thumbnails.get(name) or _thumbnail(QImage(str(self.store.picture_file(id, name))))
            for id, kept in contents.items()
            for name in kept.entry.pictures[:1]
        }

    def _show(self, contents: dict[str, StoredEntry], thumbnails: dict[str, QImage]) -> None:
        self._thumbnails = thumbnails
        self.coming = {id: title for id, title in self.coming.items() if id not in contents}
        if list(contents.items()) != list(self.contents.items()):
            self.contents = contents
            self.changed.emit()


def _thumbnail(image: QImage) -> QImage:
    """Cut out a picture's middle, with pixels enough for a dense screen."""
    if image.isNull():
        return image
    size = THUMBNAIL * 2
    fit = Qt.AspectRatioMode.KeepAspectRatioByExpanding
    image = image.scaled(size, fit, Qt.TransformationMode.SmoothTransformation)
    spare = (image.size() - size) / 2
    return image.copy(spare.width(), spare.height(), size.width(), size.height())
