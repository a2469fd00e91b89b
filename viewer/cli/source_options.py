"""The arguments that say which world is meant. `@takes_source` gives them to a command."""

import inspect
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import wraps
from typing import Annotated, Any

from typer import Argument, Option

from viewer.cli.help import WORLD_OPTIONS, explain_worlds
from viewer.cli.terminal import warn
from viewer.core.parsing import parse_float
from viewer.core.problems import InputError
from viewer.engines.options import OptionField, Options, parse_sides
from viewer.engines.registry import option_groups
from viewer.engines.source import Source

Command = Callable[..., None]
_KEYWORD = inspect.Parameter.KEYWORD_ONLY


def _option(flag: str, metavar: str, help: str) -> Any:
    return Option(flag, metavar=metavar, help=help, rich_help_panel=WORLD_OPTIONS)


def _source(
    worlds: Annotated[list[str] | None, Argument(metavar="WORLD")] = None,
    seed: Annotated[str | None, _option("--seed", "SEED", "Use this seed, not the world's own.")] = None,
    knobs: Annotated[
        list[str] | None, _option("--set", "KNOB=VALUE", "Change one of a pack's knobs, for this run only.")
    ] = None,
    help_worlds: Annotated[
        bool, Option("--help-worlds", callback=explain_worlds, is_eager=True, hidden=True)
    ] = False,
) -> Source:
    return Source(tuple(worlds or ()), seed, tuple(map(_knob, knobs or ())))


def takes_source(command: Command, *, used: Collection[type[Options]] = (), warns: bool = True) -> Command:
    """Replace a command's first parameter, a `Source`, by the arguments that make one.

    It `warns` of options that have no effect on the world, unless the command itself has `used` their group.
    """
    shared = inspect.signature(_source).parameters
    _, *own = inspect.signature(command).parameters.values()

    @wraps(command)
    def run(**values: Any) -> None:
        typed = {each: values.pop(each.name) for kind in option_groups() for each in kind.described()}
        given = {each.name: _value(each, words) for each, words in typed.items() if words not in (None, [])}
        source = _source(**{name: values.pop(name) for name in shared})
        source = replace(source.with_options(**given), given=frozenset(given))
        if source.locations and warns:
            warn_of_unused_options(source, used)
        command(source, **values)

    parameters = [*(each.replace(kind=_KEYWORD) for each in (*own, *shared.values())), *_engine_flags()]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def warn_of_unused_options(source: Source, used: Collection[type[Options]] = ()) -> None:
    """Name each option that was set but does not apply to this world."""
    for kind in option_groups():
        for each in source.options_set(kind):
            if kind not in used and each.name not in source.applicable_options():
                warn(f"{each.flag} has no effect without {each.about.needs or kind.needs}")
    if source.seed is not None and 0 < len(source.exports) == len(source.locations):
        warn("--seed has no effect on a raster")


def _engine_flags() -> Iterator[inspect.Parameter]:
    """One parameter for each option of every engine. Values arrive as text, since they may be of any size."""
    for kind in option_groups():
        for each in kind.described():
            words: Any = list[str] if each.repeats else str
            if each.word_count > 1:
                words = tuple[(str,) * each.word_count]  # type: ignore[misc]
            is_switch = each.type is bool
            info = Option(
                f"{each.flag}/--no-{each.flag[2:]}" if is_switch else each.flag,
                help=each.about.help,
                metavar=each.about.metavar or None,
                rich_help_panel=kind.title,
            )
            annotation = Annotated[(bool if is_switch else words) | None, info]  # type: ignore[valid-type]
            yield inspect.Parameter(each.name, _KEYWORD, default=None, annotation=annotation)


def _value(option: OptionField, typed: Any) -> Any:
    if isinstance(typed, bool):
        return typed
    return option.value_of([typed] if isinstance(typed, str) else typed)


def _knob(text: str) -> tuple[str, float]:
    try:
        name, value = parse_sides(text)
    except InputError as error:
        raise InputError(f"--set {error}") from None
    return name, parse_float(value)
