"""The raster engine's actions in the window."""

from viewer.gui.engines.raster.mend_action import MendAction
from viewer.gui.opening import Opening
from viewer.gui.panels.profile import ProfilePanel
from viewer.gui.shell import Shell


class RasterPanels:
    """Adds what only exported maps have to the window."""

    def __init__(self, shell: Shell, opening: Opening, profile: ProfilePanel) -> None:
        self.mend = MendAction(shell, opening)
