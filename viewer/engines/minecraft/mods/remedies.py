"""A world with mods in it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from viewer.core.problems import InputError, Problem, Severity
from viewer.core.progress import Progress, silent
from viewer.engines.minecraft.climate.model import ParameterList, Region, Regions
from viewer.engines.minecraft.mods.allocation import allocated, deferring, piled
from viewer.engines.minecraft.mods.claims import Mod, claims_of, derived_mod
from viewer.engines.minecraft.mods.claims_file import MAX_CLAIMS, read_mod
from viewer.engines.minecraft.mods.climates import PLANNING_SEEDS, Climates, sampled_climate
from viewer.engines.minecraft.mods.locations import claims_files, passed_over
from viewer.engines.minecraft.mods.modding import Claimed, Modding, unclaimed
from viewer.engines.minecraft.mods.options import ModOptions, Remedy
from viewer.engines.minecraft.world import MinecraftWorld

MAX_REGIONS = 60  # the search tables of more might not fit their cache
MAX_WISH_BOXES = 50_000


def known_lists(world: MinecraftWorld) -> list[ParameterList]:
    """The lists whose biomes a claim can be like."""
    return [each for each in (world.vanilla_parameters(), world.modding.base) if each]


def derived_mods(world: MinecraftWorld) -> list[Mod]:
    """A mod for each pack whose list differs from vanilla."""
    vanilla = world.vanilla_parameters()
    mods = {each.pack: derived_mod(each, vanilla) for each in world.pack_parameters()}
    return [mod for mod in mods.values() if mod.claims]


def with_claims(
    world: MinecraftWorld, places: Sequence[Path], options: ModOptions, progress: Progress = silent
) -> MinecraftWorld:
    """The world with the mods of these places, each a claims file or a folder of them."""
    files = list({file.resolve(): file for place in places for file in claims_files(place)}.values())
    lists, mods = known_lists(world), derived_mods(world) if options.merge else []
    for file in files:
        progress(0, f"Reading {file.name}")
        mods.append(read_mod(file, lists, mods))
    _require_few(mods)
    setup = replace(
        world.modding,
        mods=tuple(mods),
        base=(options.merge and world.vanilla_parameters()) or world.modding.base,
        names=tuple(place.name for place in places),
        files=tuple(dict.fromkeys([*places, *files])),
        skipped=tuple(entry for place in places for entry in passed_over(place, files)),
    )
    return _remedied(world, setup, options, progress)


def _require_few(mods: Sequence[Mod]) -> None:
    count = boxes = 0
    for mod in mods:
        for claim in mod.claims:
            count, boxes = count + 1, boxes + len(claim.wish)
            if count > MAX_CLAIMS or boxes > MAX_WISH_BOXES:
                cause = f"there may be at most {MAX_CLAIMS:,} claims, with {MAX_WISH_BOXES:,} boxes in all"
                raise InputError(cause, mod.file, claim.line)


def with_options(world: MinecraftWorld, options: ModOptions, progress: Progress = silent) -> MinecraftWorld:
    """The same mods under another remedy."""
    return world if options == world.modding.options else _remedied(world, world.modding, options, progress)


def _remedied(
    world: MinecraftWorld, setup: Modding, options: ModOptions, progress: Progress
) -> MinecraftWorld:
    base, claims, regions = setup.base, setup.claims, None
    if not claims:
        lists = [unclaimed(base)]
    elif options.remedy is Remedy.NAIVE:
        lists = [piled(world, base, claims)]
    else:
        progress(0, "Sampling the climate")
        climates = Climates(base, sampled_climate(world, PLANNING_SEEDS))
        if options.remedy is Remedy.ALLOCATE:
            lists = [allocated(world, base, claims, climates, options, progress)]
        else:
            lists, regions = _regions(world, setup, climates, options, progress)
    problems = tuple(_warnings(setup, options))
    return world.with_mods(
        replace(setup, regions=regions, problems=problems, options=options, lists=tuple(lists))
    )


def _warnings(setup: Modding, options: ModOptions) -> Iterator[Problem]:
    for mod in setup.mods:
        for claim in mod.claims:
            if not len(claim.wish):
                cause = f"{claim.biome} cannot be placed: no climate fits all that it asks"
                yield Problem(cause, mod.file, claim.line, Severity.WARNING)
    is_raised = options.remedy is Remedy.ALLOCATE and options.vanilla_floor > ModOptions.vanilla_floor
    if is_raised and setup.claims and not setup.vanilla_competes:
        cause = (
            "vanilla has no floor where a pack replaces it; derive the claims, and delete their 'replaces'"
        )
        yield Problem(cause, severity=Severity.WARNING)


def _regions(
    world: MinecraftWorld, setup: Modding, climates: Climates, options: ModOptions, progress: Progress
) -> tuple[list[Claimed], Regions]:
    """Makes a region for each mod, in which it gets all that it wishes. Noise regions go by name."""
    mods = [mod for mod in setup.mods if mod.claims]
    if len(mods) > MAX_REGIONS:
        raise InputError(f"at most {MAX_REGIONS} mods can have regions, not {len(mods)}")
    if options.remedy is Remedy.REGIONS:
        mods.sort(key=lambda mod: mod.name)
    alone = replace(options, vanilla_weight=0, vanilla_floor=0.0)
    lists, regions = [unclaimed(setup.base)], [Region("vanilla", options.vanilla_weight, setup.base)]
    for number, mod in enumerate(mods):
        progress(number / len(mods), f"Making the list of {mod.name}")
        lists.append(allocated(world, setup.base, claims_of([mod]), climates, alone))
        # A pack may also remove entries, so none of its list defers to vanilla.
        own = lists[-1].parameters if mod.claims[0].source else deferring(world, lists[-1])
        regions.append(Region(mod.name, mod.region_weight, lists[-1].parameters, own))
    return lists, Regions(tuple(regions), options.region_size, options.remedy is Remedy.REGIONS)
