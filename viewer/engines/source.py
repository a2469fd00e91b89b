"""Which world is meant, as a plain value, and the opening of it by the engines that it names."""

import os
from dataclasses import dataclass, field, fields, make_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator
from pydantic_core import core_schema

from viewer.core.editing import with_knobs
from viewer.core.listing import is_litter
from viewer.core.problems import InputError, did_you_mean, warning
from viewer.core.progress import Progress, silent
from viewer.core.stored import Items
from viewer.core.world import World
from viewer.engines.engine import Engine, Group, Location, OpenRequest
from viewer.engines.options import NeedsOption, OptionField, Options, Pairing, flag
from viewer.engines.overlay import overlay
from viewer.engines.registry import bundled_worlds, engine_for, engines, option_groups

_DEFAULT = ("broad",)


@dataclass(frozen=True)
class Source:
    """A world as the user names it: its locations, seed, options and turned knobs."""

    locations: tuple[str, ...] = _DEFAULT
    """Bundled names or paths, lowest first."""
    seed: str | None = None
    """As typed, since each engine reads seeds in its own way. None for the world's own."""
    knobs: tuple[tuple[str, float], ...] = ()
    """Values in place of those in the files, by knob id."""
    groups: frozenset[Options] = frozenset()
    """The groups of options that differ from their defaults. Use `options` and `with_options`."""
    given: frozenset[str] = field(default=frozenset(), compare=False)
    """Names the options that the user spelt out, even as their defaults. It is not stored."""
    restored: bool = field(default=False, compare=False)
    """Whether it was read from a saved view, which must open even if later versions have more to ask."""

    def __post_init__(self) -> None:
        """Leave out the litter that a shell's wildcard, or dropping all of a folder's files, brings along."""
        if wanted := tuple(name for name in self.locations if not is_litter(Path(name).name)):
            object.__setattr__(self, "locations", wanted)

    def options(self, kind: type[Group]) -> Group:
        return OpenRequest((), groups=self.groups).options(kind)

    def with_options(self, **values: Any) -> "Source":
        """Return this source with some options changed. Raises `TypeError` for a name that no engine has."""
        groups = []
        for kind in option_groups():
            own = {each.name: values.pop(each.name) for each in fields(kind) if each.name in values}
            groups.append(replace(self.options(kind), **own))
        if values:
            raise TypeError(f"there is no option {', '.join(values)}")
        return replace(self, groups=frozenset(group for group in groups if group.changed()))

    def options_set(self, *kinds: type[Options]) -> dict[OptionField, Any]:
        """Return the options of these groups, or of all, that were given or differ from their defaults."""
        return {
            each: value
            for kind in kinds or option_groups()
            for each in kind.described()
            if (value := getattr(self.options(kind), each.name)) != each.default or each.name in self.given
        }

    def with_options_of(self, other: "Source", *kinds: type[Options]) -> "Source":
        """Return this source with each option that `other` sets. All the rest stay as they are."""
        values = {each.name: value for each, value in other.options_set(*kinds).items()}
        return replace(self.with_options(**values), given=other.given)

    def absolute(self) -> "Source":
        """Return the source with absolute paths, so that it means the same world in any working folder."""
        return replace(
            self, locations=tuple(name if is_bundled(name) else str(locate(name)) for name in self.locations)
        )

    def exists(self) -> bool:
        """Whether all its files are still there. Those of an open world may have been moved since."""
        try:
            self.absolute()
        except InputError:
            return False
        return True

    @property
    def is_transient(self) -> bool:
        """Whether it names a world that only this process has, so that nothing should be kept for it."""
        return any(engine.transient for engine in map(engine_for, self.locations) if engine)

    def requests(self) -> dict[Engine, OpenRequest]:
        """Return what each engine is to open. Locations that no engine detects are left out."""
        found: dict[Engine, list[Location]] = {}
        for location in map(locate, self.locations):
            if engine := engine_for(location):
                found.setdefault(engine, []).append(location)
        return {engine: OpenRequest(tuple(own), self.seed, self.groups) for engine, own in found.items()}

    @property
    def exports(self) -> list[Path]:
        """The files and folders of stored values, such as rasters, that it names."""
        requests = (request for engine, request in self.requests().items() if engine.reads_exports)
        return [Path(location) for request in requests for location in request.locations]

    def applicable_options(self) -> set[str]:
        """Return the names of the options that have an effect on this world."""
        names = {
            name for engine, request in self.requests().items() for name in engine.applicable_options(request)
        }
        is_overlay = 0 < len(self.exports) < len(self.locations)
        return names | {each.name for each in Pairing.described() if is_overlay}

    def without_idle_fields(self) -> "Source":
        """Return the source without those of an older file's `before_stored` values that have no effect."""
        defaults = {
            name: getattr(type(group), name)
            for group in self.groups
            for name in group.before_stored
            if name in group.changed()
        }
        idle = defaults.keys() - self.applicable_options() if defaults else ()
        return self.with_options(**{name: defaults[name] for name in idle}) if idle else self

    def open(self, progress: Progress = silent) -> World:
        """Open the world. An export that is named beside another world is laid over it."""
        if not self.locations:
            return replace(self, locations=_DEFAULT).open(progress)
        requests = sorted(self.requests().items(), key=lambda pair: pair[0].reads_exports)
        self._require_one_world(requests)
        try:
            world, *exports = (engine.open(request, progress) for engine, request in requests)
        except NeedsOption as question:
            if not self.restored or question.assumed is None:
                raise
            world = self.with_options(**{question.option: question.assumed}).open(progress)
            cause = f"{question.reason}; the saved view assumes {flag(question.option, question.assumed)}"
            return replace(world, problems=(*world.problems, warning(cause, question.problem.file)))
        world, pairing = with_knobs(world, dict(self.knobs)), self.options(Pairing)
        if exports:
            return overlay(world, exports[0], dict(pairing.pairs), pairing.gain, pairing.offset)
        return world

    def _require_one_world(self, requests: list[tuple[Engine, OpenRequest]]) -> None:
        detected = {location for _, request in requests for location in request.locations}
        if unknown := [location for location in map(locate, self.locations) if location not in detected]:
            *titles, last = (engine.title for engine in engines() if not engine.transient)
            raise InputError(f"is not {'; '.join(titles)}; or {last}", str(unknown[0]))
        exports = [
            place for engine, request in requests if engine.reads_exports for place in request.locations
        ]
        if len(exports) > 1:
            raise InputError("give one raster, or else the folder that holds them all", str(exports[1]))
        others = [(engine, request) for engine, request in requests if not engine.reads_exports]
        for engine, request in others:
            if not engine.stacks and len(self.locations) - len(exports) > 1:
                raise InputError(
                    f"is {engine.title}, which cannot be stacked with another world", request.path.name
                )
        if len(others) > 1:
            raise InputError("cannot be stacked on a world of another kind", others[1][1].path.name)

    @classmethod
    def __get_pydantic_core_schema__(cls, _: Any, handler: Any) -> core_schema.CoreSchema:
        """A source is stored with each group of options under its own key."""
        stored = handler.generate_schema(_stored_form())
        write = core_schema.plain_serializer_function_ser_schema(_to_stored, return_schema=stored)
        return core_schema.no_info_after_validator_function(_from_stored, stored, serialization=write)


