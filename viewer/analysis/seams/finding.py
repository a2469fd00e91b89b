"""What a scan reports."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from itertools import groupby

from viewer.analysis.seams.kinds import CAUSES, SeamKind
from viewer.core.formatting import block_text, counted, listed, value_text
from viewer.core.grid import Area, Axis, GridLevel
from viewer.core.problems import Problem
from viewer.core.regions import block_count, islands
from viewer.core.table import Table


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One seam: where it is, its kind and its size."""

    layer: str
    kind: SeamKind
    level: GridLevel | None
    """The coarsest grid that explains it; None for a seam that lies on no known or discovered grid."""
    axis: Axis
    """With "x", the worst spot is on the border between the blocks x - 1 and x, and is crossed going east."""
    x: int
    z: int
    extent: Area
    whole_grid: bool
    edges: int
    size: float
    """At the worst spot, in the layer's units. For categories, the share of samples that change there."""
    contrast: float
    """`size` over the layer's usual change from one sample to the next, so that layers can be compared."""
    confidence: float
    """From 0 to 1: one less the estimated chance that a seamless layer shows as much."""
    categorical: bool = False
    also_in: tuple[str, ...] = ()
    """The other channels of its picture that show it."""
    cut_off: bool = False
    """Whether it reaches the edge of what was examined, and so may go on."""
    intended: bool = False

    @property
    def place(self) -> tuple[int, int]:
        return self.x, self.z

    @property
    def level_name(self) -> str:
        return self.level.name if self.level else ""

    @property
    def cause(self) -> str:
        return CAUSES[self.kind]

    @property
    def crease(self) -> bool:
        """Whether only the slope breaks, not the value."""
        return self.kind is SeamKind.CREASE

    @property
    def section(self) -> str:
        """The heading that it is listed under."""
        return "Intended" if self.intended else "Creases" if self.crease else "Breaks"

    @property
    def size_text(self) -> str:
        """Empty for categories, which differ or do not."""
        return "" if self.categorical else value_text(self.size, 3)

    @property
    def summary(self) -> str:
        grid = f" of the {self.level.name} grid" if self.level else ""
        where = (
            f"all over{grid.removeprefix(' of')}"
            if self.whole_grid
            else f"on {counted(self.edges, 'edge')}{grid}"
        )
        size = f"up to {self.size_text}" if self.size_text else "worst"
        also = f", and also in {' and '.join(self.also_in)}" if self.also_in else ""
        return (
            f"{self.layer}: {self.kind} {where}, {size} at x {block_text(self.x)}, z {block_text(self.z)}"
            f"{also}{' (intended)' if self.intended else ''}"
        )

    def to_json(self) -> dict[str, object]:
        return {
            "layer": self.layer,
            "also_in": list(self.also_in),
            "kind": str(self.kind),
            "level": self.level and _as_text(self.level),
            "axis": self.axis,
            "x": str(self.x),
            "z": str(self.z),
            "extent": _as_text(self.extent),
            "whole_grid": self.whole_grid,
            "cut_off": self.cut_off,
            "edges": self.edges,
            "size": self.size,
            "contrast": self.contrast,
            "confidence": self.confidence,
            "crease": self.crease,
            "intended": self.intended,
            "cause": self.cause,
            "summary": self.summary,
        }


