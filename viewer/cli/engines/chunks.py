"""`seamscope chunks`: the chunks that a save's findings affect, as CSV."""

from pathlib import Path
from typing import Annotated

from typer import Option

from viewer.analysis.seams import SeamKind, scan
from viewer.analysis.seams.kinds import saved_chunks
from viewer.app.warm_up import open_ready
from viewer.cli.source_options import takes_source
from viewer.cli.terminal import progress_bar, report_problems, warn
from viewer.core.problems import InputError
from viewer.engines.source import Source
from viewer.report.destination import check_destination

_KINDS = (SeamKind.WALL, *(rule.kind for rule in saved_chunks.RULES))


@takes_source
def chunks(
    source: Source,
    out: Annotated[Path, Option(metavar="FILE.csv", help="The list to write.")],
    kind: Annotated[
        list[str] | None,
        Option("--kind", metavar="KIND", help=f"List only this kind: {', '.join(_KINDS)}."),
    ] = None,
    finding: Annotated[
        list[int] | None, Option(metavar="NUMBER", help="List only the finding that seams gives this number.")
    ] = None,
) -> None:
    """List the faulty chunks of a Minecraft save.

    A tool such as MCA Selector can then delete them. Seamscope never changes the save.

        seamscope chunks saves/Home --kind damaged-chunk --out damaged.csv
    """
    from viewer.engines.minecraft.saves.pruning import ChunkList, is_faulty
    from viewer.engines.minecraft.saves.world import SavedWorld

    kinds = [" ".join(each.lower().replace("_", " ").replace("-", " ").split()) for each in kind or ()]
    if unknown := [each for each in kinds if each not in _KINDS]:
        raise InputError(f"--kind {unknown[0]}: the kinds are {', '.join(_KINDS)}")
    with progress_bar() as progress:
        world = open_ready(source, progress)
        if not isinstance(world, SavedWorld):
            raise InputError("is not a Minecraft save with chunks", world.name)
        check_destination(out, [source], world.files)
        found = scan(world, progress=progress)
        if beyond := [number for number in finding or () if not 1 <= number <= len(found.findings)]:
            raise InputError(
                f"--finding {beyond[0]}: there is no such finding among the {len(found.findings)}"
            )
        chosen = (
            each
            for number, each in enumerate(found.findings, 1)
            if (number in finding if finding else not each.intended if kinds else is_faulty(each))
            and each.kind in (kinds or _KINDS)
        )
        said = ChunkList.of(world.save.chunks, chosen).write(out)
    report_problems((*world.problems, *found.problems))
    for omission in found.omissions:
        warn(omission)
    if not (kinds or finding) and any(each.kind == SeamKind.WALL_TO_COME for each in found.findings):
        warn("the chunks at walls to come are sound, so they are listed only with --kind wall-to-come")
    print(said)
