"""`seamscope conflicts`: what packs and claims do to each other's biomes."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from viewer.cli.options import Json
from viewer.cli.source_options import takes_source
from viewer.cli.terminal import print_json, print_tables, progress_bar, report_problems
from viewer.core.problems import InputError
from viewer.core.progress import Progress, part
from viewer.core.saving import check_new_folder, save_new
from viewer.core.system_libraries import require_qt
from viewer.engines.minecraft import MinecraftEngine
from viewer.engines.minecraft.mods.options import ModOptions
from viewer.engines.source import Source

if TYPE_CHECKING:
    from viewer.engines.minecraft.mods.comparison import RemedyResult
    from viewer.engines.minecraft.mods.findings import Diagnosis
    from viewer.engines.minecraft.world import MinecraftWorld


@partial(takes_source, used=[ModOptions])
def conflicts(
    source: Source,
    compare: Annotated[bool, Option("--compare", help="Also compare the remedies side by side.")] = False,
    report: Annotated[
        Path | None, Option(metavar="FILE", help="Also write a report with maps: .html, .pdf or .md.")
    ] = None,
    derive: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Save each pack's biomes as a claims file that you can edit."),
    ] = None,
    json: Json = False,
) -> None:
    """Find Minecraft biomes that get in each other's way.

    Name all the packs, mods or claims files. Exits with 1 if there are conflicts, or if something could not
    be read.

        seamscope conflicts a.zip b.jar
        seamscope conflicts desert-mods --report conflicts.html
    """
    from viewer.engines.minecraft.mods import comparison
    from viewer.engines.minecraft.mods.diagnosis import diagnose
    from viewer.engines.minecraft.mods.export import derived_files
    from viewer.report.destination import check_destination

    source = source if source.locations else replace(source, locations=("minecraft",))
    if report:
        require_qt(window=False)
        from viewer.report.files import report_format

        report_format(report)  # a wrong name is refused before the work, not after it
        if not (derive and report.parent.resolve() == derive.resolve()):  # which is made first
            check_destination(report, [source])
    if derive:
        check_new_folder(derive)
    with progress_bar() as progress:
        world = open_minecraft_world(source, progress)
        if derive:
            save_new(derived_files(world), derive)
        if report:
            check_destination(report, inputs=world.files)
        found = diagnose(world, part(progress, 0, 0.3))
        wanted = compare or (report and comparison.is_comparable(world))
        outcomes = comparison.compare(world, part(progress, 0.3, 0.9)) if wanted else []
        if report:
            _write_report(report, source, world, found, outcomes, part(progress, 0.9, 1))
    report_problems(world.problems)
    if json:
        remedies = {"remedies": comparison.comparison_json(outcomes)} if outcomes else {}
        print_json({"world": world.name, "seed": str(world.seed), **found.to_json(), **remedies})
    else:
        print_tables([*found.tables(), *(comparison.comparison_tables(outcomes) if outcomes else [])])
        print(f"{world.name}: {found.verdict}")
    raise Exit(int(not found.passed))


def open_minecraft_world(source: Source, progress: Progress) -> "MinecraftWorld":
    from viewer.app.warm_up import open_ready
    from viewer.engines.minecraft.world import MinecraftWorld

    if [type(engine) for engine in source.requests()] != [MinecraftEngine]:
        raise InputError("give Minecraft packs or claims files", ", ".join(source.locations))
    world = open_ready(source, progress)
    if not isinstance(world, MinecraftWorld):
        raise InputError("has no biome list, since its seed cannot be mapped", world.name)
    return world


def _write_report(
    path: Path,
    source: Source,
    world: "MinecraftWorld",
    found: "Diagnosis",
    outcomes: "list[RemedyResult]",
    progress: Progress,
) -> None:
    from viewer.engines.minecraft.mods.report_entries import comparison_entry, diagnosis_entry
    from viewer.render.loaded_view import LoadedView
    from viewer.render.qt.headless import start_headless
    from viewer.render.recipe import RenderRequest
    from viewer.render.state import ViewState
    from viewer.report.building import collected_report
    from viewer.report.engine_entries import draw_entry
    from viewer.report.figures import OVERVIEW_SIZE, FigureRenderer
    from viewer.report.files import write_report

    start_headless()
    request = RenderRequest(LoadedView(world, ViewState(source.absolute())), *OVERVIEW_SIZE)
    renderer = FigureRenderer()
    outlines = [diagnosis_entry(world, found), *([comparison_entry(outcomes)] if outcomes else [])]
    entries = [draw_entry(renderer, request, outline, progress) for outline in outlines]
    write_report(collected_report(f"Mod biomes in {world.name}", entries, request), renderer.images, path)
