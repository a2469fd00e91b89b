"""What a scan reports."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from enum import IntEnum, StrEnum
from itertools import groupby

from viewer.analysis.seams.kinds import RULES, SeamKind
from viewer.core.formatting import block_text, counted, listed, measure_text
from viewer.core.grid import Area, Axis, GridLevel
from viewer.core.problems import Problem
from viewer.core.regions import block_count, islands
from viewer.core.table import Table

_GLARING, _VISIBLE = 4.0, 0.5  # usual steps: a wall in any light, and a line in hill shading


class Evidence(IntEnum):
    """What a finding rests on, strongest first."""

    CERTAIN = 0  # stored data that contradicts itself, such as two copies of an edge
    KNOWN_BORDER = 1  # a break on a border that the world or the caller named
    DISCOVERED = 2  # a break on lines that only the data suggests

    @property
    def text(self) -> str:
        return self.name.lower().replace("_", " ")


class SeamSeverity(StrEnum):
    """How much a seam stands out from the relief around it."""

    GLARING = "glaring"
    VISIBLE = "visible"
    FAINT = "faint"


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
    confidence: float = 1.0
    """From 0 to 1: one less the estimated chance that a seamless layer shows as much."""
    evidence: Evidence = Evidence.KNOWN_BORDER
    unit: str = ""
    """The unit of `size`, such as "m", if the layer has one."""
    files: tuple[str, ...] = ()
    """The files to blame, the likeliest first."""
    areas: tuple[Area, ...] = field(default=(), repr=False)
    """In a saved world, the chunks that it affects."""
    blame: str = ""
    """What is wrong with the first of those files, as a sentence without its full stop."""
    course: str = ""
    """Where it runs, if no grid says so, such as "along 3 slanted lines"."""
    own_cause: str = ""
    """What the data says of this seam, in place of its kind's usual cause."""
    own_remedy: str = ""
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
        return self.own_cause or RULES[self.kind].cause

    @property
    def remedy(self) -> str:
        return self.own_remedy or RULES[self.kind].remedy

    @property
    def noun(self) -> str:
        """What a sentence calls its kind."""
        return RULES[self.kind].noun or self.kind

    @property
    def severity(self) -> SeamSeverity:
        if self.contrast >= _GLARING:
            return SeamSeverity.GLARING
        return SeamSeverity.VISIBLE if self.contrast >= _VISIBLE else SeamSeverity.FAINT

    @property
    def lead(self) -> str:
        """The one sentence for a bug ticket, without its full stop."""
        return self.blame + " (intended)" * self.intended if self.blame else self.summary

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
        return "" if self.categorical else measure_text(self.size, self.unit, 3)

    @property
    def summary(self) -> str:
        """Its layer, kind, place and size in one line."""
        return f"{self.layer}: {self.description}{' (intended)' if self.intended else ''}"

    @property
    def description(self) -> str:
        """Such as "wall on 4 edges of the tile grid, up to 12 m at x 128, z 40"."""
        grid = f" of the {self.level.name} grid" if self.level else ""
        where = self.course or (
            f"all over{grid.removeprefix(' of')}"
            if self.whole_grid
            else f"on {counted(self.edges, 'edge')}{grid}"
        )
        size = f"up to {self.size_text}" if self.size_text else "worst"
        also = f", and also in {' and '.join(self.also_in)}" if self.also_in else ""
        return f"{self.noun} {where}, {size} at x {block_text(self.x)}, z {block_text(self.z)}{also}"

    @property
    def advice(self) -> str:
        """Its cause and then its remedy."""
        return f"{self.cause} {self.remedy}"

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
            "severity": str(self.severity),
            "evidence": self.evidence.text,
            "unit": self.unit,
            "files": list(self.files),
            "areas": list(map(_as_text, self.areas)),
            "crease": self.crease,
            "intended": self.intended,
            "cause": self.cause,
            "remedy": self.remedy,
            "summary": self.summary,
            "lead": self.lead,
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
    """Why some intended marks cover nothing."""
    notes: tuple[str, ...] = ()
    """Sentences on what is no seam but worth knowing, such as JPEG's blocks. They fail no check."""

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
        headings = ("#", "Layer", "Kind", "Level", "Worst at x z", "Extent", "Size", "Severity")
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
            "notes": list(self.notes),
            "verdict": self.verdict,
            "mark_problems": [str(problem) for problem in self.problems],
        }


def _row(number: int, found: Finding) -> tuple[str, ...]:
    sides = f"{block_text(found.extent.width)} × {block_text(found.extent.height)}"
    return (
        str(number),
        ", ".join((found.layer, *found.also_in)),
        "unknown cause" if found.kind is SeamKind.UNKNOWN else found.kind,
        found.level_name or "none",
        f"{block_text(found.x)} {block_text(found.z)}",
        "the whole grid" if found.whole_grid else sides,
        found.size_text,
        found.severity,
    )


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    """Sort into breaks, creases and intended seams, each by its evidence and then by its contrast."""
    return sorted(findings, key=lambda found: (found.intended, found.crease, found.evidence, -found.contrast))


def _as_text(value: Area | GridLevel) -> dict[str, str]:
    """Coordinates are written as text, since most JSON readers round large numbers."""
    return {key: str(item) for key, item in asdict(value).items()}
