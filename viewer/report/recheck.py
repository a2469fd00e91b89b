"""Checking an earlier report against today's world: its shots again, and what became of each finding."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from viewer.analysis.review import Review, review
from viewer.analysis.seams import scan
from viewer.analysis.targets import Target
from viewer.app.warm_up import open_baseline
from viewer.core.grid import Area
from viewer.core.parsing import parse_grid, parse_seed
from viewer.core.problems import InputError
from viewer.core.progress import Progress, part, silent
from viewer.core.world import World, is_missing
from viewer.render.recipe import Recipe, RenderRequest
from viewer.render.state import ViewState
from viewer.render.view_kinds import ViewKind
from viewer.report.building import (
    close_ups,
    collected_report,
    is_about,
    pictured_issues,
    reviewed,
    subject_of,
)
from viewer.report.figures import FigureRenderer, placement
from viewer.report.issues import review_issues, seam_issue, targets_in
from viewer.report.model import Entry, Figure, Issue, Report, Seam, Status, Topic
from viewer.report.overview import with_overview

_RESCAN_SIDE = 1024  # samples
_RESCAN_TILES = 8


def recheck(
    earlier: Report,
    request: RenderRequest,
    renderer: FigureRenderer,
    progress: Progress = silent,
    *,
    keep_seeds: bool = True,
    targets: Sequence[Target] | None = None,
) -> Report:
    """Recheck a report, whose pictures `renderer` holds. With `keep_seeds`, each shot keeps its seed."""
    request = _seeded_like(earlier.subject, request) if keep_seeds else request
    found = review(request.view.world, part(progress, 0, 0.6), targets)
    job = _Recheck(earlier, request, renderer, found, review_issues(found, request), keep_seeds)
    live = [entry for entry in earlier.entries if not (entry.issue and entry.issue.status is Status.FIXED)]
    if earlier.overview and not earlier.since:  # a recheck has it among its entries already
        live.append(_without_marks(earlier.overview))
    entries = [
        job.entry(entry, part(progress, 0.6 + 0.3 * number / len(live), 0.6 + 0.3 * (number + 1) / len(live)))
        for number, entry in enumerate(live)
    ]
    pictured = pictured_issues(live)
    rest = [issue for issue in earlier.issues if issue not in pictured and issue.status is not Status.FIXED]
    listed = [job.verdict(issue, request, lambda _, doing: progress(0.9, doing)) for issue in rest]
    added = close_ups(found, job.matched, request, renderer, part(progress, 0.9, 0.95))
    report = collected_report(earlier.title, entries, request)
    report = replace(
        report,
        entries=(
            *entries,
            *(replace(entry, issue=entry.issue and job.added(entry.issue)) for entry in added),
        ),
        issues=(
            *pictured_issues(entries),
            *listed,
            *(job.added(issue) for issue in job.today if issue not in job.matched),
        ),
        since=_since(earlier, subject_of(request)),
    )
    return with_overview(reviewed(report, found, request), request, renderer, part(progress, 0.95, 1))


def _without_marks(overview: Entry) -> Entry:
    """Prepare an overview for retaking. Its numbers were those of the earlier report."""
    figures = (replace(_with_own_notes(each), caption="") for each in overview.figures if each.recipe)
    return replace(overview, figures=tuple(figures))


def _with_own_notes(figure: Figure) -> Figure:
    """Take the earlier scan's marks off a figure. On today's picture they would show seams that are gone."""
    if not figure.recipe:
        return figure
    view = figure.recipe.view
    notes = tuple(mark for mark in view.notes if not mark.automatic)
    return replace(figure, recipe=replace(figure.recipe, view=replace(view, notes=notes)))


@dataclass(frozen=True)
class _Recheck:
    """One recheck under way, which matches the earlier report's entries and issues with today's."""

    earlier: Report
    request: RenderRequest
    renderer: FigureRenderer
    found: Review
    today: list[Issue]
    keep_seeds: bool
    matched: list[Issue] = field(default_factory=list)
    """Those of today's issues that the earlier report had."""

    def entry(self, entry: Entry, progress: Progress) -> Entry:
        figures = tuple(replace(figure, arguments=()) for figure in entry.figures)
        kept = replace(entry, figures=figures, before=())
        aged = f"The tables are those of the report of {self.earlier.made}." if entry.tables else ""
        if not entry.recipes:
            return replace(kept, remark=entry.remark or aged)
        if not is_about(entry, self.earlier.subject):
            return _passed_over(kept, f"it shows another world, {entry.recipes[0].world}")
        try:
            return self._retaken(kept, aged, progress)
        except InputError as error:
            return _passed_over(kept, str(error.problem.shared()))

    def verdict(self, issue: Issue, request: RenderRequest, progress: Progress) -> Issue:
        """Say what became of an issue. It never counts as fixed only because it could not be examined."""
        world, issue = request.view.world, replace(issue, remark="")
        same = [now for now in self.today if now.is_like(issue)] if world is self.request.view.world else []
        if not issue.seam:  # several problems may share a key, and each answers for one earlier one
            same = [now for now in same if now not in self.matched][:1]
        self.matched.extend(same)
        try:
            if issue.seam and not same:
                same = [now for now in _rescan(issue.seam, request, progress) if now.is_like(issue)]
        except InputError as error:
            cause = error.problem.shared()
            return replace(issue, status=Status.UNCHECKED, remark=f"It could not be checked: {cause}.")
        if same:
            remark = "" if same[0].text == issue.text else f"Before: {issue.text}."
            return replace(same[0], status=same[0].status or Status.STILL, remark=remark)
        if issue.topic is Topic.TARGET:
            return self._target_verdict(issue)
        if not issue.seam and (reason := _hides_problem(world, issue)):
            return replace(issue, status=Status.UNCHECKED, remark=f"It could not be checked: {reason}.")
        return replace(issue, status=Status.FIXED)

    def added(self, issue: Issue) -> Issue:
        """Give an added issue its status. It is new only if the earlier report looked for it."""
        tables = (table for entry in self.earlier.entries for table in entry.tables)
        measured = (row["Target"] for table in tables for row in targets_in(table))
        was_sought = self.earlier.checked or (issue.topic is Topic.TARGET and issue.key in measured)
        return replace(issue, status=issue.status or (Status.NEW if was_sought else Status.UNSOUGHT))

    def _target_verdict(self, issue: Issue) -> Issue:
        for outcome in self.found.targets.outcomes if self.found.targets else ():
            if outcome.target.name == issue.key:
                is_tested = outcome.target.is_bounded and not math.isnan(outcome.estimate.value)
                status = Status.FIXED if is_tested else Status.UNCHECKED
                return replace(issue, status=status, remark=f"Now: {outcome}.")
        remark = self.found.targets_remark or "The world has no such target now."
        return replace(issue, status=Status.UNCHECKED, remark=remark)

    def _retaken(self, entry: Entry, aged: str, progress: Progress) -> Entry:
        request = _seeded_like(entry.recipes[0], self.request) if self.keep_seeds else self.request
        figures = entry.figures if entry.issue else tuple(map(_with_own_notes, entry.figures))
        taken = retake(replace(entry, figures=figures), request, self.renderer, progress)
        remarks = (
            _remarks(*pair, request.view.world) for pair in zip(entry.recipes, taken.recipes, strict=True)
        )
        at_height = request.showing(ViewState(y=entry.recipes[0].view.y))
        remark = entry.remark * (entry.recipes[0].view.kind is ViewKind.BORDERS)  # which explains the sheet
        return replace(
            taken,
            before=entry.figures,
            issue=entry.issue and self.verdict(entry.issue, at_height, progress),
            remark=" ".join(dict.fromkeys(chain([remark, aged], *remarks))).strip(),
        )


