"""Running the Windows installer and its uninstaller, with checks of what each does."""

import os
import subprocess
import winreg
from contextlib import contextmanager
from pathlib import Path

FOLDER = Path(os.environ["LOCALAPPDATA"], "Programs", "Seamscope")
SHORTCUT = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Seamscope.lnk")


def registered(key, name=""):
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, rf"Software\Classes\{key}") as opened:
            return winreg.QueryValueEx(opened, name)[0]
    except FileNotFoundError:
        return None


@contextmanager
def installed(installer):
    assert not FOLDER.exists(), "the tests would remove the Seamscope that is installed"
    usual = registered(".png")
    (FOLDER / "_internal").mkdir(parents=True)
    (stale := FOLDER / "_internal/of-an-earlier-release.dll").touch()
    (users_own := FOLDER / "notes.txt").touch()
    subprocess.run([installer, "/S"], check=True, timeout=600)
    command = f'"{FOLDER / "seamscope-window.exe"}" "%1"'
    assert registered(rf"{registered('.seamview')}\shell\open\command") == command
    assert registered(r"Directory\shell\Seamscope\command") == command
    assert registered(r".png\OpenWithProgids", "Seamscope.World") == "" and registered(".png") == usual
    assert SHORTCUT.exists() and not stale.exists()

    yield FOLDER

    # With _?= it runs in place, so it can be waited for, but cannot delete itself.
    subprocess.run(f'"{FOLDER / "uninstall.exe"}" /S _?={FOLDER}', check=True, timeout=600)
    assert set(FOLDER.iterdir()) == {users_own, FOLDER / "uninstall.exe"}
    assert not SHORTCUT.exists() and registered(".seamview") is None
    assert registered(r".png\OpenWithProgids", "Seamscope.World") is None
    for file in FOLDER.iterdir():
        file.unlink()
    FOLDER.rmdir()
