"""The y at which 3D layers are cut. It shows only while one is on the map."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLineEdit, QWidget

from viewer.core.formatting import block_text
from viewer.core.parsing import parse_block
from viewer.gui.shell import Shell
from viewer.gui.widgets import check_box, column, plain_label, row, slider

_HEIGHTS = range(-256, 385)  # of the slider; any y can be typed


class HeightSlider(QWidget):
    """The slider that sets the y of 3D layers."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._session = session = shell.session
        self.surface = check_box("At the surface")
        self.slider = slider(_HEIGHTS[0], _HEIGHTS[-1], 16)
        self.typed = QLineEdit(placeholderText="y")
        self.typed.setFixedWidth(60)
        heading = row(plain_label("Height of the cut (y)"), None, self.surface)
        self.setLayout(column(heading, row(self.slider, self.typed)))
        self.surface.clicked.connect(
            lambda checked: session.update(y=None if checked else self.slider.value())
        )
        self.slider.valueChanged.connect(lambda y: session.update(y=y))
        self.typed.returnPressed.connect(
            shell.guarded(lambda: session.update(y=parse_block(self.typed.text())))
        )
        self.typed.returnPressed.connect(shell.canvas.setFocus)
        # The readout's 3D values follow y too, so a y that was set stays in sight.
        session.watch(lambda: (session.state.y, session.spec.uses_y, session.world), self._refresh)

    def _refresh(self) -> None:
        y = self._session.state.y
        self.setHidden(y is None and not self._session.spec.uses_y)
        self.surface.setChecked(y is None)
        world = self._session.world
        heights = world.y_range or _HEIGHTS
        self.typed.setText("" if y is None else block_text(y))
        with QSignalBlocker(self.slider):
            self.slider.setRange(heights[0], heights[-1])
            if y is not None:
                self.slider.setValue(min(max(y, heights[0]), heights[-1]))