def retake(entry: Entry, request: RenderRequest, renderer: FigureRenderer, progress: Progress) -> Entry:
    """Draw an entry's views and profiles again, of the world of `request`."""
    figures = []
    for figure in entry.figures:
        if figure.recipe:
            request = _following(figure.recipe, request)
            shot = renderer.shot(request, figure.caption, progress)
            figures.append(replace(shot, is_locator=figure.is_locator))
        else:
            figures.append(renderer.plot(request, figure.line, figure.caption) if figure.line else figure)
    return replace(entry, figures=tuple(figures), raster=placement(request))


def _following(recipe: Recipe, request: RenderRequest) -> RenderRequest:
    """Apply a recipe to today's world. A comparison with a world that the user has not named is dropped."""
    places = recipe.places_for(request.view.state.source.locations)
    view = (
        recipe.located(places)
        if set(recipe.stand_ins) <= set(places) and not _is_against_itself(recipe.view)
        else replace(recipe.view, comparison=None)
    )
    request = request.showing(view, open_baseline(view))
    return replace(
        request, width=recipe.width, height=recipe.height, ratio=recipe.ratio, captioned=recipe.captioned
    )


def _is_against_itself(view: ViewState) -> bool:
    """Whether only unsaved changes set the sides of its comparison apart. Today, both would be the same."""
    before = view.comparison
    return before is not None and replace(before.source, knobs=()) == replace(view.source, knobs=())


