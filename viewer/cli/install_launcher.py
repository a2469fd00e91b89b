"""`seamscope install-launcher`: an entry in the desktop's menu."""

import re
import sys

import platformdirs

from viewer.core.files import write_atomically, writing
from viewer.core.paths import RESOURCES
from viewer.core.problems import InputError


def install_launcher() -> None:
    """Add Seamscope and its icon to the desktop's menu, on Linux."""
    if sys.platform in ("win32", "darwin"):
        raise InputError("desktop entries are for Linux; here, make a shortcut to the seamscope program")
    # Quoted for the command line, and then again for the file.
    python = re.sub(r'(["`$\\])', r"\\\1", sys.executable).replace("\\", "\\\\").replace("%", "%%")
    entry = (RESOURCES / "seamscope.desktop").read_text(encoding="utf-8")
    files = {
        "applications/seamscope.desktop": entry.replace(
            "=seamscope %F", f'="{python}" -P -m viewer %F'
        ).encode(),
        "icons/hicolor/scalable/apps/seamscope.svg": (RESOURCES / "icon.svg").read_bytes(),
    }
    for name, content in files.items():
        path = platformdirs.user_data_path() / name
        with writing(path.parent):
            path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
        print(f"Wrote {path}")
