"""The ways to open a world, and to change its seed."""

import random
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QToolButton

from viewer.core.parsing import parse_seed
from viewer.gui.shell import Shell
from viewer.gui.widgets import line_edit, menu_text, plain_label
from viewer.sources.source import BUNDLED, Source


class Opening(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell, self._session = shell, shell.session
        folder = shell.add_action("File", "Open folder…", "Ctrl+O", "Open a pack's folder", self._ask_folder)
        file = shell.add_action(
            "File", "Open file…", "Ctrl+Shift+O", "Open a pack by one of its files", self._ask_file
        )
        self.recent = shell.menus["File"].addMenu("Recent worlds")
        self.recent.aboutToShow.connect(self._list_recent)
        bundled = shell.menus["File"].addMenu("Bundled worlds")
        for name in BUNDLED:
            bundled.addAction(name, shell.guarded(partial(self.open, Source((name,)))))
        shell.add_action("File", "Reload", "F5", "Read the world's files again", self._session.reload)
        shell.menus["File"].addSeparator()
        button = shell.add_button(folder, "Open")
        button.addActions([file, self.recent.menuAction(), bundled.menuAction()])
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

        self.seed = line_edit(tip="The world's seed. Leave it empty for the pack's own.")
        self.seed.setFixedWidth(96)
        self.seed.returnPressed.connect(shell.guarded(self._apply_seed))
        shell.toolbar.addSeparator()
        shell.toolbar.addWidget(plain_label("Seed", "faint"))
        shell.toolbar.addWidget(self.seed)
        dice = shell.add_action("File", "Random seed", "Ctrl+R", "Try a random seed", self._random_seed)
        shell.add_button(dice, "Random")
        shell.menus["File"].addSeparator()
        shell.enable_when(lambda: self._session.world.seed is not None, self.seed, dice)
        self._session.watch(lambda: self._session.world, self._show_world)
        shell.setAcceptDrops(True)
        shell.installEventFilter(self)

    def open(self, source: Source) -> None:
        """With the view that was last had of it. Without locations, that is the last world."""
        settings = (
            self._shell.settings.remembering(self._session.state)
            if self._session.is_open
            else self._shell.settings
        )
        if source.locations:
            source = source.absolute()
        else:
            last = settings.recent[0].source if settings.recent else Source()
            last = (
                last if all(name in BUNDLED or Path(name).exists() for name in last.locations) else Source()
            )
            source = last if source.seed is None else replace(last, seed=source.seed)
        self._session.open(source, settings.view_of(source.locations))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):  # which entering and moving are too
            return False
        if paths := tuple(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()):
            event.acceptProposedAction()
            if event.type() == QEvent.Type.Drop:
                self._shell.guarded(partial(self.open, Source(paths)))()
        return True

    def _start_folder(self) -> str:
        location = self._session.state.source.locations[0]
        return "" if location in BUNDLED else str(Path(location).parent)

    def _ask_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self._shell, "Open a folder", self._start_folder()):
            self.open(Source((folder,)))

    def _ask_file(self) -> None:
        kinds = "Worlds (worldgen.json *.lua);;All files (*)"
        if file := QFileDialog.getOpenFileName(self._shell, "Open a file", self._start_folder(), kinds)[0]:
            self.open(Source((file,)))

    def _list_recent(self) -> None:
        self.recent.clear()
        for view in self._shell.settings.recent:
            text = menu_text(" + ".join(view.source.locations))
            self.recent.addAction(text, self._shell.guarded(partial(self.open, view.source)))
        if self.recent.isEmpty():
            self.recent.addAction("None yet").setEnabled(False)

    def _apply_seed(self) -> None:
        self._set_seed(parse_seed(self.seed.text()) if self.seed.text().strip() else None)
        self._shell.canvas.setFocus()

    def _random_seed(self) -> None:
        self._set_seed(random.randrange(10**9))

    def _set_seed(self, seed: int | None) -> None:
        self._session.reload(replace(self._session.state.source, seed=seed))

    def _show_world(self) -> None:
        world = self._session.world
        self._shell.setWindowTitle(f"{world.name} – Seamscope" if self._session.is_open else "Seamscope")
        if not self.seed.hasFocus():
            self.seed.setText("" if world.seed is None else str(world.seed))
            self.seed.setCursorPosition(0)
