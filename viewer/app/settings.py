"""What the window remembers from one start to the next."""

from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Literal

from viewer.app.note_store import NoteChange, sync_notes
from viewer.app.user_files import read_user_file, write_user_file
from viewer.core.paths import settings_folder
from viewer.core.problems import InputError
from viewer.core.stored import Items
from viewer.render.state import ViewState

MAX_RECENT = 12


class Theme(StrEnum):
    """The window's colour scheme."""

    SYSTEM = "system"
    DARK = "dark"
    LIGHT = "light"


@dataclass(frozen=True)
class Settings:
    """What the window remembers between starts: recent views, its layout and its theme."""

    version: Literal[1] = 1
    recent: Items[ViewState] = ()
    """The last view of each world, latest first. Notes are in the note store, where none is evicted."""
    geometry: str = ""
    panels: str = ""
    picture_folder: str = ""
    theme: Theme = Theme.SYSTEM

    def remembering(self, view: ViewState) -> "Settings":
        if view.source.is_transient:
            return self
        view = replace(view, comparison=None, notes=(), outline="")
        others = (old for old in self.recent if old.source.locations != view.source.locations)
        return replace(self, recent=(view, *others)[:MAX_RECENT])

    def view_of(self, locations: tuple[str, ...]) -> ViewState | None:
        return next((view for view in self.recent if view.source.locations == locations), None)


def load_settings(warnings: list[str] | None = None) -> Settings:
    """Read the settings. What is wrong with the file is added to `warnings`, and does not stop the start."""
    warnings, settings = [] if warnings is None else warnings, Settings()
    try:
        settings = read_user_file(Settings, _path(), warnings) or settings
        return _move_notes(settings, warnings)
    except InputError as error:
        warnings.append(str(error))
        return settings


def save_settings(settings: Settings, inherited: tuple[ViewState, ...] = ()) -> None:
    """Write the settings, or raise `InputError`.

    Views that are still as they were `inherited` at the start give way to those of another window.
    """
    stored = _move_notes(read_user_file(Settings, _path(), []) or Settings(), [])
    own = (*settings.recent[:1], *(view for view in settings.recent if view not in inherited))
    for view in reversed([*own, *stored.recent]):
        settings = settings.remembering(view)
    write_user_file(_path(), settings)


def _move_notes(settings: Settings, warnings: list[str]) -> Settings:
    """Move the notes that the file holds to the note store. They leave it only once they are stored."""
    changes = [NoteChange(view.source.locations, (), view.notes) for view in settings.recent if view.notes]
    if changes:
        result = sync_notes(changes)
        warnings += result.warnings
        if result.error:
            raise result.error
        settings = replace(settings, recent=tuple(replace(view, notes=()) for view in settings.recent))
        write_user_file(_path(), settings)
    return settings


def _path() -> Path:
    return settings_folder() / "settings.json"
