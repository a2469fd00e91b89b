"""The layer panel."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QWidget

from viewer.gui.panels.layers.height_slider import HeightSlider
from viewer.gui.panels.layers.quick_keys import QuickKeys
from viewer.gui.panels.layers.stack import LayerStack
from viewer.gui.shell import Shell
from viewer.gui.widgets import column


class LayerPanel(QWidget):
    """The left panel, which holds the layer controls."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.keys, self.stack, self.y_slider = QuickKeys(shell), LayerStack(shell), HeightSlider(shell)
        self.setLayout(column(self.keys, self.stack, self.y_slider, None, margin=8))
        shell.add_panel("Layers", self, Qt.DockWidgetArea.LeftDockWidgetArea, "F2")
        session = shell.session
        shell.add_action(
            "View",
            "Legend",
            "Shift+L",
            "Show or hide the legend",
            lambda: session.update(legend=not session.state.legend),
            checked=lambda: session.state.legend,
        )

    def sizeHint(self) -> QSize:
        return QSize(240, 600)