@dataclass(frozen=True, kw_only=True)
class Scan:
    """The findings, worst first, with what was examined to reach them."""

    findings: tuple[Finding, ...]
    layers: tuple[str, ...]
    """Those that were examined. Empty if nothing could be."""
    edges: Mapping[GridLevel, int]
    """How many edges of each given, own or discovered level were examined, in the layer that has most."""
    discovered: tuple[GridLevel, ...]
    areas: tuple[Area, ...]
    """What was examined, block by block."""
    complete: bool
    """False if `areas` are only a square and some strips of what was asked for."""
    shared_edges: int
    """How many edges that tiles store twice were compared; 0 unless all the tiles were scanned."""
    omissions: tuple[str, ...] = ()
    """What should have been examined and was not, as phrases such as "the layer splat has no values"."""
    uniform: tuple[str, ...] = ()
    """The stored layers that hold one value throughout."""
    only_grids: bool = False
    """Whether the caller named the grids, so that the lines between their borders were not tested."""
    problems: tuple[Problem, ...] = ()
    """The intended marks that name a layer or grid which the world lacks."""

    @property
    def verdict(self) -> str:
        """The result in one line. It begins with "No seams" only if nothing was found or left out."""
        seams = sum(not finding.intended for finding in self.findings)
        if not (self.layers or self.findings):
            return f"Nothing could be examined: {listed(self.omissions)}."
        if seams:
            found = f"{counted(seams, 'seam')} in"
        elif self.findings:
            found = f"Only {counted(len(self.findings), 'intended seam')} in"
        else:
            found = "Nothing was found in" if self.omissions else "No seams in"
        line = f"{found} {self.evidence}."
        if self.only_grids:
            line += " Lines off these grids were not tested."
        if self.uniform:
            line += f" One value throughout: {listed(self.uniform)}."
        return f"Not everything was examined: {listed(self.omissions)}. {line}" if self.omissions else line

    @property
    def evidence(self) -> str:
        """Such as "3 layers over 512 × 512 blocks: 1,984 chunk edges"."""
        text = f"{counted(len(self.layers), 'layer')} over "
        if self.complete and len(self.areas) != 1:
            pieces = len(islands(self.areas))
            text += counted(block_count(self.areas), "block") + f" in {pieces:,} separate places" * (
                pieces > 1
            )
        else:
            first, *strips = self.areas
            text += f"{first.width:,} × {first.height:,} blocks"
            text += f" and {counted(len(strips), 'strip')} along borders" if strips else ""
            text += "" if self.complete else ", not the whole area"
        counts = [counted(count, f"{level.title} edge") for level, count in self.edges.items()]
        if self.shared_edges:
            counts.append(counted(self.shared_edges, "shared edge"))
        return f"{text}: {', '.join(counts) or 'every row and column'}"

    def tables(self) -> list[Table]:
        """One for each section, numbered throughout."""
        headings = ("#", "Layer", "Kind", "Level", "Worst at x z", "Extent", "Size", "Confidence")
        return [
            Table(section, headings, tuple(_row(*each) for each in numbered))
            for section, numbered in groupby(enumerate(self.findings, 1), lambda each: each[1].section)
        ]

    def to_json(self) -> dict[str, object]:
        return {
            "findings": [finding.to_json() for finding in self.findings],
            "layers": list(self.layers),
            "levels": [
                {**_as_text(level), "edges": count, "discovered": level in self.discovered}
                for level, count in self.edges.items()
            ],
            "areas": [_as_text(area) for area in self.areas],
            "complete": self.complete,
            "shared_edges": self.shared_edges,
            "omissions": list(self.omissions),
            "verdict": self.verdict,
            "mark_problems": [str(problem) for problem in self.problems],
        }


def _row(number: int, found: Finding) -> tuple[str, ...]:
    sides = f"{block_text(found.extent.width)} × {block_text(found.extent.height)}"
    return (
        str(number),
        ", ".join((found.layer, *found.also_in)),
        found.kind,
        found.level_name or "none",
        f"{block_text(found.x)} {block_text(found.z)}",
        "the whole grid" if found.whole_grid else sides,
        found.size_text,
        f"{found.confidence:.1%}",
    )


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    """Breaks, then creases, then whatever is intended."""
    return sorted(findings, key=lambda found: (found.intended, found.crease, -found.contrast))


def _as_text(value: Area | GridLevel) -> dict[str, str]:
    """Coordinates are written as text, since most JSON readers round large numbers."""
    return {key: str(item) for key, item in asdict(value).items()}
