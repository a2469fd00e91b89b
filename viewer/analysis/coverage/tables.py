"""Coverage as tables of text, and as JSON."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import fields, is_dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from viewer.analysis.coverage.conditions import Condition
from viewer.analysis.coverage.distributions import Histogram
from viewer.analysis.coverage.estimate import Estimate, percent
from viewer.analysis.coverage.measuring import BANDS, MASKS, Coverage, Share
from viewer.analysis.coverage.patches import Patches
from viewer.core.formatting import counted, short_block_text, value_text
from viewer.core.grid import Area
from viewer.core.table import Bars, Table

_JSON_KEYS = {"domain": "ground"}  # scripts read the output by these keys
_BARS = " ▁▂▃▄▅▆▇█"


class _BeforeAfter(NamedTuple):
    """One figure, before and after. A side may lack it."""

    title: str
    was: Estimate | None
    now: Estimate | None

    @property
    def change(self) -> float | None:
        change = self.now.value - self.was.value if self.was and self.now else math.nan
        return None if math.isnan(change) else change

    @property
    def is_doubtful(self) -> bool:
        error = math.hypot(*(side.error for side in (self.was, self.now) if side))
        return self.change is not None and abs(self.change) <= error

    @property
    def cells(self) -> tuple[str, ...]:
        text = "" if self.change is None else "none"
        if change := self.change:
            text = "+" * (change > 0) + percent(change).replace("%", " points")
            text += " (within the uncertainty)" * self.is_doubtful
        return self.title, str(self.was or ""), str(self.now or ""), text


def coverage_caption(coverage: Coverage) -> str:
    """A sentence that says where and how the figures were measured."""
    sampled = f"{coverage.samples:,} samples; ± is the 95% interval"
    return f"{coverage.domain}. {'Every block was counted' if coverage.exact else sampled}."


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


def comparison_table(before: Coverage, after: Coverage, only_changes: bool = False) -> Table:
    """Tabulate each share before and after, or only those that surely changed, largest change first."""
    old, new = _figures(before), _figures(after)
    pairs = [
        _BeforeAfter(title, *(side.get(key, ("", None))[1] for side in (old, new)))
        for key, (title, _) in (old | new).items()
    ]
    same = before.domain == after.domain
    note = f"{before.domain}." if same else f"Before: {before.domain}. After: {after.domain}."
    if only_changes:
        changed = [pair for pair in pairs if not pair.is_doubtful]
        changed.sort(key=lambda pair: (not pair.title.startswith((BANDS, MASKS)), -abs(pair.change or 0)))
        rest = counted(len(pairs) - len(changed), "other figure" if changed else "figure")
        note = f"{rest} changed by less than the uncertainty. " * (len(changed) < len(pairs)) + note
        pairs = changed
    rows = tuple(pair.cells for pair in pairs)
    return Table("Before and after", ("Measure", "Before", "After", "Change"), rows, note)


def as_json(value: Any) -> Any:
    """Convert a measurement to JSON, with seeds and coordinates as strings and null for no value."""
    if isinstance(value, Condition):
        return str(value)
    if is_dataclass(value):
        entries = {
            _JSON_KEYS.get(field.name, field.name): as_json(getattr(value, field.name))
            for field in fields(value)
        }
        if isinstance(value, Area):
            return {name: str(entry) for name, entry in entries.items()}
        if isinstance(seeds := entries.get("seeds"), list):
            entries["seeds"] = [str(seed) for seed in seeds if seed is not None]
        return entries
    if isinstance(value, tuple | list):
        return list(map(as_json, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def without_empty_columns(
    title: str, headings: Sequence[str], rows: Iterable[Sequence[str]], note: str = ""
) -> Table:
    columns = [column for column in zip(headings, *rows, strict=True) if any(column[1:])]
    kept, *body = zip(*columns, strict=True) if columns else [()]
    return Table(title, kept, tuple(body), note)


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
        "Patches are counted on one seed. A cut patch runs out of the area that was measured. A "
        "patch's size is the side of an equally large square, in blocks. Half of the area lies in "
        "patches of the typical size or more."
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
