"""PyInstaller's part of the build: from the installed packages to a folder or a macOS app."""

import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import copy_metadata

from viewer.bundle import contents
from viewer.bundle.file_types import IDENTIFIER, mac_declarations
from viewer.bundle.notices import notices
from viewer.bundle.shrinking import shrink

NOTICES = "Licences.txt"
_Entry = tuple[str, str, str]  # the name in the bundle, the source (or a link's target), and the kind


def freeze(kernels: Path) -> None:
    """Build the application, with the compiled kernels of this folder. Only a spec file may call it."""
    found = Analysis(
        [Path(__file__).with_name("launcher.py")],
        pathex=[contents.ROOT],
        datas=[
            *contents.data_files(kernels),
            *copy_metadata("numba"),
            *copy_metadata("seamscope"),
        ],
        hiddenimports=contents.modules_imported_by_name(),
        excludes=contents.UNUSED_MODULES.split(),
    )
    files = _wanted([*found.binaries, *found.datas])
    found.pure[:] = _wanted(found.pure)  # in place, since PyInstaller keeps its code by the list's identity
    sources = (Path(source) for _, source, kind in (*files, *found.pure) if kind != "SYMLINK" and source)
    text = Path(CONF["workpath"], NOTICES)
    text.write_text(notices(sources), "utf-8")

    code = PYZ(found.pure)
    icon = None if sys.platform == "linux" else str(contents.FILES / "icon.png")
    # A Windows program either always has a console or never has one. On macOS, no console makes it an app.
    consoles = {"seamscope": sys.platform != "darwin"}
    if sys.platform == "win32":
        consoles["seamscope-window"] = False
    programs = [
        EXE(code, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)
        for name, console in consoles.items()
    ]
    folder = COLLECT(*programs, files, [(NOTICES, str(text), "DATA")], name="Seamscope", upx=False)
    if sys.platform == "linux":
        shrink(Path(folder.name))
    if sys.platform == "darwin":
        BUNDLE(
            folder,
            name="Seamscope.app",
            icon=icon,
            bundle_identifier=IDENTIFIER,
            version=version("seamscope"),
            info_plist=mac_declarations(),
        )


def _wanted(entries: list[_Entry]) -> list[_Entry]:
    return [
        (name, source, kind)
        for name, source, kind in entries
        if contents.is_wanted(source if kind == "SYMLINK" else name)
    ]
