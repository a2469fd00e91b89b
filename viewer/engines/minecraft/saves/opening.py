"""Opening a stack that holds a save: its chunks, and its seed's world if that can be mapped."""

from collections.abc import Sequence
from dataclasses import fields, replace
from functools import cache
from pathlib import Path

from viewer.core.problems import InputError, Problem, Severity, did_you_mean, note, warning
from viewer.core.progress import Progress, part
from viewer.core.world import World
from viewer.engines.engine import Location
from viewer.engines.minecraft.locations import BUILT_IN, LEVEL, resource_folders
from viewer.engines.minecraft.options import MinecraftOptions
from viewer.engines.minecraft.packs.mods import is_enabled_as
from viewer.engines.minecraft.packs.versions import version_named
from viewer.engines.minecraft.saves.chunks import CHUNK, REGION, SavedChunks, open_chunks
from viewer.engines.minecraft.saves.folders import SavedDimension, dimensions_at, save_root
from viewer.engines.minecraft.saves.kernels.layout import Fact
from viewer.engines.minecraft.saves.layers import STATUS, VERSION
from viewer.engines.minecraft.saves.level import Level, known_version, read_level, read_save
from viewer.engines.minecraft.saves.region_file import SIDE
from viewer.engines.minecraft.saves.releases import LAST_KNOWN, MULTI_NOISE_FROM, release_of
from viewer.engines.minecraft.saves.world import OpenedSave, SaveInputs
from viewer.engines.minecraft.world import MinecraftWorld, open_minecraft
from viewer.engines.minecraft.worldgen.dimension import dimension_id


def open_save(
    stack: Sequence[Location], save: Path, seed: int | None, options: MinecraftOptions, progress: Progress
) -> World:
    """Open a stack, of which `save` is one location. A save without chunks gives only its seed's world."""
    dimensions = dimensions_at(save)
    dimension = _chosen(dimensions, options.dimension)
    level, notes = _level_of(dimension) if dimension else (None, [])
    chunks = open_chunks(dimension, level, part(progress, 0, 0.6)) if dimension else None
    if not (dimension and chunks and chunks.regions):
        return _without_chunks(stack, save, dimensions, chunks, seed, options, progress)
    progress(0.6, "Reading the seed's world")
    options = replace(options, dimension=dimension.id)
    own, shown, why_not = _seed_worlds(stack, save, chunks, level, seed, options)
    if shown is None and not notes:
        notes = [note(f"Only the saved chunks are shown, and not the seed's biomes: {why_not}")]
    elif level and (level.data_version or 0) > LAST_KNOWN:
        notes.append(
            note(f"The save is newer than {release_of(LAST_KNOWN)}, whose biomes are shown for its seed")
        )
    added = () if shown else (Path(each).name for each in stack if each != save)
    unread = tuple(warning(f"could not be laid over the save: {why_not}", each) for each in added)
    name = save.name if save.is_file() else dimension.root.name

    @cache
    def own_in(version: str) -> MinecraftWorld | None:
        earlier = replace(_unchanged(options), game_version=version)
        places: list[Location] = [level.folder, *_enabled_mods(own, level, stack)] if level else [BUILT_IN]
        return _attempt(places, own.seed if own else None, earlier)[0]

    opened = OpenedSave(name, chunks, tuple(dimensions), own, own_in, (*notes, *unread), unread)
    if shown is None:
        world: World = opened.alone(level.seed if level else None)
    else:
        inputs = {field.name: getattr(shown.inputs, field.name) for field in fields(shown.inputs)}
        world = opened.over(replace(shown, inputs=SaveInputs(**inputs, save=opened)))
    _meet_names(world, chunks)
    return world


def _chosen(dimensions: dict[str, SavedDimension], typed: str) -> SavedDimension | None:
    """Return the dimension that is asked for. Without chunks in the overworld, the default is another."""
    wanted = dimension_id(typed)
    for id, dimension in dimensions.items():
        if id == wanted or typed.lower() in (id.lower(), id.lower().rpartition(":")[2]):
            return dimension
    return None if typed else next(iter(dimensions.values()), None)


def _level_of(dimension: SavedDimension) -> tuple[Level | None, list[Problem]]:
    """Read the save's records. Its chunks can do without them, so a fault in them is only a warning."""
    try:
        return read_level(folder, dimension.id) if (folder := dimension.level_folder) else None, []
    except InputError as error:
        cause = f"{error.problem.cause}, so only the saved chunks are shown"
        return None, [replace(error.problem, cause=cause, severity=Severity.WARNING)]


