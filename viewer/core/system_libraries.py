"""The system libraries that Qt needs on Linux, since without one it fails cryptically or aborts."""

import ctypes
import os
import sys

from viewer.core.problems import InputError

_FOR_PICTURES = "EGL.so.1 GL.so.1 X11.so.6 dbus-1.so.3 fontconfig.so.1 glib-2.0.so.0 xkbcommon.so.0"
_FOR_X11_WINDOWS = """X11-xcb.so.1 xcb-cursor.so.0 xcb-icccm.so.4 xcb-image.so.0 xcb-keysyms.so.1
xcb-randr.so.0 xcb-render-util.so.0 xcb-shape.so.0 xcb-sync.so.1 xcb-xfixes.so.0 xcb-xkb.so.1
xkbcommon-x11.so.0"""


def require_qt(window: bool) -> None:
    """Raise an `InputError` that says what to install, or that a window has no display to open on."""
    if sys.platform != "linux":
        return
    usual = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    on_x11 = window and (os.environ.get("QT_QPA_PLATFORM") or usual) == "xcb"
    needed = [f"lib{name}" for name in _FOR_PICTURES.split() + (_FOR_X11_WINDOWS.split() if on_x11 else [])]
    if missing := [library for library in needed if not _loads(library)]:
        raise InputError(
            f"Qt needs system libraries that are missing: {', '.join(missing)}. On Debian or Ubuntu, run\n"
            f"  sudo apt-get install {' '.join(map(_package, missing))}"
        )
    if on_x11 and not os.environ.get("DISPLAY"):
        raise InputError(
            "there is no display to open a window on; `seamscope render` draws a map without one"
        )


def _package(library: str) -> str:
    """Name a library's Debian package, which is its name and version, parted if both are digits."""
    name, version = library.lower().replace("glib-", "glib").split(".so.")
    return f"{name}-{version}" if name[-1].isdigit() else name + version


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
