"""Saving and copying the view. Both wait for final tiles, so a picture never holds a preview."""

import io
from itertools import chain, count
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, QImage

from viewer.core.files import atomic_stream
from viewer.core.progress import Progress
from viewer.gui.panels.report.export_dialog import ask_to_export
from viewer.gui.panels.report.saving import ask_path, may_write, suggested_path
from viewer.gui.shell import Shell
from viewer.render.qt.png import write_picture
from viewer.render.recipe import RenderRequest


class Screenshots(QObject):
    """The menu entries that save, copy and export the view."""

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
                "File", "Copy picture", ("Shift+P", "Ctrl+Shift+C"), "Copy the view as a picture", self._copy
            ),
            shell.add_action(
                "File",
                "Export an area…",
                "Ctrl+Shift+E",
                "Save any area as a large picture, or as raw values",
                lambda: ask_to_export(shell, self.save),
            ),
        ]
        shell.add_button(actions[0], "Picture", "mdi6.camera-outline", "share")
        shell.enable_when(lambda: shell.session.is_open, *actions)
        self._names_given: set[Path] = set()

    def save(self, request: RenderRequest, path: Path) -> None:
        self._names_given.add(path)

        def save(progress: Progress) -> None:
            with atomic_stream(path) as stream:
                write_picture(stream, request, progress, self._shell.session.document.tile_renderer)

        self._shell.run_once(save, lambda _: self._shell.tell_saved(path))

    def _save_at_once(self) -> None:
        first = suggested_path(self._shell, ".png")
        paths = chain([first], (first.with_stem(f"{first.stem}-{number}") for number in count(2)))
        path = next(path for path in paths if path not in self._names_given and not path.exists())
        if may_write(self._shell, path):
            self.save(self._shell.canvas.request(), path)

    def _ask(self) -> None:
        if path := ask_path(self._shell, "Save the picture", {".png": "PNG pictures"}):
            self.save(self._shell.canvas.request(), path)

    def _copy(self) -> None:
        request = self._shell.canvas.request()

        def draw(progress: Progress) -> QImage:
            write_picture(
                stream := io.BytesIO(), request, progress, self._shell.session.document.tile_renderer
            )
            return QImage.fromData(stream.getvalue())

        self._shell.run_once(draw, self._to_clipboard)

    def _to_clipboard(self, image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        self._shell.say("Copied the picture.")
