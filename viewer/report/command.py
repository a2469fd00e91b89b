"""The command that draws a shot again, and the view that plain flags describe."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from viewer.core.problems import InputError
from viewer.core.world import World
from viewer.engines.source import Source
from viewer.render.layer_statistics import value_ranges
from viewer.render.panes import overview_layers
from viewer.render.recipe import Recipe, RenderRequest
from viewer.render.state import OVER_CLAY, ViewState, first_layers
from viewer.render.style import Mode
from viewer.render.view_kinds import Light, Orbit, PaneContent, Panes, ViewKind

_FLAGS = {Mode.COLOR: "--layer", Mode.SHADE: "--shade", Mode.CONTOURS: "--contours"}
_BARE = re.compile(r"[\w+=:./-]+")
# What sh, PowerShell or cmd acts on even between double quotes. PowerShell takes curly quotes for straight.
_ACTIVE = re.compile(r'["$`!\\“”„\x00-\x1f]|%.*%')


def with_flags(
    state: ViewState, world: World, layers: Sequence[tuple[str, Mode]], grids: Iterable[str]
) -> ViewState:
    """Add these grids and layers to a view. If none is in colour, the world's usual ones lie beneath.

    Panes of layers keep the order in which they are given, and by default are the terrain and the main masks.
    """
    light = state.light
    by_layer = state.kind is ViewKind.PANES and state.panes.content is PaneContent.LAYERS
    for text in grids:
        state = state.with_grid(world, text)
    colored = state.styles or any(mode is Mode.COLOR for _, mode in layers)
    wanted = [
        *([] if colored else overview_layers(world, state) if by_layer else first_layers(world)),
        *layers,
    ]
    state = state.with_layers(world, value_ranges(world, [name for name, _ in wanted]), wanted)
    if by_layer:
        order = {
            entry: number
            for number, entry in enumerate(sorted(wanted, key=lambda each: each[1] in OVER_CLAY))
        }
        styles = sorted(state.styles, key=lambda style: order.get((style.layer, style.mode), -1))
        state = replace(state, styles=tuple(styles))
    return state.with_light(world, light) if light else state


def plain_arguments(request: RenderRequest, recipe: Recipe) -> tuple[str, ...]:
    """The flags that give the very same picture, or none if there is more to it than flags can say."""
    view, world, source = recipe.view, request.view.world, recipe.view.source
    styles, (x, z) = tuple(style for style in view.styles if style.visible), view.camera.block
    layers = [(style.layer, mode) for mode in _FLAGS for style in styles if style.mode is mode]
    grids = tuple(level.name for level in view.levels(world) if level.name in view.grids)
    named = Source(source.locations, source.seed, knobs=source.knobs)
    plain = ViewState(named, view.camera.at(x, z), y=view.y, ticks_only=view.ticks_only)
    view = _as_flagged(view)
    plain = replace(plain, kind=view.kind, light=view.light, panes=view.panes, orbit=view.orbit)
    try:
        world.require_inside(x, z)
        plain = with_flags(plain, world, layers, grids)
    except InputError:  # such as one of the user's own grids
        return ()
    corners = {(each.left, each.top) for each in (request.viewport, request.showing(plain).viewport)}
    as_drawn = replace(view, camera=plain.camera, styles=styles, grids=grids, bindings=())
    if as_drawn != plain or len(corners) > 1 or request.ratio != 1:
        return ()
    return (
        *source.locations,
        *(["--seed", source.seed] if source.seed else []),
        *(word for name, value in source.knobs for word in ("--set", f"{name}={value!r}")),
        *map(str, ("--center", x, z, "--size", request.width, request.height, "--scale", view.camera.scale)),
        *([] if view.y is None else ["--y", str(view.y)]),
        *(word for name, mode in layers for word in (_FLAGS[mode], name)),
        *(word for name in grids for word in ("--grid", name)),
        *(["--ticks"] if view.ticks_only and grids else []),
        *_kind_flags(view),
        *([] if request.captioned else ["--bare"]),
    )


def _as_flagged(view: ViewState) -> ViewState:
    """Reset the settings that a view's kind does not use, as flags would leave them."""
    by_seed = view.kind is ViewKind.PANES and view.panes.content is PaneContent.SEEDS and view.panes.seeds
    orbit = view.orbit if view.kind is ViewKind.TERRAIN else Orbit()
    return replace(view, panes=view.panes if by_seed else Panes(), orbit=orbit)


def _kind_flags(view: ViewState) -> Iterator[str]:
    if view.kind is ViewKind.PANES:
        yield "--panes"
        yield from (word for seed in view.panes.seeds for word in ("--pane-seed", str(seed)))
    elif view.kind is ViewKind.BORDERS:
        yield "--borders"
    elif view.kind is ViewKind.TERRAIN:
        yield from ("--3d", _number(view.orbit.turn), _number(view.orbit.tilt))
        if view.orbit.exaggeration != Orbit.exaggeration:
            yield from ("--exaggeration", _number(view.orbit.exaggeration))
    if light := view.light:
        yield from ("--light", _number(light.azimuth), _number(light.elevation))
        if light.strength != Light.strength:
            yield from ("--relief", _number(light.strength))
        yield from ["--no-shadows"] * (not light.shadows) + ["--clay"] * light.clay


def _number(value: float) -> str:
    return repr(value).removesuffix(".0")


def quoted(word: str) -> str:
    """Quote a word so that sh, PowerShell and cmd all read it as it is, or else at least sh does."""
    if _BARE.fullmatch(word):
        return word
    if _ACTIVE.search(word):
        return "'" + word.replace("'", "'\\''") + "'"
    return f'"{word}"'


def render_command(flags: Sequence[str], recipe: Recipe, file: str, number: int) -> str:
    """Write a shot's command, for a folder that holds the world and the report `file`.

    Without `flags`, which say everything, it takes the view from the report.
    """
    if recipe.view.source.is_transient:  # no command can open it
        return ""
    own = recipe.view.source.locations
    before = [name for name in recipe.stand_ins if name not in own]
    arguments = flags or (
        *own,
        *(word for name in before for word in ("--before", name)),
        *("--view", file, "--shot", str(number)),
    )
    return " ".join(map(quoted, ["seamscope", "render", *arguments, "--out", f"shot-{number}.png"]))
