"""A window's document and main view, joined to the threads that work for them."""

from collections.abc import Hashable
from itertools import chain, zip_longest

from PySide6.QtCore import QObject, Signal

from viewer.app.document import Document
from viewer.app.view import View
from viewer.gui.tasks import Runner, as_input_error
from viewer.render.tiles.scheduler import Jobs, Scheduler


class Workers(QObject):
    """A document, and the threads that all its views share. Their signals arrive on the GUI thread."""

    tile_done = Signal()
    tile_failed = Signal(object)
    """A tile raised this `InputError`."""
    _files_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.loader, self.surveyor = Runner(self), Runner(self)
        self.scheduler = Scheduler(self.tile_done.emit, self._report_failure)
        self.document = Document(self.loader, self._files_changed.emit)
        self._wanted: dict[Hashable, Jobs] = {}
        self._files_changed.connect(self._reload)
        self.loader.failed.connect(self.document.fail)
        self.loader.idle.connect(self.document.catch_up)
        self.document.reload_requested.connect(self.scheduler.allow_retry)
        self.document.entered.connect(lambda state, baseline: self.scheduler.allow_retry())

    def request_tiles(self, owner: Hashable, jobs: Jobs, spare_a_core: bool = False) -> None:
        """Replace the tile jobs of one view. The views take turns, so that none waits for another."""
        self._wanted[owner] = jobs
        turns = zip_longest(*(wanted.items() for wanted in self._wanted.values()))
        self.scheduler.set_jobs(dict(filter(None, chain(*turns))), spare_a_core)

    def close(self) -> None:
        self.scheduler.close()
        self.document.close()

    def _reload(self) -> None:
        self.document.reload()

    def _report_failure(self, error: Exception) -> None:
        self.tile_failed.emit(as_input_error(error))
        self.tile_done.emit()


class Session(View):
    """A view in a window, which its panels read and change. Those with the same workers share a document."""

    def __init__(self, workers: Workers) -> None:
        super().__init__(workers.document, workers.surveyor)
        self.workers = workers
