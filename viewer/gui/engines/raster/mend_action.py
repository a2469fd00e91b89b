"""The Mend action and its button in the Seams panel. The dialog is imported when it is first opened."""

from typing import TYPE_CHECKING

from viewer.gui.opening import Opening
from viewer.gui.shell import Shell
from viewer.gui.widgets import action_button

if TYPE_CHECKING:
    from viewer.gui.engines.raster.mend_dialog import MendDialog


class MendAction:
    """Offers to mend the open world, while that is a folder of tiles."""

    def __init__(self, shell: Shell, opening: Opening) -> None:
        self._shell, self._opening = shell, opening
        self.dialog: MendDialog | None = None
        tip = "Write a corrected copy of these tiles, after a preview"
        self.action = shell.add_action("Tools", "Mend tiles…", "Shift+F6", tip, self._open)
        shell.enable_when(self._has_tiles, self.action)
        shell.seam_tools.addWidget(button := action_button(self.action, "mdi6.bandage", "Mend…"))
        shell.session.watch(self._has_tiles, lambda: button.setVisible(self._has_tiles()))

    def _has_tiles(self) -> bool:
        world = self._shell.session.world
        return world.engine == "raster" and any(len(layer.tiles) > 1 for layer in world.layers.values())

    def _open(self) -> None:
        from viewer.gui.engines.raster.mend_dialog import MendDialog

        self.dialog = self.dialog or MendDialog(self._shell, self._opening)
        self.dialog.begin()
