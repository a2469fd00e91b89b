"""The report tray: collecting views, findings and tables, and writing or rechecking a report."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QPushButton, QWidget

from viewer.core.progress import Progress
from viewer.core.table import Table
from viewer.core.wording import short_block_text
from viewer.gui.report.keeper import Keeper
from viewer.gui.report.notes import Notes
from viewer.gui.report.saving import ask_path
from viewer.gui.report.tray_list import TrayList
from viewer.gui.report.views import SavedViews
from viewer.gui.shell import Shell
from viewer.gui.widgets import check_box, column, line_edit, plain_label, row, small_button
from viewer.report.files import read_for_recheck, report_format, write_report
from viewer.report.model import Album, Entry, Report
from viewer.report.shelf import new_id
from viewer.report.studio import OVERVIEW_SIZE, Studio
from viewer.scene.marks import Mark, Shape
from viewer.scene.recipe import Take

if TYPE_CHECKING:
    from viewer.analysis.seams import Finding

_FORMATS = {".html": "One HTML file", ".pdf": "PDF", ".md": "Markdown, with a folder of pictures"}
Making = Callable[[Studio, Take, Progress], Entry]


class Tray(QWidget):
    def __init__(self, shell: Shell, views: SavedViews) -> None:
        super().__init__()
        self._shell, self._session, self._views = shell, shell.session, views
        self.keeper = Keeper(shell, "tray")
        self.entries = TrayList(self.keeper)
        self.entries.show_wanted.connect(shell.guarded(self._show))
        self.entries.retake_wanted.connect(shell.guarded(self._retake))
        self.entries.typing_ended.connect(shell.canvas.setFocus)
        shell.menus["Tools"].addSeparator()
        self.notes = Notes(shell, self)
        add = shell.add_action(
            "Tools",
            "Add the view to the report",
            ("Ins", "Shift+A"),
            "Put the view into the report tray",
            self.add_view,
        )
        write = shell.add_action(
            "File",
            "Write a report…",
            "Ctrl+Shift+R",
            "Write the tray as HTML, PDF or Markdown",
            self._ask_to_write,
        )
        again = shell.add_action(
            "File",
            "Recheck a report…",
            "",
            "Retake an earlier report's shots on this world",
            self._ask_to_recheck,
        )
        self.title = line_edit("The report's title")
        self.whole = check_box("Also check the whole world")
        self.whole.setToolTip("Adds an overview, the main masks, coverage, targets, problems and seams")
        adding, writing = QPushButton("Add the view"), QPushButton("Write…")
        for button, action in ((adding, add), (writing, write)):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setToolTip(action.toolTip())
            button.clicked.connect(action.trigger)
        clear = small_button("Empty…", "Remove everything from the tray", self._ask_to_empty)
        layout = column(
            row(adding, None, self.entries.undo, clear),
            self.entries,
            self.notes,
            plain_label("The report", "heading"),
            self.title,
            self.whole,
            row(writing, None, small_button("Recheck…", again.toolTip(), again.trigger)),
            margin=6,
        )
        layout.setStretch(1, 1)
        self.setLayout(layout)
        shell.add_tab("Report", self, "Ctrl+4", "The report tray, and notes on the map")
        shell.enable_when(lambda: self._session.is_open, add, write, again, adding, writing)
        shell.before_leaving.append(self._keep_typing)
        shell.finding_reported.connect(self.add_finding)
        shell.entry_reported.connect(self._add)
        shell.tables_reported.connect(self.add_tables)
        shell.comparison_reported.connect(lambda tables: self.add_view("Before and after", tables=tables))

    def add_view(self, title: str = "", note: str = "", tables: Sequence[Table] = ()) -> None:
        """The map as it is now, with any comparison. Without a title, the user is asked for one."""
        x, z = map(short_block_text, self._session.state.camera.block)
        world = self._session.world
        layer = world.layers.get(self._session.look.top_layer)
        usual = "" if title else f"{(layer.title or layer.name) if layer else world.name} at x {x}, z {z}"
        self._add(
            lambda studio, take, progress: studio.view(take, title or usual, note, tables, progress), usual
        )

    def add_finding(self, finding: "Finding") -> None:
        """Its close-up with and without the grid, and its profile."""
        self._add(lambda studio, take, progress: studio.finding(take, finding, progress))

    def add_tables(self, title: str, tables: Sequence[Table]) -> None:
        self._add(lambda *_: Entry(title, tables=tuple(tables)))

    def write(self, path: Path) -> None:
        """An empty tray gives the report on the whole world."""
        report_format(path)
        self.entries.flush()
        title, whole, take, shelf = (
            self.title.text().strip(),
            self.whole.isChecked(),
            self._world(),
            self.keeper.shelf,
        )
        edits = self._session.edits

        def write(progress: Progress) -> None:
            from viewer.analysis.targets import unsaved_targets
            from viewer.report.making import collected_report, full_report

            contents = shelf.contents()
            entries, studio = [kept.entry for kept in contents.values()], self._studio(shelf.album(contents))
            if whole or not entries:
                targets = unsaved_targets(take.stage.world, edits)
                report = full_report(title, entries, take, studio, progress, targets)
            else:
                report = collected_report(title, entries, take)
            progress(0, "Writing the report")
            write_report(report, studio.album, path)

        # Beside the shelf's queue, once that has caught up, so that a long review does not hold up new shots.
        self.keeper.run(
            lambda _: None, lambda: self._shell.run_once(write, lambda _: self._shell.say(f"Saved {path}"))
        )

    def _add(self, make: Making, offered_title: str = "") -> None:
        id, take, studio = new_id(), self._view(), self._studio({})

        def add(progress: Progress) -> None:
            self.keeper.shelf.add(make(studio, take, progress), take.places, studio.album, id)

        def added() -> None:
            if not self.entries.isAncestorOf(self._shell.focusWidget() or self):
                self.entries.list.setCurrentRow(len(self.keeper.contents) - 1)
            self._shell.say(
                f"Added to the report tray (Ctrl+4), which now holds {len(self.keeper.contents)}."
            )

        if offered_title:
            self.keeper.expect(id, offered_title, add, added)
            self._shell.show_tab(self)
            self.entries.ask_title()
        else:
            self.keeper.run(add, added)

    def _view(self) -> Take:
        """Without the ring on the block that was last clicked, which would tell a reader nothing."""
        take, pinned = self._shell.canvas.take(), self._session.pinned
        state, ring = take.stage.state, pinned and Mark(Shape.PIN, *pinned, *pinned)
        notes = tuple(note for note in state.notes if note != ring or note in self._session.state.notes)
        return take.showing(replace(state, notes=notes), take.stage.rival)

    def _studio(self, album: Album) -> Studio:
        return Studio(album, self._shell.session.pictures)

    def _world(self) -> Take:
        return Take(self._session.stage, *OVERVIEW_SIZE, saved=self._session.loaded.saved)

    def _show(self) -> None:
        if (chosen := self.entries.chosen) and chosen[1].entry.recipes:
            self._views.go_to(chosen[1])

    def _retake(self) -> None:
        """A seam's close-ups keep their own views."""
        if not (chosen := self.entries.chosen) or not self._session.is_open:
            return
        id, entry, take, studio = chosen[0], chosen[1].entry, self._view(), self._studio({})

        def replace_figures(progress: Progress) -> None:
            from viewer.report.recheck import retake

            if entry.issue:
                taken = retake(entry, take, studio, progress)
            else:
                taken = studio.view(take, entry.title, progress=progress)
            self.keeper.shelf.retake(id, taken, take.places, studio.album)

        self.keeper.run(replace_figures, lambda: self._shell.say("Retaken."))

    def _keep_typing(self) -> bool:
        self.entries.flush()
        return True

    def _ask_to_empty(self) -> None:
        question = "Remove all that is in the tray? This cannot be undone."
        if (self.keeper.contents or self.keeper.removed) and self._agrees("Empty the tray", question):
            self.keeper.empty()

    def _ask_to_write(self) -> None:
        if path := ask_path(self._shell, "Write the report", _FORMATS):
            self.write(path)

    def _ask_to_recheck(self) -> None:
        folder, kinds = self._shell.settings.picture_folder, "Reports (*.html *.pdf *.md)"
        if file := QFileDialog.getOpenFileName(self._shell, "The earlier report", folder, kinds)[0]:
            path = Path(file)
            self._shell.run_once(lambda _: read_for_recheck(path), lambda read: self._recheck(path, *read))

    def _recheck(self, file: Path, earlier: Report, album: Album) -> None:
        then, now = earlier.subject.world.name, self._session.world.name
        question = f"That report is about “{then}”. Recheck it on “{now}”, which is open?"
        if then != now and not self._agrees("Another world", question):
            return
        if path := ask_path(self._shell, "Write the recheck", _FORMATS, [file]):
            take, studio, title = self._world(), self._studio(album), self.title.text().strip()
            edits = self._session.edits

            def write(progress: Progress) -> None:
                from viewer.analysis.targets import unsaved_targets
                from viewer.report.recheck import recheck

                report_format(path)
                targets = unsaved_targets(take.stage.world, edits)
                report = recheck(earlier, take, studio, progress, targets=targets)
                write_report(replace(report, title=title or report.title), album, path)

            self._shell.run_once(write, lambda _: self._shell.say(f"Saved {path}"))

    def _agrees(self, title: str, question: str) -> bool:
        buttons = QMessageBox.StandardButton
        box = QMessageBox(
            QMessageBox.Icon.Question, title, question, buttons.Yes | buttons.Cancel, self._shell
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        return box.exec() == buttons.Yes