def _without_chunks(
    stack: Sequence[Location],
    save: Path,
    dimensions: dict[str, SavedDimension],
    chunks: SavedChunks | None,
    seed: int | None,
    options: MinecraftOptions,
    progress: Progress,
) -> MinecraftWorld:
    folder = chunks.dimension.root if chunks else save_root(save)
    try:
        if save.is_file() or not (folder / LEVEL).is_file():
            raise InputError("holds no chunks", save.name)
        world = open_minecraft(
            [folder if each == save else each for each in stack], seed, options, progress=progress
        )
    except InputError:
        if chunks and chunks.unread:
            raise InputError(chunks.unread[0].cause, chunks.unread[0].file) from None
        if chunks or not dimensions:
            raise
        known = [id.removeprefix("minecraft:") for id in dimensions]
        hint = did_you_mean(options.dimension, known) or f"; it has some in {', '.join(known)}"
        raise InputError(f"has no chunks in the dimension {options.dimension!r}{hint}", save.name) from None
    unread = chunks.unread if chunks else ()
    return replace(world, problems=(*world.problems, *unread), unread=(*world.unread, *unread))


def _seed_worlds(
    stack: Sequence[Location],
    save: Path,
    chunks: SavedChunks,
    level: Level | None,
    seed: int | None,
    options: MinecraftOptions,
) -> tuple[MinecraftWorld | None, MinecraftWorld | None, str]:
    """Return the save's own world, the one to show with the user's changes, and why there is none."""
    others, own_seed = [each for each in stack if each != save], level.seed if level else None
    plain = _unchanged(options)
    is_changed = bool(others) or options != plain or seed not in (None, own_seed)
    if options.game_version:
        version_named(options.game_version)
    if level and not level.is_before_1_18:
        own, why_not = _attempt([level.folder], None, plain)
        whole = [level.folder if each == save else each for each in stack]
        if not is_changed:
            return own, own, why_not
        shown, why_not = (open_minecraft(whole, seed, options), "") if own else _attempt(whole, seed, options)
        if mods := _enabled_mods(shown, level, stack):
            own = _attempt([level.folder, *mods], None, plain)[0] or own
        if not own and seed in (None, own_seed) and not (options.game_version or options.preset):
            own = shown  # the added packs are what it lacked
        return own, shown, why_not
    if (seed := own_seed if seed is None else seed) is None:
        return None, None, "there is no level.dat; give the seed with --seed"
    newest = int(chunks.at(chunks.typical).facts[:, Fact.DATA_VERSION].max())
    own = None
    if level is None and newest >= MULTI_NOISE_FROM:  # bare regions, whose seed the user knows
        own, why_not = _attempt([f"{BUILT_IN}:{known_version(newest)}"], seed, plain)
        if not others and options == plain:
            return own, own, why_not
    elif not is_changed:
        return None, None, "the save is from before 1.18, when the game placed biomes in another way"
    return own, *_attempt(others or [BUILT_IN], seed, options)


def _unchanged(options: MinecraftOptions) -> MinecraftOptions:
    """Return the options without those by which the user changes a save's generator."""
    return replace(options, game_version=None, preset=None, inner_pack=())


def _enabled_mods(world: MinecraftWorld | None, level: Level, stack: Sequence[Location]) -> list[Path]:
    """Return the world's mods and packs that the save has enabled but does not hold. They are no change."""
    if world is None:
        return []
    absent = read_save(level.folder, world.dimension).absent
    enabled = [pack for pack in world.inputs.stack.packs if any(is_enabled_as(pack, name) for name in absent)]
    checkouts = [path for path in map(Path, stack) if resource_folders(path)]
    places = (
        next((path for path in checkouts if pack.origin.is_relative_to(path.resolve())), pack.origin)
        for pack in enabled
        if pack.origin
    )
    return list(dict.fromkeys(places))


def _attempt(
    stack: Sequence[Location], seed: int | None, options: MinecraftOptions
) -> tuple[MinecraftWorld | None, str]:
    try:
        return open_minecraft(stack, seed, options), ""
    except InputError as error:
        return None, error.problem.shared().cause


def _meet_names(world: World, chunks: SavedChunks) -> None:
    """Give the layers of names their categories: all of a small save's, and the usual ones of a large one."""
    if chunks.is_large:
        world.sample_points([STATUS, VERSION], *(CHUNK * chunks.typical).T.tolist())
    for x, z in () if chunks.is_large else chunks.regions:
        world.sample([STATUS, VERSION], REGION * x, REGION * z, SIDE, SIDE, CHUNK)
