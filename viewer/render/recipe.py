"""A view in the form in which it is shared: all that draws it again, and nothing about this machine.

A recipe names a world that is not bundled by a stand-in such as "./my-pack". A stand-in is never opened:
only the user can say which location it stands for. docs/formats.md describes the format.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import count
from pathlib import PurePath
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field, ValidationError

from viewer.core.editing import EditableWorld, differs_only_by_knobs, knob_changes
from viewer.core.parsing import MAX_BLOCK, parse_grid
from viewer.core.problems import InputError, Problem, Severity
from viewer.core.stored import Items, as_plain, parse_json
from viewer.core.world import World
from viewer.engines.source import Source, is_bundled
from viewer.render.camera import Viewport
from viewer.render.loaded_view import LoadedView
from viewer.render.marks import place_mark
from viewer.render.state import ViewState
from viewer.render.view_kinds import ViewKind

PNG_KEYWORD = "seamscope-view"
MAX_SIDE = 32_768
MAX_IN_ONE_PIECE = 1 << 25
MAX_RECIPE_BYTES = 2 << 20
MAX_NOTES = 2000
_MAX_ENTRIES = 200  # of styles, of grids and of locations
EDITS_LEFT_OUT = "The picture shows unsaved script edits, which were not saved with it."

T = TypeVar("T")
Places = Mapping[str, str]
"""Real locations, by their stand-ins."""
Name = Annotated[str, Field(max_length=1000)]
Pixels = Annotated[int, Field(ge=1, le=MAX_SIDE)]


@dataclass(frozen=True)
class WorldIdentity:
    """The name and content digest of a world, which tell whether it has changed since a view was saved."""

    name: Name
    digest: Name
    """Of the content that was shown, knob changes included."""
    variant: Annotated[Items[Name], Field(max_length=_MAX_ENTRIES)] = ()

    @staticmethod
    def of(world: World) -> "WorldIdentity":
        return WorldIdentity(_printable(world.name), world.digest, tuple(map(_printable, world.variant)))

    def __str__(self) -> str:
        return f"{self.name} ({', '.join(self.variant)})" if self.variant else self.name


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """A saved view with its size: what a picture, view file or report stores to draw it again."""

    version: Literal[1] = 1
    world: WorldIdentity
    baseline: Annotated[WorldIdentity | None, Field(alias="rival")] = None
    view: ViewState
    width: Pixels
    height: Pixels
    ratio: Annotated[float, Field(ge=0.25, le=8)] = 1.0
    captioned: bool = True
    edits_left_out: bool = False

    def __post_init__(self) -> None:
        view = self.view
        lists = (view.styles, view.grids, view.own_grids, _locations(view))
        if max(map(len, lists)) > _MAX_ENTRIES or len(view.notes) > MAX_NOTES:
            raise InputError(f"a view may have {_MAX_ENTRIES} layers, as many grids and {MAX_NOTES:,} notes")
        if not all(source.locations for source in _sources(view)) or view.camera.scale > MAX_BLOCK:
            raise InputError("a view needs a world, and a scale that fits into one")
        for text in view.own_grids:
            parse_grid(text, ())

    @property
    def stand_ins(self) -> list[str]:
        return [location for location in _locations(self.view) if not is_bundled(location)]

    def places_for(self, locations: Iterable[str]) -> dict[str, str]:
        """Pair the stand-ins of its world with these locations, in order."""
        return dict(zip(self.view.source.locations, locations, strict=False))

    def located(self, places: Places) -> ViewState:
        """The view, ready to open. Raises `InputError` if a stand-in has no place."""
        if missing := [name for name in self.stand_ins if name not in places]:
            raise InputError(f"the view shows {missing[0].removeprefix('./')!r}; say where that world is")
        return _moved(self.view, places)

    def source_for(self, given: Source) -> Source:
        """Its world as the user now names it. Whatever they leave unsaid is as it was."""
        stored = self.view.source
        return replace(
            stored.with_options_of(given),
            locations=given.locations or replace(self, view=ViewState(stored)).located({}).source.locations,
            seed=given.seed or stored.seed,
            knobs=tuple(dict((*stored.knobs, *given.knobs)).items()),
        )

    def differences(self, view: LoadedView) -> list[Problem]:
        """List the reasons why this view may not look like the picture that the recipe came with."""
        causes = [EDITS_LEFT_OUT] if self.edits_left_out else []
        for then, now in ((self.world, view.world), (self.baseline, view.baseline)):
            if then and now and then.digest != now.digest and not self.edits_left_out:
                causes.append(f"{now.name} has changed since this view was saved.")
        shown = dict.fromkeys(style.layer for style in self.view.styles if style.visible)
        if gone := [name for name in shown if name not in view.world.layers]:
            causes.append(f"{view.world.name} has no layer {', '.join(map(repr, gone))} now.")
        return [Problem(cause, severity=Severity.WARNING) for cause in dict.fromkeys(causes)]


@dataclass(frozen=True)
class RenderRequest:
    """A loaded view at a size: one picture, not yet drawn. The locations of its sources are absolute."""

    view: LoadedView
    width: int
    height: int
    ratio: float = 1.0
    captioned: bool = True
    saved: World | None = None
    """The view's world as its files are, if it may have edits that its source does not tell of."""

    @property
    def viewport(self) -> Viewport:
        """The area that the picture shows, which for panes is that of each pane."""
        return self.view.viewport(self.width, self.height)

    @property
    def places(self) -> dict[str, str]:
        places: dict[str, str] = {}
        for location in _locations(self.view.state):
            if not is_bundled(location):
                name = _printable(PurePath(location).name)
                names = (f"./{name}{f'-{number}' * (number > 1)}" for number in count(1))
                places[next(name for name in names if name not in places)] = location
        return places

    def drawable(self) -> "RenderRequest":
        """Return the request, or raise `InputError` if its kind of view cannot be drawn so large."""
        if self.view.state.kind is not ViewKind.MAP and self.width * self.height > MAX_IN_ONE_PIECE:
            raise InputError(
                f"a picture of panes or in 3D may have {MAX_IN_ONE_PIECE:,} pixels, such as 7680 by 4320; "
                "only a single map can be larger"
            )
        return self

    def showing(self, state: ViewState, baseline: World | None = None) -> "RenderRequest":
        """Another view of the same world."""
        return replace(
            self, view=LoadedView(self.view.world, replace(state, source=self.view.state.source), baseline)
        )

    def recipe(self) -> Recipe:
        """Make the picture's recipe, which is slow with unsaved edits.

        Notes far out of sight were not meant to be shared, and are left out.
        """
        world, state, baseline = self.view.world, self.view.state, self.view.baseline
        source, left_out = state.source, False
        if isinstance(self.saved, EditableWorld) and isinstance(world, EditableWorld):
            source = replace(source, knobs=(*source.knobs, *knob_changes(self.saved, world).items()))
            left_out = not differs_only_by_knobs(self.saved, world)
        comparison = None
        if state.comparison and baseline:
            comparison = replace(state.comparison, source=_seeded(state.comparison.source, baseline))
        viewport = self.viewport
        view = replace(
            state,
            source=_seeded(source, world),
            comparison=comparison,
            notes=tuple(note for note in state.notes if place_mark(note, viewport)),
        )
        return Recipe(
            world=WorldIdentity.of(world),
            baseline=WorldIdentity.of(baseline) if baseline and comparison else None,
            view=_moved(view, {location: name for name, location in self.places.items()}),
            width=self.width,
            height=self.height,
            ratio=self.ratio,
            captioned=self.captioned,
            edits_left_out=left_out,
        )


