"""`seamscope install-launcher`: an entry in the desktop's menu."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

from viewer.core.files import write_atomically, writing
from viewer.core.paths import IS_BUNDLE, RESOURCES
from viewer.core.problems import InputError

_INDEXERS = {"update-mime-database": "mime", "update-desktop-database": "applications"}


def install_launcher() -> None:
    """Add Seamscope to the desktop's menu on Linux, and let a double click open saved views."""
    if sys.platform in ("win32", "darwin"):
        raise InputError("this command is for Linux; here, make a shortcut to the seamscope program")
    # Quoted for the command line, and then again for the file.
    program = re.sub(r'(["`$\\])', r"\\\1", sys.executable).replace("\\", "\\\\").replace("%", "%%")
    command = f'"{program}"' if IS_BUNDLE else f'"{program}" -P -m viewer'
    entry = (RESOURCES / "seamscope.desktop").read_text(encoding="utf-8")
    files = {
        "applications/seamscope.desktop": entry.replace("=seamscope %F", f"={command} %F").encode(),
        "icons/hicolor/scalable/apps/seamscope.svg": (RESOURCES / "icon.svg").read_bytes(),
        "mime/packages/seamscope.xml": (RESOURCES / "file-types.xml").read_bytes(),
    }
    data = platformdirs.user_data_path()
    for name, content in files.items():
        path = data / name
        with writing(path.parent):
            path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
        print(f"Wrote {path}")
    for indexer, folder in _INDEXERS.items():
        if shutil.which(indexer):  # a system without them has no index of file types
            subprocess.run([indexer, data / folder], capture_output=True)
    if IS_BUNDLE:
        _link_command(Path.home() / ".local/bin/seamscope")


def _link_command(link: Path) -> None:
    if not link.exists():
        with writing(link):
            link.parent.mkdir(parents=True, exist_ok=True)
            link.unlink(missing_ok=True)  # it may lead to a bundle that has been moved
            link.symlink_to(sys.executable)
    if link.samefile(sys.executable):
        print(f"{link} is the seamscope command. If a terminal does not find it, log out and in again.")
    else:
        print(f"{link} is another installation of Seamscope, and was left as it is.")
