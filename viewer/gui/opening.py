"""The ways to open a world, and to change its seed."""

import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QMenu

from viewer.core.problems import InputError
from viewer.engines.options import NeedsOption, Options
from viewer.engines.registry import bundled_worlds, engines, option_groups
from viewer.engines.source import Source, is_bundled
from viewer.gui.options_dialog import ask_options
from viewer.gui.shell import Shell
from viewer.gui.tasks import delayed_call
from viewer.gui.widgets import line_edit, menu_button, menu_text, plain_label

_VIEW_FILES = ("*.seamview", "*.html", "*.pdf", "*.md")
_TOGETHER_MS = 50  # the Finder sends each of several chosen files on its own


class Opening(QObject):
    """The menu entries and toolbar controls that open a world or change its seed."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell, self._session = shell, shell.session
        self.takes_over: Callable[[Source], bool] = lambda source: False
        """Whether the source holds a saved view, which is then being opened."""
        folder = shell.add_action(
            "File", "Open folder…", "Ctrl+O", "Open a pack, or a folder of tiles", self.ask_folder
        )
        file = shell.add_action(
            "File",
            "Open file…",
            "Ctrl+Shift+O",
            "Open a raster, a pack by one of its files, or several packs to stack",
            self._ask_file,
        )
        self.recent = shell.menus["File"].addMenu("Recent worlds")
        self.recent.aboutToShow.connect(self._list_recent)
        bundled = shell.menus["File"].addMenu("Bundled worlds")
        for name in bundled_worlds():
            bundled.addAction(name, shell.guarded(partial(self.open, Source((name,)))))
        self._add_raster_actions()
        shell.add_action(
            "File", "Reload", "F5", "Read the world's files again", self._session.document.reload
        )
        shell.menus["File"].addSeparator()
        button = menu_button("Open", "Open a world", "mdi6.folder-open-outline")
        shell.add_control(button, "world")
        self._choices, self._last_list = button.menu(), bundled.menuAction()
        self._choices.addActions([folder, file, self.recent.menuAction(), self._last_list])

        self.seed = line_edit(tip="The world's seed. Leave it empty for the pack's own.")
        self.seed.setMinimumWidth(64)
        self.seed.returnPressed.connect(shell.guarded(self._apply_seed))
        shell.add_control(plain_label("  Seed", "faint"), "world")
        shell.add_control(self.seed, "world")
        dice = shell.add_action("File", "Random seed", "Ctrl+R", "Try a random seed", self._random_seed)
        shell.add_button(dice, "", "mdi6.dice-5-outline", "world")
        shell.menus["File"].addSeparator()
        shell.enable_when(lambda: self._session.world.seed is not None, self.seed, dice)
        self._session.watch(lambda: (self._session.world, self._session.document.refusal), self._show_world)
        self._received: list[str] = []
        self._receiving = delayed_call(self, _TOGETHER_MS, shell.guarded(self._open_received))
        shell.setAcceptDrops(True)
        shell.installEventFilter(self)

    def add_list(self, title: str) -> QMenu:
        """Add a submenu of worlds to the File menu and the Open button."""
        files, menu = self._shell.menus["File"], QMenu(title, self._shell)
        files.insertMenu(self._last_list, menu)
        self._choices.insertMenu(self._last_list, menu)
        return menu

    def open(self, source: Source, as_given: bool = False, fresh: bool = False) -> bool:
        """Open a world with the view that it last had. A source without locations means the last world."""
        if not as_given and self.takes_over(source):
            return True
        settings = (
            self._shell.settings.remembering(self._session.state)
            if self._session.is_open
            else self._shell.settings
        )
        if source.locations:
            given = source.absolute()
            source = given if as_given else self._as_before(given)
            self._tell_remembered(given, source)
        else:
            last = settings.recent[0].source if settings.recent else Source()
            last = (
                last if all(is_bundled(name) or Path(name).exists() for name in last.locations) else Source()
            )
            seed = last.seed if source.seed is None else source.seed
            source = replace(last.with_options_of(source), seed=seed, knobs=source.knobs)
        view = settings.view_of(source.locations)
        if leaving := self._shell.may_leave():
            if fresh:
                self._shell.hide_drawer(self._shell.drawers.currentWidget())
            is_alike = view and all(
                view.source.options(kind) == source.options(kind) for kind in _remembered()
            )
            self._session.open(source, view if is_alike and not fresh else None)
        return leaving

    def receive(self, path: str) -> None:
        """Open a file that the system has sent. Those that arrive together are opened together."""
        self._received.append(path)
        self._receiving.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):  # which entering and moving are too
            return False
        if paths := tuple(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()):
            event.acceptProposedAction()
            if event.type() == QEvent.Type.Drop:
                self._shell.guarded(partial(self.open, Source(paths)))()
        return True

    def _open_received(self) -> None:
        paths, self._received = tuple(self._received), []
        self.open(Source(paths))

    def _add_raster_actions(self) -> None:
        shell, session = self._shell, self._session
        for what, folder in (("an exported file", False), ("exported tiles", True)):
            tip = f"Subtract this world from {what}, to see where they differ"
            over = shell.add_action(
                "File", f"Lay {what} over it…", "", tip, partial(self._ask_export, folder)
            )
            shell.enable_when(lambda: session.is_open and not session.world.extent, over)
        tip = "Change the raster's origin, scale, flips and so on"
        self.raster_options = shell.add_action(
            "File", "Raster options…", "", tip, lambda: self._ask_options(session.state.source)
        )
        shell.enable_when(lambda: session.world.extent is not None, self.raster_options)
        session.document.open_failed.connect(shell.queued(self._ask_what_is_open))

    def _start_folder(self) -> str:
        """Return the folder of the last world that is the user's own, or else the home folder."""
        sources = (self._session.state.source, *(view.source for view in self._shell.settings.recent))
        paths = (Path(name) for source in sources for name in source.locations if not is_bundled(name))
        return str(next((path.parent for path in paths), Path.home()))

    def ask_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self._shell, "Open a folder", self._start_folder()):
            self._open_chosen(folder)

    def _ask_file(self) -> None:
        patterns = (*(pattern for engine in engines() for pattern in engine.patterns), *_VIEW_FILES)
        kinds = f"Worlds ({' '.join(patterns)});;All files (*)"
        if files := QFileDialog.getOpenFileNames(self._shell, "Open files", self._start_folder(), kinds)[0]:
            self._open_chosen(*files)

    def _open_chosen(self, *locations: str) -> None:
        if self.takes_over(Source(locations)):
            return
        source = self._as_before(Source(locations).absolute())
        if len(source.exports) == 1:
            self._ask_options(source)
        else:
            self.open(source)

    def _as_before(self, source: Source) -> Source:
        """Return the source with the raster options that it had last time, except those that it sets."""
        if view := self._shell.settings.view_of(source.locations):
            earlier = source.with_options_of(view.source, *_remembered())
            return earlier.with_options_of(source)
        return source

    def _tell_remembered(self, given: Source, source: Source) -> None:
        """Name the remembered options that join those of a command line."""
        own, used = given.options_set(*_remembered()), source.options_set(*_remembered())
        kept = [option.typed(value) for option, value in used.items() if option not in own]
        if own and kept:
            self._shell.warn(
                f"Options from last time also apply: {' '.join(kept)}. File > Raster options changes them."
            )

    def _ask_options(self, source: Source, question: NeedsOption | None = None) -> None:
        if answered := ask_options(self._shell, source, question):
            self.open(answered, as_given=True)

    def _ask_what_is_open(self, source: Source, view: object, error: InputError) -> None:
        if isinstance(error, NeedsOption):
            self._shell.banner.hide()
            self._ask_options(source, error)

    def _ask_export(self, folder: bool) -> None:
        title, start = "Lay an export over this world", self._start_folder()
        chosen = (
            QFileDialog.getExistingDirectory(self._shell, title, start)
            if folder
            else QFileDialog.getOpenFileName(self._shell, title, start)[0]
        )
        if chosen:
            source = self._session.state.source
            self._ask_options(replace(source, locations=(*source.locations, chosen)).absolute())

    def _list_recent(self) -> None:
        self.recent.clear()
        for view in self._shell.settings.recent:
            text = menu_text(" + ".join(view.source.locations))
            self.recent.addAction(text, self._shell.guarded(partial(self.open, view.source)))
        if self.recent.isEmpty():
            self.recent.addAction("None yet").setEnabled(False)

    def _apply_seed(self) -> None:
        self._set_seed(self.seed.text().strip() or None)
        self._shell.canvas.setFocus()

    def _random_seed(self) -> None:
        self._set_seed(str(random.randrange(10**9)))

    def _set_seed(self, seed: str | None) -> None:
        self._session.document.reload(replace(self._session.state.source, seed=seed))

    def _show_world(self) -> None:
        world = self._session.world
        self._shell.setWindowTitle(
            f"{world.name}[*] – Seamscope" if self._session.is_open else "Seamscope[*]"
        )
        if not self.seed.hasFocus():
            typed = self._session.document.loaded.source.seed or ""
            self.seed.setText("" if world.seed is None else typed or str(world.seed))
            self.seed.setCursorPosition(0)
            self.seed.setMaximumWidth(
                min(max(64, self.seed.fontMetrics().horizontalAdvance(self.seed.text()) + 18), 190)
            )


def _remembered() -> list[type[Options]]:
    return [kind for kind in option_groups() if kind.remembered]
