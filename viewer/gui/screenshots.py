"""Saving and copying the view. Both wait for final tiles, so a picture never holds a preview."""

import re
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog

from viewer.core.progress import Progress
from viewer.gui.shell import Shell
from viewer.paint.png import save_png


class Screenshots(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        actions = [
            shell.add_action(
                "File", "Save picture", ("P", "F12"), "Save the view as a PNG at once", self._save_at_once
            ),
            shell.add_action(
                "File", "Save picture as…", "Ctrl+P", "Save the view as a PNG, and choose where", self._ask
            ),
            shell.add_action(
                "File", "Copy picture", ("Shift+P", "Ctrl+Shift+C"), "Copy the view", self._copy
            ),
        ]
        shell.add_button(actions[0], "Save PNG")
        shell.enable_when(lambda: shell.session.is_open, *actions)
        self._names_given: set[Path] = set()

    def _next_path(self) -> Path:
        pictures = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation)
        folders = (Path(folder) for folder in (self._shell.settings.picture_folder, pictures) if folder)
        folder = next((folder for folder in folders if folder.is_dir()), Path.home())
        name = re.sub(r"[^\w-]+", "-", self._shell.session.world.name)[:50].strip("-")
        stem = f"seamscope-{name}-{datetime.now():%Y%m%d-%H%M%S}"
        paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}.png" for number in count(1))
        return next(path for path in paths if path not in self._names_given and not path.exists())

    def _save_at_once(self) -> None:
        self._save(self._next_path())

    def _ask(self) -> None:
        dialog = QFileDialog(self._shell, "Save the picture", str(self._next_path()), "PNG pictures (*.png)")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("png")
        if dialog.exec():
            path = Path(dialog.selectedFiles()[0])
            self._shell.settings = replace(self._shell.settings, picture_folder=str(path.parent))
            self._save(path)

    def _save(self, path: Path) -> None:
        draw = self._shell.canvas.final_image()
        self._names_given.add(path)

        def save(progress: Progress) -> None:
            save_png(draw(progress), path)

        self._shell.run_once(save, lambda _: self._shell.say(f"Saved {path}"))

    def _copy(self) -> None:
        self._shell.run_once(self._shell.canvas.final_image(), self._to_clipboard)

    def _to_clipboard(self, image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        self._shell.say("Copied the picture.")
