"""`seamscope allocate`: a part of the climate for each claim, as a data pack."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from viewer.cli.engines.conflicts import open_minecraft_world
from viewer.cli.options import Json
from viewer.cli.source_options import takes_source
from viewer.cli.terminal import print_json, print_tables, progress_bar, report_problems, warn
from viewer.core.problems import InputError
from viewer.core.saving import check_new_pack, save_pack
from viewer.engines.minecraft.mods.locations import claims_among
from viewer.engines.minecraft.mods.options import ModOptions, Remedy
from viewer.engines.source import Source, locate


@partial(takes_source, used=[ModOptions])
def allocate(
    source: Source,
    out: Annotated[
        Path | None,
        Option(metavar="PACK", help="The new folder or zip to write. Without it, nothing is saved."),
    ] = None,
    json: Json = False,
) -> None:
    """Make a data pack that gives each mod's biomes their own room.

    Name claims files, or packs to merge. Exits with 1 if a claim cannot get its share.

        seamscope allocate desert-mods --balance --out desert.zip
        seamscope allocate a.zip b.zip --out merged.zip
    """
    from viewer.engines.minecraft.mods.export import advice, exported_files, require_claims
    from viewer.engines.minecraft.mods.shares import measure_shares

    if not source.locations:
        raise InputError("name the claims files, such as the example: seamscope allocate desert-mods")
    if out:
        check_new_pack(out)
    options = source.options(ModOptions)
    if "remedy" in source.given and options.remedy is Remedy.NAIVE:
        warn("--remedy naive has no effect here: the claims are allocated")
    remedy = options.remedy if options.remedy.has_regions else Remedy.ALLOCATE
    merge = options.merge or not claims_among(map(locate, source.locations))
    with progress_bar() as progress:
        world = open_minecraft_world(source.with_options(remedy=remedy, merge=merge), progress)
        require_claims(world)
        shares = measure_shares(world, progress)
        if out:
            progress(1, "Writing")
            save_pack(exported_files(world), out)
    report_problems(world.problems)
    if json:
        about = {
            "world": world.name,
            "game_version": world.version,
            "remedy": remedy,
            "out": out and str(out),
        }
        print_json({**about, "entries": len(world.parameters), "advice": advice(world), **shares.to_json()})
    else:
        print_tables([shares.table()])
        wrote = f"Wrote the {'regions' if remedy.has_regions else 'allocation'} to {out}. {advice(world)}"
        print(wrote if out else "Nothing was written; --out names a folder or zip.")
        if shares.impossible:
            print(shares.shortfall("--balance"))
    raise Exit(int(bool(shares.impossible)))
