"""Coverage as tables of text, and as JSON."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import fields, is_dataclass
from itertools import pairwise
from typing import Any

from viewer.analysis.coverage.conditions import Condition
from viewer.analysis.coverage.distributions import Histogram
from viewer.analysis.coverage.estimate import Estimate, percent
from viewer.analysis.coverage.measuring import BANDS, MASKS, Coverage, Share
from viewer.analysis.coverage.patches import Patches
from viewer.core.grid import Area
from viewer.core.table import Bars, Table
from viewer.core.wording import counted, short_block_text, value_text

_BARS = " ▁▂▃▄▅▆▇█"


def coverage_caption(coverage: Coverage) -> str:
    """What the figures stand for. Show it with them."""
    sampled = f"{coverage.samples:,} samples; ± is the 95% interval"
    return f"{coverage.ground}. {'Every block was counted' if coverage.exact else sampled}."


def coverage_tables(coverage: Coverage) -> list[Table]:
    sections = defaultdict(list)
    for share in coverage.shares:
        sections[share.section].append(share)
    tables = [
        *(_share_table(title, shares) for title, shares in sections.items()),
        _patch_table(coverage.patches),
        Table(
            "Overlap",
            ("First", "Second", "Both", "Of the first", "Of the second"),
            tuple(
                tuple(map(str, (o.first, o.second, o.both, o.of_first, o.of_second)))
                for o in coverage.overlaps
            ),
        ),
        Table(
            "Values",
            ("Layer", "Least", "Mean", "Most", "Histogram"),
            tuple(map(_value_row, coverage.histograms)),
            bars=tuple(Bars(h.edges[0], h.edges[-1], h.shares, h.cutoffs) for h in coverage.histograms),
        ),
    ]
    return [table for table in tables if table.rows]


def histogram_table(histogram: Histogram) -> Table:
    bins = zip(pairwise(histogram.edges), histogram.shares, strict=True)
    rows = tuple((value_text(low), value_text(high), percent(share)) for (low, high), share in bins)
    return Table(f"Histogram of {histogram.layer}", ("From", "To", "Share"), rows)


def comparison_table(before: Coverage, after: Coverage) -> Table:
    """Every share of either side, matched by its condition."""
    old, new = _figures(before), _figures(after)
    rows = []
    for key, (title, _) in (old | new).items():
        was, now = (side[key][1] if key in side else None for side in (old, new))
        rows.append((title, str(was or ""), str(now or ""), _change(was, now) if was and now else ""))
    same = before.ground == after.ground
    note = f"{before.ground}." if same else f"Before: {before.ground}. After: {after.ground}."
    return Table("Before and after", ("Measure", "Before", "After", "Change"), tuple(rows), note)


def changes_first(table: Table) -> Table:
    """A `comparison_table` with only what surely changed: bands, then masks, then the rest."""
    changed = [row for row in table.rows if row[-1] != "none" and not row[-1].endswith(")")]
    changed.sort(key=lambda row: (not row[0].startswith(BANDS), not row[0].startswith(MASKS)))
    rest = f"{counted(len(table.rows) - len(changed), 'other figure')} changed by less than the uncertainty."
    return Table(table.title, table.headings, tuple(changed), f"{rest} {table.note}")


def as_json(value: Any) -> Any:
    """Any result of measuring, with seeds and coordinates as strings and null for no value."""
    if isinstance(value, Condition):
        return str(value)
    if is_dataclass(value):
        entries = {field.name: as_json(getattr(value, field.name)) for field in fields(value)}
        if isinstance(value, Area):
            return {name: str(entry) for name, entry in entries.items()}
        if isinstance(seeds := entries.get("seeds"), list):
            entries["seeds"] = [str(seed) for seed in seeds if seed is not None]
        return entries
    if isinstance(value, tuple | list):
        return list(map(as_json, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def without_empty_columns(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    columns = [column for column in zip(headings, *rows, strict=True) if any(column[1:])]
    kept, *body = zip(*columns, strict=True) if columns else [()]
    return Table(title, kept, tuple(body))


def _share_table(title: str, shares: Sequence[Share]) -> Table:
    rows = [
        (
            share.title,
            percent(share.estimate.value),
            percent(share.estimate.error) if share.estimate.error else "",
            share.estimate.spread_text,
            share.dominant.title if share.dominant else "",
            percent(share.dominant.estimate.value) if share.dominant else "",
        )
        for share in shares
    ]
    return without_empty_columns(
        title, ("Name", "Share", "±", "Between seeds", "Its biome", "Dominant in"), rows
    )


def _patch_table(found: Sequence[Patches]) -> Table:
    rows = tuple(
        (
            str(patches.condition),
            f"{patches.whole / patches.seeds:,.0f}",
            f"{patches.cut / patches.seeds:,.0f}",
            _size(patches.median),
            _size(patches.typical),
            "over " * patches.largest_is_cut + _size(patches.largest),
            f"{patches.small} under {short_block_text(patches.small_side)}",
            f"{short_block_text(patches.area.width)} by {short_block_text(patches.step)}",
        )
        for patches in found
    )
    headings = ("Where", "Whole", "Cut", "Median", "Typical", "Largest", "Area in small patches", "Window")
    note = (
        "Counts are for one seed's window; a cut patch touches its edge. A size is the side of a square "
        "of the same area, in blocks. Half of the area lies in patches of the typical size or more."
    )
    return Table("Patches", headings, rows, note)


def _size(side: float) -> str:
    return "" if math.isnan(side) else short_block_text(round(side))


def _value_row(histogram: Histogram) -> tuple[str, ...]:
    tallest, edges = max(histogram.shares), histogram.edges
    bars = "".join(_BARS[math.ceil(share / tallest * (len(_BARS) - 1))] for share in histogram.shares)
    figures = map(value_text, (histogram.least, histogram.mean, histogram.most))
    return (histogram.layer, *figures, f"|{bars}| {value_text(edges[0], 3)} to {value_text(edges[-1], 3)}")


def _figures(coverage: Coverage) -> dict[object, tuple[str, Estimate]]:
    figures: dict[object, tuple[str, Estimate]] = {
        (share.section, share.condition or share.title): (f"{share.section}: {share.title}", share.estimate)
        for share in coverage.shares
    }
    for each in coverage.patches:
        title = f"Patches under {short_block_text(each.small_side)}: {each.condition}"
        figures[title] = title, each.small
    return figures


def _change(before: Estimate, after: Estimate) -> str:
    change = after.value - before.value
    if math.isnan(change):
        return ""
    if not change:
        return "none"
    doubtful = abs(change) < math.hypot(before.error, after.error)
    return (
        "+" * (change > 0) + percent(change).replace("%", " points") + " (within the uncertainty)" * doubtful
    )
