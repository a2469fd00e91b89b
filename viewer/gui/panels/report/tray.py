"""The report tray: collecting views, findings and tables, and writing or rechecking a report."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from viewer.analysis.seams import Finding
from viewer.analysis.targets import unsaved_targets
from viewer.core.formatting import short_block_text
from viewer.core.progress import Progress
from viewer.core.table import Table
from viewer.gui.panels.report.entry_list import EntryListModel
from viewer.gui.panels.report.notes import Notes
from viewer.gui.panels.report.saving import ask_path
from viewer.gui.panels.report.tray_list import TrayList
from viewer.gui.panels.report.views import SavedViews
from viewer.gui.shell import Shell
from viewer.gui.widgets import (
    check_box,
    column,
    holder,
    line_edit,
    plain_label,
    push_button,
    row,
    scrolled,
    small_button,
)
from viewer.render.marks import Mark, Shape
from viewer.render.recipe import RenderRequest
from viewer.report.building import full_report, tray_report
from viewer.report.entry_store import new_id
from viewer.report.figures import OVERVIEW_SIZE, FigureRenderer
from viewer.report.files import read_for_recheck, report_format, write_report
from viewer.report.model import Entry, ImageStore, Report
from viewer.report.recheck import recheck, retake

_FORMATS = {".html": "One HTML file", ".pdf": "PDF", ".md": "Markdown, with a folder of pictures"}
EntryMaker = Callable[[FigureRenderer, RenderRequest, Progress], Entry]


class Tray(QWidget):
    """The Report page, which collects entries and writes the report."""

    def __init__(self, shell: Shell, views: SavedViews) -> None:
        super().__init__()
        self._shell, self._session, self._views = shell, shell.session, views
        self.model = EntryListModel(shell, "tray")
        self.entries = TrayList(self.model)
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
            "Compare this world with an earlier report, to see what was fixed",
            self._ask_to_recheck,
        )
        self.title = line_edit("The report's title")
        self.whole = check_box("Also check the whole world")
        self.whole.setToolTip("Adds an overview, the main masks, coverage, targets, problems and seams")
        adding = push_button("Add the view", add.toolTip(), add.trigger, picture="mdi6.camera-plus-outline")
        writing = push_button(
            "Write the report…", write.toolTip(), write.trigger, True, "mdi6.file-document-outline"
        )
        clear = small_button(
            "", "Remove everything from the tray", self._ask_to_empty, "mdi6.delete-sweep-outline"
        )
        heading, last = row(adding, None, self.entries.undo, clear), plain_label("The report", "heading")
        parts = column(self.entries, self.notes, last, self.title, self.whole, grow=self.entries)
        recheck = small_button("Recheck…", again.toolTip(), again.trigger, "mdi6.refresh")
        self.setLayout(column(heading, scrolled(holder(parts)), row(writing, None, recheck), margin=8))
        shell.add_tab("Report", self, "Ctrl+4", "The report tray, and notes on the map")
        shell.add_button(add, "To report", "mdi6.file-plus-outline", "share")
        shell.add_button(write, "Write report", "mdi6.file-document-outline", "share")
        shell.enable_when(lambda: self._session.is_open, add, write, again, adding, writing)
        shell.before_leaving.append(self._keep_typing)
        shell.finding_reported.connect(self.add_finding)
        shell.entry_reported.connect(self._add)
        shell.tables_reported.connect(self.add_tables)
        shell.comparison_reported.connect(lambda tables: self.add_view("Before and after", tables=tables))

    def add_view(self, title: str = "", note: str = "", tables: Sequence[Table] = ()) -> None:
        """Add the map as it is now, with any comparison. Without a title, the user is asked for one."""
        x, z = map(short_block_text, self._session.state.camera.block)
        world = self._session.world
        layer = world.layers.get(self._session.spec.top_layer)
        usual = "" if title else f"{layer.label if layer else world.name} at x {x}, z {z}"
        self._add(
            lambda renderer, request, progress: renderer.view(
                request, title or usual, note, tables, progress
            ),
            usual,
        )

    def add_finding(self, finding: Finding) -> None:
        """Add a finding's close-ups, its locator and its profile."""
        self._add(lambda renderer, request, progress: renderer.finding(request, finding, progress))

    def add_tables(self, title: str, tables: Sequence[Table]) -> None:
        self._add(lambda *_: Entry(title, tables=tuple(tables)))

    def write(self, path: Path) -> None:
        """Write the report. An empty tray gives the report on the whole world."""
        report_format(path)
        self.entries.flush()
        title, whole, request, store = (
            self.title.text().strip(),
            self.whole.isChecked(),
            self._world(),
            self.model.store,
        )
        edits = self._session.document.edits

        def write(progress: Progress) -> None:
            contents = store.contents()
            entries, renderer = (
                [kept.entry for kept in contents.values()],
                self._renderer(store.images(contents)),
            )
            if whole or not entries:
                targets = unsaved_targets(request.view.world, edits)
                report = full_report(title, entries, request, renderer, progress, targets)
            else:
                report = tray_report(title, entries, request, renderer, progress)
            progress(0, "Writing the report")
            write_report(report, renderer.images, path)

        # Beside the tray's queue, once that has caught up, so that a long review does not hold up new shots.
        self.model.run(
            lambda _: None, lambda: self._shell.run_once(write, lambda _: self._shell.tell_saved(path))
        )

    def _add(self, make: EntryMaker, offered_title: str = "") -> None:
        id, request, renderer = new_id(), self._view(), self._renderer({})

        def add(progress: Progress) -> None:
            self.model.store.add(make(renderer, request, progress), request.places, renderer.images, id)

        def added() -> None:
            if not self.entries.isAncestorOf(self._shell.focusWidget() or self):
                self.entries.list.setCurrentRow(len(self.model.contents) - 1)
            self._shell.say(f"Added to the Report tab, which now holds {len(self.model.contents)}.")

        if offered_title:
            self.model.expect(id, offered_title, add, added)
            self._shell.show_tab(self)
            self.entries.ask_title()
        else:
            self.model.run(add, added)

    def _view(self) -> RenderRequest:
        """Return the view without the ring on the last clicked block, which would tell a reader nothing."""
        request, pinned = self._shell.canvas.request(), self._session.pinned
        state, ring = request.view.state, pinned and Mark(Shape.PIN, *pinned, *pinned)
        notes = tuple(note for note in state.notes if note != ring or note in self._session.state.notes)
        return request.showing(replace(state, notes=notes), request.view.baseline)

    def _renderer(self, images: ImageStore) -> FigureRenderer:
        return FigureRenderer(images, self._shell.session.document.tile_renderer)

    def _world(self) -> RenderRequest:
        return RenderRequest(self._session.view, *OVERVIEW_SIZE, saved=self._session.document.loaded.saved)

    def _show(self) -> None:
        if (chosen := self.entries.chosen) and chosen[1].entry.recipes:
            self._views.go_to(chosen[1])

    def _retake(self) -> None:
        """Take the chosen entry's pictures again. A seam's close-ups keep their own views."""
        if not (chosen := self.entries.chosen) or not self._session.is_open:
            return
        id, entry, request, renderer = chosen[0], chosen[1].entry, self._view(), self._renderer({})

        def replace_figures(progress: Progress) -> None:
            if entry.issue:
                taken = retake(entry, request, renderer, progress)
            else:
                taken = renderer.view(request, entry.title, progress=progress)
            self.model.store.retake(id, taken, request.places, renderer.images)

        self.model.run(replace_figures, lambda: self._shell.say("Retaken."))

    def _keep_typing(self) -> bool:
        self.entries.flush()
        return True

    def _ask_to_empty(self) -> None:
        question = "Remove all that is in the tray? This cannot be undone."
        if (self.model.contents or self.model.removed) and self._agrees("Empty the tray", question):
            self.model.empty()

    def _ask_to_write(self) -> None:
        if path := ask_path(self._shell, "Write the report", _FORMATS):
            self.write(path)

    def _ask_to_recheck(self) -> None:
        folder, kinds = self._shell.settings.picture_folder, "Reports (*.html *.pdf *.md)"
        if file := QFileDialog.getOpenFileName(self._shell, "The earlier report", folder, kinds)[0]:
            path = Path(file)
            self._shell.run_once(lambda _: read_for_recheck(path), lambda read: self._recheck(path, *read))

    def _recheck(self, file: Path, earlier: Report, images: ImageStore) -> None:
        then, now = earlier.subject.world.name, self._session.world.name
        question = f"That report is about “{then}”. Recheck it on “{now}”, which is open?"
        if then != now and not self._agrees("Another world", question):
            return
        if path := ask_path(self._shell, "Write the recheck", _FORMATS, [file]):
            request, renderer, title = self._world(), self._renderer(images), self.title.text().strip()
            edits = self._session.document.edits

            def write(progress: Progress) -> None:
                report_format(path)
                targets = unsaved_targets(request.view.world, edits)
                report = recheck(earlier, request, renderer, progress, targets=targets)
                write_report(replace(report, title=title or report.title), images, path)

            self._shell.run_once(write, lambda _: self._shell.tell_saved(path))

    def _agrees(self, title: str, question: str) -> bool:
        buttons = QMessageBox.StandardButton
        box = QMessageBox(
            QMessageBox.Icon.Question, title, question, buttons.Yes | buttons.Cancel, self._shell
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        return box.exec() == buttons.Yes
