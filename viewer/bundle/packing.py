"""Making the one file that people download: an installer, a disk image or an archive."""

import os
import platform
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from viewer.bundle.contents import FILES
from viewer.bundle.file_types import world_suffixes
from viewer.report.files import VIEW_SUFFIX

_SIDE_PICTURE = 328, 628  # twice the size that NSIS shows
_ICON_BACKGROUND = "#1b1f26"


def pack(application: Path) -> Path:
    """Pack a built application into a file beside it. The installer can be made on any system."""
    start = f"Seamscope-{version('seamscope')}"
    if (application / "seamscope.exe").exists():
        return _installer(application, application.with_name(f"{start}-windows-setup.exe"))
    if application.suffix == ".app":
        return _disk_image(application, application.with_name(f"{start}-macos-{platform.machine()}.dmg"))
    archive = application.with_name(f"{start}-linux-{platform.machine()}")
    return Path(shutil.make_archive(str(archive), "gztar", application.parent, application.name))


def _installer(folder: Path, installer: Path) -> Path:
    usual_place = Path(os.environ.get("PROGRAMFILES(X86)", "/"), "NSIS")  # which is not on the PATH
    if not (makensis := shutil.which("makensis") or shutil.which("makensis", path=usual_place)):
        raise SystemExit("The installer is made with NSIS, which is not installed.")
    with TemporaryDirectory() as scratch:
        _draw_installers_pictures(Path(scratch))
        Path(scratch, "suffixes.nsh").write_text(
            "".join(f"!insertmacro ${{EACH}} {suffix}\n" for suffix in world_suffixes())
        )
        defined = {
            "FOLDER": folder.resolve(),
            "INSTALLER": installer.resolve(),
            "MADE": scratch,
            "VIEW_SUFFIX": VIEW_SUFFIX,
            "VERSION": version("seamscope"),
        }
        flags = (f"-D{name}={value}" for name, value in defined.items())
        subprocess.run([makensis, "-V2", "-WX", *flags, FILES / "installer.nsi"], check=True)
    return installer


def _draw_installers_pictures(folder: Path) -> None:
    with Image.open(FILES / "icon.png") as icon:
        icon.save(folder / "icon.ico")
        side, small = Image.new("RGB", _SIDE_PICTURE, _ICON_BACKGROUND), icon.reduce(2)
    side.paste(small, ((side.width - small.width) // 2, side.height // 8), small)
    side.save(folder / "side.bmp")


def _disk_image(app: Path, image: Path) -> Path:
    with TemporaryDirectory() as content:
        shutil.copytree(app, Path(content, app.name), symlinks=True)
        Path(content, "Applications").symlink_to("/Applications")
        options = "-volname", "Seamscope", "-format", "ULMO", "-ov"
        subprocess.run(["hdiutil", "create", *options, "-srcfolder", content, image], check=True)
    return image
