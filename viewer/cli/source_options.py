"""The arguments that say which world is meant. `@takes_source` gives them to a command."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from viewer.cli.terminal import warn
from viewer.core.parsing import parse_block, parse_float
from viewer.core.problems import InputError
from viewer.engines.minecraft.mods.options import ModOptions, Remedy

if TYPE_CHECKING:
    from viewer.engines.source import Source


def _raster(help: str, *flags: str, metavar: str | None = None) -> Any:
    return Option(*flags, help=help, metavar=metavar, rich_help_panel="Rasters", show_default=False)


def _game(help: str, metavar: str) -> Any:
    return Option(help=help, metavar=metavar, rich_help_panel="Minecraft", show_default=False)


def _mods(help: str, *flags: str, metavar: str | None = None) -> Any:
    return Option(*flags, help=help, metavar=metavar, rich_help_panel="Mod biomes", show_default=False)


def _source(
    worlds: Annotated[
        list[str] | None,
        Argument(
            metavar="WORLD...",
            help="broad, classic, minecraft[:VERSION], a pack, jar, save, claims, raster or tile folder.",
        ),
    ] = None,
    seed: Annotated[str | None, Option("--seed", metavar="SEED", help="In place of the world's own.")] = None,
    knobs: Annotated[
        list[str] | None,
        Option("--set", metavar="KNOB=VALUE", help="Turn a knob, for this run only. Repeats."),
    ] = None,
    origin: Annotated[tuple[str, str] | None, _raster("The north-west block.", metavar="X Z")] = None,
    blocks_per_pixel: Annotated[int | None, _raster("The side of a pixel.", metavar="N")] = None,
    flip_x: Annotated[bool, _raster("Mirror east and west.", "--flip-x/--no-flip-x")] = False,
    flip_z: Annotated[bool, _raster("Mirror north and south.", "--flip-z/--no-flip-z")] = False,
    tile_order: Annotated[
        str | None, _raster("How tile indexes grow, such as east-north.", metavar="WAYS")
    ] = None,
    shared_edges: Annotated[bool | None, _raster("Whether tiles repeat their neighbours' edges.")] = None,
    no_data: Annotated[float | None, _raster("A value that means none.", metavar="VALUE")] = None,
    categorical: Annotated[bool | None, _raster("Whether the values are ids.")] = None,
    raw_size: Annotated[tuple[int, int] | None, _raster("Of a headerless file.", metavar="W H")] = None,
    raw_type: Annotated[str | None, _raster("Such as uint16 or float32.", metavar="TYPE")] = None,
    byte_order: Annotated[str | None, _raster("little or big.", metavar="ORDER")] = None,
    pair: Annotated[
        list[str] | None, _raster("Subtract this pack layer from this export.", metavar="EXPORT=LAYER")
    ] = None,
    gain: Annotated[float, _raster("Multiplies an export before its pack is subtracted.", metavar="N")] = 1.0,
    offset: Annotated[float, _raster("Is added after the gain.", metavar="N")] = 0.0,
    game_version: Annotated[str | None, _game("In place of the lowest pack's.", "VERSION")] = None,
    preset: Annotated[str | None, _game("normal, large_biomes, amplified or a pack's own.", "ID")] = None,
    dimension: Annotated[str, _game("overworld, nether or a pack's own.", "ID")] = "overworld",
    depth: Annotated[float, _game("The depth parameter where no y is given. Default: 0.", "N")] = 0.0,
    remedy: Annotated[
        Remedy, _mods("For claims: naive, allocate, regions or terrablender.", metavar="NAME")
    ] = ModOptions.remedy,
    vanilla_weight: Annotated[
        int, _mods("Against those of claims and regions. Default: 10.", metavar="N")
    ] = ModOptions.vanilla_weight,
    vanilla_floor: Annotated[
        float, _mods("The least share that allocation leaves vanilla. Default: 0.25.", metavar="SHARE")
    ] = ModOptions.vanilla_floor,
    balance: Annotated[
        bool, _mods("Allocate exact shares, though cuts then move.", "--balance/--no-balance")
    ] = False,
    region_size: Annotated[int, _mods("From 2 to 6. Default: 3.", metavar="N")] = ModOptions.region_size,
    merge: Annotated[bool, _mods("Take the packs' biome lists as claims.", "--merge/--no-merge")] = False,
) -> "Source":
    from viewer.engines.minecraft import MinecraftOptions
    from viewer.engines.raster.options import RasterOptions
    from viewer.engines.source import Pairing, Source

    raster = RasterOptions(
        origin=origin and (parse_block(origin[0]), parse_block(origin[1])),
        blocks_per_pixel=blocks_per_pixel,
        flip_x=flip_x,
        flip_z=flip_z,
        tile_order=tile_order,
        byte_order=byte_order,
        no_data=no_data,
        raw_size=raw_size,
        raw_type=raw_type,
        shared_edges=shared_edges,
        categorical=categorical,
    )
    return Source(
        tuple(worlds or ()),
        seed,
        raster,
        Pairing(tuple(_sides("--pair", text) for text in pair or ()), gain, offset),
        MinecraftOptions(game_version, preset, dimension, depth),
        tuple(map(_knob, knobs or ())),
        ModOptions(remedy, vanilla_weight, vanilla_floor, balance, region_size, merge),
    )


def takes_source(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces a command's first parameter, a `Source`, by the arguments that make one."""
    shared = inspect.signature(_source).parameters
    _, *own = inspect.signature(command).parameters.values()

    @wraps(command)
    def run(context: Context, **values: Any) -> None:
        origins = {name: context.get_parameter_source(name) for name in shared}
        given = frozenset(name for name, origin in origins.items() if origin and origin.name == "COMMANDLINE")
        source = replace(_source(**{name: values.pop(name) for name in shared}), given=given)
        if source.locations and command.__name__ != "view":  # whose locations may be saved views
            warn_of_unused_options(source, merges=command.__name__ in ("conflicts", "allocate"))
        command(source, **values)

    context = inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=Context)
    parameters = [context, *(each.replace(kind=context.kind) for each in (*own, *shared.values()))]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def warn_of_unused_options(source: "Source", merges: bool = False) -> None:
    """Names each option that does not apply to this kind of world. `merges` is for commands on mods."""
    from viewer.engines.raster.options import flag

    def unused(group: str, need: str, applies: Callable[[], object]) -> None:
        if (names := source.options_set(group)) and not applies():
            for name in names:
                warn(f"{flag('pair' if name == 'pairs' else name)} has no effect without {need}")

    unused("raster", "a raster", lambda: source.rasters)
    unused("pairing", "a raster over a world", lambda: 0 < len(source.rasters) < len(source.locations))
    unused("minecraft", "a Minecraft world", lambda: source.is_minecraft)
    unused(
        "mods",
        "claims, or Minecraft packs to merge",
        lambda: source.claims or (source.is_minecraft and (merges or "merge" in source.options_set("mods"))),
    )
    if source.seed is not None and 0 < len(source.rasters) == len(source.locations):
        warn("--seed has no effect on a raster")


def _sides(flag: str, text: str) -> tuple[str, str]:
    name, equals, value = text.rpartition("=")
    if not equals:
        raise InputError(f"{flag} needs two sides joined by =, which {text!r} has not")
    return name.strip(), value.strip()


def _knob(text: str) -> tuple[str, float]:
    name, value = _sides("--set", text)
    return name, parse_float(value)