@cache
def _stored_form() -> Any:
    own: list[Any] = [("locations", Items[str], _DEFAULT), ("seed", str | None, None)]
    own += [("knobs", Items[tuple[str, float]], ())]
    groups = [(kind.key, _stored_group(kind), kind(**kind.before_stored)) for kind in option_groups()]
    return make_dataclass("Source", [*own, *groups], frozen=True)


def _stored_group(kind: type[Options]) -> Any:
    def completed(values: object) -> object:
        return {**kind.before_stored, **values} if isinstance(values, dict) else values

    return Annotated[kind, BeforeValidator(completed)] if kind.before_stored else kind


def _to_stored(source: Source) -> Any:
    return _stored_form()(source.locations, source.seed, source.knobs, *map(source.options, option_groups()))


def _from_stored(stored: Any) -> Source:
    groups = (getattr(stored, kind.key) for kind in option_groups())
    changed = frozenset(group for group in groups if group.changed())
    source = Source(stored.locations, stored.seed, stored.knobs, changed, restored=True)
    # What other locations hold is known only when they are opened.
    return source.without_idle_fields() if all(map(is_bundled, source.locations)) else source


def is_bundled(location: str) -> bool:
    """Whether the text is a name, which means the same world in any folder, and not a path."""
    return location in bundled_worlds() or engine_for(location) is not None


def root_of(path: Path) -> Path:
    """Return the world that a file stands for, such as the pack of a script. Other paths stay as they are."""
    return next(filter(None, (engine.root(path) for engine in engines())), path)


def locate(location: str) -> Location:
    """Return a world's folder or file, or its name if it has none. Raises `InputError` if it is missing."""
    bundled = bundled_worlds()
    if is_bundled(location):
        return bundled.get(location, location)
    path = Path(os.path.abspath(os.path.expanduser(location)))  # noqa: PTH100, PTH111 - a link keeps its name
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name that is too long
        hint = did_you_mean(location, bundled) or f"; the bundled worlds are {', '.join(bundled)}"
        raise InputError(f"there is no such file or folder{hint}", location)
    return root_of(path)
