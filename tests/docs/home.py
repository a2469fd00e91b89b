"""A home folder that holds what the guides take for the reader's own."""

import sys

from tests.docs.made_up import write_packs, write_save

NEED_FILES = ("save", "mods")  # the other guides use only what comes with the program
_GAME = "Library/Application Support/minecraft" if sys.platform == "darwin" else ".minecraft"


def variables(home):
    """The environment in which a folder is the home folder."""
    return dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME"), str(home))


def furnish(home, reach=6):
    """Writes the packs and the game's save `Home`, and returns the save."""
    write_packs(home)
    return write_save(home / _GAME / "saves" / "Home", reach)