def checked_size(size: tuple[int, int], what: str, limit: int = MAX_SIDE) -> tuple[int, int]:
    if not 1 <= min(size) <= max(size) <= limit:
        raise InputError(f"{what} must be from 1 to {limit:,} pixels each way, not {size[0]} {size[1]}")
    return size


def to_json(value: object) -> str:
    """Write a value as ASCII JSON without <, so that it can lie in a PNG's text or an HTML script."""
    return json.dumps(as_plain(value), separators=(",", ":")).replace("<", "\\u003c")


def from_json(kind: type[T], content: bytes, limit: int, file: str) -> T:
    if len(content) > limit:
        raise InputError(f"its recipe is larger than the limit of {limit >> 20} MB", file)
    try:
        return parse_json(kind, content.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        raise InputError(_cause(error.errors()), file) from None


def _cause(errors: list[Any]) -> str:
    if any(error["loc"][-1:] == ("version",) and isinstance(error["input"], int) for error in errors):
        return "was saved by a newer Seamscope; update to open it"
    place = ".".join(map(str, errors[0]["loc"]))
    message = errors[0]["msg"].removeprefix("Value error, ")
    return f"its recipe is damaged{f' at {place}' * bool(place)}: {message[:200]}"


def _sources(view: ViewState) -> list[Source]:
    return [view.source, view.comparison.source] if view.comparison else [view.source]


def _locations(view: ViewState) -> list[str]:
    return list(dict.fromkeys(location for source in _sources(view) for location in source.locations))


def _moved(view: ViewState, places: Places) -> ViewState:
    source, *before = (
        replace(source, locations=tuple(places.get(name, name) for name in source.locations))
        for source in _sources(view)
    )
    return replace(
        view, source=source, comparison=view.comparison and replace(view.comparison, source=before[0])
    )


def _seeded(source: Source, world: World) -> Source:
    """Spell out the seed, since the pack's own may change."""
    seed = None if world.seed is None else str(world.seed)
    return replace(source, seed=seed, locations=source.locations or Source().locations)


def _printable(name: str) -> str:
    """Replace the bytes of a file's name that are no letters."""
    return name.encode(errors="replace").decode()
