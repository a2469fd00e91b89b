"""The pictures in the options dialog: the world as it would open, or one for each answer to a question."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QImage, QMouseEvent, QPixmap
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QLabel, QToolButton, QWidget

from viewer.app.warm_up import open_ready
from viewer.core.problems import InputError
from viewer.core.progress import Progress, part
from viewer.core.world import World
from viewer.engines.options import NeedsOption
from viewer.engines.source import Source
from viewer.gui.placement_picture import placement_picture, placement_text
from viewer.gui.tasks import Runner
from viewer.gui.widgets import column, menu_text, plain_label, set_role

MOST_CHOICES = 4
_PREVIEW_SIDE, _CHOICE_SIDE = 340, 210
_SEEN_CLOSE_UP = ("shared_edges",)  # one pixel more or less cannot be seen in a whole map


class _Choice(QToolButton):
    """One answer, as a picture with its words beneath."""

    double_clicked = Signal()

    def __init__(self, text: str) -> None:
        super().__init__()
        self.setText(menu_text(text))
        self.setCheckable(True)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self.setIconSize(QSize(_CHOICE_SIDE, _CHOICE_SIDE))
        (blank := QPixmap(self.iconSize())).fill(Qt.GlobalColor.transparent)
        self.setIcon(QIcon(blank))
        self.has_picture = False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()


class OptionPreviews(QWidget):
    """Opens the world on a worker, in each way that is to be shown, and draws it."""

    asked = Signal(object)
    """Opening raised this `NeedsOption`."""
    chosen = Signal(int)
    confirmed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.runner = Runner(self)
        self.choices: list[_Choice] = []
        self.picture, self.status = QLabel(), plain_label(role="faint", wrap=True)
        self.picture.setFixedSize(_PREVIEW_SIDE, _PREVIEW_SIDE)
        self._grid, self._group = QGridLayout(), QButtonGroup(self)
        self._group.idClicked.connect(self.chosen)
        self.setLayout(column(self.picture, self._grid, self.status, None))
        self.runner.progressed.connect(lambda done, doing: self._say(f"Drawing a preview… {done:.0%}"))
        self.runner.failed.connect(self._fail)

    def show_world(self, source: Source) -> None:
        """Show the world as these options would open it."""
        ratio = self.devicePixelRatioF()

        def draw(progress: Progress) -> tuple[QImage, str]:
            world = open_ready(source, part(progress, 0, 0.9))
            picture = placement_picture(world, (_PREVIEW_SIDE, _PREVIEW_SIDE), ratio, part(progress, 0.9, 1))
            return picture, placement_text(world)

        self.runner.start(draw, lambda drawn: self._show_world(*drawn))

    def offer(self, texts: Sequence[str]) -> None:
        """Show a button for each answer in place of the one picture. The first is chosen."""
        self.picture.hide()
        self.choices = [_Choice(text) for text in texts]
        for number, choice in enumerate(self.choices):
            choice.setChecked(not number)
            choice.double_clicked.connect(self.confirmed)
            self._group.addButton(choice, number)
            self._grid.addWidget(choice, *divmod(number, 2))

    def show_answers(self, source: Source, question: NeedsOption, number: int = 0) -> None:
        """Draw the picture of each answer on offer, one after another."""
        if number == len(self.choices):
            close_up = "Each shows the slopes where tiles meet. A repeated edge is a dark line."
            self._say(close_up if question.option in _SEEN_CLOSE_UP else "")
            return
        answered = source.with_options(**{question.option: question.choices[number]})
        draw = partial(_draw_answer, answered, self.devicePixelRatioF(), question.option in _SEEN_CLOSE_UP)

        def show(drawn: QImage | InputError) -> None:
            choice = self.choices[number]
            if isinstance(drawn, QImage):
                choice.setIcon(QIcon(QPixmap.fromImage(drawn)))
                choice.has_picture = True
            else:
                choice.setText(f"{choice.text()} (does not open)")
            self.show_answers(source, question, number + 1)

        self.runner.start(draw, show)

    def _show_world(self, picture: QImage, text: str) -> None:
        self.picture.setPixmap(QPixmap.fromImage(picture))
        self._say(text)

    def _fail(self, error: InputError) -> None:
        if isinstance(error, NeedsOption):
            self.asked.emit(error)
        else:
            self.picture.clear()
            self._say(str(error), "bad")

    def _say(self, text: str, role: str = "faint") -> None:
        self.status.setText(text)
        set_role(self.status, role)


def _draw_answer(source: Source, ratio: float, close_up: bool, progress: Progress) -> QImage | InputError:
    try:
        world = _open_with_likeliest(source, part(progress, 0, 0.9))
    except InputError as error:
        return error
    return placement_picture(world, (_CHOICE_SIDE, _CHOICE_SIDE), ratio, part(progress, 0.9, 1), close_up)


def _open_with_likeliest(source: Source, progress: Progress) -> World:
    """Open a world, giving each further question its likeliest answer."""
    try:
        return open_ready(source, progress)
    except NeedsOption as question:
        if not question.choices or question.option in {each.name for each in source.options_set()}:
            raise
        return _open_with_likeliest(source.with_options(**{question.option: question.choices[0]}), progress)
