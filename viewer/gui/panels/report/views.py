"""Saved views: writing them, bookmarks, and going back to one from a picture, a view file or a report."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox

from viewer.app.stale_knobs import without_stale_knobs
from viewer.core.formatting import block_text
from viewer.core.problems import InputError, Problem
from viewer.core.progress import Progress
from viewer.engines.source import Source
from viewer.gui.opening import Opening
from viewer.gui.panels.report.entry_list import EntryListModel
from viewer.gui.panels.report.saving import ask_path
from viewer.gui.shell import Shell
from viewer.gui.widgets import menu_text
from viewer.render.recipe import Places, Recipe
from viewer.render.state import ViewState
from viewer.report.entry_store import StoredEntry
from viewer.report.figures import FigureRenderer
from viewer.report.files import VIEW_SUFFIX, carries_views, read_views, write_view
from viewer.report.model import Entry


class SavedViews(QObject):
    """The menu entries that save, bookmark and reopen views."""

    def __init__(self, shell: Shell, opening: Opening) -> None:
        super().__init__(shell)
        self._shell, self._session, self._opening = shell, shell.session, opening
        self._awaited: tuple[Recipe, list[Problem]] | None = None  # with the knobs that were skipped
        self.bookmarks = EntryListModel(shell, "bookmarks")
        save = shell.add_action("File", "Save view as…", "", "Save the view, without its picture", self._save)
        shell.menus["Go"].addSeparator()
        mark = shell.add_action("Go", "Bookmark this view…", "Ctrl+B", "Bookmark the view", self._mark)
        shell.enable_when(lambda: self._session.is_open, save, mark)
        self.menu = shell.menus["Go"].addMenu("Bookmarks")
        self.bookmarks.changed.connect(self._list_bookmarks)
        self._list_bookmarks()
        opening.takes_over = self._open_if_saved
        self._session.opened.connect(shell.queued(self._tell_differences))
        self._session.document.open_failed.connect(lambda *_: setattr(self, "_awaited", None))

    def go_to(self, kept: StoredEntry) -> None:
        """Go to one of the user's own shots. If its world is open, the edits made since then stay."""
        recipe = kept.entry.recipes[0]
        view = recipe.located(kept.places)
        if self._is_open(view) and not view.source.knobs:
            self._adopt(view)
        else:
            self._restore(recipe, kept.places)

    def _open_if_saved(self, source: Source) -> bool:
        """Open the saved view that the source names, if any. Worlds named along with it need no asking."""
        saved = [name for name in source.locations if carries_views(Path(name))]
        if len(saved) > 1:
            raise InputError("open one saved view at a time", saved[1])
        if saved:
            given = replace(source, locations=tuple(name for name in source.locations if name not in saved))

            def read(progress: Progress) -> list[tuple[str, Recipe]]:
                return read_views(Path(saved[0]))

            self._shell.run_once(read, lambda views: self._shell.guarded(partial(self._open, views, given))())
        return bool(saved)

    def _open(self, views: list[tuple[str, Recipe]], given: Source) -> None:
        recipe = self._choose(views)
        places = self._find_places(recipe, given.absolute()) if recipe else None
        if recipe and places is not None:
            source = recipe.source_for(replace(given, locations=recipe.view.source.locations))
            self._restore(
                replace(recipe, view=replace(recipe.view, source=source)), places, dict(given.knobs)
            )
        elif not self._session.is_open:
            self._opening.open(Source(()))

    def _choose(self, views: list[tuple[str, Recipe]]) -> Recipe | None:
        if len(views) == 1:
            return views[0][1]
        titles = [f"Shot {number}: {title[:80]}" for number, (title, _) in enumerate(views, 1)]
        title, chosen = QInputDialog.getItem(
            self._shell, "Open a report", "Which shot?", titles, editable=False
        )
        return views[titles.index(title)][1] if chosen else None

    def _find_places(self, recipe: Recipe, given: Source) -> Places | None:
        """Find a view's worlds, asking for those that are not open. Return None if the user declines."""
        now = self._shell.canvas.request().places if self._session.is_open else {}
        if recipe.world.digest in (self._session.world.digest, self._session.document.loaded.saved.digest):
            now |= recipe.places_for(self._session.state.source.locations)
        places = {name: now[name] for name in recipe.stand_ins if name in now}
        places |= recipe.places_for(given.locations)
        for name in recipe.stand_ins:
            if not (place := places.get(name) or self._ask_place(PurePath(name).name)):
                return None
            places[name] = Source((place,)).absolute().locations[0]
        return places

    def _ask_place(self, name: str) -> str:
        known = (location for view in self._shell.settings.recent for location in view.source.locations)
        recent = next(
            (each for each in known if PurePath(each).is_absolute() and PurePath(each).name == name), ""
        )
        box = QMessageBox(self._shell, textFormat=Qt.TextFormat.PlainText)
        box.setWindowTitle("Where is the world?")
        offer = f"\n\nYou have opened one of that name before:\n{recent}" if recent else ""
        box.setText(f"This view shows “{name[:200]}”, which is not open. Where is it?{offer}")
        answers: dict[str, Callable[[], str]] = {
            **({"Use that one": lambda: recent} if recent else {}),
            "Choose a folder…": lambda: QFileDialog.getExistingDirectory(self._shell, "The world's folder"),
            "Choose a file…": lambda: QFileDialog.getOpenFileName(self._shell, "The world's file")[0],
        }
        buttons = {
            box.addButton(text, QMessageBox.ButtonRole.AcceptRole): ask for text, ask in answers.items()
        }
        box.addButton(QMessageBox.StandardButton.Cancel)
        box.exec()
        return next((ask() for button, ask in buttons.items() if button is box.clickedButton()), "")

    def _restore(self, recipe: Recipe, places: Places, asked: Collection[str] = ()) -> None:
        view = recipe.located(places)

        def enter(usable: ViewState, skipped: list[Problem]) -> None:
            self._awaited = recipe, skipped
            self._session.open(usable.source, self._with_own_notes(usable))

        if self._is_open(view) and recipe.world.digest == self._session.world.digest:
            self._adopt(view)
        elif self._shell.may_leave():
            self._shell.run_once(
                lambda progress: without_stale_knobs(view, progress, asked), lambda found: enter(*found)
            )

    def _is_open(self, view: ViewState) -> bool:
        """Whether the view needs no world but the open one, knobs aside."""
        seed = self._session.world.seed
        now = replace(self._session.state.source, seed=None if seed is None else str(seed))
        return self._session.is_open and not view.comparison and now == replace(view.source, knobs=())

    def _adopt(self, view: ViewState) -> None:
        session = self._session
        session.pin(None)
        session.compare(None, None)
        shown = {mark for marks in session.marks.values() for mark in marks}  # or they would be drawn twice
        notes = (note for note in self._with_own_notes(view).notes if note not in shown)
        session.set_state(replace(view, source=session.state.source, notes=tuple(notes)))

    def _with_own_notes(self, view: ViewState) -> ViewState:
        """Add the user's notes on the same world to a saved view, which must not replace their work."""
        state = self._session.state
        known = (state,) if self._session.is_open else ()
        same = (
            each
            for each in (*known, *self._shell.settings.recent)
            if each.source.locations == view.source.locations
        )
        own = next(same, view).notes
        return replace(view, notes=tuple(dict.fromkeys((*view.notes, *own))))

    def _tell_differences(self) -> None:
        (recipe, skipped), self._awaited = self._awaited or (None, []), None
        if recipe and (differences := [*recipe.differences(self._session.view), *skipped]):
            self._shell.banner.tell("This may not be what the saved view showed.", differences)

    def _save(self) -> None:
        if path := ask_path(self._shell, "Save the view", {VIEW_SUFFIX: "Seamscope views"}):
            request = self._shell.canvas.request()
            self._shell.run_once(
                lambda _: write_view(request.recipe(), path), lambda _: self._shell.say(f"Saved {path}")
            )

    def _mark(self) -> None:
        request, (x, z) = self._shell.canvas.request(), map(block_text, self._session.state.camera.block)
        usual = f"{self._session.world.name} at x {x}, z {z}"
        title, agreed = QInputDialog.getText(self._shell, "Bookmark", "Its name:", text=usual)
        renderer = FigureRenderer(tiles=self._shell.session.document.tile_renderer)

        def add(progress: Progress) -> None:
            entry = Entry(title or usual, figures=(renderer.shot(request, "", progress),))
            self.bookmarks.store.add(entry, request.places, renderer.images)

        if agreed:
            self.bookmarks.run(add, lambda: self._shell.say("Added to Go > Bookmarks."))

    def _list_bookmarks(self) -> None:
        self.menu.clear()
        self.menu.setEnabled(bool(self.bookmarks.contents))
        removal = self.menu.addMenu("Remove")
        line = self.menu.insertSeparator(removal.menuAction())
        for id, kept in self.bookmarks.contents.items():
            text = menu_text(kept.entry.title[:80])
            go = self.menu.addAction(
                self.bookmarks.icon(kept.entry), text, self._shell.guarded(partial(self.go_to, kept))
            )
            self.menu.insertAction(line, go)
            removal.addAction(text, partial(self._forget, id))

    def _forget(self, id: str) -> None:
        self.bookmarks.run(lambda _: self.bookmarks.store.remove([id]))
