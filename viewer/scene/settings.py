"""What the window remembers from one start to the next."""

from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Literal

from pydantic_core import ValidationError

from viewer.core.files import write_atomically
from viewer.core.paths import settings_folder
from viewer.core.problems import InputError
from viewer.core.stored import as_json, parse_json
from viewer.scene.state import ViewState

MAX_RECENT = 12


class Theme(StrEnum):
    SYSTEM = "system"
    DARK = "dark"
    LIGHT = "light"


@dataclass(frozen=True)
class Settings:
    version: Literal[1] = 1
    recent: tuple[ViewState, ...] = ()
    """The last view of each world, latest first."""
    geometry: str = ""
    panels: str = ""
    picture_folder: str = ""
    theme: Theme = Theme.SYSTEM

    def remembering(self, view: ViewState) -> "Settings":
        view = replace(view, comparison=None)
        others = (old for old in self.recent if old.source.locations != view.source.locations)
        return replace(self, recent=(view, *others)[:MAX_RECENT])

    def view_of(self, locations: tuple[str, ...]) -> ViewState | None:
        return next((view for view in self.recent if view.source.locations == locations), None)


def load_settings() -> Settings:
    """A file that cannot be read does not stop the start. It is set aside, so that it is not overwritten."""
    try:
        return parse_json(Settings, _path().read_bytes())
    except OSError:
        return Settings()
    except ValidationError:
        with suppress(OSError):
            _path().replace(_path().with_suffix(".unreadable.json"))
        return Settings()


def save_settings(settings: Settings, inherited: tuple[ViewState, ...] = ()) -> None:
    """Where they cannot be kept, as in a read-only home folder, the viewer works without.

    Views that are still as they were `inherited` at the start give way to those of another window.
    """
    own = (*settings.recent[:1], *(view for view in settings.recent if view not in inherited))
    for view in reversed([*own, *load_settings().recent]):
        settings = settings.remembering(view)
    with suppress(OSError, InputError):
        settings_folder().mkdir(parents=True, exist_ok=True)
        write_atomically(_path(), as_json(settings))


def _path() -> Path:
    return settings_folder() / "settings.json"