def _seeded_like(recipe: Recipe, request: RenderRequest) -> RenderRequest:
    world, text = request.view.world, recipe.view.source.seed
    if text is None or world.seed is None or parse_seed(text) == world.seed:
        return request
    return replace(request, view=replace(request.view, world=world.reseeded(parse_seed(text))))


def _rescan(seam: Seam, request: RenderRequest, progress: Progress) -> list[Issue]:
    """Seek a seam where it was, since a review need not look at that place, layer or grid.

    Raises an `InputError` if it is not found and the place could not be examined.
    """
    world, (x, z) = request.view.world, seam.place
    side = _RESCAN_SIDE * world.layer(seam.layer).cell
    levels = [parse_grid(seam.grid, world.grids)] if seam.grid else []
    # Stored tiles are judged against their neighbours, so several must be in sight.
    wide = max([side, *(_RESCAN_TILES * level.pitch_x for level in levels if world.extent)])
    area = Area(x - wide // 2, z - wide // 2, wide, wide)
    world.require_inside(x, z)
    found = scan(world, levels, [seam.layer], area, request.view.state.y, progress)
    issues = [seam_issue(finding, world) for finding in found.findings]
    # All that is near the place is the same fault, even if it is now put down to another grid.
    near = replace(seam, extent=(x - side // 64, z - side // 64, side // 32, side // 32))
    same = [
        issue for issue in issues if issue.seam and (issue.seam.is_like(near) or issue.seam.is_like(seam))
    ]
    if not same:
        _require_values(world, seam, request.view.state.y)
        if found.omissions or found.uniform:
            raise InputError(next(iter(found.omissions), f"the layer {seam.layer} is blank"))
    return [replace(issue, seam=seam) if issue.seam and issue.seam.is_like(near) else issue for issue in same]


def _require_values(world: World, seam: Seam, y: int | None) -> None:
    """Raise an `InputError` if a side of the seam is gone, as when a tile has been deleted."""
    (x, z), cell = seam.place, world.layer(seam.layer).cell
    around = [(x + dx * cell, z + dz * cell) for dx, dz in ((0, 0), (-1, 0), (0, -1), (1, 0), (0, 1))]
    xs, zs = zip(*(block for block in around if world.bounds.contains(*block)), strict=True)
    is_cut_off = seam.extent and not world.bounds.holds(Area(*seam.extent))
    if is_cut_off or is_missing(world.sample_points([seam.layer], xs, zs, y)[seam.layer]).any():
        raise InputError(f"the layer {seam.layer} has no values there now")


def _hides_problem(world: World, issue: Issue) -> str:
    """Why a problem that is no longer reported may still be there. Empty if it is really gone."""
    if world.broken:
        return f"the layer {next(iter(world.broken))} is broken"
    unread = (each.file for each in world.unread if each.file and issue.key.startswith(each.file))
    return next((f"{file} was not read" for file in unread), "")


def _remarks(recipe: Recipe, now: Recipe, world: World) -> list[str]:
    remarks = [
        f"There is no layer {style.layer} now."
        for style in recipe.view.styles
        if style.visible and style.layer not in world.layers
    ]
    if _is_unsaved(recipe):
        fate = "are now in the pack" if recipe.world.digest == now.world.digest else "were not applied again"
        remarks.append(f"The earlier picture had unsaved changes, which {fate}.")
    if _is_against_itself(recipe.view):
        remarks.append("The earlier picture compares two states of the pack; the later shows only today's.")
    elif recipe.view.comparison and not now.view.comparison:
        remarks.append("The world that it was compared with is not available.")
    return remarks


def _passed_over(entry: Entry, reason: str) -> Entry:
    issue = entry.issue and replace(entry.issue, status=Status.UNCHECKED, remark="")
    return replace(entry, issue=issue, remark=f"Not retaken: {reason}.")


def _is_unsaved(recipe: Recipe) -> bool:
    return bool(recipe.view.source.knobs) or recipe.edits_left_out


def _since(earlier: Report, now: Recipe) -> str:
    then, name = earlier.subject, now.world.name
    was = f"{then.world.name} as it was then" + ", with its unsaved changes" * _is_unsaved(then)
    same = now.world.digest == then.world.digest
    if name == then.world.name and not _is_unsaved(then):
        change = f"The world has {'not ' * same}changed since."
    else:
        change = f"Today's {name} {'is the same as' if same else 'differs from'} {was}."
    scope = " That report did not examine the whole world; this one does." * (not earlier.checked)
    return f"A recheck of the report of {earlier.made} on {then.world}. {change}{scope}"
