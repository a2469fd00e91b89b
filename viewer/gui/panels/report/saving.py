"""Asking where a file is to be saved."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog

from viewer.core.problems import InputError
from viewer.gui.shell import Shell
from viewer.report.destination import check_destination


def suggested_path(shell: Shell, suffix: str) -> Path:
    pictures = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation)
    folders = (Path(folder) for folder in (shell.settings.picture_folder, pictures) if folder)
    folder = next((folder for folder in folders if folder.is_dir()), Path.home())
    name = re.sub(r"[^\w-]+", "-", shell.session.world.name)[:50].strip("-")
    return folder / f"seamscope-{name}-{datetime.now():%Y%m%d-%H%M%S}{suffix}"


def may_write(shell: Shell, path: Path, inputs: Iterable[Path] = ()) -> bool:
    """Whether writing the file would spare the open worlds and `inputs`. The banner says why not."""

    session = shell.session
    sources = [each.source for each in (session.state, session.state.comparison) if each]
    files = (file for world in (session.world, session.baseline) if world for file in world.files)
    try:
        check_destination(path, sources, [*inputs, *files])
    except InputError as error:
        shell.banner.tell("Nothing was saved.", [error.problem])
        return False
    return True


def ask_path(shell: Shell, title: str, kinds: Mapping[str, str], inputs: Iterable[Path] = ()) -> Path | None:
    """Asks for a file that `may_write` allows. `kinds` are the names of the formats on offer, by suffix."""
    suffixes = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    dialog = QFileDialog(shell, title, str(suggested_path(shell, next(iter(kinds)))), ";;".join(suffixes))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    if not dialog.exec():
        return None
    path = Path(dialog.selectedFiles()[0])
    if not may_write(shell, path, inputs):
        return None
    shell.settings = replace(shell.settings, picture_folder=str(path.parent))
    return path
