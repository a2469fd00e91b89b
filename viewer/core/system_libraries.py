"""The system libraries that Qt needs on Linux, since without one it fails cryptically or aborts."""

import ctypes
import os
import sys

from viewer.core.problems import InputError

# Each library with its Debian or Ubuntu package.
_FOR_PICTURES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11_WINDOWS = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def require_qt(window: bool) -> None:
    """Raise an `InputError` that says what to install, or that a window has no display to open on."""
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    )
    on_x11 = window and platform == "xcb"
    needed = _FOR_PICTURES | (_FOR_X11_WINDOWS if on_x11 else {})
    if missing := [library for library in needed if not _loads(library)]:
        raise InputError(
            f"Qt needs system libraries that are missing: {', '.join(missing)}. On Debian or Ubuntu, run\n"
            f"  sudo apt-get install {' '.join(needed[library] for library in missing)}"
        )
    if on_x11 and not os.environ.get("DISPLAY"):
        raise InputError(
            "there is no display to open a window on; `seamscope render` draws a map without one"
        )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
