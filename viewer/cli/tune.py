"""`seamscope tune`: fits knobs to targets."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from viewer.analysis import tuning
from viewer.analysis.coverage import Scope
from viewer.analysis.targets import Target, evaluation_json, load_targets, parse_targets, starter_text
from viewer.analysis.targets.reading import FILE_NAME
from viewer.analysis.tuning import TuningResult, knob_table
from viewer.app.warm_up import open_ready
from viewer.cli.coverage import Seeds, TargetsFile
from viewer.cli.options import Json
from viewer.cli.source_options import takes_source
from viewer.cli.terminal import print_json, print_tables, progress_bar, report_problems
from viewer.core.diffs import unified_diff
from viewer.core.editing import EditableWorld, Knob
from viewer.core.files import require_writable_folder
from viewer.core.problems import InputError
from viewer.core.saving import check_editable, check_new_folder, own_folder, save_edits, save_elsewhere
from viewer.engines.source import Source


@takes_source
def tune(
    source: Source,
    targets: TargetsFile = None,
    knob: Annotated[
        list[str] | None, Option(metavar="ID", help="Change only this knob. A * stands for any letters.")
    ] = None,
    free: Annotated[
        list[str] | None,
        Option(metavar="KIND", help="Also change knobs of this kind: climate, noise or cut-offs."),
    ] = None,
    list_knobs: Annotated[
        bool, Option("--list-knobs", help="Only list the knobs that affect the targets.")
    ] = False,
    seeds: Seeds = None,
    convert_weights: Annotated[
        bool,
        Option("--convert-weights", help="Also make ignored biome weights act. Each biome keeps its share."),
    ] = False,
    write: Annotated[
        bool, Option("--write", help="Change the pack's own files, if every target is met.")
    ] = False,
    save_as: Annotated[Path | None, Option(metavar="FOLDER", help="Save a tuned copy of the pack.")] = None,
    json: Json = False,
) -> None:
    """Find knob values that meet a pack's targets.

    It prints the changes, and saves them only with --write or --save-as. Exits with 1 if it cannot meet the
    targets.

        seamscope tune classic --save-as my-classic
    """
    if write and save_as:
        raise InputError("give --write or --save-as, not both")
    if list_knobs and (write or save_as or convert_weights or seeds is not None):
        raise InputError(
            "--list-knobs fits nothing, so it does not take --write, --save-as, --convert-weights or --seeds"
        )
    with progress_bar() as progress:
        stored = tuning.editable(open_ready(replace(source, knobs=()), progress))
        world = stored.edited(stored.turned(dict(source.knobs))) if source.knobs else stored
        if save_as:
            check_new_folder(save_as, stored.path)
        elif write and (folder := own_folder(stored)):
            require_writable_folder(folder, folder)
        elif write:
            raise InputError("is bundled or zipped, so it is never changed; use --save-as FOLDER", world.name)
        report_problems(world.problems)
        wanted, suggested = _targets(world, targets)
        chosen = tuning.choose_knobs(world, wanted, knob, free or ())
        if list_knobs:
            _list(list(dict.fromkeys([*tuning.relevant_knobs(world, wanted), *chosen])), chosen, json)
            return
        if write:
            check_editable(stored, (spot.file for each in chosen for spot in each.spots))
        scope = Scope() if seeds is None else Scope(seeds=seeds)
        start = dict(source.knobs)
        result = tuning.tune(stored, wanted, knob, free or (), scope, progress, start, convert_weights)
    if convert_weights and not result.converted:
        _say(f"{world.name} has no ignored weights to convert.")
    texts = {**stored.texts, **result.texts}
    edits = {file: text for file, text in texts.items() if text != stored.texts.get(file)}
    folder = own_folder(stored, edits)
    edits |= suggested if edits else {}  # so that `check` guards what was fitted
    _show(result, unified_diff(stored.texts, texts), json)
    if result.depends_on:
        _say("Nothing was written. Put the values of --set into the pack first, or tune without them.")
    elif save_as:
        save_elsewhere(stored, edits, save_as)
        _say(f"Saved a copy as {save_as}.")
    elif write and result.met and folder:
        originals = {file: stored.texts[file] for file in edits if file in stored.texts}
        _say(f"Wrote {', '.join(save_edits(folder, originals, edits)) or 'nothing'}.")
    elif write and not edits:
        _say("Nothing was written.")
    elif edits:
        saving = "--write" if result.met and folder else "--save-as FOLDER"
        _say(f"Nothing was written. To keep this, use {saving}, or apply the diff in the pack's folder.")
    raise Exit(0 if result.met else 1)


def _targets(world: EditableWorld, file: Path | None) -> tuple[tuple[Target, ...], dict[str, str]]:
    """Load the targets. If they are only suggested, also return the file that would hold them."""
    if (found := load_targets(world, file)) is not None:
        return found, {}
    _say(f"{world.name} has no {FILE_NAME}, so the starter targets are used.")
    text = starter_text(world)
    return parse_targets(text, world), {FILE_NAME: text}


def _list(knobs: list[Knob], chosen: list[Knob], json: bool) -> None:
    if json:
        print_json({"knobs": [{**_knob_json(knob), "free": knob in chosen} for knob in knobs]})
    else:
        print_tables([knob_table(knobs, chosen)])


def _show(result: TuningResult, diff: str, json: bool) -> None:
    if json:
        changes = [{**_knob_json(change.knob), "tuned": change.value} for change in result.changes]
        stages = {"before": result.before, "after": result.after, "fresh": result.fresh}
        figures = {name: evaluation_json(each) for name, each in stages.items()}
        print_json({"met": result.met, "verdict": str(result), "changes": changes, **figures, "diff": diff})
        return
    print(result)
    print_tables(result.tables())
    print(flush=True)
    # Last, since patch tools skip what comes before; as bytes, to keep the files' own line ends.
    sys.stdout.buffer.write(diff.encode(errors="surrogateescape"))
    sys.stdout.buffer.flush()


def _knob_json(knob: Knob) -> dict[str, object]:
    return {"id": knob.id, "title": knob.title, "value": knob.value, "low": knob.low, "high": knob.high}


def _say(remark: str) -> None:
    print(remark, file=sys.stderr)
